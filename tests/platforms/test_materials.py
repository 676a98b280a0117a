"""glTF's materials and samplers, as they are drawn by each renderer on each profile."""

import io

import numpy as np
import pytest
import references
from gltf_builder import Gltf
from helpers import flat, picture, pixel_plane
from PIL import Image
from pytest import approx

import pyengine as pe
from pyengine.core.base import simd
from pyengine.device.footprint import store_texture
from pyengine.device.profile import load_profile

QUAD = pe.Mesh.quad()
CORNERS = QUAD.triangles.ravel()
SQUARE, UVS = QUAD.positions[CORNERS] * 2, QUAD.uvs[CORNERS]
UNLIT = {"KHR_materials_unlit": {}}
RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
WRAPS = {"repeat": 10497, "clamp": 33071, "mirror": 33648}
DEVICES = ["desktop software", "desktop gl", "handheld software", "handheld gl", "arm-linux gl", "ps1 software"]


@pytest.fixture(params=DEVICES)
def game(request, new_game):
    """A square of side 2, at a distance of 2, is half as high as its screen."""
    platform, renderer = request.param.split()
    if renderer == "gl":
        request.getfixturevalue("gl")
    game = new_game(platform, renderer=renderer, **{"size": (96, 64)} if platform == "arm-linux" else {})
    game.background, game.camera.fov, game.sun = "black", 90, pe.Sun((0, 0, -1), "black", "white")
    return game


def texture(file, pixels, **sampler):
    data = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(data, "PNG", compress_level=1)
    image = file.add("images", bufferView=file.view(data.getvalue()))
    return {"index": file.add("textures", source=image, sampler=file.add("samplers", **sampler))}


def stripes(*colors):
    return np.tile(np.repeat(colors, 8, axis=0), (8, 1, 1))


def add_part(file, material, positions=SQUARE, uvs=UVS, **more):
    attributes = {name: file.accessor(values) for name, values in {"TEXCOORD_0": uvs, **more}.items()}
    file.add("nodes", mesh=file.mesh(positions, attributes, material=file.add("materials", **material)))


def seen(game, model, columns=1, rows=1, **placing):
    """The colour at the middle of each cell of the square."""
    shown = game.spawn(model, position=(0, 0, -2), **placing)
    pixels = picture(game)
    shown.destroy()
    x, y = (
        (middle / 2 + ((np.arange(cells) + 0.5) / cells - 0.5) * game.size[1] / 2).astype(int)
        for middle, cells in zip(game.size, (columns, rows), strict=True)
    )
    return pixels[y[:, None], x].squeeze()


def about(colors, tolerance=18):
    return approx(np.array(colors), abs=tolerance)


def folded(cells, wrap):
    """Of a texture two texels wide."""
    return {"repeat": cells % 2, "clamp": cells.clip(0, 1), "mirror": np.array([0, 1, 1, 0])[cells % 4]}[wrap]


@pytest.mark.parametrize("sampler", [{"magFilter": 9728, "minFilter": 9728}, {}])
def test_each_axis_wraps_as_its_sampler_says(game, tmp_path, sampler):
    colors = np.array([[RED, GREEN], [BLUE, (255, 255, 255)]])
    for across, down, start in [("clamp", "mirror", -1), ("mirror", "repeat", 5), ("repeat", "clamp", -6),
                                ("clamp", "clamp", 3), ("mirror", "mirror", -8)]:  # fmt: skip
        file = Gltf()
        paint = texture(file, colors.repeat(8, 0).repeat(8, 1), wrapS=WRAPS[across], wrapT=WRAPS[down], **sampler)
        add_part(file, {"pbrMetallicRoughness": {"baseColorTexture": paint}, "extensions": UNLIT}, uvs=UVS * 2 + start)
        cells = np.arange(4) + 2 * start
        assert seen(game, file.load(tmp_path), 4, 4) == about(colors[folded(cells, down)][:, folded(cells, across)])


