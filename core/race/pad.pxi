# The player's pad.

ctypedef struct PadState:
    uint32_t down  # held, or tapped since the last tick
    double steer, left_trigger, right_trigger

cdef enum:
    KEY_RIGHT = 4  # bit numbers, as in pyengine.input.keys
    KEY_LEFT = 5
    ZL = 14
    ZR = 15
    STICK_RIGHT = 28
    STICK_LEFT = 29


cdef inline double _axis(uint32_t bits, int positive, int negative) noexcept nogil:
    return <int>(bits >> positive & 1) - <int>(bits >> negative & 1)


cdef int read_pad(object controls, PadState* pad) except -1:
    """From the plain fields of a `Controls`: `game.input` would run Python."""
    cdef uint32_t buttons = controls.buttons
    cdef Vec2 stick = <Vec2?>controls.analogue, triggers = <Vec2?>controls.triggers
    pad.left_trigger, pad.right_trigger = triggers.v.x, triggers.v.y
    pad.down = <uint32_t>controls.hold | <uint32_t>controls.pressed
    pad.steer = clamp(stick.v.x + _axis(buttons, STICK_RIGHT, STICK_LEFT) + _axis(pad.down, KEY_RIGHT, KEY_LEFT),
                      -1.0, 1.0)
    return 0


cdef inline double _pedal(uint32_t down, uint32_t own, uint32_t others, int trigger, double pulled) noexcept nogil:
    """A trigger works it by degrees, unless it has another job."""
    if not (pulled and own) or others >> trigger & 1:
        return down & own != 0
    return 1.0 if down & own & ~(1 << trigger) else pulled


cdef inline Controls pad_controls(const PadState* pad, const Keys* keys) noexcept nogil:
    cdef uint32_t others = keys.drift | keys.boost | keys.respawn
    return Controls(pad.steer, _pedal(pad.down, keys.thrust, others | keys.brake, ZR, pad.right_trigger),
                    _pedal(pad.down, keys.brake, others | keys.thrust, ZL, pad.left_trigger),
                    pad.down & keys.drift != 0, pad.down & keys.boost != 0, pad.down & keys.respawn != 0, False)
