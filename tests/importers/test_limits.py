import io
import os
import pickle
import select
import socket
import tracemalloc

import numpy as np
import pytest
from drawings import CIRCLE
from fuzzing import with_checksums
from helpers import ROOT
from oversized import PAST, READERS, gltf, load, put
from PIL import EpsImagePlugin, Image
from samples import CUB, MTL, PROFILE, samples

import pyengine as pe
from pyengine.base import limits


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit_the_file_is_named_and_little_memory_is_used(tmp_path, name):
    write, words = PAST[name]
    path = write(tmp_path)
    if name not in ("obj materials", "svg elements", "gltf parts"):  # tracing their many small objects is slow
        tracemalloc.start()
    try:
        with pytest.raises(pe.AssetError, match=f"{path.name}.*{words}"):
            load(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    read = 0 if "file" in name else path.stat().st_size
    assert peak < 3 * read + 48 * 2**20


def test_limits_on_what_a_script_asks_for(game):
    with pytest.raises(ValueError, match="capacity must be from 1 to 16,777,216"):
        game.emit(capacity=limits.PARTICLES + 1, rate=1)
    with pytest.raises(ValueError, match="10,100 doors"):
        game.spawn(pe.GridMap(np.full((100, 101), pe.GridMap.DOOR)))


def test_the_manual_states_every_limit():
    page = (ROOT / "docs/limits.md").read_text()
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, n in values.items() if f"{n:,}" not in page and f" {n / 2**20:g} MiB" not in page] == []


@pytest.mark.parametrize("suffix", [*READERS, ".fbx", ".ttf"])
@pytest.mark.parametrize(
    "make", [os.mkfifo, lambda path: path.symlink_to(os.devnull), os.mkdir], ids=["pipe", "device", "folder"]
)
def test_only_a_plain_file_is_read(tmp_path, suffix, make):
    make(path := tmp_path / f"a{suffix}")
    with pytest.raises((pe.AssetError, ValueError), match=r"not a file|is not in|unknown platform"):
        ({".fbx": pe.load_model, ".ttf": pe.Font} | READERS)[suffix](path)


@pytest.mark.parametrize("kind", ["obj", "gltf", "cub"])
def test_a_pipe_that_a_file_names_counts_as_missing(tmp_path, kind):
    path = samples()[kind].write(tmp_path)
    (tmp_path / "skins/café.png").unlink()
    os.mkfifo(tmp_path / "skins/café.png")
    with pytest.warns(pe.AssetWarning, match="is missing"):
        samples()[kind].load(path)


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("suffix", [".png", ".heights", ".glb", ".wav"])
def test_no_program_in_a_file_is_run(tmp_path, monkeypatch, suffix):
    ghostscript = put(tmp_path / "gs", f"#!/bin/sh\nmkdir -p '{tmp_path}/ran'\n")
    ghostscript.chmod(0o755)
    monkeypatch.setattr(EpsImagePlugin, "gs_binary", str(ghostscript))
    Image.new("RGB", (4, 4)).save(eps := io.BytesIO(), "EPS")
    np.save(npy := io.BytesIO(), np.array([Trap(tmp_path / "ran")]))
    for content in (eps.getvalue(), npy.getvalue(), pickle.dumps(Trap(tmp_path / "ran"))):
        with pytest.raises(pe.AssetError):
            load(put(tmp_path / f"a{suffix}", content))
    assert not (tmp_path / "ran").exists()


def test_an_entity_never_reads_another_file(tmp_path):
    other = put(tmp_path / "other.xml", CIRCLE)
    with pytest.raises(pe.AssetError, match=r"line 1: .*refers to a file"):
        load(put(tmp_path / "a.svg", f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{other.as_uri()}">]><svg>&a;</svg>'))


def test_no_address_in_a_file_is_opened(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/gone"
        links = f'<style>@import url({url});</style><image href="{url}"/><use href="{url}#a"/>'
        for kind, name, text in (
            ("svg", "a.svg", f'<?xml-stylesheet href="{url}"?><!DOCTYPE svg SYSTEM "{url}"><svg>{links}{CIRCLE}</svg>'),
            ("obj", "car.mtl", MTL.replace("skins/café.png", url)),
            ("cub", "a.cub", CUB.replace("./skins/café.png", url)),
        ):
            with pytest.warns(pe.AssetWarning, match="127.0.0.1"):
                samples()[kind].load(samples()[kind].write(tmp_path, {name: text}))
        for path in (
            gltf(tmp_path, lambda file, _: file.add("buffers", uri=url, byteLength=36)),
            put(tmp_path / "a.svg", f'<!DOCTYPE svg [<!ENTITY % a SYSTEM "{url}"> %a;]><svg/>'),
            put(tmp_path / "a.profile", PROFILE.replace("skins/café", url)),
            put(tmp_path / "a.fnt", f'common lineHeight=1\npage id=0 file="{url}"'),
        ):
            with pytest.raises(pe.AssetError):
                load(path)
        assert not select.select([listener], [], [], 0)[0]


@pytest.mark.parametrize("number", [2**28, 2**31 - 1])
@pytest.mark.parametrize("field", ["vendor", "comments", "codebook"])
def test_an_oggs_header_cannot_ask_for_more_than_it_holds(tmp_path, field, number):
    data = samples()["ogg"].files["a.ogg"]
    vendor = data.index(b"\3vorbis") + 7
    at = {"vendor": vendor, "comments": vendor + 4 + data[vendor], "codebook": data.index(b"\5vorbis") + 11}[field]
    with pytest.raises(pe.AssetError, match="damaged Vorbis header"):
        load(put(tmp_path / "a.ogg", with_checksums(data[:at] + number.to_bytes(4, "little") + data[at + 4 :])))