@pytest.mark.parametrize("sampling", ["nearest", "bilinear"])
@pytest.mark.parametrize(("wrap", "padding"), [("repeat", "wrap"), ("clamp", "edge"), ("mirror", "symmetric")])
@pytest.mark.parametrize("body", ["gl", *simd.available()])
def test_wrapping_matches_a_padded_image(new_game, request, body, wrap, padding, sampling):
    usual = simd.active()
    request.getfixturevalue("gl") if body == "gl" else simd.select(body)
    game = new_game(renderer="gl" if body == "gl" else "software")
    simd.select(usual)
    pixels = np.random.default_rng(0).integers(0, 256, (4, 3, 3))
    mesh = pe.Mesh(pixel_plane(game, QUAD.uvs * 60), QUAD.triangles, QUAD.uvs * 5 - 2)
    game.spawn(mesh, material=flat(texture=pe.Texture(pixels, filter=sampling, wrap=wrap)))
    padded = np.pad(pixels, [(12, 12), (9, 9), (0, 0)], padding)
    uv = (np.dstack(np.indices((60, 60))[::-1]) + 0.5) / 60 * 5 / 7 + 1 / 7
    assert np.abs(picture(game)[:60, :60] - references.sample(padded, uv, sampling == "bilinear")).max() <= 3


def test_every_instruction_set_draws_the_same_bits(new_game):
    usual, pictures = simd.active(), []
    for body in simd.available():
        simd.select(body)
        game, rng = new_game(), np.random.default_rng(0)
        for _ in range(30):
            options = {"filter": rng.choice(["nearest", "bilinear"]).item(), "mipmaps": rng.random() < 0.5}
            image = pe.Texture(rng.integers(0, 256, (9, 14, 4)), wrap=rng.choice(list(WRAPS), 2).tolist(), **options)
            switches = {switch: rng.random() < 0.5 for switch in ("lit", "cutout", "two_sided")}
            glow, blend = (None, (90, 0, 0))[rng.integers(2)], (None, "alpha")[rng.integers(2)]
            material = pe.Material(texture=image, cutoff=rng.random(), emissive=glow, blend=blend, **switches)
            ball = pe.Mesh.sphere(8)
            mesh = pe.Mesh(ball.positions, ball.triangles, ball.uvs * 5 - 2)
            game.spawn(mesh, position=rng.uniform(-3, 3, 3) - (0, 0, 4), scale=2, material=material)
        pictures.append(picture(game))
    simd.select(usual)
    assert pictures[0].std() > 20
    assert all(np.array_equal(pictures[0], other) for other in pictures)


def test_a_clamped_sprite_keeps_its_edges(game):
    game.hud.sprite(pe.Texture(stripes(RED, BLUE), filter="bilinear", wrap="clamp"), (0, 0), size=(64, 32))
    assert picture(game)[4, [0, 63]] == about([RED, BLUE])


def test_unknown_wraps_are_refused(tmp_path):
    with pytest.raises(pe.BadValueError, match="clamp"):
        pe.Texture([[0]], wrap=("repeat", "clamped"))
    file = Gltf()
    add_part(file, {"pbrMetallicRoughness": {"baseColorTexture": texture(file, [[0]], wrapT=1)}})
    with pytest.raises(pe.AssetError, match="unknown wrapT 1"):
        file.load(tmp_path)


@pytest.mark.parametrize("mode", [{}, {"alphaMode": "MASK", "alphaCutoff": 0}])
def test_opaque_ignores_all_alpha(game, tmp_path, mode):
    file, pixels = Gltf(), stripes((*RED, 0), (*GREEN, 255), (*BLUE, 3)).repeat(45, axis=1)
    paint = {"baseColorTexture": texture(file, pixels), "baseColorFactor": [1, 1, 1, 0]}
    add_part(file, {"pbrMetallicRoughness": paint, **mode}, COLOR_0=[(1, 1, 1, 0)] * 6)
    assert seen(game, file.load(tmp_path), 3) == about([RED, GREEN, BLUE])


def test_shrinking_keeps_hidden_colours_and_mixes_none_in():
    pixels = pe.Texture(stripes((*RED, 0), (*RED, 0), (*GREEN, 255), (*BLUE, 0)), max_size=2).pixels
    assert pixels.tolist() == [[[*RED, 0], [*GREEN, 128]]]


