"""Every source and cooked format, cube maps, arrays, environments and atlases."""

import struct
import unittest

import numpy as np
from gpu import Ktx2
from PIL import Image
from project import CORPUS, Project, ProjectTest
from test_textures import load, painting, psnr


def radiance(light):
    """An HDR file with no runs."""
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    pixels = np.dstack([light * 2.0 ** (8 - exponent), exponent + 128]).astype(np.uint8)
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % light.shape[:2] + pixels.tobytes()


def photoshop(planes, mode, depth=8, layers=b""):
    header = struct.pack(">4sH6xHIIHH", b"8BPS", 1, *planes.shape, depth, mode)
    return header + struct.pack(">III", 0, 0, len(layers)) + layers + b"\0\0" + planes.astype(f">u{depth // 8}").tobytes()


class Textures(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())

    def put(self, name, content, **settings):
        (self.project / name).parent.mkdir(exist_ok=True)
        if isinstance(content, bytes):
            (self.project / name).write_bytes(content)
        else:
            Image.fromarray(content).save(self.project / name, lossless=True, exact=True)
        lines = "".join(f"{key} = {str(value).lower() if isinstance(value, bool) else repr(value)}\n"
                        for key, value in settings.items())
        (self.project / f"{name}.meta").write_text("[settings]\n" + lines)

    def cooked(self, name, platform="desktop"):
        info = self.project.json("info", name, "--platform", platform)
        return Ktx2((self.project / "GameData" / platform / info["hash"]).read_bytes())

    def exported(self, name, extension="png"):
        file = self.project / f".export.{extension}"
        self.project.run("export", name, "-o", file)
        return file


