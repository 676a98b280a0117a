"""`pyengine track`."""

import base64
import os
import warnings
from importlib import resources
from pathlib import Path
from urllib.parse import quote

import click

from pyengine.assets.ground import road_of
from pyengine.base.stamps import png_chunks, png_output
from pyengine.base.storage import check_writable, write_atomically
from pyengine.devtools.cli.options import FILE, output_option
from pyengine.devtools.track_underlay import underlay_output, with_underlay
from pyengine.errors import AssetError, BadValueError, TrackWarning
from pyengine.player.outputs import check_distinct
from pyengine.racing.track import Track

_LARGEST_EMBEDDED = 7_000_000  # bytes: as text, that is the most that libxml2 takes in an attribute


def _is_plain_picture(data: bytes) -> bool:
    """As the preview packs it: RGBA at zlib's level 3, in uneven pieces, and with no other chunk."""
    header, *rest = png_chunks(data) or [(b"", b"")]
    pieces = [content for kind, content in rest if kind == b"IDAT"]
    if header[1][8:] != bytes([8, 6, 0, 0, 0]) or not 2 <= len(pieces) == len(rest) - 1:
        return False
    return pieces[0].startswith(b"\x78\x5e") and len(pieces[0]) % 1024 != 0  # other programs fill even blocks


_PICTURE = png_output("a picture of a track", _is_plain_picture)


@click.command()
@click.argument("drawing", type=FILE, metavar="FILE.svg")
@output_option("-o", "--output", help="Save the road, seen from above, as a PNG.")
@output_option("--underlay", writes=".svg", help="Save a copy of the drawing with that picture as a locked layer.")
@click.option(
    "--size", type=click.IntRange(16, 100_000), default=4096, show_default=True, metavar="PIXELS",
    help="The picture's longer side.",
)  # fmt: skip
@click.option("--obstacles", is_flag=True, help="Show the obstacles too.")
@click.option("--length", type=float, metavar="M", help="Rescale the lap to this many metres, as the game does.")
@click.option("--width", type=float, metavar="M", help="The road's width, if the game sets it.")
@click.option("--path-id", metavar="NAME", help="The id or label of the road.")
@click.option("--new", is_flag=True, help="First create FILE.svg, from a commented template.")
def track(
    drawing: Path, output: Path | None, underlay: Path | None, size: int, obstacles: bool, length: float | None,
    width: float | None, path_id: str | None, new: bool,
) -> None:  # fmt: skip
    """Check a circuit, and draw its road from above."""
    check_distinct(drawing, output, underlay)
    if output is not None:
        _PICTURE.check(output)
    if underlay is not None:
        underlay_output(drawing).check(underlay)
    if new:
        _create(drawing)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", TrackWarning)  # every note is listed below
            road = Track.from_svg(drawing, length=length, width=width, path_id=path_id)
    except BadValueError as error:
        raise click.UsageError(str(error)) from None
    _describe(road)
    if output is not None or underlay is not None:
        _save_pictures(road, drawing, output, underlay, size, obstacles)


def _create(drawing: Path) -> None:
    if os.path.lexists(drawing):
        raise AssetError(drawing, "exists already; --new needs a new name")
    check_writable(drawing)
    write_atomically(drawing, resources.files("pyengine.devtools.cli").joinpath("template.svg").read_bytes())
    click.echo(f"Created {drawing}")


def _describe(road: Track) -> None:
    heights, labels = road_of(road).centres[:, 1], [marker.label for marker in road.markers]
    click.echo(
        f"{road.name}: {'a closed' if road.closed else 'an open'} course of {road.length:,.0f} m, {road.width:.1f} m "
        f"wide in {road.lanes} lane{'s' * (road.lanes > 1)}, from {heights.min():z.1f} to {heights.max():z.1f} m high"
    )
    if road.obstacles:
        click.echo(f"Obstacles: {len(road.obstacles)}")
    if labels:
        click.echo(f"Objects: {', '.join(f'{labels.count(label)} {label}' for label in sorted(set(labels)))}")
    for note in road.notes:
        click.echo(f"Note: {note}")


def _save_pictures(
    road: Track, drawing: Path, output: Path | None, underlay: Path | None, size: int, obstacles: bool
) -> None:
    from pyengine.devtools.track_preview import render_preview

    preview = render_preview(road, size, obstacles=obstacles)
    if output is not None:
        _PICTURE.write(output, preview.png)
        click.echo(f"Saved {output}, {preview.size[0]} x {preview.size[1]} pixels")
    if underlay is not None:
        if output is not None and len(preview.png) > _LARGEST_EMBEDDED:
            uri = quote(Path(os.path.relpath(output, underlay.parent)).as_posix())
        else:
            uri = f"data:image/png;base64,{base64.b64encode(preview.png).decode()}"
        underlay_output(drawing).write(underlay, with_underlay(drawing, uri, preview.box))
        click.echo(f"Saved {underlay}")