def test_an_atlas_is_charged_once_where_opaque_parts_keep_to_its_solid_texels(new_game):
    game, atlas = new_game("handheld"), pe.Texture(stripes((*RED, 255), (*GREEN, 0)), name="atlas")
    game.spawn(QUAD, material=flat(texture=atlas, cutout=True))
    game.spawn(pe.Mesh(QUAD.positions, QUAD.triangles, QUAD.uvs * (0.4, 1)), material=flat(texture=atlas))
    assert [asset.name for asset in game.memory.assets].count("atlas") == 1


@pytest.mark.parametrize(
    ("cutoff", "factor", "kept"), [(0.5, 1, 3), (0.1, 1, 5), (0.9, 1, 1), (0.3, 0.5, 2), (0.3, 0.3, 1), (1.1, 1, 0)]
)
def test_a_mask_keeps_what_reaches_its_cutoff(game, tmp_path, cutoff, factor, kept):
    file, pixels = Gltf(), stripes(*[(*RED, alpha) for alpha in (255, 225, 128, 127, 26, 25, 0, 0)])
    paint = {"baseColorTexture": texture(file, pixels, minFilter=9728), "baseColorFactor": [1, 1, 1, factor]}
    add_part(file, {"pbrMetallicRoughness": paint, "alphaMode": "MASK", "alphaCutoff": cutoff})
    assert seen(game, file.load(tmp_path), 8) == about([RED] * kept + [BLACK] * (8 - kept))


def test_a_mask_cuts_by_vertex_alpha(game, tmp_path):
    file = Gltf()
    add_part(file, {"alphaMode": "MASK", "alphaCutoff": 0.25}, COLOR_0=[(1, 0, 0, u) for u, _ in UVS])
    assert seen(game, file.load(tmp_path), 4) == about([BLACK, RED, RED, RED])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("solid", [255, 252])
def test_the_solid_parts_of_a_blended_mesh_hide_its_far_side(game, tmp_path, order, solid):
    file, pixels = Gltf(), stripes((*RED, solid), (*RED, 128), (*RED, 0), (*BLUE, 255))
    near, far = (SQUARE, UVS * (0.75, 1)), ((SQUARE * 2 - (0, 0, 1))[::-1], UVS * 0 + 0.9)
    material = {"pbrMetallicRoughness": {"baseColorTexture": texture(file, pixels, minFilter=9728)}}
    faces = map(np.concatenate, zip(*(near, far)[::order], strict=True))
    add_part(file, material | {"alphaMode": "BLEND", "doubleSided": True}, *faces)
    assert seen(game, file.load(tmp_path), 3) == about([RED, (128, 0, 128), BLUE])


@pytest.mark.parametrize("order", [1, -1])
def test_the_far_side_of_glass_is_blended_first(game, tmp_path, order):
    file, near, far = Gltf(), (SQUARE, [(1, 0, 0, 0.5)] * 6), ((SQUARE * 2 - (0, 0, 1))[::-1], [(0, 0, 1, 0.5)] * 6)
    positions, colors = map(np.concatenate, zip(*(near, far)[::order], strict=True))
    add_part(file, {"alphaMode": "BLEND", "doubleSided": True}, positions, positions[:, :2], COLOR_0=colors)
    assert seen(game, file.load(tmp_path)) == about((128, 0, 64))


def test_flat_solid_parts_of_a_blended_model_may_cross(new_game, renderer, tmp_path):
    game, file = new_game(renderer=renderer), Gltf()
    game.camera.fov = 90
    for color, slope in ((RED, 0.3), (BLUE, -0.3)):
        paint = {"baseColorFactor": [*np.divide(color, 255), 1]}
        material = {"pbrMetallicRoughness": paint, "alphaMode": "BLEND", "extensions": UNLIT}
        add_part(file, material, SQUARE + SQUARE[:, :1] * (0, 0, slope))
    assert seen(game, file.load(tmp_path), 2) == about([BLUE, RED])
    assert game.stats.draw_calls == 2


