"""One circuit, written in the manner of each drawing program."""

import math

import pytest
from drawings import load
from pytest import approx

import pyengine as pe

INKSCAPE = """\
<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<!-- Created with Inkscape (http://www.inkscape.org/) -->

<svg
   width="400mm" height="300mm" viewBox="0 0 400 300" version="1.1" id="svg5" sodipodi:docname="circuit.svg"
   xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
   xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"
   xmlns:xlink="http://www.w3.org/1999/xlink" xmlns="http://www.w3.org/2000/svg">
  <sodipodi:namedview id="namedview7" inkscape:document-units="mm"><inkscape:grid id="grid9" /></sodipodi:namedview>
  <defs id="defs2">
    <inkscape:path-effect effect="bspline" id="path-effect1" />
    <marker id="Arrow1"><path style="stroke:context-stroke" d="M 0,0 H 5000" id="path3" /></marker>
  </defs>
  <g inkscape:label="Layer 1" inkscape:groupmode="layer" id="layer1" transform="translate(-10,2e1)">
    <path style="fill:none;stroke:#000000;stroke-width:0.264583px;marker-end:url(#Arrow1)"
       d="m 110,30 h 200 a 50,50 0 0 1 0,100 H 110 a 50,50 0 0 1 0,-100 z"
       id="path111" inkscape:label="road" inkscape:original-d="m 0,0 9,9" sodipodi:nodetypes="ccccc" />
  </g>
  <g inkscape:groupmode="layer" id="layer2" inkscape:label="objects" style="display:none">
    <circle style="fill:#ffcc00" id="path5" cx="150" cy="52" r="1" inkscape:label="gold_coin" />
    <use x="0" y="0" xlink:href="#path5" id="use7" transform="translate(50)" width="100%" height="100%" />
  </g>
  <g inkscape:groupmode="layer" id="layer3" inkscape:label="obstacles">
    <rect style="fill:#ff0000;fill-opacity:1" id="rect9" width="4" height="2" x="198" y="149" ry="0" />
  </g>
  <path style="fill:none;stroke:#000" d="m 0,290 h 100" id="path12" inkscape:label="height" />
  <rect style="fill:none" width="100" height="20" y="280" inkscape:label="height-scale" />
  <text xml:space="preserve" id="text1" inkscape:label="height-top"><tspan sodipodi:role="line">6 m</tspan></text>
  <g aria-label="0 m" id="text2" inkscape:label="height-bottom"><path d="m 0,0 h 1 v 2 z" id="path14" /></g>
</svg>
"""
ILLUSTRATOR = """\
<?xml version="1.0" encoding="iso-8859-1"?>
<!-- Generator: Adobe Illustrator 16.0.0, SVG Export Plug-In . SVG Version: 6.00 Build 0)  -->
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [
  <!ENTITY ns_extend "http://ns.adobe.com/Extensibility/1.0/">
  <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/">
  <!ENTITY ns_svg "http://www.w3.org/2000/svg">
  <!ENTITY ns_xlink "http://www.w3.org/1999/xlink">
  <!ENTITY st2 "fill:#FF0000;">
]>
<svg version="1.1" xmlns:x="&ns_extend;" xmlns:i="&ns_ai;" xmlns="&ns_svg;" xmlns:xlink="&ns_xlink;" x="0px" y="0px"
   width="400px" height="300px" viewBox="0 0 400 300" style="enable-background:new 0 0 400 300;" xml:space="preserve">
<style type="text/css">
<![CDATA[
  .st0,.st1{fill:none;}
  .st0{stroke:#1D1D1B;stroke-miterlimit:10;}
]]>
</style>
<symbol  id="gold_x5F_coin" viewBox="-1 -1 2 2"><circle fill="#FFCC00" r="1"/></symbol>
<switch>
  <foreignObject requiredExtensions="&ns_ai;" x="0" y="0" width="1" height="1">
    <i:pgfRef  xlink:href="#adobe_illustrator_pgf"></i:pgfRef>
  </foreignObject>
  <g i:extraneous="self">
    <path class="st0" d="M0,0h5000"/>
    <path id="road_1_" class="st0" d="M100,50h200c27.614,0,50,22.386,50,50s-22.386,50-50,50H100
      c-27.614,0-50-22.386-50-50S72.386,50,100,50z"/>
    <g id="Objects">
      <use xlink:href="#gold_x5F_coin" width="2" height="2" x="-1" y="-1" transform="matrix(1 0 0 1 150 52)"/>
      <circle id="gold_x5F_coin_2_" cx="200" cy="52" r="1"/>
    </g>
    <g id="obstacles"><polygon style="&st2;" points="198,149 202,149 202,151 198,151     "/></g>
    <line id="height" class="st0" x1="0" y1="290" x2="100" y2="290"/>
    <rect id="height-scale" y="280" class="st1" width="100" height="20"/>
    <text id="height-top" transform="matrix(1 0 0 1 5 275)" font-family="'MyriadPro-Regular'">6 m</text>
    <text id="height-bottom"><tspan x="0" y="0">0</tspan><tspan x="6" y="0"> m</tspan></text>
  </g>
</switch>
<i:pgf  id="adobe_illustrator_pgf"><![CDATA[eJzs/WmPJMeVIIp+f0D8h7gfBJAPqJCb+c57]]></i:pgf>
</svg>
"""
FIGMA = """\
<svg width="400" height="300" viewBox="0 0 400 300" fill="none" xmlns="http://www.w3.org/2000/svg">
<g id="Frame 1" clip-path="url(#clip0_1_2)">
<rect width="400" height="300" fill="white"/>
<rect id="Road" x="50" y="50" width="300" height="100" rx="50" stroke="url(#paint0_linear_1_2)" stroke-width="12"/>
<g id="objects">
<circle id="gold_coin" cx="150" cy="52" r="1" fill="#FFCC00"/>
<path id="gold_coin_2" d="M201 52C201 52.5523 200.552 53 200 53C199.448 53 199 52.5523 199 52C199 51.4477 199.448 51 \
200 51C200.552 51 201 51.4477 201 52Z" fill="#FFCC00"/>
</g>
<g id="obstacles" filter="url(#filter0_d_1_2)">
<rect id="Rectangle 3" x="202" y="149" width="2" height="4" transform="rotate(90 202 149)" fill="#FF0000"/>
</g>
<line id="height" y1="290" x2="100" y2="290" stroke="black"/>
<rect id="height-scale" y="280" width="100" height="20" stroke="black"/>
<text id="height-top" fill="black" xml:space="preserve"><tspan x="0" y="275">6 m&#10;</tspan></text>
<text id="height-bottom" fill="black" xml:space="preserve"><tspan x="0" y="300">0&#xa0;m</tspan></text>
</g>
<defs>
<filter id="filter0_d_1_2"><feOffset dy="4"/></filter>
<linearGradient id="paint0_linear_1_2"><stop stop-color="#333"/></linearGradient>
<clipPath id="clip0_1_2"><rect width="400" height="300" fill="white"/></clipPath>
</defs>
</svg>
"""