class Etc2Modes(Textures):
    def test_mesa_decodes_every_etc2_mode_as_galley_does(self):
        # Noise takes the T and H modes, faint noise the halves, and a painting the planes.
        noise = np.random.default_rng(1).integers(0, 256, (64, 64, 4), np.uint8)
        self.put("modes.png", np.vstack([noise, 100 + noise // 8, painting(64, 64, True)]), format="etc2", usage="data")
        self.project.cook()
        texture = self.cooked("modes.png")
        colors = np.frombuffer(texture.levels[0], np.uint8).reshape(-1, 16)[:, 8:].astype(int)
        with_deltas = colors[colors[:, 3] & 2 != 0, :3]
        sums = (with_deltas >> 3) + ((with_deltas & 7) ^ 4) - 4
        # The first channel whose sum overflows selects the T, H or planar mode.
        modes = {(*row, True).index(True) for row in ((sums < 0) | (sums > 31)).tolist()}
        self.assertEqual(modes, {0, 1, 2, 3})
        self.assertLess(len(with_deltas), len(colors))
        np.testing.assert_array_equal(texture.decode(), load(self.exported("modes.png")))


class Formats(Textures):
    def test_mesa_decodes_every_mip_of_every_format_as_galley_does(self):
        least = {"bc1": (3, 27), "bc3": (4, 28), "bc4": (1, 38), "bc5": (2, 38), "bc7": (4, 37), "etc2": (4, 22),
                 "astc4x4": (4, 35), "astc5x5": (4, 29), "astc6x6": (4, 26), "astc8x8": (4, 23), "rgba8": (4, 99)}
        pictures = {"opaque": painting(70, 50, False), "clear": painting(70, 50, True)}
        for name in least:
            for kind, pixels in pictures.items():
                self.put(f"{name}/{kind}.png", pixels, format=name)
        self.project.cook()
        for name, (channels, decibels) in least.items():
            for kind, pixels in pictures.items():
                with self.subTest(format=name, picture=kind):
                    texture = self.cooked(f"{name}/{kind}.png")
                    mips = [texture.decode(mip) for mip in range(7)]
                    self.assertGreater(psnr(mips[0], pixels, channels), decibels)
                    ours = load(self.exported(f"{name}/{kind}.png"))
                    self.assertLessEqual(np.abs(mips[0] - ours)[..., :channels].max(), 1)
                    self.assertTrue(kind == "clear" or all((mip[..., 3] == 255).all() for mip in mips))

    def test_mobile_gets_astc_and_two_channel_normals(self):
        y, x = np.mgrid[-32:32, -32:32] / 48
        normals = np.round(127.5 + 127.5 * np.dstack([x, y, np.sqrt(1 - x * x - y * y)])).astype(np.uint8)
        self.put("dome_normal.png", normals, flip_green=True)
        self.put("wall.png", painting(64, 64, False), **{"mobile.max_size": 16})
        self.project.cook("--platform", "mobile")
        dome, wall = self.cooked("dome_normal.png", "mobile"), self.cooked("wall.png", "mobile")
        self.assertEqual((dome.format, wall.format, wall.width), (155, 166, 16))
        self.assertGreater(psnr(dome.decode(), np.dstack([normals[..., 0], 255 - normals[..., 1]]), 2), 48)

    def test_bc6h_uses_every_mode_and_survives_a_trip_through_exr(self):
        random = np.random.RandomState(1)
        spread = np.kron(2.0 ** random.uniform(-9, 3, (48, 48, 1)) * random.uniform(0.3, 1, (48, 48, 3)), np.ones((4, 4, 1)))
        detail = painting(192, 192, False)[..., :3] / 128 - 1 + random.uniform(-0.2, 0.2, (192, 192, 1))
        self.put("glow.hdr", radiance(3 * 2.0 ** (spread * detail)))
        self.put("exact.hdr", radiance(3 * 2.0 ** (spread * detail)), format="rgba16f")
        self.project.cook()
        texture, source = self.cooked("glow.hdr"), self.cooked("exact.hdr").decode()
        self.assertEqual(len({block & (31 if block & 2 else 3) for block in texture.levels[0][::16]}), 14)
        self.assertLess(np.abs(np.log2(texture.decode() + 1e-3) - np.log2(source + 1e-3)).mean(), 0.06)

        self.put("again.exr", self.exported("glow.hdr", "exr").read_bytes(), format="rgba16f")
        self.project.cook()
        np.testing.assert_array_equal(self.cooked("again.exr").decode(), texture.decode())

    def test_align_leaves_multiples_of_four_alone_and_gives_every_platform_one_size(self):
        for align in ("pad", "resize", "uncompressed"):
            self.put(f"{align}-even.png", painting(16, 16, False), align=align, exact=False)
            self.put(f"{align}-odd.png", painting(13, 13, False), align=align, exact=False)
        for platform, blocks, plain in (("desktop", "bc7", "rgba8"), ("mobile", "astc6x6", "astc6x6")):
            self.project.cook("--platform", platform)
            for name, expected in {"pad-even": (16, blocks), "resize-even": (16, blocks), "uncompressed-even": (16, blocks),
                                   "pad-odd": (16, blocks), "resize-odd": (16, blocks), "uncompressed-odd": (13, plain)}.items():
                info = self.project.json("info", name + ".png", "--platform", platform)
                self.assertEqual((info["width"], info["format"]), expected, (name, platform))

    def test_float_textures_get_the_processing_of_their_usage(self):
        self.put("bumps.hdr", radiance(np.full((4, 4, 3), (0.5, 0.75, 0.75))), usage="normal", format="rgba16f", flip_green=True)
        is_leaf = np.random.RandomState(3).rand(64, 64, 1) < 0.3
        self.put("leaves.png", (is_leaf * [0, 255, 0, 255]).astype(np.uint8), format="rgba16f")
        self.project.cook()
        self.put("leaves.exr", self.exported("leaves.png", "exr").read_bytes(), format="rgba16f", alpha_cutoff=0.5)
        self.project.cook()
        for mip in (0, 2):
            np.testing.assert_allclose(self.cooked("bumps.hdr").decode(mip)[0, 0, :3] * 2 - 1, [0, -0.707, 0.707], atol=0.002)
        for mip in (2, 3):
            leaves = self.cooked("leaves.exr").decode(mip)
            self.assertGreater(leaves[..., 1].min(), 0.99)
            self.assertAlmostEqual((leaves[..., 3] >= 0.5).mean(), is_leaf.mean(), delta=0.06)

    def test_swizzle_and_premultiply(self):
        pixels = np.full((4, 4, 4), (255, 0, 40, 128), np.uint8)
        self.put("mask.png", pixels, usage="data", format="rgba8", swizzle="ab01")
        self.put("glass.png", pixels, usage="ui", premultiply=True)
        self.project.cook()
        self.assertEqual(list(self.cooked("mask.png").decode(2)[0, 0]), [128, 40, 0, 255])
        self.assertEqual(list(self.cooked("glass.png").decode()[0, 0]), [188, 0, 27, 128])

    def test_a_grid_becomes_a_cube_map_or_an_array(self):
        def cells(*rows):
            return np.kron(np.array(rows, np.uint8) * 40, np.ones((4, 4), np.uint8))

        self.put("strip.png", cells([1, 2, 3], [4, 5, 6]), layout="cube", format="rgba8")
        self.put("cross.png", cells([0, 3, 0, 0], [2, 5, 1, 6], [0, 4, 0, 0]), layout="cube")
        self.put("layers.png", cells([1, 2], [3, 4], [5, 6]), columns=2, rows=3)
        self.put("wrong.png", cells([1, 2]), layout="cube")
        (error,) = self.project.cook(code=1)["diagnostics"]
        self.assertEqual(error["message"], "8x4 pixels are not six square faces")
        for name, shape in (("strip.png", (6, 0)), ("cross.png", (6, 0)), ("layers.png", (1, 6))):
            texture = self.cooked(name)
            self.assertEqual((texture.faces, texture.layers), shape)
            self.assertEqual([texture.decode(2, index)[0, 0, 0] for index in range(6)], [40, 80, 120, 160, 200, 240])


class Sources(Textures):
    def test_each_gives_its_pixels_and_is_refused_when_cut_short(self):
        rgba = painting(13, 7, True)
        opaque = np.dstack([rgba[..., :3], np.full((7, 13), 255, np.uint8)])
        gray = opaque[..., [0, 0, 0, 3]]
        planes = rgba.transpose(2, 0, 1).astype(np.uint32)
        runs = struct.pack("<2sI4xIIiiHHI20x", b"BM", 0, 62, 40, 5, 2, 1, 8, 1) + bytes([0, 0, 0, 0, 9, 9, 9, 0])
        files = {"rgb.bmp": (rgba[..., :3], opaque), "rgba.bmp": (rgba, rgba), "gray.bmp": (rgba[..., 0], gray),
                 "runs.bmp": (runs + bytes([5, 1, 0, 0, 2, 0, 0, 3, 1, 0, 1, 0, 0, 1]),
                              np.array([[0, 0, 1, 0, 1], [1] * 5])[..., None] * [9, 9, 9, 0] + [0, 0, 0, 255]),
                 "rgba.webp": (rgba, rgba), "rgba.psd": (photoshop(planes, 3), opaque),
                 "deep.psd": (photoshop(planes[:3] * 257, 3, 16), opaque), "gray.psd": (photoshop(planes[:1], 1), gray),
                 "matted.psd": (photoshop(np.array([204, 255, 224, 51]).reshape(4, 1, 1), 3, layers=b"\0\0\0\2\xff\xff"),
                                [[[0, 255, 100, 51]]])}
        for name, (content, _) in files.items():
            self.put(f"ui/{name}", content)
        self.put("glow.hdr", radiance(rgba[..., :3] + 1.0))
        self.assertEqual(self.project.cook()["diagnostics"], [])
        for name, (_, expected) in files.items():
            np.testing.assert_array_equal(self.cooked(f"ui/{name}").decode(), expected, name)

        self.put("glow.exr", self.exported("glow.hdr", "exr").read_bytes())
        cut = Project(self.folder())
        for name in ["glow.hdr", "glow.exr", *(f"ui/{name}" for name in files)]:
            whole = (self.project / name).read_bytes()
            for size in {*range(1, len(whole) - 5, max(len(whole) // 12, 1)), len(whole) - 5}:
                (cut / f"{size}-{name.removeprefix('ui/')}").write_bytes(whole[:size])
        report = cut.cook(code=1)
        self.assertEqual(report["failed"], report["sources"])
        self.assertFalse([each for each in report["diagnostics"] if "crashed" in each["message"]])

    def test_light_that_no_half_holds_is_clamped_with_a_warning(self):
        self.put("ones.hdr", radiance(np.ones((1, 3, 3))), format="rgba16f")
        self.project.cook()
        self.put("odd.exr", self.exported("ones.hdr", "exr").read_bytes()[:-6] + np.array([np.nan, np.inf, -1], "<f2").tobytes(),
                 format="rgba16f")
        (warning,) = self.project.cook()["diagnostics"]
        self.assertIn("3 of the image's texels", warning["message"])
        self.assertEqual(list(self.cooked("odd.exr").decode()[0, :, 0]), [0, 65504, 0])

    @unittest.skipUnless(CORPUS.is_dir(), "needs the corpus")
    def test_the_corpus_gives_what_pillow_does_or_a_clear_error(self):
        self.project = self.copy_of(CORPUS / "images")
        (self.project / "galley.toml").write_text("[settings]\nusage = 'ui'\nlayout = 'flat'\nbleed = false\ncolor_profile = false\n")
        errors = {each["path"] for each in self.project.cook(code=1)["diagnostics"] if each["severity"] == "error"}
        self.assertEqual(errors, {str(file.relative_to(CORPUS / "images")) for file in CORPUS.glob("images/pngsuite/corrupt/*.png")})
        for pattern in ("pngsuite/[bfgoz]*08.png", "webp/*.webp", "psd/[12gh]*.psd", "psd/*8bit_rgb.psd", "tga/200*.tga"):
            for file in self.project.root.glob(pattern):
                name = str(file.relative_to(self.project.root))
                np.testing.assert_array_equal(self.cooked(name).decode(), load(file), name)

    @unittest.skipUnless(CORPUS.is_dir(), "needs the corpus")
    def test_an_exr_that_lacks_only_the_end_of_its_smallest_mip_is_refused(self):
        self.put("cut.exr", (CORPUS / "images/exr/ColorCodedLevels.exr").read_bytes()[:-40])
        self.assertIn("cut short", self.project.cook(code=1)["diagnostics"][0]["message"])


class Environments(Textures):
    def test_a_panorama_becomes_a_prefiltered_cube_with_its_irradiance(self):
        down, around = (np.mgrid[:64, :128] + 0.5) * np.pi / 64
        directions = np.dstack([-np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])
        self.put("sky.hdr", radiance(2 + directions))
        self.put("flat.hdr", radiance(2 + directions), layout="flat")
        self.project.cook()
        info, cube = self.project.json("info", "sky.hdr"), self.cooked("sky.hdr")
        self.assertEqual((info["kind"], info["format"], cube.faces, cube.width, cube.mips), ("environment", "bc6h", 6, 32, 4))
        self.assertEqual(self.project.json("info", "flat.hdr")["kind"], "texture")

        # Light of 2 + direction stays so in a mirror. A cosine lobe, which full roughness is, keeps 2/3 of the slope.
        for face, axis in enumerate(np.kron(np.eye(3), [[1], [-1]])):
            np.testing.assert_allclose(cube.decode(0, face)[15:17, 15:17, :3].mean((0, 1)), 2 + axis, atol=0.04)
            np.testing.assert_allclose(cube.decode(3, face)[1:3, 1:3, :3].mean((0, 1)), 2 + axis * 0.6, atol=0.1)
        expected = np.zeros((9, 3))
        expected[0], expected[1, 1], expected[2, 2], expected[3, 0] = 2 * np.pi, *[2 * np.pi / 3] * 3
        np.testing.assert_allclose(info["irradiance"], expected, atol=0.05)

    def test_a_sun_of_one_pixel_keeps_its_energy_and_a_ggx_shape_wherever_it_is(self):
        suns = {"pole": (100, 1), "corner": (160, 39), "middle": (128, 64)}
        for name, (x, y) in suns.items():
            light = np.full((128, 256, 3), 2.0 ** -20)
            light[y, x] = 32768
            self.put(f"{name}.hdr", radiance(light), format="rgba16f")
        self.project.cook()
        for name, (x, y) in suns.items():
            down, around = (y + 0.5) * np.pi / 128, (x + 0.5) * np.pi / 128
            sun = np.array([-np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])
            energy, cube = 32768 * np.sin(down) * (np.pi / 128) ** 2, self.cooked(f"{name}.hdr")
            for mip in range(5):
                t, s = (np.mgrid[:64 >> mip, :64 >> mip] + 0.5) / (32 >> mip) - 1
                one = np.ones_like(s)
                rays = np.array([(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)])
                length = np.linalg.norm(rays, axis=1)
                areas = 4 / s.size / length ** 3
                red = np.array([cube.decode(mip, face)[..., 0] for face in range(6)])
                self.assertAlmostEqual((red * areas).sum() / energy, 1, delta=0.15, msg=(name, mip))
                if mip >= 2:
                    cosine = np.einsum("fayx,a->fyx", rays, sun) / length
                    lobe = np.maximum(cosine, 0) / (1 + ((mip / 4) ** 4 - 1) * (1 + cosine) / 2) ** 2
                    np.testing.assert_allclose(red / red.max(), lobe / lobe.max(), atol=0.02)

    def test_settings_that_an_environment_cannot_take_are_not_lost_in_silence(self):
        sky = radiance(np.ones((8, 16, 3)))
        self.put("heights.hdr", sky, usage="data")
        self.put("sky.hdr", sky, usage="hdr", format="bc7", mips=False, max_size=4)
        warnings = [(each["path"], each["line"], each["message"]) for each in self.project.cook()["diagnostics"]]
        self.assertEqual(warnings, [("sky.hdr.meta", 5, 'format = "bc7" does not apply to this environment'),
                                    ("sky.hdr.meta", 6, "mips = false does not apply to this environment")])
        self.assertEqual([asset["kind"] for _, asset in sorted(self.project.assets().items())], ["texture", "environment"])


class Atlases(Textures):
    def test_sprites_are_packed_apart_with_their_edges_repeated_and_follow_the_glob(self):
        random = np.random.RandomState(2)
        sprites = {f"s{n}": random.randint(0, 256, (*random.randint(4, 30, 2), 4), np.uint8) for n in range(30)}
        for name, pixels in sprites.items():
            self.put(f"icons/{name}.png", pixels)
        recipe = self.project / "hud.atlas"
        recipe.write_text("sprites = 'icons/*.png'\npage_size = 64\n[sprite.s3]\npivot = [0, 1]\nborder = [1, 2, 2, 1]\n")
        self.project.cook()
        atlas = self.project.json("info", "hud.atlas")
        pages = [self.cooked(page["texture"]).decode() for page in atlas["pages"]]
        self.assertGreater(len(pages), 1)
        self.assertEqual([sprite["name"] for sprite in atlas["sprites"]], sorted(sprites))
        for sprite in atlas["sprites"]:
            x, y = sprite["x"], sprite["y"]
            padded = pages[sprite["page"]][y - 2:y + sprite["height"] + 2, x - 2:x + sprite["width"] + 2]
            expected = np.pad(sprites[sprite["name"]], [(2, 2), (2, 2), (0, 0)], "edge")
            np.testing.assert_array_equal(padded * (padded[..., 3:] > 0), expected * (expected[..., 3:] > 0))
            chosen = ([0, 1], [1, 2, 2, 1]) if sprite["name"] == "s3" else ([0.5, 0.5], [0] * 4)
            self.assertEqual((sprite["pivot"], sprite["border"]), chosen)

        self.project.paint("icons/new.png", "red")
        self.project.cook()
        self.assertEqual(self.project.json("info", "hud.atlas")["sprites"][0]["name"], "new")
        self.assertEqual(len(Project(self.folder()).json("import", recipe)["imported"]), 32)
        (self.project / "icons/s3.png").unlink()
        (error,) = self.project.cook(code=1)["diagnostics"]
        self.assertEqual((error["path"], error["line"]), ("hud.atlas", 3))
