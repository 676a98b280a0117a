# The player's pad.

ctypedef struct PadState:
    uint32_t down  # held, or tapped since the last tick
    double steer

cdef enum:
    KEY_RIGHT = 4  # bit numbers, as in pyengine.input.keys
    KEY_LEFT = 5
    STICK_RIGHT = 28
    STICK_LEFT = 29


cdef inline double _axis(uint32_t bits, int positive, int negative) noexcept nogil:
    return <int>(bits >> positive & 1) - <int>(bits >> negative & 1)


cdef int read_pad(object controls, PadState* pad) except -1:
    """From the plain fields of a `Controls`: `game.input` would run Python."""
    cdef uint32_t buttons = controls.buttons
    cdef Vec2 stick = <Vec2?>controls.analogue
    pad.down = <uint32_t>controls.hold | <uint32_t>controls.pressed
    pad.steer = clamp(stick.v.x + _axis(buttons, STICK_RIGHT, STICK_LEFT) + _axis(pad.down, KEY_RIGHT, KEY_LEFT),
                      -1.0, 1.0)
    return 0


cdef inline Controls pad_controls(const PadState* pad, const Keys* keys) noexcept nogil:
    return Controls(pad.steer, pad.down & keys.thrust != 0, pad.down & keys.brake != 0, pad.down & keys.drift != 0,
                    pad.down & keys.boost != 0, pad.down & keys.respawn != 0, False)