@pytest.mark.parametrize("text", [INKSCAPE, ILLUSTRATOR, FIGMA], ids=["inkscape", "illustrator", "figma"])
def test_each_gives_the_same_circuit(tmp_path, text):
    (tmp_path / "a.svg").write_text(text)
    track = pe.Track.from_svg(tmp_path / "a.svg")
    assert (track.length, track.closed) == (approx(400 + 100 * math.pi, rel=1e-4), True)
    assert tuple(track.point(0)) == approx((100, 3, 50))
    assert [marker.label for marker in track.markers] == ["gold_coin"] * 2
    assert [tuple(marker.position) for marker in track.markers] == [approx((150, 3, 52)), approx((200, 3, 52))]
    (obstacle,) = track.obstacles
    assert sorted(obstacle.outline.round(5).tolist()) == [[198, 149], [198, 151], [202, 149], [202, 151]]
    assert track.to_model().meshes[-1].colors[0].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize(
    ("body", "start", "length"),
    [
        ('<svg x="5" width="40" height="90" viewBox="1 0 4 4"><path id="road" d="M 1 0 H 5"/></svg>', (5, 25), 40),
        ('<line id="road" x1="1in" x2="50%" y1="10%" y2="30"/>', (96, 30), 104),
        ('<g x="9" width="9"><rect id="road" width="90" height="80"/></g>', (0, 0), 340),
        ('<path id="road" style="transform: translate(3px, 4px)" transform="scale(2)" d="M 0 0 H 50"/>', (3, 4), 50),
        ('<style>#a{stroke:red} .b{stroke:none}</style><path id="a" class="b" d="M 0 0 H 50"/>', (0, 0), 50),
        ('<style>.c{stroke:none} .b{stroke:red}</style><path class="b c" d="M 0 0 H 50"/>', (0, 0), 50),
    ],
)
def test_units_viewports_and_the_cascade(tmp_path, body, start, length):
    track = load(tmp_path, body, 'viewBox="0 0 400 300"')
    assert (track.point(0).x, track.point(0).z, track.length) == approx((*start, length), abs=1e-5)


@pytest.mark.parametrize("body", ["<style>g > path {stroke: red}</style>", '<use href="other.svg#a"/>'])
def test_what_is_left_out_is_reported(tmp_path, body):
    with pytest.warns(pe.AssetWarning, match="is left out"):
        load(tmp_path, f'{body}<path id="road" d="M 0 0 H 50"/>')
