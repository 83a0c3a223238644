"""Names for the arrays that the engine passes around."""

from typing import Any

from numpy.typing import NDArray

type Array = NDArray[Any]
type Arrays = dict[str, Array]  # plain numeric arrays: what a project file can store
