"""The lines of an OBJ file that are written plainly. The reader in Python takes the others, and words every error."""

cdef extern from "Python.h":
    double PyOS_string_to_double(const char* text, char** end, void* overflow_exception) except? -1

cdef enum:
    BATCH = 256  # lines
    MOST_CORNERS = 16
    MOST_NUMBERS = 8
    ABSENT = -1

cdef enum:
    VERTEX, UV, NORMAL, FACE, NOTHING, OTHER


cdef inline bint is_digit(char letter) noexcept:
    return c"0" <= letter <= c"9"


cdef inline bint is_blank(char letter) noexcept:
    return letter == c" " or letter == c"\t"


cdef inline bint next_word(const char** at) noexcept:
    """False at the end of the line."""
    while is_blank(at[0][0]):
        at[0] += 1
    return at[0][0] != c"\n"


cdef inline bint ends_word(char letter) noexcept:
    return is_blank(letter) or letter == c"\n"


cdef int read_keyword(const char** at) noexcept:
    if not next_word(at):
        return NOTHING
    cdef const char* word = at[0]
    if word[0] != c"v" and word[0] != c"f":
        return OTHER
    if is_blank(word[1]):
        at[0] += 1
        return VERTEX if word[0] == c"v" else FACE
    if word[0] == c"v" and (word[1] == c"t" or word[1] == c"n") and is_blank(word[2]):
        at[0] += 2
        return UV if word[1] == c"t" else NORMAL
    return OTHER


cdef int read_numbers(const char** at, double* values) except -1:
    """How many the line has; none if it is not plain."""
    cdef int count = 0
    cdef const char* digit
    while next_word(at):
        digit = at[0] + (at[0][0] == c"-" or at[0][0] == c"+")
        if count == MOST_NUMBERS or not is_digit(digit[digit[0] == c"."]):
            return 0
        values[count] = PyOS_string_to_double(at[0], <char**>at, NULL)
        if not (ends_word(at[0][0]) and -1e15 < values[count] < 1e15):
            return 0
        count += 1
    return count


cdef bint read_index(const char** at, long long count, long long* index) noexcept:
    """As a place from 0. A negative one counts back from `count`."""
    cdef bint backwards = at[0][0] == c"-"
    cdef long long number = 0
    at[0] += backwards
    while is_digit(at[0][0]) and number < 100_000_000:
        number = 10 * number + (at[0][0] - c"0")
        at[0] += 1
    index[0] = count - number if backwards else number - 1
    return number > 0 and index[0] >= 0


cdef int read_corners(const char** at, const long long* counts, long long* corner) noexcept:
    """How many the line has; none if it is not plain."""
    cdef int count = 0, kind
    while next_word(at):
        if count == MOST_CORNERS or not read_index(at, counts[VERTEX], &corner[VERTEX]):
            return 0
        for kind in range(UV, NORMAL + 1):
            corner[kind] = ABSENT
            if at[0][0] == c"/":
                at[0] += 1
                if at[0][0] != c"/" and not read_index(at, counts[kind], &corner[kind]):
                    return 0
        if not ends_word(at[0][0]):
            return 0
        corner += 3
        count += 1
    return count


cdef inline bytes packed(const void* values, Py_ssize_t count):
    return (<const char*>values)[:8 * count]


def read_plain_lines(bytes text not None, Py_ssize_t start, long long line, long long vertices, long long uvs,
                     long long normals):
    """Reads a batch from `start`, where `line` begins, after so many of each kind, up to a line that is not plain.

    Returns where it stopped and that line's number; as float64, the vertices (position, and colour or -1), UVs and
    normals; and as int64, the faces' corners (vertex, UV and normal), sizes and lines.
    """
    if not (0 <= start <= len(text) and text.endswith(b"\n")):
        raise ValueError("start must lie in a text that ends with a newline")
    cdef double[3][6 * BATCH] rows
    cdef double[MOST_NUMBERS] values
    cdef long long[3 * MOST_CORNERS * BATCH] corners
    cdef long long[BATCH] sizes, lines
    cdef long long[3] counts = [vertices, uvs, normals]
    cdef int[3] widths = [6, 2, 3], fewest = [3, 2, 3], filled = [0, 0, 0]
    cdef int kind, count, place, faces = 0, corner_count = 0
    cdef const char* begin = text
    cdef const char* at
    cdef Py_ssize_t end = len(text)
    for _ in range(BATCH):
        if start == end:
            break
        at = begin + start
        kind = read_keyword(&at)
        if kind == OTHER:
            break
        if kind == FACE:
            count = read_corners(&at, counts, &corners[3 * corner_count])
            if count < 3:
                break
            sizes[faces], lines[faces] = count, line
            faces, corner_count = faces + 1, corner_count + count
        elif kind != NOTHING:
            count = read_numbers(&at, values)
            if count < fewest[kind]:
                break
            for place in range(widths[kind]):
                rows[kind][filled[kind] + place] = values[place] if place < 3 or count >= 6 else -1
            filled[kind] += widths[kind]
            counts[kind] += 1
        start, line = at + 1 - begin, line + 1
    return (
        start, line, [packed(rows[kind], filled[kind]) for kind in range(3)],
        packed(corners, 3 * corner_count), packed(sizes, faces), packed(lines, faces),
    )


def count_lines(bytes block not None):
    """The vertices and triangles in some lines of any encoding, however spaced. It misses continued lines."""
    cdef Py_ssize_t vertices = 0, triangles = 0, words = 0
    cdef unsigned char letter, keyword = 0
    cdef bint in_word = False, in_comment = False
    for letter in block:
        if letter == c"\n" or letter == c"\r":
            words, in_word, in_comment = 0, False, False
        elif in_comment or letter == 0:  # without its zeros, UTF-16 reads as ASCII
            pass
        elif letter <= c" " or letter == c"\\" or letter == c"#":
            in_word, in_comment = False, letter == c"#"
        elif not in_word:
            in_word, words = True, words + 1
            keyword = letter | 0x20 if words == 1 else keyword
            vertices += words == 4 and keyword == c"v"
            triangles += words >= 4 and keyword == c"f"
        elif words == 1:
            keyword = 0
    return vertices, triangles
