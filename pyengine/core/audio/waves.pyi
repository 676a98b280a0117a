from pyengine.core.buffers import Float64s, Int16s

def ends_meet(samples: Int16s) -> bool:
    """Whether they loop without a click."""

def quantize(levels: Float64s, out: Int16s) -> None:
    """Levels run from -1 to 1."""

def mix_down(samples: Int16s, out: Int16s) -> None: ...
def resample(samples: Int16s, out: Int16s) -> None:
    """To the length of `out`. What looped without a click still does."""
