# Lowers an upright capsule from above all that is near it. On open ground, that one search is a whole stride.


cdef inline void _land(Search* search, double height, V3 point) noexcept:
    """The centre of its lower end stops at that height, touching that point."""
    cdef Query* query = search.query
    cdef V3 centre = search.foot
    cdef double time = (height - centre.y) / query.motion.y
    if time < query.hit.time:
        centre.y, search.floor = height, height
        query.hit = Hit(time, Separation(0.0, scaled(sub(centre, point), 1.0 / query.shape.radius), point, False),
                        search.collider)


cdef inline void _land_on_edge(Search* search, V3 a, V3 b) noexcept:
    """Or on its first end. Seen from the side, the ball is a circle that rests on a sloping line."""
    cdef double x = search.foot.x - a.x, z = search.foot.z - a.z, square = search.query.shape.radius ** 2
    cdef V3 edge = sub(b, a)
    cdef double run = edge.x * edge.x + edge.z * edge.z, aside = x * edge.z - z * edge.x, reach, share, length
    if aside * aside > square * run:
        return
    if x * x + z * z < square:
        _land(search, a.y + sqrt(square - x * x - z * z), a)
    if run > 1e-18:
        reach, length = sqrt(square * run - aside * aside) / run, norm(edge)
        share = (x * edge.x + z * edge.z) / run
        if 0.0 < share + reach * edge.y / length < 1.0:
            _land(search, a.y + share * edge.y + reach * length, add(a, scaled(edge, share + reach * edge.y / length)))


cdef void _land_on_triangle(Search* search, const V3* corners) noexcept:
    cdef V3 area = cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])), centre = search.foot, point
    cdef double size = copysign(norm(area), area.y), radius = search.query.shape.radius
    cdef int k
    if fabs(area.y) > 1e-6 * fabs(size):
        centre.y += (radius * size - dot(sub(centre, corners[0]), area)) / area.y
        if centre.y <= search.floor:  # no edge can hold it higher than the plane does
            return
        point = sub(centre, scaled(area, radius / size))
        if _is_over(corners, area, point):
            _land(search, centre.y, point)
            return
    for k in range(3):
        _land_on_edge(search, corners[k], corners[(k + 1) % 3])


cdef void _land_on_convex(Search* search, const Convex* piece) noexcept:
    cdef Query* query = search.query
    cdef Separation at
    cdef double time = -1.0
    if separation(&query.shape, piece, v3(0.0, 1.0, 0.0), SPACE).gap > 0.0:
        time = time_of_impact(query.shape, piece, query.motion, query.hit.time, SPACE, &at)
    if time < query.hit.time:
        query.hit, search.floor = Hit(time, at, search.collider), search.foot.y + time * query.motion.y


cdef bint _fill_patch(Search* search, Patch* patch) noexcept:
    """Returns whether there was room for all."""
    cdef const Branch* waiting[DEEPEST_BRANCH]
    cdef const Branch* branch
    cdef Triangle each
    cdef V3 a, b, c
    cdef int i, k, count = 1
    waiting[0], patch.count = search.branches, 0
    while count:
        count -= 1
        branch = waiting[count]
        for i in range(branch.first, branch.first + branch.count):
            if patch.count == PATCH:
                return False
            each = search.triangles[i]
            a, b, c = search.points[each.corners[0]], search.points[each.corners[1]], search.points[each.corners[2]]
            patch.boxes[patch.count] = bounds_of(box_between(lower(a, lower(b, c)), upper(a, upper(b, c))))
            patch.triangles[patch.count] = i
            patch.count += intersect(&patch.boxes[patch.count], &patch.covered)
        search.visits += branch.count or 2
        for k in range(0 if branch.count else 2):
            waiting[count] = &search.branches[branch.first + k]
            count += intersect(&waiting[count].bounds, &patch.covered)
    return True


cdef void _land_on_mesh(Search* search, Box box) noexcept:
    """`box` is in the mesh's own space. The triangles around it are kept, and serve for the next few strides."""
    cdef Patch* patch = search.patch
    cdef Bounds bounds = bounds_of(box)
    cdef long long serial = (<Collider>search.collider).serial
    cdef V3 corners[3]
    cdef int i, k
    if patch.serial != serial or not encloses(&patch.covered, &bounds):
        patch.serial, patch.covered = serial, bounds_of(Box(box.centre, scaled(box.half, 2.0)))
        if not _fill_patch(search, patch):
            patch.serial, search.query.hit.time = 0, -1.0
            return
    for i in range(patch.count):
        if intersect(&patch.boxes[i], &bounds):
            for k in range(3):
                corners[k] = apply(search.frame, search.points[search.triangles[patch.triangles[i]].corners[k]])
            _land_on_triangle(search, corners)
            search.visits += 1


cdef void _land_in_tree(Search* search, const Fork* forks, int index, const Bounds* bounds) noexcept:
    cdef const Query* query = search.query
    cdef const Fork* fork = &forks[index]
    cdef Convex piece
    cdef Affine undo
    cdef int k
    search.visits += 2
    for k in range(2 if fork.height else 0):
        if forks[fork.children[k]].kinds & query.kinds and intersect(&forks[fork.children[k]].bounds, bounds):
            _land_in_tree(search, forks, fork.children[k], bounds)
    if fork.height or not _admits(query, fork) or not intersect(&(<Collider>fork.collider).reach, bounds):
        return
    search.collider = fork.collider
    if not (<Collider>fork.collider).shape.meshed:
        piece = (<Collider>fork.collider).convex()
        _land_on_convex(search, &piece)
    elif _enter_mesh(search, <Collider>fork.collider, &undo):
        _land_on_mesh(search, moved_box(&undo, &query.box))


cdef bint run_landing(Colliders world, Query* query, Patch* patch) noexcept:
    cdef Search search
    search.query, search.patch, search.visits = query, patch, 0
    search.foot = furthest(&query.shape, query.motion)
    search.floor, query.hit.time, query.hit.collider = search.foot.y + query.motion.y, 1.0, NULL
    query.box.centre.y += 0.5 * query.motion.y
    query.box.half.y -= 0.5 * query.motion.y
    cdef Bounds bounds = bounds_of(Box(times(query.box.centre, world.axes), times(query.box.half, world.axes)))
    if world.tree.root != NONE:
        _land_in_tree(&search, world.tree.forks, world.tree.root, &bounds)
    world.visits += search.visits
    return query.hit.collider != NULL and query.hit.time >= 0.0
