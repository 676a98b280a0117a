# Three ways to watch a car.

cdef enum View:  # in the order of VIEWS
    CHASE, COCKPIT, TRACKSIDE

VIEWS = ("chase", "cockpit", "trackside")

ctypedef struct Framing:
    double distance, height, fov, stiffness

ctypedef struct Rig:
    Framing framing
    V3 position, angles
    V3 lag  # from where a chase camera belongs to where it is
    double fov, post
    View view
    bint cut  # in this tick

cdef double SPEED_FOV = 0.2  # the share by which the view widens at top speed


cdef inline double _ease_angle(double angle, double target, double share) noexcept nogil:
    return angle + shortest(target - angle, 360.0) * share


cdef V3 _chase_seat(const Course* road, const Rig* rig, const Car* car) noexcept nogil:
    cdef Affine axes = turning(q_from_angles(rig.angles))
    cdef V3 seat = add(car.motion.position, turn(&axes, v3(0.0, rig.framing.height, rig.framing.distance)))
    cdef Spot under = locate(road, seat, car.motion.spot.s)
    if -under.left < under.d < under.right:  # in a dip, it must not sink into the road
        seat.y = max(seat.y, under.height + min(rig.framing.height, 0.8))
    return seat


cdef Q _chase(const Course* road, Rig* rig, const Car* car, double dt) noexcept nogil:
    """It swings round late, which shows the car's side in a bend, and takes half of the road's banking."""
    cdef const Motion* motion = &car.motion
    cdef double share = 1.0 if rig.cut else blend(rig.framing.stiffness, dt)
    rig.angles = v3(mix(rig.angles.x, atan2_degrees(-dot(motion.up, motion.heading), motion.up.y), share),
                    _ease_angle(rig.angles.y, yaw_of(motion.heading), share),
                    mix(rig.angles.z, atan2_degrees(-dot(motion.up, right_of(motion.heading)), motion.up.y) / 2, share))
    rig.lag = scaled(rig.lag, 1.0 - share)
    rig.position = add(_chase_seat(road, rig, car), rig.lag)
    cdef double dip = atan2_degrees(rig.framing.height - 0.8, 1.8 * rig.framing.distance)
    return q_from_angles(v3(rig.angles.x - dip, rig.angles.y, rig.angles.z))


cdef V3 _riding_seat(const Course* road, const Rig* rig, const Car* car, Q aim) noexcept nogil:
    cdef Affine axes = turning(aim)
    cdef V3 seat = add(car.ride.position, turn(&axes, v3(0.0, rig.framing.height, rig.framing.distance)))
    cdef Place under = project(road.shape, seat, car.motion.spot.s)
    cdef double sunk = min(rig.framing.height, 0.8) - under.h
    if sunk > 0.0 and fabs(under.d) < reach_at(road.shape, under.s, under.d) + 1.0:
        return along(seat, frame_at(road.shape, under.s).y, sunk)
    return seat


cdef Q _ride_behind(const Course* road, Rig* rig, Q* aim, const Car* car, double dt) noexcept nogil:
    """It turns with the car, over the top too. It stays on the road when the car falls, and watches it go."""
    cdef double share = 1.0 if rig.cut else blend(rig.framing.stiffness, dt)
    cdef Affine axes = turning(aim[0])
    if car.ride.falling and not rig.cut:
        aim[0] = q_slerp(aim[0], q_looking(sub(car.ride.position, rig.position), axes.y), blend(3.0, dt))
    else:
        aim[0], rig.lag = q_slerp(aim[0], car.ride.upright, share), scaled(rig.lag, 1.0 - share)
        rig.position = add(_riding_seat(road, rig, car, aim[0]), rig.lag)
    cdef double dip = atan2_degrees(rig.framing.height - 0.8, 1.8 * rig.framing.distance)
    return q_times(aim[0], q_about(v3(1.0, 0.0, 0.0), -dip))


cdef Q _cockpit(Rig* rig, const Car* car) noexcept nogil:
    """It takes only a third of the car's lean, to keep the horizon steady."""
    cdef Q rotation = facing_of(car)
    cdef Affine axes = turning(rotation)
    rig.position = add(place_of(car), turn(&axes, v3(0.0, rig.framing.height, -rig.framing.distance)))
    return q_times(rotation, q_about(v3(0.0, 0.0, 1.0), -car.motion.roll * 2 / 3))


cdef Q _trackside(const Course* road, Rig* rig, const Car* car) noexcept nogil:
    """Cuts between posts on the outside of bends, and zooms to keep the car's size."""
    cdef double posts = max(floor(road.length / max(rig.framing.distance, 1.0) + 0.5), 1.0)
    cdef double spacing = road.length / posts
    if rig.cut or fabs(gap_along(road, rig.post, car.motion.spot.s)) > 0.55 * spacing:
        rig.post, rig.cut = floor(car.motion.spot.s / spacing + 0.5) * spacing, True
    cdef Spot spot = spot_at(road, rig.post)
    rig.position = point_at(&spot, -spot.left if road.sections[index_at(road, rig.post)].bend > 0.0 else spot.right)
    rig.position.y += rig.framing.height
    cdef V3 way = sub(along(car.motion.position, car.motion.up, 0.5), rig.position)
    if road.shape:
        rig.position = world_point(road, rig.position)
        way = sub(along(car.ride.position, turning(car.ride.upright).y, 0.5), rig.position)
    rig.fov = clamp(2 * atan2_degrees(1.6 * car.handling.length, norm(way)), 1.0, rig.framing.fov)
    return q_looking(way, v3(0.0, 1.0, 0.0))


cdef int film(const Course* road, Rig* rig, Q* aim, const Car* car, Node camera, object lens, double dt) except -1:
    cdef double pace = clamp(speed_of(car) / car.handling.top_speed, 0.0, 1.5)
    cdef Q rotation
    rig.fov = mix(rig.fov, rig.framing.fov * (1.0 + SPEED_FOV * pace), 1.0 if rig.cut else blend(4.0, dt))
    if rig.view == CHASE:
        rotation = _ride_behind(road, rig, aim, car, dt) if road.shape else _chase(road, rig, car, dt)
    elif rig.view == COCKPIT:
        rotation = _cockpit(rig, car)
    else:
        rotation = _trackside(road, rig, car)
    set_pose(camera, rig.position, rotation, rig.cut)
    rig.cut = False
    lens.fov = rig.fov
    return 0
