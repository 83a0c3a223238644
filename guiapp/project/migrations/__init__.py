"""Brings the contents of an older project file up to the present format.

What an old format meant is fixed, so these modules keep their own copies of its lists.
"""

from typing import Any

from engine.arrays import Arrays


def migrate(document: dict[str, Any], folders: dict[str, Arrays]) -> None:
    """Bring the document, and the file's arrays by folder, up to the present format, in place."""
    if document["format"] < 3:
        from guiapp.project.migrations import columns, fits, texts

        texts.add_codes(document)
        columns.keep_columns(document, folders)
        fits.describe_draws(document, folders)
