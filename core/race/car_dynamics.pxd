cimport cython

from pyengine.core.base.linear cimport Affine, V3

cdef enum:
    WHEELS = 4  # the front pair first
    MOST_ROWS = 16

ctypedef struct Build:
    double mass, width, length, height, clearance, wheel_radius, spring, damper, grip, stiffness, lock, brakes
    double front_drive, final_drive, drag, downforce

ctypedef struct Pedals:
    double steer, thrust, brake, handbrake  # a negative thrust reverses, and one over 1 boosts

ctypedef struct Footing:  # what a wheel's ray found
    double share  # of the ray's length; 1 if nothing
    double grip
    V3 normal


@cython.final
cdef class Wheels:
    cdef Build build
    cdef double rpms[MOST_ROWS]
    cdef double torques[MOST_ROWS]
    cdef double ratios[MOST_ROWS]
    cdef int rows, gears
    cdef Pedals pedals
    cdef Footing footings[WHEELS]
    cdef V3 velocity, spin
    cdef V3 kick  # to add to the velocity
    cdef bint halt  # the velocity and spin are to start again from nothing
    cdef double wheel, shifting
    cdef double surface_grip, surface_drag  # of a patch on the road
    cdef readonly double rpm, skid
    cdef readonly int gear, grounded
    # The hardest blow since a race last looked, as a change of speed.
    cdef double blow
    cdef V3 blow_point
    cdef int serial, struck  # a race's numbers for this car and for the one it hit, or -1
    cdef bint scraping
    cdef double overturned  # seconds

    cdef double reach(self) noexcept
    cdef V3 mount(self, int wheel) noexcept
    cdef double _drive_force(self, double speed, double dt) noexcept
    cdef double _steering(self, double speed, double yaw_rate, double dt) noexcept
    cdef void roll(self, const Affine* frame, V3 gravity, double dt) noexcept
