"""Ways for a game to hold less memory."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from hashlib import blake2b

from pyengine.assets.mesh import Mesh
from pyengine.assets.sound import Sound, shape_of
from pyengine.assets.textures.texture import Texture
from pyengine.audio.player import streamed_file_of
from pyengine.device.footprint import BILLBOARD_BYTES, PARTICLE_BYTES, texture_bytes, texture_format
from pyengine.device.ledger import Asset, format_bytes
from pyengine.devtools.profiling.advice import Advice
from pyengine.devtools.profiling.run import Run

_LEAST_SAVING = 2**15  # or a hundredth of the smallest pool
_LEAST_SHARE = 0.02  # of its pool, for a cut that a player would notice
_LARGE_SIDE = 512
_SPARE_PARTICLES = 1.25
_LOWEST_RATE = 11025


def memory_advice(run: Run) -> list[Advice]:
    """One piece for each asset, or for all the like assets that one line made."""
    advice = [*_for_emitters(run), *_for_heap(run)]
    contents: dict[Hashable, list[Asset]] = defaultdict(list)
    for asset in run.assets:
        contents[_content(asset)].append(asset)
    cuts: dict[tuple[str, str, str, str], list[tuple[int, int]]] = defaultdict(list)
    for first, *copies in contents.values():
        if copies:
            saved = sum(copy.bytes for copy in copies)
            text = f"{first.name} is loaded {len(copies) + 1} times; loading it once and sharing it"
            advice.append(_advice("duplicate", first.name, first.origin, text, saved))
        if cut := _cut(first, run):
            kind, change, saved = cut
            cuts[kind, first.name, first.origin, change].append((first.bytes, saved))
    for (kind, name, origin, change), sizes in cuts.items():
        held, saved = map(sum, zip(*sizes, strict=True))
        subject = name if len(sizes) == 1 else f"{name} ({len(sizes)} of them)"
        advice.append(_advice(kind, name, origin, f"{subject} is {format_bytes(held)}{change}", saved))
    least = min(_LEAST_SAVING, min(pool.limit for pool in run.ledger.pools.values()) // 100 or _LEAST_SAVING)
    advice = [each for each in advice if each.weight >= least]
    return sorted([*advice, *_for_the_rest(run, advice)], key=lambda each: -each.weight)


def _advice(kind: str, subject: str, origin: str, text: str, saved: int) -> Advice:
    return Advice(kind, subject, origin, f"{text} saves {format_bytes(saved)}.", {"bytes": saved}, saved)


def _content(asset: Asset) -> Hashable:
    """Equal for assets of which one could stand for the other."""
    source, digest = asset.source, blake2b()
    if isinstance(source, Texture):
        digest.update(source.pixels.tobytes())
        return digest.digest(), source.size, source.filter, asset.detail
    if isinstance(source, Mesh):
        for values in (source.positions, source.triangles, source.normals, source.uvs, source.colors):
            digest.update(b"none" if values is None else values.tobytes())
        return digest.digest()
    return asset


def _cut(asset: Asset, run: Run) -> tuple[str, str, int] | None:
    """The kind of advice, its words, and the bytes saved."""
    source = asset.source
    large = asset.address is None or asset.bytes >= _LEAST_SHARE * run.ledger.pools[asset.pool].limit
    if isinstance(source, Texture):
        return _cut_texture(source, asset.detail.split()[0], run, large)
    if isinstance(source, Mesh) and large:
        return "mesh-size", f" with {len(source.triangles):,} triangles; half the detail", asset.bytes // 2
    if isinstance(source, Sound) and streamed_file_of(source):
        return None  # neither option shrinks its file
    if isinstance(source, Sound) and large and shape_of(source)[1] == 2:
        return "sound-mono", " in stereo; loading it with mono=True", asset.bytes // 2
    if isinstance(source, Sound) and large and (rate := source.rate // 2) >= _LOWEST_RATE:
        return "sound-rate", f"; loading it with rate={rate}", asset.bytes // 2
    return None


def _cut_texture(texture: Texture, size: str, run: Run, large: bool) -> tuple[str, str, int] | None:
    (width, height), now = map(int, size.split("x")), texture_format(texture, run.profile)
    held = texture_bytes(texture, run.profile)
    wanted = ("etc1" if texture.pixels[..., 3].min() == 255 else "etc1a4", "clut4")
    packed = next((name for name in wanted if name in run.profile.textures.formats), now)
    if (saved := held - texture_bytes(texture, run.profile, packed)) > 0:
        return "texture-format", f' as {now}; format="{packed}"', saved
    if (large or max(width, height) >= _LARGE_SIDE) and min(width, height) >= 2 * run.profile.textures.shortest_side:
        return (
            "texture-size",
            f" at {width}x{height}; {width // 2}x{height // 2}, with max_size={max(width, height) // 2},",
            held * 3 // 4,
        )
    return None


def _for_emitters(run: Run) -> Iterator[Advice]:
    for (name, origin), pooled in run.emitters.items():
        pools = [each.bytes for each in run.assets if (each.name, each.origin, each.kind) == (name, origin, "data")]
        enough = int(pooled.most_alive * _SPARE_PARTICLES) + 1
        if pools and 2 * enough <= pooled.capacity:
            saved = (sum(pools) // PARTICLE_BYTES - len(pools) * enough) * (PARTICLE_BYTES + BILLBOARD_BYTES)
            text = (
                f"{name} has room for {pooled.capacity:,} particles and used {pooled.most_alive:,}; capacity={enough}"
            )
            yield _advice("capacity", name, origin, text, saved)


def _for_heap(run: Run) -> Iterator[Advice]:
    limit = run.ledger.pools[run.profile.memory.placement.data[0]].limit
    for line, held in run.heap.lines if run.heap else ():
        if held >= _LEAST_SHARE * limit:
            text = f"Python objects made at {line} stay alive; letting them go"
            yield _advice("python-heap", line, line, text, held)


def _for_the_rest(run: Run, advice: list[Advice]) -> Iterator[Advice]:
    """Whatever does not fit gets some advice."""
    advised = {each.subject for each in advice}
    left: dict[tuple[str, str], int] = defaultdict(int)
    for asset in run.assets:
        if asset.address is None and asset.name.removesuffix(" billboards") not in advised:
            left[asset.name, asset.origin] += asset.bytes
    for (name, origin), held in left.items():
        yield _advice("remove", name, origin, f"{name} does not fit; doing without it", held)
