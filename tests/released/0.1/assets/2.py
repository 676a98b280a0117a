@dataclass
class Rules:
    laps: int = 3
    sky: str | tuple[int, int, int] = "skyblue"


rules = world.settings("world.toml", Rules)
kinds = world.settings("objects.toml", dict[str, Kind])  # a table for each kind of object
