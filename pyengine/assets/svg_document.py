"""Reads an SVG file's XML, and tidies it so that svgelements draws what a viewer would."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ErrorString

from pyengine.assets.files import read_text
from pyengine.errors import AssetError
from pyengine.storage import FilePath

MOST_ELEMENTS = 100_000  # with each <use> expanded
INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
LABEL = f"{{{INKSCAPE}}}label"

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")  # it may name an encoding that the text has left
_NOT_PATH_DATA = re.compile(r"[^\s\d.,+\-eEMmZzLlHhVvCcSsQqTtAa]")
_HREF = "{http://www.w3.org/1999/xlink}href"
_NO_SHAPES = {"clipPath", "mask", "marker", "pattern", "image", "text", "metadata", "foreignObject"}


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def read_xml(path: FilePath) -> str:
    """The text without its declaration, and with its line numbers."""
    return _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), read_text(path))


def read_root(path: FilePath) -> Element:
    try:
        root = ElementTree.fromstring(read_xml(path))
    except ElementTree.ParseError as error:
        raise AssetError(path, f"is not well-formed XML: {ErrorString(error.code)}", error.position[0]) from None
    if _name(root) != "svg":
        raise AssetError(path, f"is not an SVG drawing: it starts with <{_name(root)}>")
    return root


def captions(root: Element) -> dict[str, str]:
    """What each text says, by its id and by its label, in lower case."""
    texts = [element for element in root.iter() if _name(element) == "text"]
    return {text.get(key, "").strip().casefold(): "".join(text.itertext()) for key in ("id", LABEL) for text in texts}


def tidied(path: FilePath, root: Element) -> str:
    """Its coordinates are user units. Changes `root`, and may raise RecursionError."""
    root.attrib.pop("transform", None)  # like the view box, it places the user units on the page
    box = root.attrib.pop("viewBox", "").replace(",", " ").split()
    if len(box) == 4:
        root.attrib.update(width=box[2], height=box[3])  # for percentages
    styles: list[Element] = []
    _tidy(root, styles)
    root[:0] = styles  # svgelements applies a style only to what follows it
    for element in root.iter():  # svgelements would stop there without a word
        if _name(element) == "path" and (stray := _NOT_PATH_DATA.search(element.get("d", "").removeprefix("none"))):
            raise AssetError(path, f"has {stray[0]!r} in the path data of {element.get('id', 'a path')}")
    by_id = {element.get("id", ""): element for element in root.iter()}
    if _expanded_size(root, by_id, {}) > MOST_ELEMENTS:
        raise AssetError(path, f"has more than {MOST_ELEMENTS:,} elements, counting the copies made by <use>")
    return ElementTree.tostring(root, "unicode")


def _tidy(parent: Element, styles: list[Element]) -> None:
    """svgelements would draw a marker or a symbol where it is defined."""
    kept = []
    for child in parent:
        name = _name(child)
        if name == "style":
            styles.append(child)
        elif name not in _NO_SHAPES:
            _tidy(child, styles)
            if name in ("symbol", "a", "switch"):
                child.tag = "g"
            kept.append(Element("defs") if name == "symbol" else child)
            if name == "symbol":
                kept[-1].append(child)
    parent[:] = kept


def _expanded_size(element: Element, by_id: dict[str, Element], known: dict[Element, int]) -> int:
    if element not in known:
        link = element.get("href", element.get(_HREF, ""))[1:] if _name(element) == "use" else ""
        inside = [*element, by_id[link]] if link and link in by_id else element
        known[element] = 1 + sum(_expanded_size(child, by_id, known) for child in inside)
    return known[element]
