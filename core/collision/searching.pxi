# Takes a query down the tree of bodies, down a mesh's own tree, and to the exact test of each piece that it reaches.

cdef double HAIR = 1e-6  # metres by which a ray may start beyond a surface, and still meet it
cdef double EDGE_ON = 0.1  # in a plane, a face is a wall if the sine of its lean is less
cdef V3 ZERO = v3(0.0, 0.0, 0.0), SPACE = v3(1.0, 1.0, 1.0)

cdef enum Test:
    RAY, CAST, DEEPEST

ctypedef struct Search:
    Query* query
    Test test
    PyObject* collider  # that is being searched
    const V3* points
    const Triangle* triangles
    const Branch* branches
    const Affine* frame
    Probe probe  # in that frame
    Patch* patch
    V3 foot  # for a landing: the centre of the lower end as it starts
    double floor  # and the highest that it has been stopped so far
    int visits


cdef Query query_of(const Convex* shape, V3 motion, int kinds) noexcept:
    cdef V3 low = apply(&shape.frame, shape.points[0]), high = low, point
    cdef Query query
    for point in shape.points[1:shape.count]:
        point = apply(&shape.frame, point)
        low, high = lower(low, point), upper(high, point)
    query.shape, query.motion, query.axes, query.box = shape[0], motion, SPACE, box_between(low, high)
    query.box.half = add(query.box.half, scaled(SPACE, shape.radius))
    query.kinds, query.layer, query.skipped, query.ignored = kinds, -1, 0, NULL
    return query


cdef Query ball_query(V3 centre, double radius, V3 motion, int kinds) noexcept:
    """With no radius it is a ray."""
    cdef Query query
    query.shape = Convex(
        &ZERO, 1, radius, Affine(v3(1.0, 0.0, 0.0), v3(0.0, 1.0, 0.0), v3(0.0, 0.0, 1.0), centre), ZERO)
    query.motion, query.axes, query.box = motion, SPACE, Box(centre, v3(radius, radius, radius))
    query.kinds, query.layer, query.skipped, query.ignored = kinds, -1, 0, NULL
    return query


cdef void _test_convex(Search* search, const Convex* piece) noexcept:
    cdef Query* query = search.query
    cdef Convex shape = query.shape
    cdef Separation at
    cdef double time, back = 0.0
    if search.test == DEEPEST:
        at = separation(&shape, piece, query.axes, query.axes)
        if at.deep and dot(query.axes, SPACE) == 3.0:
            find_way_out(&shape, piece, &at)
        if at.gap < query.hit.at.gap:
            query.hit = Hit(0.0, at, search.collider)
        return
    if search.test == RAY:
        back = HAIR / norm(query.motion)
        shape.frame.origin = sub(shape.frame.origin, scaled(query.motion, back))
    time = time_of_impact(shape, piece, query.motion, query.hit.time + back, query.axes, &at)
    if time - back < query.hit.time and (time > 0.0 or search.test == CAST):  # a ray misses what it starts in
        query.hit = Hit(max(time - back, 0.0), at, search.collider)


cdef inline bint _is_over(const V3* corners, V3 normal, V3 point) noexcept:
    """With a little to spare, so that nothing slips between two triangles."""
    cdef double spare = -1e-9 * dot(normal, normal)
    cdef int k
    for k in range(3):
        if dot(cross(sub(corners[(k + 1) % 3], corners[k]), sub(point, corners[k])), normal) < spare:
            return False
    return True


