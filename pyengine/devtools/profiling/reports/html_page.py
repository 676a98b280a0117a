"""A report as one HTML page, which has no script and fetches nothing."""

import io
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files

from PIL import Image

from pyengine.assets.textures.texture import Texture
from pyengine.base.timing import STAGES
from pyengine.device.footprint import store_texture
from pyengine.device.ledger import format_bytes
from pyengine.devtools.profiling.reports.baseline import describe_change
from pyengine.devtools.profiling.reports.charts import legend, pool_map, timeline
from pyengine.devtools.profiling.reports.report import Report, describe_play
from pyengine.devtools.profiling.run import Run
from pyengine.render.stage_colors import DEVICE_STAGE_COLORS, KIND_COLORS, STAGE_COLORS

_ROWS_SHOWN, _TEXTURES_SHOWN, _THUMBNAIL = 40, 96, 128


def render_page(name: str, report: Report, run: Run) -> str:
    style = (files(__package__) / "html_page.css").read_text("utf-8")
    platform, (width, height) = escape(report["platform"]), report["size"]
    verdict = '<em class="good">fits</em>' if report["fits"] else '<em class="bad">is over budget</em> on'
    faults = list(dict.fromkeys([each["text"] for each in report["memory"]["over"]] + report["notes"]))
    faults += [f"{name} saturates the geometry unit, and is drawn distorted." for name in report["saturated"]]
    body = [
        f"<h1>{escape(name)} {verdict} {platform}</h1>",
        f'<p class="quiet">{report["frames"]:,} frames at {width}x{height}, {report["renderer"]} renderer. Figures are '
        "counted, measured on this host, or estimated by a model that has not been checked on a device.</p>",
        f'<p class="quiet">Played for {escape(describe_play(report))}.</p>',
        _cards(report),
        _section("Faults and notes", "", "".join(f'<p class="fault">{escape(text)}</p>' for text in faults)),
        _changes(report),
        f'<div class="pair">{_advice(report)}{_worst_frame(report, run)}</div>',
        *_timelines(report, run),
        _memory_map(report, run),
        _textures(run),
        *_tables(report),
    ]
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<link rel="icon" href="data:,"><title>{escape(name)} on {platform}</title><style>{style}</style>\n'
        + "\n".join(["<main>", *filter(None, body), "</main></html>\n"])
    )


def _section(title: str, basis: str, content: str) -> str:
    label = f" <small>{basis}</small>" if basis else ""
    return content and f"<section><h2>{escape(title)}{label}</h2>{content}</section>"


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]], words: int) -> str:
    """The first `words` columns are words, and the rest are numbers."""

    def row(tag: str, cells: tuple[str, ...]) -> str:
        kinds = ["words" if column < words else "number" for column in range(len(cells))]
        return "<tr>" + "".join(f'<{tag} class="{k}">{escape(c)}</{tag}>' for k, c in zip(kinds, cells, strict=True))

    lines = [row("td", cells) for cells in rows]
    more = f'<p class="quiet">{len(lines) - _ROWS_SHOWN:,} more are in the JSON.</p>' * (len(lines) > _ROWS_SHOWN)
    table = f'<div class="scroll"><table>{row("th", headings)}{"".join(lines[:_ROWS_SHOWN])}</table></div>{more}'
    return table if lines else ""


def _image(image: Image.Image, about: str) -> str:
    image.save(png := io.BytesIO(), "PNG")
    return f'<img alt="{escape(about)}" src="data:image/png;base64,{b64encode(png.getvalue()).decode()}">'


def _cards(report: Report) -> str:
    host, estimate, counts, cards = report["host"], report["estimate"], report["counts"], []
    if estimate is not None:
        for title, each in (("On the device", estimate), ("Without Python", estimate["without_python"])):
            about = f"{each['low']:,.0f} to {each['high']:,.0f}; bottleneck: {each['bottleneck']}"
            cards.append((title, "estimated", f"{each['fps']:,.1f} FPS", about))
    about = f"p99 {host['frame_ms']['p99']:.2f} ms; RSS {format_bytes(host['peak_rss_bytes'])}"
    cards.append(("On this host", "measured", f"{host['fps']:,.0f} FPS", about))
    about = f"{counts['draw_calls']['peak']:,} draws; {counts['particles']['peak']:,} particles"
    if counts["packets"]["peak"]:
        about += f"; {counts['vertices']['peak']:,} vertices; {counts['packets']['peak']:,} packets"
    cards.append(("Most triangles", "counted", f"{counts['triangles']['peak']:,}", about))
    boxes = "".join(
        f'<section><h2>{title} <small>{basis}</small></h2><p class="figure">{figure}</p><p class="quiet">{about}</p>'
        "</section>"
        for title, basis, figure, about in cards
    )
    return f'<div class="cards">{boxes}</div>'


def _changes(report: Report) -> str:
    if (old := report.get("baseline")) is None:
        return ""
    rows = [(each["name"], describe_change(each)) for each in old["figures"] + old["assets"]]
    title = f"Since the baseline, which {'fitted' if old['fits'] else 'was over budget on'} {old['platform']}"
    return _section(title, "", _table(("What", "Change"), rows, 1))


