"""A simulated car's springs, tyres and drive train: from what its four rays found to its next velocity.

Tyres are solved as impulses, so a braked car holds still on a slope instead of creeping.
"""
cimport cython
from libc.math cimport M_PI, fabs, sqrt

from pyengine.core.base.elementary cimport exponential, sincos_radians
from pyengine.core.base.linear cimport Affine, V3, add, cross, dot, norm, scaled, sub, turn, turn_back, unit, v3

from pyengine.errors import BadValueError

cdef double G = 9.81  # that the springs are made for
cdef double TRACK = 0.44, AXLE = 0.32  # from the centre to a wheel, as shares of the width and the length
cdef double LEVER = 0.4  # of the way down to the road, where tyres push: enough to lean the car, too little to roll it
cdef double ROLLING = 0.015  # of the load
cdef double ENGINE_BRAKING = 0.05  # likewise
cdef double LOCKED = 0.55  # what is left of a locked tyre's grip
cdef double CORNERING_SHARE = 0.94  # a tyre that is also driven or braked keeps a third of its grip for that
cdef double SHIFT_TIME = 0.15, REVERSE_SPEED = 10.0
cdef int PASSES = 6

ctypedef struct Rigid:
    const Affine* frame
    V3 velocity, spin
    V3 lightness  # one over the inertia about each of its axes
    double mass

ctypedef struct Tyre:
    V3 arm, ahead, side
    double ahead_mass, side_mass  # what an impulse there has to move
    double limit, drive, brake, along, across  # impulses
    double give  # the speed at which it slips sideways for each unit of impulse
    bint locked


cdef inline double _clamp(double value, double reach) noexcept:
    return min(max(value, -reach), reach)


cdef inline V3 _spun(const Rigid* car, V3 torque) noexcept:
    cdef V3 own = turn_back(car.frame, torque)
    return turn(car.frame, v3(own.x * car.lightness.x, own.y * car.lightness.y, own.z * car.lightness.z))


cdef inline V3 _velocity_at(const Rigid* car, V3 arm) noexcept:
    return add(car.velocity, cross(car.spin, arm))


cdef inline double _mass_at(const Rigid* car, V3 arm, V3 direction) noexcept:
    return 1.0 / (1.0 / car.mass + dot(cross(arm, direction), _spun(car, cross(arm, direction))))


cdef inline void _push(Rigid* car, V3 arm, V3 impulse) noexcept:
    car.velocity = add(car.velocity, scaled(impulse, 1.0 / car.mass))
    car.spin = add(car.spin, _spun(car, cross(arm, impulse)))


cdef void _grip(Rigid* car, Tyre* tyre) noexcept:
    """One pass over one tyre. Within its friction circle, cornering comes first, as with traction control."""
    cdef V3 moving = _velocity_at(car, tyre.arm)
    cdef double across = tyre.across - ((dot(moving, tyre.side) + tyre.give * tyre.across)
                                        / (1.0 / tyre.side_mass + tyre.give))
    cdef double along = tyre.drive + _clamp(tyre.along - tyre.drive - dot(moving, tyre.ahead) * tyre.ahead_mass,
                                            tyre.brake)
    cdef double total = sqrt(along * along + across * across), room
    if total > tyre.limit and tyre.locked:
        along, across = along * tyre.limit / total, across * tyre.limit / total
    elif total > tyre.limit:
        room = min(fabs(across), CORNERING_SHARE * tyre.limit)
        along = _clamp(along, sqrt(tyre.limit * tyre.limit - room * room))
        across = _clamp(across, sqrt(max(tyre.limit * tyre.limit - along * along, 0.0)))
    _push(car, tyre.arm, add(scaled(tyre.ahead, along - tyre.along), scaled(tyre.side, across - tyre.across)))
    tyre.along, tyre.across = along, across


