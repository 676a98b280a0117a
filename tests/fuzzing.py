"""Damages a sample in ways that get past its first checks, loads it, and uses what loads. A seed is one trial."""

import json
import random
import re
import struct
import warnings
import zlib

from samples import samples

import pyengine as pe
from pyengine.importers.sounds.ogg import checksum

NUMBERS = (
    "0", "-1", "1", "2", "3", "-0.0", "0.5", "1,5", "1.", "255", "256", "4097", "65536", "1e-9", "1e-40", "1e-320",
    "1e4", "1e6", "1e9", "1e14", "-1e14", "3e38", "1e300", "1e999", "2147483648", "9" * 30, "9" * 400,
    "nan", "inf", "", "٣",
)  # fmt: skip
MARKS = (*"\0\n\t \\/\"'<>&#%,.-=[]{}()é²\ud800", "\r\n", "../", "%00", "\\u0000", "true", "[]", "{}", '""', "none")
VALUES = (
    None,
    True,
    -1,
    0,
    1,
    2,
    3,
    4,
    6,
    255,
    5121,
    5125,
    5126,
    2**31,
    10**30,
    0.5,
    1e-45,
    3e38,
    "",
    "VEC3",
    [],
    {},
    [0],
)
WORDS = (0, 1, 2, 3, 17, 0x80, 0xFF, 0x7FFF, 0xFFFF, 2**31 - 1, 2**31, 2**32 - 1, 0x7F7FFFFF, 0x7FC00000, 0x58000000)


def _text(chance, text):
    kind = chance.randrange(8)
    pattern = (r"-?\d+\.?\d*",) * 3 + (r"[A-Za-z_-]+", r"(?m)^.*\n", r'"[^"\n]*"', r"<[^<>]*>|\S+", r"(?s).")
    if not (spans := list(re.finditer(pattern[kind], text))):
        return text
    span, other = chance.choice(spans), chance.choice(spans)[0]
    choices = NUMBERS if kind < 3 else (*MARKS, *[other] * 20) if kind == 7 else ("", other, other, span[0] + other)
    return text[: span.start()] + chance.choice(choices) + text[span.end() :]


def _json(chance, text):
    try:
        document = json.loads(text)
    except ValueError:
        return text
    slots, waiting = [], [document]
    while waiting:
        if isinstance(holder := waiting.pop(), (dict, list)):
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            slots += [(holder, key) for key in keys]
            waiting += [holder[key] for key in keys]
    (holder, key), (source, source_key), kind = chance.choice(slots), chance.choice(slots), chance.randrange(6)
    if kind == 0:
        del holder[key]
    elif kind == 1 and isinstance(holder[key], list):
        holder[key] = holder[key] * 2
    else:
        holder[key] = json.loads(json.dumps(source[source_key] if kind == 2 else chance.choice(VALUES)))
    return json.dumps(document)


def _binary(chance, data):
    at, kind = int(len(data) * chance.random() ** chance.choice((1, 1, 4))), chance.randrange(12)
    if kind == 0:
        return data[:at]
    if kind == 1:
        return data[:at] + data[chance.randrange(len(data) + 1) :][:40] + data[at:]
    word = chance.choice(WORDS).to_bytes(4, chance.choice(("little", "big"))) if kind < 7 else chance.randbytes(1)
    at -= at % 4 * (kind < 5)
    return data[:at] + word + data[at + len(word) :]


def _glb(chance, data):
    end = 20 + int.from_bytes(data[12:16], "little")
    text, rest = data[20:end], data[end:]
    if chance.random() < 0.4:
        return data[:end] + _binary(chance, rest)
    text = _json(chance, text).encode()
    return struct.pack("<4s3I4s", b"glTF", 2, 20 + len(text + rest), len(text), b"JSON") + text + rest


def with_checksums(data):
    """Of a PNG's chunks or an Ogg's pages, so that the damage reaches the decoder."""
    data, at = bytearray(data), 8 if data.startswith(b"\x89PNG") else 0
    while data.startswith(b"\x89PNG") and (end := at + 8 + int.from_bytes(data[at : at + 4], "big")) + 4 <= len(data):
        data[end : end + 4], at = zlib.crc32(data[at + 4 : end]).to_bytes(4, "big"), end + 4
    while data.startswith(b"OggS", at) and at + 27 <= len(data):
        end = at + 27 + data[at + 26] + sum(data[at + 27 : at + 27 + data[at + 26]])
        data[at + 22 : at + 26] = bytes(4)
        data[at + 22 : at + 26], at = checksum(bytes(data[at:end])), end
    return bytes(data)


def damaged(kind, seed):
    """The name of one of the sample's files, and its new content."""
    chance, files = random.Random(f"{kind} {seed}"), samples()[kind].files
    name = chance.choice([name for name in files if isinstance(files[name], str)] or list(files))
    content, steps = files[name], chance.choice((1, 1, 1, 2, 2, 3, 6))
    if isinstance(content, str):
        for _ in range(steps):
            content = (_json if kind == "gltf" and chance.random() < 0.7 else _text)(chance, content)
        content = content.encode(errors="surrogatepass")
        return name, _binary(chance, content) if chance.random() < 0.05 else content
    if kind == "glb" and chance.random() < 0.9:
        return name, _glb(chance, _glb(chance, content) if steps > 1 and seed % 2 else content)
    for _ in range(steps):
        content = _binary(chance, content)
    return name, with_checksums(content)


def trial(kind, seed, folder):
    """Whether it loaded. Anything but that, or an AssetError that names a file, is raised."""
    sample = samples()[kind]
    path = sample.write(folder, [damaged(kind, seed)])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", RuntimeWarning)
        try:
            asset = sample.load(path)
        except pe.AssetError as error:
            assert str(folder) in str(error), f"no file is named in: {error}"
            return False
        platform, size = (("ps1", None), ("handheld", None), *[("desktop", (32, 24))] * 3)[seed % 5]
        with pe.Game(platform, headless=True, renderer="software", size=size, budget="warn") as game:
            sample.use(game, asset)
            game.step()
    return True
