"""A default cook keeps what a picture holds, and a format that someone chose says what it loses.

Mesa decodes every cooked texture here.
"""

import struct
import zlib

import numpy as np
from PIL import Image
from test_texture_kinds import Textures
from test_textures import painting, psnr

RANDOM = np.random.RandomState


def png16(samples):
    height, width, channels = samples.shape
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in samples)
    header = struct.pack(">IIBB3x", width, height, 16, {1: 0, 3: 2, 4: 6}[channels])
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


def exr32(**planes):
    """An uncompressed OpenEXR file of 32-bit floats."""
    names = sorted(planes)
    height, width = planes[names[0]].shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channels = b"".join(name.encode() + struct.pack("<x4i", 2, 0, 1, 1) for name in names) + b"\0"
    attributes = [("channels", "chlist", channels), ("compression", "compression", b"\0"),
                  ("dataWindow", "box2i", window), ("displayWindow", "box2i", window),
                  ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", struct.pack("<f", 1)),
                  ("screenWindowCenter", "v2f", bytes(8)), ("screenWindowWidth", "float", struct.pack("<f", 1))]
    head = struct.pack("<2i", 20000630, 2) + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value for name, kind, value in attributes)
    size = 4 * width * len(names)
    offsets = len(head) + 1 + 8 * height + (8 + size) * np.arange(height, dtype="<u8")
    return head + b"\0" + offsets.tobytes() + b"".join(
        struct.pack("<2i", y, size) + b"".join(planes[name][y].astype("<f4").tobytes() for name in names)
        for y in range(height))


def hills(width, height):
    y, x = np.mgrid[:height, :width]
    return 0.4 + 0.02 * np.sin(2 * np.pi * x / width) + 0.01 * np.cos(2 * np.pi * y / height)


def identity_lut(side):
    blue, green, red = np.mgrid[:side, :side, :side] * 255 // (side - 1)
    return np.stack([red, green, blue], axis=3).astype(np.uint8)


class Fidelity(Textures):
    def format_of(self, name, platform="desktop"):
        return self.project.json("info", name, "--platform", platform)["format"]

    def messages(self):
        report = self.project.cook()
        return {each["path"]: (each["severity"], each["message"]) for each in report["diagnostics"] + report["notes"]}

    def material(self, name, **textures):
        lines = "".join(f"{role} = {value}\n" for role, value in textures.items())
        self.project.write(name, f'alpha_mode = "blend"\n[textures]\n{lines}')