def _advice(report: Report) -> str:
    items = "".join(f"<li>{escape(each['text'])} <code>{escape(each['origin'])}</code>" for each in report["advice"])
    content = f"<ol>{items}</ol>" if items else '<p class="quiet">Nothing is worth cutting.</p>'
    return _section("Advice, biggest saving first", "", content)


def _worst_frame(report: Report, run: Run) -> str:
    worst = report["worst_frame"]
    device = "" if worst["estimated_ms"] is None else f"{worst['estimated_ms']:,.1f} ms estimated, "
    about = (
        f"Tick {worst['tick']:,}: {device}{worst['host_ms']:.2f} ms measured on this host; most of all, "
        f"{worst['bottleneck']}. {worst['counts']['triangles']:,} triangles, {worst['counts']['draw_calls']:,} draws."
    )
    picture = "" if run.picture is None else _image(run.picture, "The worst frame")
    return _section("The worst frame", "", f'<div class="shot">{picture}</div><p class="quiet">{about}</p>')


def _timelines(report: Report, run: Run) -> list[str]:
    worst = report["worst_frame"]["tick"] - 1
    device = [each.stage_ms for each in run.estimates()]
    host = [{name: 1000 * time for name, time in zip(STAGES, each.seconds, strict=False)} for each in run.samples]
    return [
        _section("Timeline on the device", "estimated", timeline(device, DEVICE_STAGE_COLORS, worst) if device else ""),
        _section("Timeline on this host", "measured", timeline(host, STAGE_COLORS, worst)),
    ]


def _memory_map(report: Report, run: Run) -> str:
    maps = []
    for name, pool in report["memory"]["pools"].items():
        assets = [asset for asset in report["memory"]["assets"] if asset["pool"] == name]
        share = pool["peak"] / max(pool["limit"], 1)
        maps.append(
            f'<h3>{escape(name)} <span class="{"bad" if share > 1 else "quiet"}">{format_bytes(pool["peak"])} of '
            f"{format_bytes(pool['limit'])} ({share:.0%})</span></h3>"
            + pool_map(assets, pool["limit"], run.ledger.pools[name].bank_size)
        )
    keys = legend([*KIND_COLORS.items(), ("striped: does not fit", "#f0504c")])
    return _section("Memory map at the peak", "counted; Python is measured", "".join(maps) + keys)


def _textures(run: Run) -> str:
    """As the device would show them, with the loss of their formats."""
    textures = [(asset, asset.source) for asset in run.assets if isinstance(asset.source, Texture)]
    figures = []
    for asset, texture in textures[:_TEXTURES_SHOWN]:
        picture = Image.fromarray(store_texture(texture, run.profile).levels[0].numpy())
        picture.thumbnail((_THUMBNAIL, _THUMBNAIL))
        place = "does not fit" if asset.address is None else f"{'spilled to' if asset.spilled else 'in'} {asset.pool}"
        tone = "bad" if asset.address is None else "warn" if asset.spilled else "quiet"
        figures.append(
            f"<figure>{_image(picture, asset.name)}<figcaption><strong>{escape(asset.name)}</strong>"
            f'{escape(asset.detail)}<br>{format_bytes(asset.bytes)}<br><span class="{tone}">{escape(place)}</span>'
            "</figcaption></figure>"
        )
    more = f'<p class="quiet">The {_TEXTURES_SHOWN} largest of {len(textures):,}.</p>' * (len(textures) > len(figures))
    return _section("Textures", "counted", f'<div class="sheet">{"".join(figures)}</div>{more}' if figures else "")


def _tables(report: Report) -> list[str]:
    memory = report["memory"]
    assets = [(a["name"], a["origin"], a["detail"], a["pool"], format_bytes(a["bytes"])) for a in memory["assets"]]
    objects = [
        (each["name"], each["origin"], *(f"{each[key]:,.0f}" for key in ("triangles", "draw_calls", "pixels")))
        for each in report["objects"]
    ]
    spans = [
        (each["name"], each["origin"], kind, f"{each['calls']:.3g}", f"{each['ms']:.3f}")
        for kind in ("callback", "zone")
        for each in report[f"{kind}s"]
    ]
    lines = memory["python_heap"]["lines"] if memory["python_heap"] else []
    heap = [(line["origin"], format_bytes(line["bytes"])) for line in lines if line["bytes"] >= 1024]
    return [
        _section("Objects, a frame", "counted", _table(("Name", "Line", "Triangles", "Draws", "Pixels"), objects, 2)),
        _section("Callbacks and zones, a frame", "measured", _table(("Name", "Line", "Kind", "Calls", "ms"), spans, 3)),
        _section("Assets", "counted", _table(("Name", "Line", "Held as", "Pool", "Size"), assets, 4)),
        _section("The script's Python heap", "measured", _table(("Line", "Size"), heap, 1)),
    ]
