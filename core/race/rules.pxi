# Checkpoints, laps and places. All follow from how far along the road a car has come, which reversing takes back.

ctypedef struct Rules:
    double start, spacing  # metres to the first gate, and between gates
    int gates_a_lap, laps


cdef void enter(const Rules* rules, Car* car, double clock) noexcept nogil:
    """A car that starts part of the way round skips the checkpoints behind it."""
    car.progress.before, car.progress.lap_start = car.motion.travelled, max(clock, 0.0)
    car.progress.gate = <int>clamp((car.motion.travelled - rules.start) / rules.spacing + 1, 1, rules.gates_a_lap)


cdef int pass_gates(Field* field, const Rules* rules, Car* car, double dt) except -1 nogil:
    """Times are those at which it crossed, between two steps."""
    cdef Progress* progress = &car.progress
    cdef double line, when, travelled = car.motion.travelled
    while progress.competes and not progress.finished:
        line = rules.start + progress.gate * rules.spacing
        if travelled < line:
            break
        when = field.clock - dt * min((travelled - line) / max(travelled - progress.before, 1e-9), 1.0)
        if progress.gate % rules.gates_a_lap:
            tell(field, CHECKPOINT, car, progress.gate % rules.gates_a_lap)
        else:
            progress.laps += 1
            tell(field, LAP, car, when - progress.lap_start)
            progress.lap_start = when
            if progress.laps == rules.laps:
                progress.finished, progress.finish_time = True, when
        progress.gate += 1
    progress.before = travelled
    return 0


cdef int watch_direction(Field* field, Car* car, double dt) except -1 nogil:
    cdef double speed = dot(car.motion.velocity, car.motion.spot.ahead)
    if speed < -2.0:
        car.progress.backwards += dt
    elif speed > 0.5 or not car.progress.wrong_way:
        car.progress.backwards = 0.0
    return switch(field, WRONG_WAY, car, &car.progress.wrong_way, car.progress.backwards > 1.0)


cdef bint _leads(const Car* a, const Car* b) noexcept nogil:
    if a.progress.finished != b.progress.finished:
        return a.progress.finished
    cdef double lead = (b.progress.finish_time - a.progress.finish_time if a.progress.finished
                        else a.motion.travelled - b.motion.travelled)
    return lead > 0.0 or lead == 0.0 and a.serial < b.serial


cdef int rank(Field* field, bint quietly) except -1 nogil:
    cdef Car* car
    cdef Car* other
    cdef int place
    for car in field.cars[:field.count]:
        if not car.progress.competes:
            continue
        place = 1
        for other in field.cars[:field.count]:
            place += other.progress.competes and _leads(other, car)
        if place != car.progress.place and not quietly:
            tell(field, PLACE, car, place)
        car.progress.place = place
    return 0
