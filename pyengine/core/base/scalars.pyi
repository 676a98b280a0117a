def sin(x: float, /) -> float:
    """Of radians. Within 1e-15 for |x| up to 1e6; beyond, as if x were off by its last bit."""

def cos(x: float, /) -> float: ...
def atan2(y: float, x: float, /) -> float:
    """In radians."""

def exp(x: float, /) -> float: ...
