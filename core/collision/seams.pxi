# Keeps bodies from catching where tiles meet. An engine looks at each tile alone, so it takes the edge of the next
# one for a step (a "ghost collision"), and neither binding lets a contact be changed. So while a body lies on a face
# of one tile, it is parted from each tile that is flush with that face, until it is over that one too.

cdef double FLUSH = 0.002  # metres that a tile may stand proud and still be level
cdef double NEARLY = 0.025  # Box2D makes contacts across gaps up to this
cdef double BULLET_REACH = 0.006  # and Bullet, up to this share of a body's size
cdef double SOLE = 0.005  # the height of a body's lowest part, and how far a corner must be over a tile

cdef enum:
    MOST_CORNERS = 32  # of a tile
    MOST_SEARCHED = 12  # corners of a hull whose slopes are looked for
    TILES_A_BLOCK = 32

ctypedef struct Span:
    V3 low, high


cdef inline bint intersect(const Span* a, const Span* b) noexcept:
    return (a.low.x <= b.high.x and b.low.x <= a.high.x and a.low.z <= b.high.z and b.low.z <= a.high.z
            and a.low.y <= b.high.y and b.low.y <= a.high.y)


cdef Span _bounds(Solid solid, V3 axes) noexcept:
    cdef Convex shape = solid.as_posed()
    cdef V3 half = add(v3(shape.radius, shape.radius, shape.radius), moved_box(&shape.frame, &solid.shape.box).half)
    return Span(times(sub(solid.centre, half), axes), times(add(solid.centre, half), axes))


cdef bint _is_over(const Convex* body, const Convex* tile, V3 up, double rounding, V3 axes) noexcept:
    """Whether the body's lowest part is so far over the tile's face that the shortest way out is up."""
    cdef V3 face[MOST_CORNERS]
    cdef V3 sides[3]
    cdef V3 corner, middle = v3(0.0, 0.0, 0.0)
    cdef double top = extent(tile, up), lowest = body.radius - extent(body, scaled(up, -1.0)), inward
    cdef double margin = max(top - lowest, 0.0) + rounding + (SOLE if body.radius == 0.0 else -FLUSH / 4.0)
    cdef int i, k, count = 0
    for i in range(tile.count):
        corner = apply(&tile.frame, tile.points[i])
        if dot(corner, up) > top - FLUSH:
            face[count], middle = corner, add(middle, corner)
            count += 1
    sides[:] = [v3(1.0, 0.0, 0.0), v3(0.0, 1.0, 0.0), v3(0.0, 0.0, 1.0)]
    for k in range(3):
        sides[k] = unit(turn(&tile.frame, sides[k]))
    for i in range(count):
        corner = sub(scaled(middle, 1.0 / count), face[i])
        for k in range(3):
            inward = dot(corner, sides[k])
            face[i] = add(face[i], scaled(sides[k], copysign(1.0, inward) * min(margin, fabs(inward))))
        face[i] = add(face[i], scaled(up, lowest + SOLE - dot(face[i], up)))
    cdef Convex core = body[0], prism = Convex(&face[0], count, 0.0, turning(no_turn()), scaled(up, -2.0 * SOLE))
    core.radius = 0.0
    return count > 0 and overlap(&core, &prism, axes)


cdef int _normals(const Convex* tile, bint sloped, V3* normals) noexcept:
    """Those that its faces may have, up to their sign."""
    cdef const V3* p = tile.points
    cdef V3 normal
    cdef double low, high
    cdef int i, j, k, n, count = 3
    normals[0], normals[1], normals[2] = v3(1.0, 0.0, 0.0), v3(0.0, 1.0, 0.0), v3(0.0, 0.0, 1.0)
    for i in range(3):
        normals[i] = unit(turn(&tile.frame, normals[i]))
    for i in range(tile.count if sloped and tile.count <= MOST_SEARCHED else 0):
        for j in range(i):
            for k in range(j):
                normal, low, high = unit(cross(sub(p[j], p[i]), sub(p[k], p[i]))), 0.0, 0.0
                for n in range(tile.count):
                    low, high = min(low, dot(sub(p[n], p[i]), normal)), max(high, dot(sub(p[n], p[i]), normal))
                if 0.0 < largest(normal) < 0.999999 and min(-low, high) < 1e-6 and count < MOST_CORNERS:
                    normals[count] = unit(cross(turn(&tile.frame, sub(p[j], p[i])), turn(&tile.frame, sub(p[k], p[i]))))
                    count += 1
    return count


