# The moves of one capsule: sliding, striding, climbing a step and coming down, and what it may stand on.


cdef class Capsule:
    cdef Colliders world
    cdef Collider collider, ground
    cdef Collider obstacle  # a dynamic body that it has walked into
    cdef V3 position, walking, pushing, floor_normal
    cdef double level  # the height of what it stands on. At an edge, that is above its feet
    cdef double radius, slop, step  # after its object's scale
    cdef double own_step, cosine, sine  # the last two are of its steepest slope
    cdef int skipped
    cdef readonly bint grounded
    cdef bint stuck
    cdef Patch patch

    def __cinit__(self, Collider collider not None, double step, double slope):
        if collider.shape.meshed or not (0.0 <= step < 1e16 and 0.0 <= slope <= 89.0):
            raise BadValueError("a character is convex, and needs a step and a slope")
        self.collider, self.own_step, self.stuck = collider, step, True
        sincos_degrees(slope + 0.1, &self.sine, &self.cosine)  # a slope of just that much is walkable

    cdef void take_size(self, Colliders world, int skipped) noexcept:
        self.stuck |= self.radius != self.collider.radius
        self.world, self.skipped, self.radius = world, skipped, self.collider.radius
        self.slop, self.step = SLOP * self.radius, self.own_step * self.collider.frame.y.y

    cdef bint is_at(self, V3 place) noexcept:
        return largest(sub(place, self.position)) == 0.0

    cdef Query filtered(self, Query query, int skipped) noexcept:
        query.kinds, query.layer = self.collider.hits & EVERY_LAYER, self.collider.layer
        query.skipped, query.ignored = self.skipped | skipped, <PyObject*>self.collider
        return query

    cdef Query query(self, V3 motion, int skipped) noexcept:
        cdef Convex shape = self.collider.convex()
        shape.frame.origin, shape.radius = self.position, self.radius - self.slop
        return self.filtered(query_of(&shape, motion, 0), skipped)

    cdef bint sweep(self, V3 motion, int skipped, Hit* hit) noexcept:
        """Goes as far as it can. A hit's time is then how far that was, and its gap is of the whole radius."""
        cdef Query query = self.query(motion, skipped)
        if not self.world.cast(&query):
            self.position = add(self.position, motion)
            return False
        cdef double closing = -dot(query.hit.at.normal, motion)
        cdef double time = query.hit.time - (self.slop - query.hit.at.gap) / closing
        hit[0] = query.hit
        hit.time, hit.at.gap = max(time, 0.0), min(time, 0.0) * closing
        self.position = add(self.position, scaled(motion, hit.time))
        return True

    cdef double slide(self, V3 motion, int skipped) noexcept:
        """Along whatever it meets. Returns the least Y of those normals."""
        cdef V3 last = ZERO
        cdef Hit hit
        cdef double lowest = 1.0
        cdef int _
        for _ in range(MOST_SLIDES):
            if not self.sweep(motion, skipped, &hit):
                break
            motion, last = deflected(scaled(motion, 1.0 - hit.time), hit.at.normal, last), hit.at.normal
            lowest = min(lowest, last.y)
        return lowest

    cdef void recover(self) noexcept:
        """Leaves what it is in. It leaves a floor straight up, so as not to creep down a slope."""
        cdef Query query
        cdef V3 normal
        cdef double depth
        cdef int _
        for _ in range(MOST_SLIDES):
            query = self.query(ZERO, DYNAMIC)
            self.stuck = self.world.deepest(&query, -self.slop)
            if not self.stuck:
                return
            normal, depth = query.hit.at.normal, self.slop - query.hit.at.gap
            self.slide(scaled(UP, depth / normal.y) if normal.y >= self.cosine else scaled(normal, depth), 0)

    # What it may stand on

    cdef bint floor_beside(self, V3 point, V3 side, double above, double below, double* height) noexcept:
        """Looks for a walkable surface just to one side of a point, and then beyond a bevel."""
        cdef Query query
        cdef V3 top
        cdef int k
        for k in range(2):
            top = add(add(point, scaled(side, self.radius / 2.0 if k else 2.0 * self.slop)), scaled(UP, above))
            query = self.filtered(ball_query(top, 0.0, scaled(UP, -above - below), 0), 0)
            if self.world.cast(&query) and query.hit.at.normal.y >= self.cosine:
                height[0] = top.y - (above + below) * query.hit.time
                return True
        return False

    cdef bint supports(self, const Hit* hit, double* height) noexcept:
        """From the air it lands only on what is walkable. On foot, its round end may also rest on a step's edge."""
        cdef V3 normal = hit.at.normal, outwards = unit(level_part(normal))
        cdef double most = self.step + self.slop, _
        cdef bint walkable = normal.y >= self.cosine
        height[0] = hit.at.point.y
        if not self.grounded:
            return walkable
        if not (walkable or normal.y > 0.0 and self.floor_beside(hit.at.point, scaled(outwards, -1.0), most,
                                                                 2.0 * self.slop, height)):
            return False
        if height[0] - self.level <= most and (walkable or dot(self.walking, outwards) <= 0.0):
            return True
        return self.floor_beside(v3(hit.at.point.x, height[0], hit.at.point.z), outwards, self.slop, most, &_)

    cdef void stand(self, Collider ground, double level, V3 normal) noexcept:
        self.grounded, self.ground, self.level = True, ground, level
        self.floor_normal = normal if normal.y >= self.cosine else UP

    cdef bint descend(self, double distance, bint slips, double lowest=-1e300) noexcept:
        """Comes down, and returns whether it then stands, no lower than `lowest`."""
        cdef V3 last = ZERO, way = scaled(UP, -1.0)
        cdef double height
        cdef Hit hit
        cdef int slides
        distance += 2.0 * self.slop  # or it could end so near a floor that it should stand, and not know
        for slides in range(MOST_SLIDES):
            if not self.sweep(scaled(way, distance), 0, &hit):
                self.position.y += 0.0 if slides else 2.0 * self.slop
                return False
            if self.supports(&hit, &height):
                if height < lowest:
                    return False
                if hit.at.normal.y >= self.cosine:
                    self.position.y += min(-hit.at.gap, self.slop) / hit.at.normal.y
                self.stand(<Collider>hit.collider, height, hit.at.normal)
                return True
            if not slips:
                return False
            way, last, distance = deflected(way, hit.at.normal, last), hit.at.normal, distance * (1.0 - hit.time)
            if slides and -way.y <= self.sine * norm(way) + 1e-9:  # wedged between steep faces
                self.stand(None, self.position.y, UP)
                return True
        return False

    # Walking

    cdef bint stride(self, V3 way, V3 floor, bint climbs) noexcept:
        """Moves by a level distance, over floors and along all else. Returns whether something stood in its way."""
        cdef V3 normal, last = ZERO, wanted = way
        cdef Hit hit
        cdef double _
        cdef bint dynamic, blocked = False
        cdef int slides
        for slides in range(MOST_SLIDES):
            if not (largest(way) > 1e-9
                    and self.sweep(v3(way.x, -(floor.x * way.x + floor.z * way.z) / floor.y, way.z), 0, &hit)):
                break
            way, normal = scaled(way, 1.0 - hit.time), hit.at.normal
            dynamic = (<Collider>hit.collider).flags & DYNAMIC
            if climbs and not dynamic and normal.y >= self.cosine and self.supports(&hit, &_):
                floor = normal
                continue
            # The upright wall that stops it as this surface does, while it keeps to its floor.
            normal = unit(level_part(sub(normal, scaled(floor, normal.y / floor.y))))
            if dynamic and self.obstacle is None:
                self.obstacle, self.pushing = <Collider>hit.collider, scaled(normal, -1.0)
            way, blocked = sub(way, scaled(normal, dot(way, normal))), True
            if dot(way, wanted) <= 0.0 or dot(way, last) < 0.0 and dot(normal, last) < 0.99:  # in a corner
                break
            last = normal
        return blocked

    cdef bint glide(self, V3 way) noexcept:
        """A short stride over open ground, as most are. Returns False, and stays, if it needs more thought."""
        cdef double length = norm(way), rise = length * self.sine / self.cosine + self.slop
        cdef Convex shape = self.collider.convex()
        shape.frame.origin = v3(self.position.x + way.x, self.position.y + rise, self.position.z + way.z)
        cdef Query query = self.filtered(query_of(&shape, v3(0.0, -2.0 * rise, 0.0), 0), 0)
        if not (length <= 0.5 * self.radius and self.world.land(&query, &self.patch)
                and query.hit.at.normal.y >= self.cosine
                and query.hit.at.point.y - self.level <= self.step + self.slop):
            return False
        self.position = add(shape.frame.origin, scaled(query.motion, query.hit.time))
        self.stand(<Collider>query.hit.collider, query.hit.at.point.y, query.hit.at.normal)
        return True

    cdef bint pace(self, V3 way) noexcept:
        """One stride on foot. Returns whether it is still on the ground."""
        if self.glide(way):
            return True
        cdef V3 start = self.position, end
        cdef Hit hit
        cdef double drop = (max(self.step, self.radius * (1.0 - self.cosine)) + self.slop
                            + norm(way) * self.sine / self.cosine)
        if self.stride(way, self.floor_normal, True) and self.step and self.obstacle is None:
            end, self.position = self.position, start
            self.sweep(scaled(UP, self.step + self.slop), 0, &hit)
            self.stride(way, UP, False)
            if (dot(sub(self.position, end), way) > 1e-3 * dot(way, way)
                    and self.descend(self.position.y - start.y + drop, False, self.level - drop)):
                return True
            self.position = end
        end = self.position
        if self.descend(max(end.y - start.y, 0.0) + drop, True, self.level - drop):
            return True
        self.position = end
        return False
