from unittest.mock import patch

import pytest


@pytest.fixture(scope="module", autouse=True)
def _forget_the_told_model():
    yield
    patch.stopall()