@pytest.mark.parametrize("mode", ["OPAQUE", "BLEND"])
def test_the_back_of_a_face_is_lit_by_its_reversed_normal(game, tmp_path, mode):
    file, alpha = Gltf(), 0.5 if mode == "BLEND" else 1
    material = {"doubleSided": True, "alphaMode": mode, "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}}
    add_part(file, material, np.vstack([SQUARE, SQUARE * 0.01 + (0, 3, 1)]), [(0, 0)] * 12, NORMAL=[(0, 0, 1)] * 12)
    model = file.load(tmp_path)
    for towards, want in ((-1, 240), (1, 40)):
        game.sun = pe.Sun((0, 0, towards), (200, 200, 200), (40, 40, 40))
        for placing in ({}, {"yaw": 180}, {"scale": (-1, 1, 1)}, {"scale": (1, 1, -1)}):
            assert seen(game, model, **placing) == about([want * alpha] * 3, 9)


def test_both_faces_may_have_one_light(game):
    game.sun = pe.Sun((0, 0, 1), (200, 200, 200), (40, 40, 40))
    assert seen(game, QUAD, yaw=180, material=pe.Material(two_sided=True, flip_normals=False)) == about([240] * 3, 9)


@pytest.mark.parametrize(
    ("mode", "want"),
    [
        ("OPAQUE", [(255, 255, 0), RED, (255, 255, 0), RED]),
        ("MASK", [(255, 255, 0), RED, BLACK, BLACK]),
        ("BLEND", [(255, 255, 0), RED, BLACK, BLACK]),
    ],
)
def test_emission_is_added_where_there_is_a_surface(game, tmp_path, mode, want):
    file, lamp = Gltf(), stripes(*[(255, 255, 255, 0), (0, 0, 0, 255)] * 2)
    paint = {"baseColorTexture": texture(file, stripes((255, 255, 255, 255), (255, 255, 255, 0)))}
    material = {"emissiveFactor": [0, 1, 0], "emissiveTexture": texture(file, lamp), "alphaMode": mode}
    add_part(file, material | {"pbrMetallicRoughness": paint}, COLOR_0=[(1, 0, 0)] * 6)
    assert seen(game, file.load(tmp_path), 4) == about(want)


def test_a_glow_covers_a_curved_mesh_and_nothing_before_it(game):
    game.sun = pe.Sun((0, 0, -1), "black", "black")
    game.spawn(QUAD, position=(0.5, 0, -1.5), material=flat("blue"))
    pictures = []
    for material in (flat(GREEN), pe.Material(emissive=GREEN)):
        ball = game.spawn(pe.Mesh.sphere(), position=(0, 0, -30), scale=35, material=material)
        pictures.append(picture(game))
        ball.destroy()
    assert (pictures[0][..., 1] > 200).mean() > 0.05
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 18).mean() < 0.001


