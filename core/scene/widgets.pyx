"""What a HUD shows, and the board that turns it into quads. No Python runs unless a script changes something."""
cimport cython
from libc.math cimport floor
from libc.stdint cimport int32_t, uint32_t

from pyengine.core.base.linear cimport Affine, V3, apply, posed
from pyengine.core.base.vectors cimport finite, new_vec2, vec2_of
from pyengine.core.render.drawing cimport NO_TEXTURE, Quad
from pyengine.core.render.quads cimport Quads
from pyengine.core.scene.nodes cimport NOBODY, Node, Record
from pyengine.core.scene.typefaces cimport Typeface

from pyengine.base import checks
from pyengine.errors import BadValueError, StateError

cdef tuple ANCHORS = ("top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom",
                      "bottom-right")
cdef tuple ALIGNMENTS = ("left", "center", "right")
cdef uint32_t DARK = 230u << 24 | 36 << 16 | 24 << 8 | 20

cdef enum:
    COLORS_REMEMBERED = 256


@cython.final
cdef class Board:
    def __cinit__(self, double width, double height, double scale, parse_color, check_thread):
        self.width, self.height, self.scale, self.parse_color = width, height, scale, parse_color
        self.widgets, self.colors, self.quads, self.check_thread = {}, {}, Quads(), check_thread

    def resize(self, double width, double height, double scale):
        self.width, self.height, self.scale, self.stale = width, height, scale, True

    def add(self, Widget widget not None, int texture, release):
        widget.texture, widget.release, self.widgets[widget], self.stale = texture, release, None, True

    @property
    def focus(self):
        """It falls to the first visible button when its own goes."""
        cdef Widget widget
        if self._focus is None or self._focus.board is None or not self._focus.shown:
            self._focus = None
            for widget in self.widgets:
                if widget.shown and type(widget) is Button:
                    self._focus = widget
                    break
        return self._focus

    @focus.setter
    def focus(self, Button button):
        self._focus, self.stale = button, True

    def fill(self, target):
        cdef Widget widget
        self.repainted = self.stale
        if self.stale:
            self.focus = self.focus
            self.quads.count, self.stale, self.target = 0, False, None
            for widget in self.widgets:
                if widget.shown and (widget.tint >> 24 or type(widget) is not Sprite):
                    widget.paint(self)
        if target is not self.target:
            target.set_quads(self.quads)
            self.target = target

    cdef uint32_t packed(self, color) except? 0:
        cdef bint plain = type(color) is str or type(color) is tuple
        known = self.colors.get(color) if plain else None
        if known is None:
            known = int.from_bytes(bytes(self.parse_color(color)), "little")
            if len(self.colors) == COLORS_REMEMBERED:
                self.colors.clear()
            if plain:
                self.colors[color] = known
        return known

    cdef int rectangle(self, Area area, int texture, uint32_t color) except -1:
        cdef double k = self.scale
        return self.quads._append(Quad(area.left * k, area.top * k, (area.left + area.width) * k,
                                       (area.top + area.height) * k, 0.0, 0.0, 1.0, 1.0, <int32_t>color, texture))


