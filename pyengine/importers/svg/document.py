"""Reads an SVG file's XML, within the limits. Nothing outside the file is ever fetched."""

import io
import re
import zlib
from dataclasses import dataclass, field
from xml.parsers import expat

from charset_normalizer.utils import any_specified_encoding

from pyengine.base import limits
from pyengine.base.files import check_limit, text_of
from pyengine.base.storage import FilePath, read_bytes
from pyengine.errors import AssetError

INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
LABEL, GROUP_MODE = f"{INKSCAPE} label", f"{INKSCAPE} groupmode"
HREF = "http://www.w3.org/1999/xlink href"

_SVG = "http://www.w3.org/2000/svg"
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")  # it may name an encoding that the text has left
_EMBEDDED = re.compile(r";base64,[A-Za-z0-9+/=\s&#;]{4096,}")  # expat takes quadratic time over a long attribute
_ATTRIBUTE = re.compile(r'="[^"<]{4096,}"')
_LONGEST_NAMESPACE = 500
_GZIP = b"\x1f\x8b"


@dataclass(eq=False, slots=True)
class Element:
    name: str  # one from another namespace follows that namespace and a space, as does an attribute's
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    text: str = ""  # of a <text> or a <style>, with that of the elements in it

    def __str__(self) -> str:
        name = self.attributes.get(LABEL) or self.attributes.get("id")
        return f"the <{self.name}> {name[:60]!r}" if name else f"a <{self.name}>"


def read_xml(path: FilePath) -> str:
    """The text without its declaration, and with its line numbers."""
    data = read_bytes(path, limits.TEXT_BYTES)
    if data.startswith(_GZIP):
        import gzip

        try:
            with gzip.open(io.BytesIO(data)) as packed:  # seeking keeps nothing in memory
                check_limit(path, "bytes when it is unpacked", packed.seek(limits.TEXT_BYTES + 1), limits.TEXT_BYTES)
                packed.seek(0)
                data = packed.read()
        except (OSError, EOFError, zlib.error) as error:
            raise AssetError(path, f"is a damaged compressed SVG: {error}") from None
    # Given the bytes, expat refuses UTF-32 and Shift JIS, and believes a declaration that an editor has made untrue.
    declared = any_specified_encoding(data[: data.find(b"?>", 0, 200) + 1]) or "utf_8"
    text = text_of(path, data, None if declared.startswith(("utf", "ascii")) else declared)
    return "\n" * found[0].count("\n") + text[found.end() :] if (found := _DECLARATION.match(text)) else text


def read_elements(path: FilePath) -> list[Element]:
    """In document order, so the root is the first."""
    text = _EMBEDDED.sub(lambda found: "\n" * found[0].count("\n"), read_xml(path))
    if len(text) > limits.DRAWN_CHARACTERS:
        longest = max((found.end() - found.start() for found in _ATTRIBUTE.finditer(text)), default=0)
        check_limit(path, "characters in one attribute", longest, limits.DRAWN_CHARACTERS)
    elements = _Reader(path, text).read()
    if elements[0].name != "svg":
        raise AssetError(path, f"is not an SVG drawing: it starts with <{elements[0].name.split()[-1]:.40}>")
    return elements


class _Reader:
    def __init__(self, path: FilePath, text: str) -> None:
        self._path, self._text = path, text
        self._elements: list[Element] = []
        self._open: list[Element] = []
        self._holder: Element | None = None  # the open <text> or <style>
        self._runs: list[str] = []
        self._longest_entity = self._default_characters = 0
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartNamespaceDeclHandler, parser.EndDoctypeDeclHandler = self._namespace, self._check_expansion
        parser.EntityDeclHandler, parser.AttlistDeclHandler = self._entity, self._default

    def read(self) -> list[Element]:
        try:
            self._parser.Parse(self._text, True)
        except expat.ExpatError as error:
            cause = f"is not well-formed XML: {expat.ErrorString(error.code)}"
            raise AssetError(self._path, cause, error.lineno) from None
        finally:
            del self._parser  # its handlers would keep the text until the next collection
        return self._elements

    def _check(self, what: str, count: int, most: int) -> None:
        check_limit(self._path, what, count, most, self._parser.CurrentLineNumber)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        element = Element(name.removeprefix(f"{_SVG} "), attributes, self._parser.CurrentLineNumber)
        if self._open:
            self._open[-1].children.append(element)
        self._open.append(element)
        self._elements.append(element)
        check_limit(self._path, "elements", len(self._elements), limits.ELEMENTS, element.line)
        check_limit(self._path, "levels of nesting", len(self._open), limits.NESTING, element.line)
        if self._holder is None and element.name in ("text", "style"):
            self._holder, self._parser.CharacterDataHandler = element, self._runs.append

    def _end(self, name: str) -> None:
        if (element := self._open.pop()) is self._holder:
            element.text = "".join(self._runs)
            self._holder = self._parser.CharacterDataHandler = None
            self._runs.clear()

    def _namespace(self, prefix: str | None, uri: str | None) -> None:
        self._check("characters in the name of a namespace", len(uri or ""), _LONGEST_NAMESPACE)

    def _entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        """Illustrator names its namespaces and its styles with entities."""
        if value is None or is_parameter or "&" in value:
            cause = f"its DOCTYPE's entity {name!r:.40} refers to a file or to other entities; only plain text is read"
            raise AssetError(self._path, cause, self._parser.CurrentLineNumber)
        self._longest_entity = max(self._longest_entity, len(value))

    def _default(self, element: str, name: str, kind: str, value: str | None, required: bool) -> None:
        self._default_characters += len(name) + len(value or "")

    def _check_expansion(self) -> None:
        """At the most: as if each reference were to the longest entity, and each element took every default."""
        references = self._text.count("&") - self._text.count("&#")
        added = self._longest_entity * references + self._default_characters * self._text.count("<")
        self._check("characters that come from its DOCTYPE", added, limits.ENTITY_CHARACTERS)