@pytest.mark.parametrize(
    ("material", "want"),
    [
        ({"emissiveFactor": [0.05, 0, 0]}, (63, 0, 0)),
        (
            {
                "emissiveFactor": [0.05, 0, 0],
                "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 10}},
            },
            (188, 0, 0),
        ),
        (
            {
                "emissiveFactor": [1, 0, 0],
                "extensions": UNLIT,
                "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
            },
            BLACK,
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_emission_in_the_dark(new_game, tmp_path, material, want):
    game, file = new_game(), Gltf()
    game.sun = pe.Sun((0, 0, -1), "black", "black")
    add_part(file, material)
    assert seen(game, file.load(tmp_path)) == about(want, 1)


def test_a_strong_glow_brightens_its_texture(tmp_path):
    file = Gltf()
    strength = {"KHR_materials_emissive_strength": {"emissiveStrength": 10}}
    add_part(
        file, {"emissiveFactor": [1, 1, 1], "emissiveTexture": texture(file, [[0, 63, 200]]), "extensions": strength}
    )
    assert file.load(tmp_path).materials[0].emissive_texture.pixels[0, :, 0] == about([0, 188, 255], 1)


@pytest.mark.filterwarnings("error")
def test_emission_and_colour_each_keep_their_uvs(game, tmp_path):
    file = Gltf()
    paint = {"baseColorTexture": texture(file, stripes(RED, BLACK))}
    glow = {"emissiveFactor": [1, 1, 1], "emissiveTexture": texture(file, stripes(GREEN, BLUE)) | {"texCoord": 1}}
    add_part(file, glow | {"pbrMetallicRoughness": paint}, TEXCOORD_1=1 - UVS)
    assert seen(game, file.load(tmp_path), 2) == about([(255, 0, 255), GREEN])


@pytest.mark.parametrize(("mode", "left"), [("OPAQUE", GREEN), ("MASK", BLACK), ("BLEND", BLACK)])
def test_emission_goes_by_the_vertices_alpha_and_not_their_colour(game, tmp_path, mode, left):
    file, material = Gltf(), {"emissiveFactor": [0, 1, 0], "alphaMode": mode}
    halves = np.vstack([(SQUARE + np.array([side, 0, 0])) * (0.5, 1, 1) for side in (-1, 1)])
    add_part(file, material, halves, np.tile(UVS, (2, 1)), COLOR_0=np.repeat([(0.0, 0, 0, 0), (0, 0, 0, 1)], 6, axis=0))
    assert seen(game, file.load(tmp_path), 2) == about([left, GREEN])


def test_emission_with_uvs_of_its_own(tmp_path):
    file = Gltf()
    glow = {"emissiveFactor": [1, 1, 1], "emissiveTexture": texture(file, [[9]]) | {"texCoord": 1}}
    add_part(file, glow, TEXCOORD_1=UVS + 3)
    assert file.load(tmp_path).meshes[0].uvs.min() == 3
    glow |= {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": "MASK"}
    add_part(file, glow, TEXCOORD_1=UVS + 3)
    with pytest.warns(pe.AssetWarning, match="other UVs for its emission"):
        assert file.load(tmp_path).materials[1].emissive is None


@pytest.mark.parametrize(("diffuse", "want"), [([0, 0, 1, 1], BLUE), ([0, 0, 0, 1], (255, 188, 0))])
def test_specular_glossiness_takes_a_metals_colour_from_its_reflection(tmp_path, diffuse, want):
    file, older = Gltf(), {"diffuseFactor": diffuse, "specularFactor": [1, 0.5, 0]}
    add_part(file, {"extensions": {"KHR_materials_pbrSpecularGlossiness": older}})
    assert file.load(tmp_path).materials[0].color == (*want, 255)


def patch(side):
    """White on clear black, from the left edge, so that a repeat brings it beside the right one."""
    pixels = np.zeros((side, side, 4), np.uint8)
    pixels[side * 5 // 16 : side * 11 // 16, : side * 7 // 16] = 255
    return pixels


@pytest.mark.parametrize("format", [None, "etc1a4", "rgba4", "clut4"])
def test_clear_texels_leave_no_dark_fringe(game, format):
    game.background = "white"
    for side, surface in ((16, {"blend": "alpha"}), (21, {"cutout": True}), (300, {"blend": "alpha"})):
        image = pe.Texture(patch(side), filter="bilinear", mipmaps=True, format=format)
        game.spawn(QUAD, position=(0, 0, -1 - side / 100), material=flat(texture=image, **surface))
    assert picture(game).min() >= 244
    game.background = "black"
    assert picture(game).max() >= 244


def test_compression_does_not_see_the_colour_of_clear_texels():
    rng, stored = np.random.default_rng(0), []
    pixels = np.dstack([np.full((16, 16, 3), (200, 120, 40)), 255 * (rng.random((16, 16)) < 0.2)])
    for hidden in (0, 255):
        pixels[pixels[..., 3] == 0, :3] = hidden
        level = store_texture(pe.Texture(pixels, format="etc1a4"), load_profile("handheld")).levels[0].numpy()
        stored.append(level[pixels[..., 3] > 0, :3])
    assert np.abs(np.array(stored, int) - (200, 120, 40)).max() <= 8


@pytest.mark.parametrize("yaw", [0, 180])
@pytest.mark.parametrize(("towards", "want"), [(-1, (240, 255, 240)), (1, (40, 255, 40))])
def test_scenery_keeps_the_light_of_each_side_and_its_glow(new_game, yaw, towards, want):
    game, scenery = new_game(), pe.Scenery()
    game.sun = pe.Sun((0, 0, towards), (200, 200, 200), (40, 40, 40))
    material = pe.Material(two_sided=True, emissive_texture=pe.Texture(stripes(RED, GREEN, BLUE)))
    scenery.add(QUAD, yaw=yaw, material=material)
    assert seen(game, scenery) == about(want, 2)