cdef void _test_triangle(Search* search, const Triangle* triangle) noexcept:
    """A shape must reach a triangle's plane first, and there it most often misses it or meets its face."""
    cdef Query* query = search.query
    cdef V3 corners[3]
    cdef V3 area, normal, lowest
    cdef double height, closing, time
    cdef int k
    search.visits += 1
    for k in range(3):
        corners[k] = apply(search.frame, search.points[triangle.corners[k]])
    area = cross(sub(corners[1], corners[0]), sub(corners[2], corners[0]))
    normal = scaled(area, 1.0 / norm(area))
    height, closing = dot(sub(query.box.centre, corners[0]), normal), -dot(normal, query.motion)
    if search.test == RAY and fabs(height) < HAIR and closing < 0.0:  # it leaves the front
        return
    if dot(query.axes, SPACE) < 3.0:
        if search.test != DEEPEST and fabs(dot(normal, sub(SPACE, query.axes))) > EDGE_ON:
            return
    elif search.test == RAY:
        time = 0.0 if fabs(height) < HAIR and closing else height / closing
        lowest = add(query.box.centre, scaled(query.motion, time))
        if 0.0 <= time < query.hit.time and _is_over(corners, area, lowest):
            normal = scaled(normal, copysign(1.0, closing))
            query.hit = Hit(time, Separation(0.0, normal, lowest, False), search.collider)
        return
    else:
        normal = scaled(normal, copysign(1.0, height))
        lowest = sub(furthest(&query.shape, scaled(normal, -1.0)), scaled(normal, query.shape.radius))
        height, closing = dot(sub(lowest, corners[0]), normal), -dot(normal, query.motion)
        if search.test == DEEPEST:
            if not height < query.hit.at.gap:
                return
        elif height > 0.0:
            if not height < closing * query.hit.time:
                return
            lowest = add(lowest, scaled(query.motion, height / closing))
            if _is_over(corners, area, lowest):
                query.hit = Hit(height / closing, Separation(0.0, normal, lowest, False), search.collider)
                return
    cdef Convex piece = Convex(&corners[0], 3, 0.0, turning(no_turn()), ZERO)
    _test_convex(search, &piece)


cdef void _search_branch(Search* search, const Branch* branch) noexcept:
    """The nearer child first, so that what it finds may rule the other out."""
    cdef const Branch* children = search.branches + branch.first
    cdef double times[2]
    cdef int k, nearer
    if branch.count:
        for k in range(branch.count):
            _test_triangle(search, &search.triangles[branch.first + k])
        return
    search.visits += 2
    times[:] = [entry(&search.probe, &children[0].bounds), entry(&search.probe, &children[1].bounds)]
    nearer = times[1] < times[0]
    for k in range(2):
        if times[k ^ nearer] <= search.query.hit.time:
            _search_branch(search, &children[k ^ nearer])


cdef inline bint _may_cross(const Search* search, const Triangle* triangle, V3 start, V3 way) noexcept:
    """Möller and Trumbore's test, with a wide margin and in the mesh's own space. It only spares the exact one."""
    cdef V3 corner = search.points[triangle.corners[0]], to = sub(start, corner)
    cdef V3 a = sub(search.points[triangle.corners[1]], corner), b = sub(search.points[triangle.corners[2]], corner)
    cdef V3 across = cross(way, b)
    cdef double whole = dot(a, across), side = copysign(1.0, whole), spare = 1e-3 * fabs(whole)
    cdef double u = side * dot(to, across), v = side * dot(way, cross(to, a))
    return (u >= -spare) & (v >= -spare) & (u + v <= fabs(whole) + spare)


cdef void _trace(Search* search, V3 start, V3 way) noexcept:
    """`_search_branch` for a ray. Which way it goes at a fork cannot be foreseen, so it chooses without branching."""
    cdef const Branch* waiting[DEEPEST_BRANCH]
    cdef double reached[DEEPEST_BRANCH]
    cdef const Branch* branch = search.branches
    cdef const double* limit = &search.query.hit.time
    cdef Ray ray = ray_of(start, search.probe.rate)
    cdef double first, second
    cdef int i, nearer, count = 0
    while True:
        if not branch.count:
            branch, search.visits = search.branches + branch.first, search.visits + 2
            first, second = ray_entry(&ray, &branch[0].bounds), ray_entry(&ray, &branch[1].bounds)
            nearer = second < first
            waiting[count], reached[count] = branch + 1 - nearer, max(first, second)
            count, branch = count + (reached[count] <= limit[0]), branch + nearer
            if min(first, second) <= limit[0]:
                continue
        else:
            for i in range(branch.first, branch.first + branch.count):
                if _may_cross(search, &search.triangles[i], start, way):
                    _test_triangle(search, &search.triangles[i])
        while count and reached[count - 1] > limit[0]:
            count -= 1
        if not count:
            return
        count -= 1
        branch = waiting[count]