@cython.final
cdef class Seams:
    cdef object engine
    cdef list tiles  # None when they have to be listed again
    cdef Span* bounds
    cdef Span* blocks  # around each run of tiles; those made together mostly lie together
    cdef int bounds_room, blocks_room
    cdef V3 axes
    cdef bint sweeps, any_filled
    cdef dict alone  # whether a tile has no neighbour, once that has been asked

    def __dealloc__(self):
        free(self.bounds)
        free(self.blocks)

    cdef int _list(self, list near) except -1:
        cdef Solid solid
        cdef Py_ssize_t i
        cdef Span* block
        cdef list tiles = [solid for solid in near if solid.handle is not None and not solid.dynamic
                           and solid.shape.radius == 0.0 and solid.tile.count <= MOST_CORNERS]
        reserve(&self.bounds, &self.bounds_room, len(tiles), sizeof(Span))
        reserve(&self.blocks, &self.blocks_room, len(tiles) // TILES_A_BLOCK + 1, sizeof(Span))
        for i in range(len(tiles)):
            self.bounds[i], block = _bounds(tiles[i], self.axes), &self.blocks[i // TILES_A_BLOCK]
            if i % TILES_A_BLOCK == 0:
                block[0] = self.bounds[i]
            block[0] = Span(lower(block.low, self.bounds[i].low), upper(block.high, self.bounds[i].high))
        self.tiles, self.alone, self.any_filled = tiles, {}, False
        for solid in tiles:
            self.any_filled |= solid.filling is not None
        return 0

    cdef list _around(self, Solid mover, V3 way):
        """The tiles that a body may meet on its way; or a tile and its neighbours."""
        cdef Span reach = _bounds(mover, self.axes)
        cdef V3 spare = v3(2 * NEARLY, 2 * NEARLY, 2 * NEARLY)
        cdef Py_ssize_t block, i, count = len(self.tiles)
        cdef list found = []
        reach = Span(sub(lower(reach.low, add(reach.low, way)), spare),
                     add(upper(reach.high, add(reach.high, way)), spare))
        for block in range((count + TILES_A_BLOCK - 1) // TILES_A_BLOCK):
            if intersect(&reach, &self.blocks[block]):
                for i in range(block * TILES_A_BLOCK, min((block + 1) * TILES_A_BLOCK, count)):
                    if intersect(&reach, &self.bounds[i]) and (not mover.dynamic or can_meet(mover, self.tiles[i])):
                        found.append(self.tiles[i])
        return found

    cdef bint _may_be_seam(self, list tiles) except -1:
        """Asking the engine for a body's velocity is the dear part, and most bodies need not."""
        if len(tiles) != 1 or not self.sweeps:
            return len(tiles) > 1
        if tiles[0] not in self.alone:
            self.alone[tiles[0]] = len(self._around(tiles[0], v3(0.0, 0.0, 0.0))) == 1
        return not self.alone[tiles[0]]

    cdef list rooms(self, list near):
        """The filled meshes that have a body inside."""
        cdef Solid mover, tile
        cdef list found = []
        for mover in near if self.tiles is None or self.any_filled else ():
            if not mover.dynamic or mover.resting:
                continue
            if self.tiles is None:
                self._list(near)
            for tile in self._around(mover, v3(0.0, 0.0, 0.0)) if self.any_filled else ():
                if tile.is_filled_at(mover.centre, self.axes) and tile not in found:
                    found.append(tile)
        return found

    cdef list _ghosts(self, Solid mover, list tiles, V3 way, Touches touches):
        cdef Convex body = mover.as_posed(), reach = body, ground, shape
        cdef V3 normals[MOST_CORNERS]
        cdef V3 up, done = v3(0.0, 0.0, 0.0)
        cdef double top, gap, done_top = 0.0
        cdef Solid support, tile
        cdef list ghosts = []
        cdef int i
        cdef double rounding = 0.0  # a rounded box stands on less than its whole face
        if body.count == 8 and mover.wheels is None:
            rounding = min(<double>self.engine.rounding, mover.thickness() / 4.0)
        if self.sweeps:
            reach.radius, reach.sweep = reach.radius + NEARLY, scaled(way, 1.5)
        else:
            reach.radius += FLUSH + BULLET_REACH * mover.bound
        for support in tiles:
            ground = support.as_posed()
            for i in range(2 * _normals(&ground, support.sloped, normals)):
                up = unit(times(scaled(normals[i // 2], 1.0 - 2.0 * (i % 2)), self.axes))
                top = extent(&ground, up)
                gap = -extent(&body, scaled(up, -1.0)) - top
                if not (norm(up) > 0.5 and -mover.thickness() < gap < NEARLY):
                    continue
                if gap > FLUSH and gap + dot(way, up) < -mover.thickness() / 2.0:
                    continue  # it is about to land hard, on whichever tile
                if dot(up, done) > 0.999999 and fabs(top - done_top) < FLUSH:
                    continue
                if _is_over(&body, &ground, up, rounding * support.sloped, self.axes):
                    done, done_top = up, top
                    for tile in tiles:
                        shape = tile.as_posed()
                        if not -NEARLY < extent(&shape, up) - top < FLUSH:
                            continue
                        if not _is_over(&body, &shape, up, rounding * tile.sloped, self.axes):
                            if overlap(&reach, &shape, self.axes):
                                ghosts.append(tile)
                        elif gap < FLUSH:  # Bullet loses a contact for a step whenever a body's tiles change
                            touches.keep(mover, tile)
        return ghosts

    cdef int smooth(self, list near, Touches touches, double dt) except -1:
        """Before each step."""
        cdef Solid mover
        cdef V3 way = v3(0.0, 0.0, 0.0)
        cdef list tiles
        for mover in near:
            if not mover.dynamic or mover.resting:
                continue
            if self.tiles is None:
                self._list(near)
            tiles = self._around(mover, v3(0.0, 0.0, 0.0)) if len(self.tiles) > 1 else None
            if tiles and self._may_be_seam(tiles):
                way = scaled(capped(from_triple(self.engine.motion(mover.handle)[0])), dt)
                if self.sweeps:
                    tiles = self._around(mover, scaled(way, 1.5))
            if tiles and len(tiles) > 1:
                self.part(mover, self._ghosts(mover, tiles, way, touches))
            elif mover.parted:
                self.part(mover, [])
        return 0

    cdef int part(self, Solid mover, list tiles) except -1:
        """From these tiles, and no longer from any other."""
        if not (tiles or mover.parted):
            return 0
        cdef dict before = mover.parted or {}, after = dict.fromkeys(tiles)
        cdef Solid tile
        for tile in before:
            if tile not in after:
                self.engine.set_parted(mover.handle, tile.handle, False)
                del tile.parted[mover]
        for tile in after:
            if tile not in before:
                self.engine.set_parted(mover.handle, tile.handle, True)
                tile.parted = tile.parted or {}
                tile.parted[mover] = None
        mover.parted = after
        return 0

    cdef int forget(self, Solid solid) except -1:
        """Before it leaves the engine."""
        cdef Solid mover
        if solid.dynamic:
            return self.part(solid, [])
        self.tiles = None
        for mover in list(solid.parted or ()):
            self.part(mover, [tile for tile in mover.parted if tile is not solid])
        return 0
