def available() -> list[str]:
    """The builds of the kernels that this machine runs, fastest first."""

def active() -> str: ...
def select(name: str) -> None:
    """For the whole process. A rasteriser keeps the build that it was made with."""
