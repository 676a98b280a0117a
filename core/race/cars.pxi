# What the parts of a race share: cars, and the events that they raise.
# A Car is hashed as bytes, so it holds no pointers, and its ints come in pairs to leave no padding.

cdef enum:
    CAR_ROOM = 64
    MOST_WAYS = 17  # the road and its branches
    NO_ONE = -1

cdef enum Kind:  # in the order of EVENTS
    COUNTDOWN, CHECKPOINT, LAP, FINISH, PLACE, WRONG_WAY, DRIFT, BOOST, SCRAPE, OFF_ROAD, IMPACT, JUMP, LAND, RESPAWN
    SIGHT, ATTACK, FALL

EVENTS = ("countdown", "checkpoint", "lap", "finish", "place", "wrong_way", "drift", "boost", "scrape", "off_road",
          "impact", "jump", "land", "respawn", "sight", "attack", "fall")
MOST_CARS, MOST_BRANCHES = CAR_ROOM, MOST_WAYS - 1

cdef enum Seat:  # who works the controls
    SCRIPT, PAD, DRIVER

ctypedef struct Handling:
    double top_speed, acceleration, braking, cornering, turn_rate, grip, drift_grip, drift_turn, boost, boost_time
    double recharge_time, off_road, bounce, gravity, lean, width, length, mass

ctypedef struct Controls:
    double steer, thrust, brake
    bint drift, boost, respawn, padding

ctypedef struct Motion:
    V3 position, velocity, heading, up  # heading is level
    double roll, spin  # degrees of lean, and radians a second to the right
    double travelled  # along the road from t = 0, without wrapping
    Spot spot
    bint airborne, jumped  # jumped: it was put here, so nothing should ease or sweep to it

ctypedef struct Arcade:
    double wheel, energy, free_boost, since_scrape, since_impact, last_impact
    bint drifting, boosting, scraping, off_road

ctypedef struct Style:
    double skill, pace, lane, sight, reach, reload

ctypedef struct Mind:
    Style style
    Controls advice
    double until_plan, speed, stalled, backing, furthest, fruitless, until_attack
    int lane, prey
    bint sees, clear_run  # clear_run: it is in its lane, with room to boost

ctypedef struct Progress:
    double before, lap_start, finish_time, backwards
    int gate, laps, place
    bint competes, finished, wrong_way

ctypedef struct Keys:
    uint32_t thrust, brake, drift, boost, respawn
    bint respawn_held

ctypedef struct Ride:  # what a car has only on a shaped road
    V3 position, velocity  # in the world
    Q upright  # its rotation there, without its lean
    double grip, drag  # of the surface
    double falling, coast  # seconds since it left the road, and until it hits the far side of a gap
    int way, next_way  # 0 is the main road
    uint32_t weighed  # a bit for each fork ahead at which it has chosen
    bint charted

ctypedef struct Car:
    int serial
    Seat seat
    bint simulated, padding
    Keys keys
    Handling handling
    Controls controls
    Motion motion
    Arcade arcade
    Mind mind
    Progress progress
    Ride ride  # last, as a plain road's hash leaves it out

ctypedef struct Event:
    Kind kind
    int car, other, prism  # two serials and an index, or NO_ONE
    double value
    V3 point

ctypedef struct Hazard:  # something that moves on the road, as a driver sees it
    double s, d, speed, half_width, half_length

ctypedef struct Field:
    const Course* road  # and its branches after it
    int way_count
    uint32_t seed
    Car* cars[CAR_ROOM]
    uint32_t heard[CAR_ROOM]  # for each car, a bit for each kind of event that a script listens for
    uint32_t heard_by_all
    Event* events
    Hazard* hazards
    int count, event_count, event_room, hazard_count, hazard_room
    double clock  # 0 at the start


cdef inline const Course* road_under(const Field* field, const Car* car) noexcept nogil:
    return field.road + car.ride.way


cdef inline V3 place_of(const Car* car) noexcept nogil:
    """In the world."""
    return car.ride.position if car.ride.charted else car.motion.position


cdef int tell(Field* field, Kind kind, const Car* car, double value, int other=NO_ONE) except -1 nogil:
    """Returns whether anyone listens."""
    cdef uint32_t heard = field.heard_by_all
    cdef int i
    for i in range(field.count):
        if field.cars[i] == car:
            heard |= field.heard[i]
    if not heard >> <int>kind & 1:
        return False
    reserve(&field.events, &field.event_room, field.event_count + 1, sizeof(Event))
    field.events[field.event_count] = Event(kind, car.serial if car else NO_ONE, other, NO_ONE, value,
                                            place_of(car) if car else v3(0.0, 0.0, 0.0))
    field.event_count += 1
    return True


cdef inline int switch(Field* field, Kind kind, const Car* car, bint* flag, bint value) except -1 nogil:
    if flag[0] != value:
        flag[0] = value
        tell(field, kind, car, value)
    return 0


cdef inline double radius_of(const Car* car) noexcept nogil:
    return car.handling.width / 2


cdef inline double spine_of(const Car* car) noexcept nogil:
    """From its centre to the centre of either round end."""
    return max(car.handling.length - car.handling.width, 0.0) / 2


cdef inline Capsule capsule_at(const Car* car, V3 position, V3 heading) noexcept nogil:
    position = level(position)
    return Capsule(along(position, heading, spine_of(car)), along(position, heading, -spine_of(car)), radius_of(car))


cdef inline Capsule capsule_of(const Car* car) noexcept nogil:
    return capsule_at(car, car.motion.position, car.motion.heading)


cdef inline double speed_of(const Car* car) noexcept nogil:
    return dot(car.motion.velocity, car.motion.heading)


cdef inline double turn_rate(const Handling* handling, double speed) noexcept nogil:
    """Radians a second at full lock. A car can turn at rest, so no corner traps it."""
    speed = fabs(speed)
    return min(handling.turn_rate * (M_PI / 180.0) * min(0.6 + 0.05 * speed, 1.0),
               handling.cornering / max(speed, 1e-3))


cdef Q rotation_of(const Motion* motion) noexcept nogil:
    cdef V3 ahead = motion.heading
    ahead.y = -dot(ahead, motion.up) / max(motion.up.y, 1e-3)
    return q_times(q_looking(ahead, motion.up), q_about(v3(0.0, 0.0, 1.0), motion.roll))


cdef inline Q facing_of(const Car* car) noexcept nogil:
    """In the world."""
    if car.ride.charted:
        return q_times(car.ride.upright, q_about(v3(0.0, 0.0, 1.0), car.motion.roll))
    return rotation_of(&car.motion)


cdef inline double lap_place(const Course* road, double s) noexcept nogil:
    """Where on the main road a place counts as."""
    return between(road.shape, road.shape.progress, 1, s) if road.main else s


cdef inline void set_spot(const Course* road, Motion* motion, Spot spot) noexcept nogil:
    if road.main:
        motion.travelled += gap_along(road.main, lap_place(road, motion.spot.s), lap_place(road, spot.s))
    else:
        motion.travelled += gap_along(road, motion.spot.s, spot.s)
    motion.spot = spot
