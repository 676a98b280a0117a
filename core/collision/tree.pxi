# The broad phase: a tree of boxes that is kept balanced as an AVL tree is. So its depth follows the logarithm of the
# count, in whatever order bodies come and however they lie.

cdef enum:
    NONE = -1


cdef int _new_fork(Tree* tree) noexcept nogil:
    cdef int index = tree.unused
    if index == NONE:
        index, tree.count = tree.count, tree.count + 1
    else:
        tree.unused = tree.forks[index].parent
    return index


cdef void _free_fork(Tree* tree, int index) noexcept nogil:
    tree.forks[index].parent, tree.unused = tree.unused, index


cdef void _replace(Tree* tree, int old, int new) noexcept nogil:
    """In the eyes of its parent."""
    cdef int parent = tree.forks[old].parent
    tree.forks[new].parent = parent
    if parent == NONE:
        tree.root = new
    else:
        tree.forks[parent].children[tree.forks[parent].children[1] == old] = new


cdef void _adopt(Fork* forks, int parent, int first, int second) noexcept nogil:
    cdef Fork* fork = &forks[parent]
    fork.children[0], fork.children[1], forks[first].parent, forks[second].parent = first, second, parent, parent
    fork.bounds = joined(&forks[first].bounds, &forks[second].bounds)
    fork.height = 1 + max(forks[first].height, forks[second].height)
    fork.kinds = forks[first].kinds | forks[second].kinds


cdef inline double _joint_area(const Fork* forks, int a, int b) noexcept nogil:
    cdef Bounds both = joined(&forks[a].bounds, &forks[b].bounds)
    return area(&both)


cdef void _mend_upwards(Tree* tree, int index) noexcept nogil:
    """Where one child is too tall, its sibling trades places with one of its children."""
    cdef Fork* forks = tree.forks
    cdef int tall, short, rising, staying
    cdef Fork was
    while index != NONE:
        was = forks[index]
        tall, short = forks[index].children[0], forks[index].children[1]
        if forks[tall].height < forks[short].height:
            tall, short = short, tall
        if forks[tall].height > forks[short].height + 1:
            rising, staying = forks[tall].children[0], forks[tall].children[1]
            if (forks[rising].height < forks[staying].height or forks[rising].height == forks[staying].height
                    and _joint_area(forks, short, rising) < _joint_area(forks, short, staying)):
                rising, staying = staying, rising
            _adopt(forks, tall, staying, short)
            short = rising
        _adopt(forks, index, tall, short)
        _regroup(forks, tall, short)
        if (was.height == forks[index].height and was.kinds == forks[index].kinds
                and encloses(&forks[index].bounds, &was.bounds) and encloses(&was.bounds, &forks[index].bounds)):
            return  # nothing above can tell
        index = forks[index].parent


cdef void _regroup(Fork* forks, int left, int right) noexcept nogil:
    """Two cousins trade places if that makes their parents smaller. It undoes the harm that balancing does."""
    if not (forks[left].height and forks[right].height):
        return
    cdef int k, a = forks[left].children[0], b = forks[left].children[1], c, d, best = NONE
    cdef double size, least = area(&forks[left].bounds) + area(&forks[right].bounds)
    for k in range(2):
        c, d = forks[right].children[k], forks[right].children[1 - k]
        size = _joint_area(forks, a, c) + _joint_area(forks, b, d)
        if size < least and abs(forks[a].height - forks[c].height) < 2 > abs(forks[b].height - forks[d].height):
            least, best = size, k
    if best != NONE:
        c, d = forks[right].children[best], forks[right].children[1 - best]
        _adopt(forks, left, a, c)
        _adopt(forks, right, b, d)


cdef int insert_leaf(Tree* tree, const Bounds* bounds, int kinds, PyObject* collider) except -1 nogil:
    reserve(&tree.forks, &tree.room, tree.count + 2, sizeof(Fork))
    cdef Fork* forks = tree.forks
    cdef int a, b, parent, leaf = _new_fork(tree), sibling = tree.root
    cdef double to_a, to_b
    forks[leaf].bounds, forks[leaf].kinds, forks[leaf].collider = bounds[0], kinds, collider
    forks[leaf].parent, forks[leaf].height = NONE, 0
    if sibling == NONE:
        tree.root = leaf
        return leaf
    while forks[sibling].height:
        a, b = forks[sibling].children[0], forks[sibling].children[1]
        to_a = _joint_area(forks, a, leaf) - 0.999 * area(&forks[a].bounds)  # its growth; in a tie, the smaller
        to_b = _joint_area(forks, b, leaf) - 0.999 * area(&forks[b].bounds)
        sibling = a if to_a < to_b else b
    parent = _new_fork(tree)
    _replace(tree, sibling, parent)
    _adopt(forks, parent, sibling, leaf)
    _mend_upwards(tree, forks[parent].parent)
    return leaf


cdef void remove_leaf(Tree* tree, int leaf) noexcept nogil:
    cdef int sibling, parent = tree.forks[leaf].parent
    _free_fork(tree, leaf)
    if parent == NONE:
        tree.root = NONE
        return
    sibling = tree.forks[parent].children[tree.forks[parent].children[0] == leaf]
    _replace(tree, parent, sibling)
    _free_fork(tree, parent)
    _mend_upwards(tree, tree.forks[sibling].parent)
