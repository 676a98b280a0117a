from typing import final

def rest() -> None:
    """Says that no job will come soon, so that every idle worker sleeps at once."""

@final
class ThreadPool: ...
