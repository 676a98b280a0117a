"""Opens miniaudio's decoders, through its C interface: its Python one imports 6 MiB of networking."""

from typing import Any

from _miniaudio import ffi, lib  # type: ignore[import-not-found]

from pyengine.assets.sound_file import SoundFile
from pyengine.core.audio.decoders import Decoder
from pyengine.errors import AssetError


def open_decoder(file: SoundFile, name: str) -> Decoder:
    data, vorbis = ffi.from_buffer("unsigned char[]", file.data), file.encoding == "Ogg Vorbis"
    if vorbis:
        state, channels = _open_vorbis(data)
        functions = "stb_vorbis_get_samples_short_interleaved", "stb_vorbis_seek_start"
    else:
        kind = f"ma_dr_{file.encoding.lower()}"
        state, channels = _open_dr(kind, data)
        functions = f"{kind}_read_pcm_frames_s16", f"{kind}_seek_to_pcm_frame"
    if channels != file.channels:
        raise AssetError(name, f"is a damaged {file.encoding} file, or uses an unknown encoding")
    read, seek = (_address(ffi.addressof(lib, function)) for function in functions)
    return Decoder(_address(state), read, seek, vorbis, channels, file.frames, file.skipped, (data, state))


def _open_vorbis(data: Any) -> tuple[Any, int]:
    """The decoder's state, which closes when it is freed, and its channels: none if it failed."""
    state = lib.stb_vorbis_open_memory(data, len(data), ffi.new("int *"), ffi.NULL)
    return (ffi.gc(state, lib.stb_vorbis_close), lib.stb_vorbis_get_info(state).channels) if state else (None, 0)


def _open_dr(kind: str, data: Any) -> tuple[Any, int]:
    state = ffi.new(f"{kind} *")
    if not getattr(lib, f"{kind}_init_memory")(state, data, len(data), ffi.NULL):
        return None, 0
    return ffi.gc(state, getattr(lib, f"{kind}_uninit")), state.channels


def _address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))