@cython.final
cdef class Wheels:
    def __cinit__(self, Build build, torque, gears):
        if not (2 <= len(torque) <= MOST_ROWS and 1 <= len(gears) <= MOST_ROWS):
            raise BadValueError(f"a car needs a torque curve and gears, of at most {MOST_ROWS} rows each")
        self.build, self.rows, self.gears, self.gear = build, len(torque), len(gears), 1
        self.serial = self.struck = -1
        self.surface_grip = 1.0
        for row in range(self.rows):
            self.rpms[row], self.torques[row] = torque[row]
        for row in range(self.gears):
            self.ratios[row] = gears[row] * build.final_drive
        self.rpm = self.rpms[0]

    def control(self, double steer, double thrust, double brake, bint handbrake):
        self.pedals = Pedals(steer, thrust, brake, handbrake)

    cdef double reach(self) noexcept:
        """The length of a wheel's ray: to the road at rest, and as far again as the springs then sag."""
        cdef double rate = 2 * M_PI * self.build.spring
        return self.build.clearance + self.build.height / 2 + G / (rate * rate)

    cdef V3 mount(self, int wheel) noexcept:
        return v3(self.build.width * (TRACK if wheel & 1 else -TRACK), 0.0,
                  self.build.length * (AXLE if wheel & 2 else -AXLE))

    cdef double _drive_force(self, double speed, double dt) noexcept:
        """The gearbox is automatic, and the clutch slips below the curve's first row."""
        cdef double thrust = self.pedals.thrust, redline = self.rpms[self.rows - 1], share
        cdef double turns = fabs(speed) / self.build.wheel_radius * (30.0 / M_PI)
        cdef int row = 1, gear = max(self.gear, 1)
        if gear < self.gears and turns * self.ratios[gear - 1] > 0.95 * redline:
            gear, self.shifting = gear + 1, SHIFT_TIME
        elif gear > 1 and turns * self.ratios[gear - 2] < 0.8 * redline:
            gear -= 1
        self.gear, self.shifting = -1 if thrust < 0.0 and gear == 1 else gear, max(self.shifting - dt, 0.0)
        self.rpm = min(max(turns * self.ratios[gear - 1], self.rpms[0]), redline)
        if self.shifting > 0.0 or thrust < 0.0 and speed < -REVERSE_SPEED or self.rpm == redline and thrust <= 1.0:
            return 0.0
        while self.rpms[row] < self.rpm:
            row += 1
        share = (self.rpm - self.rpms[row - 1]) / (self.rpms[row] - self.rpms[row - 1])
        return (thrust * (self.torques[row - 1] + (self.torques[row] - self.torques[row - 1]) * share)
                * self.ratios[gear - 1] / self.build.wheel_radius)

    cdef double _steering(self, double speed, double yaw_rate, double dt) noexcept:
        """Radians to the right. Full lock asks for all the grip, and it steers into a slide, so keys can drive it."""
        cdef const Build* build = &self.build
        cdef double base = 2 * AXLE * build.length, lock = build.lock * (M_PI / 180.0), square = speed * speed
        cdef double sideways = build.grip * (G + build.downforce * square / build.mass)
        self.wheel += (self.pedals.steer - self.wheel) * (1.0 - exponential(-18.0 * dt))
        cdef double angle = self.wheel * min(lock, base * sideways / max(square, 1e-6))
        if speed > 8.0 and not self.pedals.handbrake:
            angle += 1.5 * (angle - yaw_rate * base / speed)
        return _clamp(angle, lock)

    cdef void roll(self, const Affine* frame, V3 gravity, double dt) noexcept:
        """Changes `velocity` and `spin` by a step's worth of every force but gravity, which the engine adds."""
        cdef const Build* build = &self.build
        cdef double w = build.width * build.width, h = build.height * build.height, z = build.length * build.length
        cdef Rigid car = Rigid(frame, self.velocity, self.spin,
                               scaled(v3(1.0 / (h + z), 1.0 / (w + z), 1.0 / (w + h)), 12.0 / build.mass), build.mass)
        cdef Rigid before = car
        cdef Tyre tyres[WHEELS]
        cdef Tyre* tyre
        cdef const Footing* footing
        cdef double speed = -dot(car.velocity, frame.z), drive = self._drive_force(speed, dt), reach = self.reach()
        cdef double rate = 2 * M_PI * build.spring, corner = build.mass / WHEELS, sine, cosine, load, squash
        cdef V3 arm, nose
        cdef int i, _
        sincos_radians(self._steering(speed, -dot(car.spin, frame.y), dt), &sine, &cosine)
        self.grounded, self.skid = 0, 0.0
        for i in range(WHEELS):
            footing = &self.footings[i]
            if footing.share >= 1.0 or dot(footing.normal, frame.y) < 0.3:
                continue
            arm, squash = turn(frame, self.mount(i)), (1.0 - footing.share) * reach
            squash += 2.0 * max(squash - G / (rate * rate) - 0.5 * build.clearance, 0.0)  # the bump stop
            load = corner * rate * max(
                rate * squash - 2 * build.damper * dot(_velocity_at(&before, arm), footing.normal), 0.0)
            _push(&car, arm, scaled(footing.normal, load * dt))
            tyre = &tyres[self.grounded]
            self.grounded += 1
            nose = turn(frame, v3(0.0, 0.0, -1.0) if i & 2 else v3(sine, 0.0, -cosine))
            tyre.side = unit(cross(nose, footing.normal))
            tyre.ahead = cross(footing.normal, tyre.side)
            tyre.arm = sub(arm, scaled(frame.y, LEVER * footing.share * reach))
            tyre.ahead_mass, tyre.side_mass = _mass_at(&car, tyre.arm, tyre.ahead), _mass_at(&car, tyre.arm, tyre.side)
            tyre.locked = i & 2 and self.pedals.handbrake
            tyre.limit = build.grip * footing.grip * load * dt * (LOCKED if tyre.locked and fabs(speed) > 1.0 else 1.0)
            tyre.limit *= self.surface_grip
            tyre.drive = drive * (1.0 - build.front_drive if i & 2 else build.front_drive) / 2 * dt
            tyre.brake = dt * (corner * build.brakes * self.pedals.brake
                               + load * (ROLLING + ENGINE_BRAKING * (self.pedals.thrust == 0.0)))
            tyre.give = 0.0 if tyre.locked else fabs(speed) / (build.stiffness * max(load, 1e-6) * dt)
            if tyre.locked:
                tyre.drive, tyre.brake = 0.0, 1e30
            tyre.along = tyre.across = 0.0
        car.velocity = scaled(car.velocity, 1.0 / (1.0 + build.drag * norm(car.velocity) * dt / build.mass))
        car.velocity = scaled(car.velocity, 1.0 / (1.0 + self.surface_drag * dt))
        if self.grounded:
            car.velocity = sub(car.velocity, scaled(frame.y, build.downforce * speed * speed * dt / build.mass))
        car.velocity = add(car.velocity, scaled(gravity, dt))
        for _ in range(PASSES):
            for i in range(self.grounded):
                _grip(&car, &tyres[i])
        for i in range(self.grounded):
            self.skid = max(self.skid, fabs(dot(_velocity_at(&car, tyres[i].arm), tyres[i].side)))
        self.velocity, self.spin = sub(car.velocity, scaled(gravity, dt)), car.spin