cdef inline bint _enter_mesh(Search* search, Collider collider, Affine* undo) noexcept:
    if not (collider.shape.triangle_count and determinant(&collider.frame) != 0.0):
        return False
    search.points, search.triangles = collider.shape.points, collider.shape.triangles
    search.branches, search.frame, undo[0] = collider.shape.branches, &collider.frame, inverse(&collider.frame)
    return True


cdef inline bint _admits(const Query* query, const Fork* leaf) noexcept:
    return (leaf.kinds & query.kinds and leaf.collider != query.ignored and (<Collider>leaf.collider).hits & query.layer
            and not (<Collider>leaf.collider).flags & query.skipped)


cdef void _search_collider(Search* search, Collider collider) noexcept:
    cdef Query* query = search.query
    cdef Convex piece
    cdef Affine undo
    cdef Box box = query.box
    search.collider = <PyObject*>collider
    if not collider.shape.meshed:
        piece = collider.convex()
        _test_convex(search, &piece)
    elif _enter_mesh(search, collider, &undo):
        box.half = add(box.half, scaled(sub(SPACE, query.axes), 1e6))
        search.probe = probe_of(moved_box(&undo, &box), turn(&undo, query.motion))
        if search.test == RAY and dot(query.axes, SPACE) == 3.0:
            _trace(search, search.probe.low, turn(&undo, query.motion))
        else:
            _search_branch(search, search.branches)


cdef void _search_fork(Search* search, const Fork* forks, int index, const Probe* probe) noexcept:
    cdef const Query* query = search.query
    cdef const Fork* fork = &forks[index]
    cdef double times[2]
    cdef int k, nearer
    if not fork.kinds & query.kinds:
        return
    if not fork.height:
        if _admits(query, fork):
            _search_collider(search, <Collider>fork.collider)
        return
    search.visits += 2
    times[:] = [entry(probe, &forks[fork.children[0]].bounds), entry(probe, &forks[fork.children[1]].bounds)]
    nearer = times[1] < times[0]
    for k in range(2):
        if times[k ^ nearer] <= query.hit.time:
            _search_fork(search, forks, fork.children[k ^ nearer], probe)


cdef bint run_search(Colliders world, Query* query, Test test, Collider only) noexcept:
    cdef Box flat = Box(times(query.box.centre, world.axes), times(query.box.half, world.axes))
    cdef Probe probe = probe_of(flat, times(query.motion, world.axes))
    cdef Search search
    search.query, search.test, search.visits = query, test, 0
    query.hit.time, query.hit.collider = 1.0 + 1e-12, NULL
    if only is not None:
        _search_collider(&search, only)
    elif world.tree.root != NONE:
        _search_fork(&search, world.tree.forks, world.tree.root, &probe)
    world.visits += search.visits
    return query.hit.collider != NULL


cdef int _gather(const Fork* forks, int index, const Bounds* bounds, int kinds, list found) except -1:
    """Returns how many forks it looked at."""
    cdef const Fork* fork = &forks[index]
    if not (fork.kinds & kinds and intersect(&fork.bounds, bounds)):
        return 1
    if fork.height:
        return (1 + _gather(forks, fork.children[0], bounds, kinds, found)
                + _gather(forks, fork.children[1], bounds, kinds, found))
    if intersect(&(<Collider>fork.collider).reach, bounds):
        found.append(<Collider>fork.collider)
    return 1
