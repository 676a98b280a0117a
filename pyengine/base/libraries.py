"""Checks the libraries that a device's own packages may supply, where no installer has checked their versions."""

from pyengine.errors import PlatformError

OLDEST_PILLOW = 11  # as in pyproject.toml


def check_pillow() -> None:
    """An older one fails on good images, in ways that look like damage. This imports none of its readers."""
    import PIL

    if int(PIL.__version__.partition(".")[0]) < OLDEST_PILLOW:
        raise PlatformError(
            f"pyengine needs Pillow {OLDEST_PILLOW} or later, and this is Pillow {PIL.__version__}. Upgrade it with "
            f"`pip install 'pillow>={OLDEST_PILLOW}'`, or use a system that has it, such as Debian 13."
        )