cdef class Widget:
    """`anchor` names a point on the screen and the same point on the widget; `position` is the way between."""

    def __init__(self, Board board not None):
        self.board, self.shown, self.texture, self.serial = board, True, NO_TEXTURE, board.made
        board.made += 1

    def __hash__(self):
        return self.serial  # not its address, so that a set of widgets has the same order in a replay

    # Each setter reads its value before it calls this: converting a value can run a script's code.
    cdef Board changing(self, bint changed):
        if self.board is None:
            raise StateError(f"this {type(self).__name__} has been destroyed")
        self.board.stale |= changed
        return self.board

    cdef int resize(self, value) except -1:
        cdef V3 size = vec2_of(value, "size")
        self.changing(size.x != self.extent.x or size.y != self.extent.y)
        self.extent = size
        return 0

    cdef Area area(self, Board board) noexcept:
        return Area(floor((board.width - self.extent.x) * (self.corner % 3) / 2.0) + self.offset.x,
                    floor((board.height - self.extent.y) * (self.corner // 3) / 2.0) + self.offset.y,
                    self.extent.x, self.extent.y)

    cdef int paint(self, Board board) except -1:
        return board.rectangle(self.area(board), self.texture, self.tint)

    @property
    def exists(self):
        return self.board is not None

    def destroy(self):
        if self.board is not None:
            self.board.check_thread()
            self.changing(True).widgets.pop(self, None)
            release, self.board, self.release = self.release, None, None
            if release is not None:
                release()

    @property
    def position(self):
        return new_vec2(self.offset)

    @position.setter
    def position(self, value):
        cdef V3 offset = vec2_of(value, "position")
        self.changing(offset.x != self.offset.x or offset.y != self.offset.y)
        self.offset = offset

    @property
    def anchor(self):
        return ANCHORS[self.corner]

    @anchor.setter
    def anchor(self, value):
        cdef int corner = ANCHORS.index(checks.choice("anchor", value, ANCHORS))
        self.changing(True)
        self.corner = corner

    @property
    def color(self):
        return self.tint & 255, self.tint >> 8 & 255, self.tint >> 16 & 255, self.tint >> 24

    @color.setter
    def color(self, value):
        cdef uint32_t tint = self.changing(False).packed(value)
        self.changing(tint != self.tint)
        self.tint = tint

    @property
    def visible(self):
        return self.shown

    @visible.setter
    def visible(self, bint value):
        self.changing(value != self.shown)
        self.shown = value


cdef class Sprite(Widget):
    @property
    def size(self):
        return new_vec2(self.extent)

    @size.setter
    def size(self, value):
        self.resize(value)


@cython.final
cdef class Marker(Sprite):
    """A sprite that stands on a map where an object stands in the world. `position` shifts it from there."""

    cdef Node node
    cdef Widget chart
    cdef Area ground

    def __init__(self, Board board not None, Node node not None, Widget chart not None, low, high):
        cdef V3 first = vec2_of(low, "each corner of area"), last = vec2_of(high, "each corner of area")
        if first.x == last.x or first.y == last.y:
            raise BadValueError(f"area needs two opposite corners, got {low} and {high}")
        if chart.board is not board:
            raise BadValueError("the map must be a widget of this HUD")
        node.record()
        super().__init__(board)
        self.node, self.chart, self.ground = node, chart, Area(first.x, first.y, last.x - first.x, last.y - first.y)

    cdef int paint(self, Board board) except -1:
        if self.node is None or self.node.nodes is None or self.chart.board is None or not self.chart.shown:
            return 0
        board.stale = True  # the object may move without a word to the board
        cdef const Record* record = self.node.record()
        cdef V3 place = record.pose.position
        cdef Affine to_parent
        while record.visible and record.parent != NOBODY:  # by hand, to leave interpolated transforms as they are
            record = &self.node.nodes.records[record.parent]
            to_parent = posed(&record.pose)
            place = apply(&to_parent, place)
        if not record.visible:
            return 0
        cdef Area area = self.chart.area(board)
        area.left += area.width * min(max((place.x - self.ground.left) / self.ground.width, 0.0), 1.0)
        area.top += area.height * min(max((place.z - self.ground.top) / self.ground.height, 0.0), 1.0)
        area.left = floor((area.left + self.offset.x - self.extent.x / 2.0) * board.scale + 0.5) / board.scale
        area.top = floor((area.top + self.offset.y - self.extent.y / 2.0) * board.scale + 0.5) / board.scale
        area.width, area.height = self.extent.x, self.extent.y
        return board.rectangle(area, self.texture, self.tint)


cdef class Lettered(Widget):
    cdef object lettering  # gives the typeface and the texture that a text needs
    cdef Typeface typeface
    cdef Quads letters  # in the font's units, from the top left
    cdef str words, spelled  # as given, and in the font's letters
    cdef float words_width, words_height
    cdef double magnified
    cdef int side

    def __cinit__(self):
        self.letters, self.words, self.magnified = Quads(), "", 1.0

    def __init__(self, Board board not None, lettering):
        super().__init__(board)
        self.lettering = lettering

    def destroy(self):
        Widget.destroy(self)
        if self.lettering is not None:
            self.lettering.release()
        self.lettering = None

    cdef int lay_out(self) except -1:
        if self.typeface is not None:
            self.typeface.lay_out(self.spelled, self.side / 2.0, self.letters, &self.words_width, &self.words_height)
        return 0

    cdef int write(self, Board board, double x, double y, uint32_t color) except -1:
        cdef Quad quad
        cdef float k = board.scale * self.magnified, left = x * board.scale, top = y * board.scale
        for quad in self.letters.items[:self.letters.count]:
            board.quads._append(Quad(left + quad.left * k, top + quad.top * k, left + quad.right * k,
                                     top + quad.bottom * k, quad.u0, quad.v0, quad.u1, quad.v1, <int32_t>color,
                                     self.texture))
        return 0

    @property
    def text(self):
        return self.words

    @text.setter
    def text(self, value):
        cdef str words = value if type(value) is str else str.__str__(str(value))
        cdef bint changed = words != self.words or self.typeface is None
        self.changing(changed)
        if changed:
            if self.typeface is not None and self.typeface.sets_as_typed(words):
                self.spelled = words
            else:
                spelled, typeface, texture = self.lettering.prepare(words)
                self.spelled, self.typeface, self.texture = str(spelled), typeface, texture
            self.words = words
            self.lay_out()

    @property
    def align(self):
        return ALIGNMENTS[self.side]

    @align.setter
    def align(self, value):
        cdef int side = ALIGNMENTS.index(checks.choice("align", value, ALIGNMENTS))
        self.changing(True)
        self.side = side
        self.lay_out()


@cython.final
cdef class Text(Lettered):
    cdef bint shadowed

    cdef int lay_out(self) except -1:
        Lettered.lay_out(self)
        self.extent.x, self.extent.y = self.words_width * self.magnified, self.words_height * self.magnified
        return 0

    cdef int paint(self, Board board) except -1:
        cdef Area area = self.area(board)
        if self.shadowed:
            self.write(board, area.left + 1.0, area.top + 1.0, (self.tint >> 24) * 3 // 4 << 24)
        return self.write(board, area.left, area.top, self.tint)

    @property
    def scale(self):
        return self.magnified

    @scale.setter
    def scale(self, double value):
        if finite(value, "scale") <= 0.0:
            raise BadValueError(f"scale must be more than 0, got {value}")
        self.changing(True)
        self.magnified = value
        self.lay_out()

    @property
    def shadow(self):
        return self.shadowed

    @shadow.setter
    def shadow(self, bint value):
        self.changing(True)
        self.shadowed = value


@cython.final
cdef class Button(Lettered):
    """Filled with its colour while it has the focus."""

    cdef object on_click

    def __init__(self, Board board not None, lettering, on_click):
        super().__init__(board, lettering)
        self.on_click = on_click

    cdef int paint(self, Board board) except -1:
        cdef Area area = self.area(board)
        cdef bint focused = board._focus is self
        board.rectangle(area, NO_TEXTURE, self.tint if focused else DARK)
        return self.write(board, area.left + floor((area.width - self.words_width) / 2.0),
                          area.top + floor((area.height - self.words_height) / 2.0), DARK if focused else self.tint)

    def destroy(self):
        self.on_click = None
        Lettered.destroy(self)

    @property
    def size(self):
        return new_vec2(self.extent)

    @size.setter
    def size(self, value):
        self.resize(value)


def covers(Widget widget not None, double x, double y):
    cdef Area area = widget.area(widget.changing(False))
    return area.left <= x < area.left + area.width and area.top <= y < area.top + area.height


def click(Button button not None):
    button.changing(False)
    button.on_click()
