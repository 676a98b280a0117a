# A driver's choice of where across the road to be, and how fast that lets it go.

ctypedef struct Outlook:
    double horizon
    double offsets[LANES]
    double free_run[LANES]  # metres that it can drive in each before it meets something
    double speeds[LANES]  # of what it meets

cdef double PLAN_EVERY = 0.08  # seconds
cdef double ELBOW_ROOM = 0.6  # metres
cdef double SWERVE = 7.0  # m/s across the road, at most


cdef void _see_obstacles(const Course* road, const Car* car, Outlook* outlook) noexcept nogil:
    cdef double s = car.motion.spot.s, needed = 10.0 * (radius_of(car) + ELBOW_ROOM)
    cdef int step, lane, index, first = index_at(road, s - spine_of(car))
    for step in range(min(<int>(outlook.horizon / road.step), road.count) if road.prism_count else 0):
        index = index_after(road, first, step)
        if road.sections[index].cluttered:
            for lane in range(LANES):
                if road.clearance[index * LANES + lane] < needed:
                    outlook.free_run[lane] = min(outlook.free_run[lane],
                                                 max((step - 1) * road.step - 2 * spine_of(car), 0.0))


cdef void _see_hazard(const Course* road, const Car* car, Hazard hazard, Outlook* outlook) noexcept nogil:
    cdef double speed = max(speed_of(car), 8.0), gap = gap_along(road, car.motion.spot.s, hazard.s), run
    cdef double touching = hazard.half_length + car.handling.length / 2
    cdef double clear = hazard.half_width + radius_of(car) + ELBOW_ROOM, aside = hazard.d - car.motion.spot.d
    cdef int lane
    cdef double closing = 0.4 * (speed_of(car) - hazard.speed)  # metres, in the time that a swerve takes
    if not min(closing, 0.0) - touching < gap < outlook.horizon:
        return
    if gap < touching + 1.0 and fabs(aside) > (hazard.half_width + radius_of(car)) / 2:
        # Alongside: only the way towards it is shut.
        for lane in range(LANES):
            if (hazard.d - outlook.offsets[lane]) * copysign(1.0, aside) < clear:
                outlook.free_run[lane], outlook.speeds[lane] = 0.0, speed
    elif gap > 0.0:
        run = max(gap - touching, 0.0) * speed / max(speed - hazard.speed, 0.12 * speed)
        for lane in range(LANES):
            if fabs(outlook.offsets[lane] - hazard.d) < clear and run < outlook.free_run[lane]:
                outlook.free_run[lane], outlook.speeds[lane] = run, max(hazard.speed, 0.0)


cdef Hazard _as_hazard(const Car* car) noexcept nogil:
    """Widened towards where it is heading."""
    cdef const Motion* motion = &car.motion
    cdef double drift = clamp(0.12 * dot(motion.velocity, right_of(motion.spot.ahead)), -0.8, 0.8)
    return Hazard(motion.spot.s, motion.spot.d + drift, dot(motion.velocity, motion.spot.ahead),
                  radius_of(car) + fabs(drift), car.handling.length / 2)


cdef void _look_ahead(const Field* field, const Car* car, Outlook* outlook) noexcept nogil:
    cdef const Course* road = road_under(field, car)
    cdef const Car* other
    cdef int i
    outlook.horizon = 25.0 + 1.3 * fabs(speed_of(car))
    for i in range(LANES):
        outlook.offsets[i] = lane_offset(car.motion.spot.left, car.motion.spot.right, i)
        outlook.free_run[i], outlook.speeds[i] = outlook.horizon, 0.0
    _see_obstacles(road, car, outlook)
    for i in range(field.count):
        other = field.cars[i]
        if (other != car and not (car.mind.sees and other.serial == car.mind.prey)
                and other.ride.way == car.ride.way and not other.ride.falling):
            _see_hazard(road, car, _as_hazard(other), outlook)
    for i in range(0 if car.ride.way else field.hazard_count):
        _see_hazard(field.road, car, field.hazards[i], outlook)


cdef inline double _swerve_time(const Car* car, double distance) noexcept nogil:
    return 0.2 + SWERVE / car.handling.cornering + fabs(distance) / SWERVE


cdef double choose_lane(const Field* field, Car* car, double wanted) noexcept nogil:
    """Takes the freest lane near the offset that is wanted. Returns the speed at which it can get there."""
    cdef const Spot* spot = &car.motion.spot
    cdef Outlook outlook
    cdef double cost, least = INFINITY, limit = INFINITY, d, run, shut, beside
    cdef int lane, side, best = car.mind.lane
    cdef int here = <int>clamp((spot.d + spot.left) / max(spot.left + spot.right, 1e-3) * <int>LANES, 0, LANES - 1)
    _look_ahead(field, car, &outlook)
    for side in range(-1, 2, 2):
        lane, shut = here, 0.0
        while 0 <= lane < LANES:
            d, run = outlook.offsets[lane], outlook.free_run[lane]
            if run < min(outlook.free_run[here] - 1.0, 3.0 + 3.0 * fabs(d - spot.d)):
                shut = 60.0  # something is beside it, so this lane and those beyond are out of reach
            beside = min(outlook.free_run[max(lane - 1, 0)], outlook.free_run[min(lane + 1, LANES - 1)], run)
            cost = (shut + 60.0 * (1.0 - run / outlook.horizon) + fabs(d - wanted)
                    + (2.0 if beside < run - 5.0 else 0.0)  # the middle of a gap is better than its edge
                    + 0.6 * fabs(d - outlook.offsets[car.mind.lane])
                    + 4.0 * max(fabs(d) + radius_of(car) - spot.paving, 0.0)
                    + 100.0 * fabs(d - inside_walls(spot, d, radius_of(car) + 0.2)))
            if cost < least:
                least, best = cost, lane
            lane += side
    car.mind.lane, car.mind.clear_run = best, abs(best - here) <= 2
    for lane in range(max(best - 2, 0), min(best + 3, LANES)):
        car.mind.clear_run &= outlook.free_run[lane] >= outlook.horizon
    for lane in range(min(here, best), max(here, best) + 1):
        run = outlook.free_run[lane]
        if run >= outlook.horizon:
            continue
        if run < outlook.free_run[best]:
            limit = min(limit, max(run / _swerve_time(car, outlook.offsets[lane] - spot.d), outlook.speeds[lane], 5.0))
        else:
            limit = min(limit, max(sqrt(outlook.speeds[lane] * outlook.speeds[lane] + car.handling.braking * run), 5.0))
    return limit
