from typing import final

@final
class Crew: ...
