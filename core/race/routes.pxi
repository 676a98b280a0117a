# What a driver sees ahead on a shaped road: its forks, its bends, and the speed that its stunts need.

cdef double FORK_SIGHT = 200.0  # metres
cdef double AIM_STEP = 2.5

ctypedef struct Walk:  # along the route that a car means to take
    const Course* road
    double s
    int next_way


cdef inline Walk walk_from(const Field* field, const Car* car) noexcept nogil:
    return Walk(road_under(field, car), car.motion.spot.s, car.ride.next_way)


cdef inline void walk_on(const Field* field, Walk* walk, double metres) noexcept nogil:
    cdef double past
    walk.s += metres
    if walk.road.main and walk.s > walk.road.length:
        walk.road, walk.s = field.road, lap_place(walk.road, walk.road.length) + walk.s - walk.road.length
    elif walk.next_way and not walk.road.main:
        past = gap_along(field.road, lap_place(field.road + walk.next_way, 0.0), walk.s)
        if past > 0.0:
            walk.road, walk.s, walk.next_way = field.road + walk.next_way, past, 0


cdef inline double _chance(uint32_t seed, uint32_t a, uint32_t b) noexcept nogil:
    seed = (seed ^ a * 0x9E3779B1u ^ b * 0x85EBCA6Bu) * 0x2C1B3C6Du
    seed = (seed ^ seed >> 15) * 0x297A2D39u
    return (seed ^ seed >> 15) / 4294967296.0


cdef double _liking(const Course* branch, const Car* car) noexcept nogil:
    """The better the driver, the more surely it takes the shorter way. None takes a jump that it cannot make."""
    cdef int i
    for i in range(branch.count):
        if branch.curves[i].rush * gravity_on(car) > 0.85 * car.handling.top_speed * car.handling.top_speed:
            return 0.0
    cdef double saved = 1.0 - branch.length / (lap_place(branch, branch.length) - lap_place(branch, 0.0))
    return 0.5 + 0.3 * car.mind.style.skill * clamp(5.0 * saved, -1.0, 1.0)


cdef void choose_way(const Field* field, Car* car) noexcept nogil:
    cdef Ride* ride = &car.ride
    cdef double ahead, here = lap_place(road_under(field, car), car.motion.spot.s)
    cdef int way
    for way in range(1, field.way_count):
        ahead = gap_along(field.road, here, lap_place(field.road + way, 0.0))
        if not -20.0 < ahead < FORK_SIGHT or way == ride.way:
            ride.weighed &= ~(1u << way)
            ride.next_way = 0 if ride.next_way == way else ride.next_way
        elif ahead > 0.0 and not (ride.weighed >> way & 1 or ride.next_way or ride.way):
            ride.weighed |= 1u << way
            if _chance(field.seed, car.serial * MOST_WAYS + way, car.progress.gate) < _liking(field.road + way, car):
                ride.next_way = way


cdef inline double gravity_on(const Car* car) noexcept nogil:
    return 9.81 if car.simulated else car.handling.gravity


cdef inline double bend_for(const Course* road, const Car* car, double s) noexcept nogil:
    """Only an arcade car is carried round the bends that the engine has made."""
    cdef int index = index_at(road, s)
    if car.simulated and road.shape.kinds[index] & CARRIED:
        return road.curves[index].right
    return road.sections[index].bend


cdef double speed_for_route(const Field* field, const Car* car) noexcept nogil:
    """As `_speed_for_bends`."""
    cdef const Handling* handling = &car.handling
    cdef double nerve = mix(0.45, 0.92, car.mind.style.skill), speed = fabs(speed_of(car)), distance = 0.0
    cdef double braking = handling.braking * nerve, turn = handling.turn_rate * (M_PI / 180.0) * 0.8 * nerve
    cdef double square = FASTEST * FASTEST, radius, late = 2 * PLAN_EVERY * speed
    cdef Walk walk = walk_from(field, car)
    while distance < min(speed * speed / (2 * braking) + late + 3 * AIM_STEP, field.road.length):
        radius = 1.0 / max(fabs(walk.road.sections[index_at(walk.road, walk.s)].bend), 1e-6)
        square = min(square, min(handling.cornering * nerve, turn * turn * radius) * radius
                     + 2 * braking * max(distance - late, 0.0))
        walk_on(field, &walk, AIM_STEP)
        distance += AIM_STEP
    square = max(square, 16.0)
    if not field.road.closed:
        distance = field.road.length - lap_place(road_under(field, car), car.motion.spot.s)
        square = min(square, 2 * braking * max(distance - handling.length - late, 0.0))
    return sqrt(square)


cdef double speed_for_stunt(const Field* field, const Car* car) noexcept nogil:
    """With some to spare; 0 if none is near."""
    cdef Walk walk = walk_from(field, car)
    cdef const Curve* curve = &walk.road.curves[index_at(walk.road, walk.s)]
    cdef double needed = max(curve.rush, curve.climb if car.simulated else 0.0)
    walk_on(field, &walk, RUN_UP / 2)  # which sees one just after a junction
    if walk.road != road_under(field, car):
        needed = max(needed, walk.road.curves[index_at(walk.road, walk.s)].rush)
    return 1.12 * sqrt(needed * gravity_on(car))


cdef Spot spot_ahead(const Field* field, const Car* car, double distance) noexcept nogil:
    """Where the road will be, on a plane that touches it under the car."""
    cdef Walk walk = walk_from(field, car)
    cdef V3 centre = car.motion.spot.centre, ahead = car.motion.spot.ahead
    cdef int _, steps = <int>min(distance / AIM_STEP, 32.0) + 1
    cdef double half_turn, step = distance / steps
    for _ in range(steps):
        walk_on(field, &walk, step / 2)
        half_turn = bend_for(walk.road, car, walk.s) * step / 2
        ahead = veered(ahead, half_turn)
        centre, ahead = along(centre, ahead, step), veered(ahead, half_turn)
        walk_on(field, &walk, step / 2)
    cdef Spot spot = spot_at(walk.road, walk.s)
    spot.centre, spot.ahead = centre, ahead
    return spot
