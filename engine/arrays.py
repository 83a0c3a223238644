"""Names for the arrays that the engine passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = dict[str, Array]  # plain numeric arrays: what a project file can store
