from typing import final

@final
class ThreadPool: ...
