from typing import final

@final
class BoxIndex: ...
