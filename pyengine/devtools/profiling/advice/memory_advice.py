"""Ways for a game to hold less memory."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from hashlib import blake2b

from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.sound import Sound, shape_of
from pyengine.assets.textures.alpha import alpha_range
from pyengine.assets.textures.texture import Texture, origin_of, texels_of
from pyengine.audio.player import streamed_file_of
from pyengine.device.footprint import BILLBOARD_BYTES, PARTICLE_BYTES, texture_bytes, texture_format
from pyengine.device.ledger import Asset, format_bytes
from pyengine.devtools.profiling.advice.piece import Advice, subject_of
from pyengine.devtools.profiling.memory.verdict import PYTHON_HEAP, describe_growth
from pyengine.devtools.profiling.run import Run

_LEAST_SAVING = 2**15  # or a hundredth of the smallest pool
_LEAST_SHARE = 0.02  # of its pool, for a cut that a player would notice
_LARGE_SIDE = 512
_SPARE_PARTICLES = 1.25
_LOWEST_RATE = 11025


def memory_advice(run: Run) -> list[Advice]:
    """One piece for each asset, or for all the like assets that one line made."""
    advice = [*_for_emitters(run), *_for_heap(run), *_for_charges(run), *_for_assets(run)]
    least = min(_LEAST_SAVING, min(pool.limit for pool in run.ledger.pools.values()) // 100 or _LEAST_SAVING)
    advice = [each for each in advice if each.weight >= least]
    return [*_for_growth(run), *sorted([*advice, *_for_the_rest(run, advice)], key=lambda each: -each.weight)]


def _advice(kind: str, subject: str, origin: str, text: str, saved: int) -> Advice:
    return Advice(kind, subject, origin, f"{text} saves {format_bytes(saved)}.", {"bytes": saved}, saved)


def _for_assets(run: Run) -> Iterator[Advice]:
    contents: dict[Hashable, list[Asset]] = defaultdict(list)
    for asset in run.assets:
        if _origin(asset):
            contents[_content(asset)].append(asset)
    cuts: dict[tuple[str, str, str], list[tuple[Asset, int]]] = defaultdict(list)
    for first, *copies in contents.values():
        if copies:
            change = f" in {len(copies) + 1} copies; loading it once and sharing it"
            cuts["duplicate", _origin(first), change].append((first, sum(copy.bytes for copy in copies)))
        if cut := _cut(first, run):
            kind, change, saved = cut
            cuts[kind, _origin(first), change].append((first, saved))
    for (kind, origin, change), alike in cuts.items():
        names, saved = [asset.name for asset, _ in alike], sum(saved for _, saved in alike)
        held = sum(asset.bytes for asset, _ in alike) + saved * (kind == "duplicate")
        yield _advice(kind, names[0], origin, f"{subject_of(names)} is {format_bytes(held)}{change}", saved)


def _origin(asset: Asset) -> str:
    """The line to change. A texture that the engine made for itself has none."""
    return origin_of(asset.source) if isinstance(asset.source, Texture) else asset.origin


def _content(asset: Asset) -> Hashable:
    """Equal for assets of which one could stand for the other."""
    source, digest = asset.source, blake2b()
    if isinstance(source, Texture):
        digest.update(texels_of(source).packed())
        return digest.digest(), source.size, source.filter, source.wrap, asset.detail
    if type(source) is Mesh:  # a posed one is its object's own
        for values in arrays_of(source):
            digest.update(b"none" if values is None else values.packed())
        return digest.digest()
    return asset


def _cut(asset: Asset, run: Run) -> tuple[str, str, int] | None:
    """The kind of advice, its words, and the bytes saved."""
    source = asset.source
    large = asset.address is None or asset.bytes >= _LEAST_SHARE * run.ledger.pools[asset.pool].limit
    if isinstance(source, Texture):
        return _cut_texture(source, asset.detail.split()[0], run, large)
    if isinstance(source, Mesh) and large:
        way = "settings for half the triangles" if asset.origin in run.assemblies else "its .simplified(0.5)"
        return "mesh-size", f"; {way}", asset.bytes // 2
    if isinstance(source, Sound) and streamed_file_of(source):
        return None  # neither option shrinks its file
    if isinstance(source, Sound) and large and shape_of(source)[1] == 2:
        return "sound-mono", " in stereo; loading it with mono=True", asset.bytes // 2
    if isinstance(source, Sound) and large and (rate := source.rate // 2) >= _LOWEST_RATE:
        return "sound-rate", f"; loading it with rate={rate}", asset.bytes // 2
    return None


def _cut_texture(texture: Texture, size: str, run: Run, large: bool) -> tuple[str, str, int] | None:
    (width, height), now = map(int, size.split("x")), texture_format(texture, run.profile)
    held, rules = texture_bytes(texture, run.profile), run.profile.textures
    wanted = ("etc1" if alpha_range(texture)[0] == 255 else "etc1a4", "clut4")
    packed = next((name for name in wanted if name in rules.formats), now)
    if (saved := held - texture_bytes(texture, run.profile, packed)) > 0:
        return "texture-format", f' as {now}; format="{packed}"', saved
    if (large or max(width, height) >= _LARGE_SIDE) and min(width, height) >= 2 * rules.shortest_side:
        change = f" at {width}x{height}; {width // 2}x{height // 2}, with max_size={max(width, height) // 2},"
        return "texture-size", change, held * 3 // 4
    return None


def _for_emitters(run: Run) -> Iterator[Advice]:
    for (name, origin), pooled in run.emitters.items():
        pools = [each.bytes for each in run.assets if (each.name, each.origin, each.kind) == (name, origin, "data")]
        enough = int(pooled.most_alive * _SPARE_PARTICLES) + 1
        if pools and origin and 2 * enough <= pooled.capacity:
            saved = (sum(pools) // PARTICLE_BYTES - len(pools) * enough) * (PARTICLE_BYTES + BILLBOARD_BYTES)
            text = (
                f"{name} has room for {pooled.capacity:,} particles and used {pooled.most_alive:,}; capacity={enough}"
            )
            yield _advice("capacity", name, origin, text, saved)


def _for_heap(run: Run) -> Iterator[Advice]:
    """What passes within a tick or a setup does no harm, unless it does not fit."""
    pool = run.profile.memory.placement.data[0]
    for line, held in run.heap_lines():
        stays = any(2 * holders[pool, line] > held for _, holders in run.history.holders)
        if (
            held >= _LEAST_SHARE * run.ledger.pools[pool].limit
            and ":" in line
            and (stays or PYTHON_HEAP in run.verdict.faults)
        ):
            text = f"Python objects at {line} are alive at the peak; doing without them"
            yield _advice("python-heap", line, line, text, held)


def _for_charges(run: Run) -> Iterator[Advice]:
    """Both are often wanted, so they are named only in a game that does not fit."""
    groups: dict[tuple[str, str], list[Asset]] = defaultdict(list)
    for asset in run.verdict.charges if run.verdict.faults else ():
        groups[asset.name.split()[0] if asset.kind == "python" else "", asset.origin].append(asset)
    for (library, origin), assets in groups.items():
        names, held = [asset.name for asset in assets], sum(asset.bytes for asset in assets)
        if origin and not library:
            text = f"{subject_of(names)} is loaded but not in use; loading it in the scene that needs it"
            yield _advice("idle", names[0], origin, text, held)
        elif origin and (PYTHON_HEAP in run.verdict.faults or library in run.verdict.faults):
            yield _advice("library", library, origin, f"{library} is imported; doing without it", held)


def _for_growth(run: Run) -> Iterator[Advice]:
    if (growth := run.verdict.growth) is not None and "growth" in run.verdict.faults:
        grown = round(growth.bytes_a_second * run.seconds)
        text = f"{describe_growth(growth)} Destroy or let go of what that line makes."
        yield Advice("growth", growth.origin, growth.origin, text, {"bytes": grown}, grown)


def _for_the_rest(run: Run, advice: list[Advice]) -> Iterator[Advice]:
    """Whatever does not fit gets some advice."""
    advised = {each.origin for each in advice}
    left: dict[str, list[Asset]] = defaultdict(list)
    for asset in run.assets:
        if asset.address is None and asset.origin and advised.isdisjoint((asset.origin, _origin(asset))):
            left[asset.origin].append(asset)
    for origin, assets in left.items():
        text = f"{subject_of([asset.name for asset in assets])} does not fit; doing without it"
        yield _advice("remove", assets[0].name, origin, text, sum(asset.bytes for asset in assets))
