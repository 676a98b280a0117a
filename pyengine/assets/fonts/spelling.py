"""Turns text as people type and paste it into the letters that a font has."""

from collections.abc import Callable

# These go by their meaning, even in a font that has a glyph for them.
_LAYOUT = {"\t": "\t", "\xa0": " ", **dict.fromkeys("\n\r\v\f\x85\u2028\u2029", "\n")}
_UNSEEN = ("VARIATION SELECTOR", "GRAPHEME JOINER", "OBJECT REPLACEMENT")  # in their names; and all format characters
_ALIKE = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bb\u02bc\xb4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\xab\xbb", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212", "-"),
    **{"\u2039": "<", "\u203a": ">", "\u2022": "\xb7", "\u2044": "/", "\u2215": "/", "\xd7": "x", "\u2122": "TM"},
    "\u03bc": "\xb5",
}
_OTHER_MEANING = ("<super>", "<sub>", "<fraction>")  # ten squared is not 102
_JAMO = ("\u1160", "\u11ff")  # the vowels and finals of a Korean syllable that is taken apart


class Spelling(dict[int, str]):
    """A table for `str.translate`, which fills as it is used."""

    def __init__(self, has: Callable[[str], bool]) -> None:
        self._has = has

    def of(self, text: str) -> str:
        """Only the font's letters, spaces, tabs and line feeds."""
        text = text.replace("\r\n", "\n")
        return (text if text.isascii() else _composed(text)).translate(self)

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if letter in _LAYOUT:
            spelled = _LAYOUT[letter]
        elif is_layout(letter):
            spelled = ""
        elif letter == " " or self._has(letter):
            spelled = letter
        else:
            spelled = next(each for each in _choices(letter) if all(part == " " or self._has(part) for part in each))
        self[code] = spelled
        return spelled


def is_layout(letter: str) -> bool:
    """Whether no font's glyph for it is ever drawn."""
    if letter <= "\xff":  # Unicode's tables would take 0.7 MiB
        return letter in _LAYOUT or letter == "\xad"
    import unicodedata

    name = unicodedata.name(letter, "")
    return letter in _LAYOUT or unicodedata.category(letter) == "Cf" or any(part in name for part in _UNSEEN)


def _choices(letter: str) -> list[str]:
    """Best first."""
    import unicodedata

    category = unicodedata.category(letter)
    forms = ("NFC", "NFD") if unicodedata.decomposition(letter).startswith(_OTHER_MEANING) else ("NFC", "NFD", "NFKC")
    same = [letter, _ALIKE.get(letter, letter), *(unicodedata.normalize(form, letter) for form in forms)]  # type: ignore[arg-type]
    last = " " if category == "Zs" else "" if category in ("Cc", "Mn", "Me") else "?"
    return [*same, letter.upper(), last, ""]


def _composed(text: str) -> str:
    """NFC, but a letter that stands alone stays: a font may have the ohm sign and no omega."""
    import unicodedata

    if unicodedata.is_normalized("NFC", text):
        return text
    clusters: list[list[str]] = []
    for letter in text:
        if clusters and (unicodedata.category(letter)[0] == "M" or _JAMO[0] <= letter <= _JAMO[1]):
            clusters[-1].append(letter)
        else:
            clusters.append([letter])
    return "".join(unicodedata.normalize("NFC", "".join(each)) if len(each) > 1 else each[0] for each in clusters)
