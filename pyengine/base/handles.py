"""What stands for something in a game."""

from typing import NoReturn, SupportsIndex


class Handle:
    """A copy would share the original's insides without knowing when they go, so none can be made."""

    __slots__ = ()

    def __reduce_ex__(self, protocol: SupportsIndex) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} belongs to a running game, and cannot be copied or pickled")