class Precision(Fidelity):
    def test_each_plain_format_holds_the_nearest_value_in_every_mip(self):
        samples = RANDOM(1).randint(0, 65536, (7, 13, 4))
        exact = samples / 65535
        formats = {"r8": (1, 255), "rg8": (2, 255), "r16": (1, 65535), "rg16": (2, 65535), "rgba16": (4, 65535),
                   "r32f": (1, 1), "rgba32f": (4, 1)}
        for name in [*formats, "rgb9e5"]:
            self.put(f"{name}.png", png16(samples), usage="data", format=name)
        self.project.cook()
        reference = [self.cooked("rgba32f.png").decode(mip) for mip in range(4)]
        np.testing.assert_allclose(reference[0], exact, atol=1e-7)
        for mip, expected in enumerate(reference):
            for name, (channels, unit) in formats.items():
                decoded = self.cooked(f"{name}.png").decode(mip)[..., :channels]
                np.testing.assert_allclose(decoded, expected[..., :channels] * unit, atol=0.51 if unit > 1 else 0)
            shared = self.cooked("rgb9e5.png").decode(mip)[..., :3]
            half_step = expected[..., :3].max(axis=2, keepdims=True) / 511
            self.assertTrue((np.abs(shared - expected[..., :3]) <= half_step).all())

    def test_wide_data_keeps_every_level_by_default_on_every_platform(self):
        levels = np.round(hills(64, 32) * 65535)[..., None]
        metres = (hills(64, 32) * 9000 - 3600).astype(np.float32)
        sources = {"gray.png": (png16(levels), "r16", levels),
                   "flow.png": (png16(np.dstack([levels, levels + 9, 0 * levels])), "rg16", levels),
                   "masks.png": (png16(np.dstack([levels, levels + 9, levels + 70])), "rgba16", levels),
                   "metres.exr": (exr32(Y=metres), "r32f", metres[..., None]),
                   "offsets.exr": (exr32(R=metres, G=-metres, B=metres * 99), "rgba32f", metres[..., None])}
        for name, (content, _, _) in sources.items():
            self.put(name, content, usage="data")
        self.put("widened.png", png16(levels // 257 * 257), usage="data")
        self.project.write("galley.toml", '[settings]\ndata_format = "bc7"\n')
        for platform in ("desktop", "mobile"):
            self.assertEqual(self.project.cook("--platform", platform)["diagnostics"], [])
            self.assertEqual(self.format_of("widened.png", platform), "bc7")
            for name, (_, expected_format, red) in sources.items():
                self.assertEqual(self.format_of(name, platform), expected_format)
                texture = self.cooked(name, platform)
                np.testing.assert_array_equal(texture.decode()[..., :1], red)
                means = red.reshape(16, 2, 32, 2).mean(axis=(1, 3))
                np.testing.assert_allclose(texture.decode(1)[..., 0], means, atol=np.ptp(red) / 200)
        with Image.open(self.exported("gray.png")) as exported:
            np.testing.assert_array_equal(np.asarray(exported), levels[..., 0])
        self.put("again.exr", self.exported("offsets.exr", "exr").read_bytes(), usage="data")
        self.project.cook()
        self.assertEqual(self.cooked("again.exr").levels, self.cooked("offsets.exr").levels)

    def test_a_translucent_colour_survives_a_trip_through_exr(self):
        self.put("glass.png", np.full((4, 4, 4), (188, 188, 0, 64), np.uint8), format="rgba16f")
        self.project.cook()
        self.put("glass.exr", self.exported("glass.png", "exr").read_bytes())
        self.project.cook()
        np.testing.assert_allclose(self.cooked("glass.exr").decode()[0, 0], [0.503, 0.503, 0, 0.251], atol=0.001)

    def test_light_that_compression_left_just_below_zero_is_black_with_no_warning(self):
        self.put("night.exr", exr32(R=hills(8, 8) * 5, G=hills(8, 8), B=hills(8, 8) / -200), usage="hdr")
        self.assertEqual(self.messages(), {})
        self.assertEqual(self.cooked("night.exr").decode()[..., 2].max(), 0)

    def test_a_wide_factor_of_shading_or_colour_is_compressed_like_any_other(self):
        levels = np.round(hills(64, 64) * 65535)[..., None]
        self.put("a.png", png16(levels))
        colors = np.dstack([levels, levels / 2, levels * 2])
        self.put("b.png", png16(colors))
        self.material("a.material", roughness='"a.png"', base_color='"b.png"')
        self.assertEqual(self.messages(), {})
        self.assertEqual((self.cooked("a.png").format, self.cooked("b.png").format), (145, 146))
        self.assertGreater(psnr(self.cooked("b.png").decode(), colors / 257, 3), 48)

    def test_a_look_up_table_is_exact_whatever_the_project_sets_and_can_be_3d(self):
        cube = identity_lut(16)
        strip = np.hstack(list(cube))
        grid = np.vstack([np.hstack(list(row)) for row in cube.reshape(4, 4, 16, 16, 3)])
        self.put("flat.png", strip, usage="data", lut=True)
        for name, pixels in (("strip.png", strip), ("tall.png", np.vstack(list(cube))), ("grid.png", grid)):
            self.put(name, pixels, usage="data", layout="volume")
        self.project.write("galley.toml", '[settings]\ndata_format = "bc1"\nmax_size = 8\n')
        self.assertEqual(self.messages(), {})
        flat = self.cooked("flat.png")
        self.assertEqual((flat.format, flat.mips), (37, 1))
        np.testing.assert_array_equal(flat.decode()[..., :3], strip)
        for name in ("strip.png", "tall.png", "grid.png"):
            volume = self.cooked(name)
            self.assertEqual((*volume.size(0), volume.depth, volume.layers, volume.mips), (16, 16, 16, 0, 1))
            np.testing.assert_array_equal([volume.decode(0, z)[..., :3] for z in range(16)], cube)


class Defaults(Fidelity):
    def test_a_default_format_keeps_the_alpha_of_a_normal_map_and_of_light(self):
        y, x = np.mgrid[-48:48, -48:48] / 96
        normals = np.round(127.5 + 127.5 * np.dstack([x, y, np.sqrt(1 - x * x - y * y), x + y])).astype(np.uint8)
        self.put("height_inside.png", normals, usage="normal")
        self.put("unused.png", normals * np.array([1, 1, 1, 0], np.uint8), usage="normal")
        self.put("flame.exr", exr32(R=x + 9, G=y + 1, B=y + 1, A=x + 0.5))
        self.put("lamp.exr", exr32(R=x + 9, G=y + 1, B=y + 1), usage="color")
        for platform, formats in (("desktop", ["bc7", "bc5", "rgba16f", "bc6h"]),
                                  ("mobile", ["astc4x4", "etc2", "rgba16f", "rgb9e5"])):
            self.assertEqual(self.project.cook("--platform", platform)["diagnostics"], [])
            names = ["height_inside.png", "unused.png", "flame.exr", "lamp.exr"]
            self.assertEqual([self.format_of(name, platform) for name in names], formats)
            self.assertGreater(psnr(self.cooked("height_inside.png", platform).decode(), normals), 38)
            np.testing.assert_allclose(self.cooked("lamp.exr", platform).decode()[..., 0], x + 9, rtol=0.02)

    def test_pixel_art_and_whatever_is_sampled_nearest_stay_exact(self):
        palette = RANDOM(2).randint(0, 256, (24, 3)).astype(np.uint8)
        exact = {"swatches.png": RANDOM(3).randint(0, 256, (8, 8, 3)).astype(np.uint8),
                 "tiles.png": palette[RANDOM(4).randint(0, 24, (320, 384))],
                 "nearest.png": painting(128, 128, False)[..., :3]}
        for name, pixels in exact.items():
            self.put(name, pixels, usage="color")
        self.put("painted.png", painting(128, 128, False)[..., :3] // 2)
        self.put("doubled.png", np.kron(palette[RANDOM(5).randint(0, 24, (16, 16))], np.ones((12, 12, 1), np.uint8)))
        self.put("allowed.png", exact["tiles.png"], exact=False)
        self.material("a.material", base_color='{ source = "nearest.png", mag_filter = "nearest" }')
        for platform, blocks in (("desktop", "bc7"), ("mobile", "astc6x6")):
            self.assertEqual(self.project.cook("--platform", platform)["diagnostics"], [])
            for name, pixels in exact.items():
                np.testing.assert_array_equal(self.cooked(name, platform).decode()[..., :3], pixels, name)
            for name in ("painted.png", "doubled.png", "allowed.png"):
                self.assertEqual(self.format_of(name, platform), blocks, name)

    def test_a_huge_ui_picture_is_compressed_unless_it_is_pixel_art_or_is_to_be_exact(self):
        sky = np.tile(painting(516, 256, False)[..., :3], (4, 8, 1))
        art = np.tile(RANDOM(2).randint(0, 2, (256, 516, 3)).astype(np.uint8) * 255, (4, 8, 1))
        self.put("sprites/sky.tga", sky)
        self.put("sprites/kept.tga", sky, exact=True)
        self.put("sprites/art.tga", art)
        self.assertEqual(list(self.messages()), ["sprites/sky.tga"])
        formats = [self.format_of(f"sprites/{name}.tga") for name in ("sky", "kept", "art")]
        self.assertEqual(formats, ["bc7", "rgba8", "rgba8"])
        self.assertGreater(psnr(self.cooked("sprites/sky.tga").decode(), sky, 3), 35)

    def test_one_setting_gives_gray_data_one_channel_and_leaves_the_rest_alone(self):
        gray = np.round(hills(96, 96) * 4000 - 1450).astype(np.uint8)
        self.put("gray.png", gray, usage="data")
        self.put("masks.png", np.dstack([gray, gray // 2, gray]), usage="data")
        self.put("stone.png", gray, usage="color")
        self.project.write("galley.toml", '[settings]\nsingle_channel = true\nmobile.data_format = "astc4x4"\n')
        for platform, formats in (("desktop", [139, 145, 146]), ("mobile", [153, 157, 166])):
            self.assertEqual(self.project.cook("--platform", platform)["diagnostics"], [])
            cooked = [self.cooked(f"{name}.png", platform).format for name in ("gray", "masks", "stone")]
            self.assertEqual(cooked, formats)
            self.assertGreater(psnr(self.cooked("gray.png", platform).decode(), gray[..., None], 1), 45)
        swizzles = [self.project.json("info", name)["swizzle"] for name in ("gray.png", "masks.png")]
        self.assertEqual(swizzles, ["rrr1", "rgba"])

    def test_a_chosen_format_says_what_it_loses(self):
        colors = painting(16, 16, False)
        self.put("alpha.png", painting(16, 16, True), usage="normal", normal_format="bc5")
        self.put("channels.png", colors, usage="data", format="bc4")
        self.put("range.exr", exr32(Y=hills(16, 16) * 100), usage="data", format="r16")
        self.put("levels.png", png16(hills(16, 16)[..., None] * 65535), usage="data", format="bc7")
        self.put("curve.png", colors, usage="color", format="rgba16")
        self.put("nothing.png", colors[..., 0], usage="data", format="r8")
        expected = {"alpha.png": ("warning", "alpha channel"), "channels.png": ("note", "only the image's red"),
                    "range.exr": ("warning", "from 37 to 43"), "levels.png": ("note", "is rounded"),
                    "curve.png": ("note", "no sRGB form")}
        messages = self.messages()
        self.assertEqual(messages.keys(), expected.keys())
        for name, (severity, words) in expected.items():
            self.assertEqual(messages[name][0], severity)
            self.assertIn(words, messages[name][1])


class Edges(Fidelity):
    def test_invisible_texels_take_their_neighbours_colour_unless_something_reads_their_own(self):
        pixels = np.zeros((70, 90, 4), np.uint8)
        pixels[20:30, 10:20], pixels[40:45, 60:66] = (250, 200, 10, 255), (10, 200, 250, 90)
        for name, settings in {"leaf": {}, "sprites/leaf": {}, "forbidden": {"bleed": False}, "data": {"usage": "data"},
                               "shared": {}}.items():
            self.put(f"{name}.png", pixels, format="rgba8", **settings)
        self.material("a.material", base_color='"shared.png"', emissive='"shared.png"')
        self.project.cook()
        for name in ("leaf.png", "sprites/leaf.png"):
            texture = self.cooked(name)
            top = texture.decode()
            np.testing.assert_array_equal(top[pixels[..., 3] > 0], pixels[pixels[..., 3] > 0])
            np.testing.assert_array_equal(top[..., 3], pixels[..., 3])
            self.assertEqual([list(top[19, 9]), list(top[45, 66])], [[250, 200, 10, 0], [10, 200, 250, 0]])
            for mip in range(texture.mips):
                np.testing.assert_allclose(texture.decode(mip)[..., 1], 200, atol=1)
        for name in ("forbidden.png", "data.png", "shared.png"):
            np.testing.assert_array_equal(self.cooked(name).decode(), pixels, name)

    def test_an_alpha_of_zero_everywhere_is_opaque_unless_it_is_kept_or_the_picture_is_blank(self):
        orange = np.full((8, 8, 4), (200, 60, 30, 0), np.uint8)
        self.put("wall.tga", orange)
        self.put("kept.tga", orange, alpha="stored")
        self.put("splat.png", orange, usage="data")
        self.put("blank.png", 0 * orange)
        (warning,) = self.project.cook()["diagnostics"]
        self.assertEqual((warning["path"], warning["help"]), ("wall.tga", 'to keep the zeros, set alpha = "stored"'))
        names = ("wall.tga", "kept.tga", "splat.png", "blank.png")
        self.assertEqual([self.cooked(name).decode()[..., 3].max() for name in names], [255, 0, 0, 0])

    def test_mips_wrap_on_the_axes_where_a_sampler_repeats(self):
        corner = np.zeros((32, 32), np.uint8)
        corner[-2:, :], corner[:, -2:] = 255, 255
        modes = {"both": ("repeat", "repeat"), "u": ("repeat", "clamp"),
                 "v": ("mirror", "repeat"), "none": ("clamp", "clamp")}
        for name, (u, v) in modes.items():
            self.put(f"{name}.png", corner, format="r8")
            self.material(f"{name}.material", height=f'{{ source = "{name}.png", wrap_u = "{u}", wrap_v = "{v}" }}')
        self.project.cook()
        for name, wraps in modes.items():
            mip = self.cooked(f"{name}.png").decode(2)[..., 0]
            self.assertEqual([mip[3, 0] > 20, mip[0, 3] > 20], [mode == "repeat" for mode in wraps], name)

    def test_a_padded_texture_gives_its_original_size(self):
        self.put("padded.png", painting(130, 101, False), align="pad", max_size=100)
        self.put("resized.png", painting(130, 101, False), align="resize")
        self.project.cook()
        keys = ("width", "height", "original_width", "original_height")
        sizes = [[self.project.json("info", name)[key] for key in keys] for name in ("padded.png", "resized.png")]
        self.assertEqual(sizes, [[68, 52, 65, 50], [132, 104, 132, 104]])


class DoubtfulNames(Fidelity):
    def test_no_letter_or_everyday_word_rounds_a_height_map(self):
        levels = np.round(hills(64, 64) * 65535)[..., None]
        names = ["a/terrain_R16.png", "b/terrain_r16.png", "heightmaps/tile_R01.png", "c/heightmap_rough.png",
                 "d/terrain_r2_c3.png"]
        for name in [*names, "e/rock_roughness.png"]:
            self.put(name, png16(levels))
        self.put("b/terrain_albedo.png", painting(8, 8, False))
        self.project.cook()
        self.assertEqual({name: self.format_of(name) for name in names}, dict.fromkeys(names, "r16"))
        self.assertEqual(self.format_of("e/rock_roughness.png"), "bc7")

    def test_an_alpha_that_the_name_calls_data_hides_no_colour(self):
        layers = np.kron(RANDOM(1).randint(0, 4, (16, 16)), np.ones((4, 4), int))
        weights = np.eye(4, dtype=np.uint8)[layers] * 255
        painted = painting(64, 64, False)
        painted[..., 3] = weights[..., 0]
        pictures = {"SplatAlpha 0.png": weights, "Crate_AlbedoSmoothness.png": painted,
                    "Door_SpecularSmoothness.png": painted}
        for name, pixels in pictures.items():
            self.put(name, pixels, exact=True)
        self.put("blood_splat.png", (weights[..., :1] // 255 * [170, 0, 0]).astype(np.uint8))
        self.project.cook()
        for name, pixels in pictures.items():
            np.testing.assert_array_equal(self.cooked(name).decode(), pixels, name)
        usages = [self.project.json("info", name)["usage"] for name in ("SplatAlpha 0.png", "blood_splat.png")]
        self.assertEqual(usages, ["data", "color"])

    def test_normals_that_share_a_file_with_other_values_are_never_srgb(self):
        y, x = np.mgrid[:96, :96]
        across, down = 128 + 70 * np.sin(x / 2), 128 + 70 * np.sin(y / 3)
        rough = 90 + 60 * np.sin((x + y) / 7)
        self.put("T_Wall_NRM.png", np.dstack([across, down, rough]).astype(np.uint8))
        self.put("floor_normal.png", np.dstack([0 * x + 255, down, 0 * x, across]).astype(np.uint8))
        self.project.cook()
        for name in ("T_Wall_NRM.png", "floor_normal.png"):
            self.assertEqual(self.project.json("info", name)["usage"], "data", name)

    def test_a_texture_file_turns_each_normal_map_the_projects_way(self):
        up, down = np.full((8, 8, 3), (128, 204, 230), np.uint8), np.full((8, 8, 3), (128, 51, 230), np.uint8)
        self.put("a_NormalGL.png", up)
        self.put("b_NormalDX.png", down)
        self.project.write("b_NormalDX.texture", 'rgb = "b_NormalDX.png"\n')
        self.project.write("both.texture", 'array = ["a_NormalGL.png", "b_NormalDX.png"]\n')
        for convention, green in (("opengl", 204), ("directx", 51)):
            self.project.write("galley.toml", f'[settings]\nnormal_convention = "{convention}"\n')
            self.project.cook()
            for name, layer in (("b_NormalDX.texture", 0), ("both.texture", 0), ("both.texture", 1)):
                np.testing.assert_allclose(self.cooked(name).decode(0, layer)[..., 1], green, atol=1)
