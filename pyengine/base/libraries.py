"""The libraries that an author always has, and a player only if the game uses them."""

from pyengine.errors import PlatformError

TOOLS = {  # each module's package, as in pyproject.toml
    "charset_normalizer": "charset-normalizer",
    "click": "click",
    "numpy": "numpy",
    "packaging": "packaging",
    "pathspec": "pathspec",
    "PIL": "pillow",
    "rich": "rich",
    "svgelements": "svgelements",
}
OLDEST_PILLOW = 11  # as in pyproject.toml


def check_pillow() -> None:
    """A device's own may be too old, and would fail on good images in ways that look like damage."""
    import PIL

    if int(PIL.__version__.partition(".")[0]) < OLDEST_PILLOW:
        raise PlatformError(
            f"pyengine needs Pillow {OLDEST_PILLOW} or later, and this is Pillow {PIL.__version__}. Upgrade it with "
            f"`pip install 'pillow>={OLDEST_PILLOW}'`, or use a system that has it, such as Debian 13."
        )
