"""ASTC through the command, with Mesa as a second decoder beside astcenc, which `export` uses."""

import numpy as np
from test_texture_kinds import Textures, radiance
from test_textures import load, painting, psnr

SIZES = ("astc4x4", "astc5x5", "astc6x6", "astc8x8")


def dome(side):
    y, x = np.mgrid[-side // 2:side // 2, -side // 2:side // 2] / (0.75 * side)
    x, y = x + 0.03 * np.sin(40 * y), y + 0.03 * np.sin(31 * x)
    return np.round(127.5 + 127.5 * np.dstack([x, y, np.sqrt(np.maximum(1 - x * x - y * y, 0))])).astype(np.uint8)


class Astc(Textures):
    def test_mesa_and_astcenc_decode_random_pictures_alike(self):
        noise = np.random.default_rng(2).integers(0, 256, (40, 120, 4), np.uint8)
        gray, opaque = noise[..., [0, 0, 0, 3]], noise | np.uint8([0, 0, 0, 255])
        patches = np.kron(opaque[:14, :40], np.ones((3, 3, 1), np.uint8))
        faint, stark = 100 + noise // 8, noise // 128 * 255
        pixels = np.vstack([noise, opaque, faint, stark, gray, patches, painting(120, 40, True)])
        names = [f"{size}-{quality}.png" for size in SIZES for quality in ("fast", "normal", "best")]
        for name in names:
            self.put(name, pixels, format=name[:7], quality=name[8:-4], usage="data")
        self.project.cook()
        for name in names:
            with self.subTest(name):
                # Both decoders give magenta for an illegal block. They round to 8 bits in two ways.
                decoded = self.cooked(name).decode()
                self.assertLessEqual(np.abs(decoded - load(self.exported(name))).max(), 1)
                is_magenta = (decoded[:120] == (255, 0, 255, 255)).all(axis=2)
                self.assertFalse(is_magenta.reshape(120, -1, int(name[4])).all(axis=2).any())

    def test_a_normal_map_has_x_in_gray_and_y_in_alpha_unless_it_has_an_alpha(self):
        normals = dome(96)
        self.put("dome_normal.png", normals, format="astc6x6")
        self.put("height_normal.png", np.dstack([normals, normals[..., 2]]), format="astc6x6")
        self.project.cook()
        self.assertEqual(self.project.json("info", "dome_normal.png")["swizzle"], "ra01")
        self.assertGreater(psnr(self.cooked("dome_normal.png").decode()[..., [0, 3]], normals, 2), 42)
        self.assertGreater(psnr(load(self.exported("dome_normal.png")), normals, 3), 40)
        self.assertEqual(self.project.json("info", "height_normal.png")["swizzle"], "rgba")

    def test_a_cooked_normal_map_comes_back_as_it_was_with_or_without_a_telling_name(self):
        gentle = np.round(127.5 + (dome(96) - 127.5) / 8).astype(np.uint8) | np.uint8([0, 0, 255])
        for name, pixels in (("steep", dome(96)), ("gentle", gentle)):
            self.put("dome.png", pixels, format="astc6x6", usage="normal")
            self.project.cook()
            ktx2 = self.exported("dome.png", "ktx2").read_bytes()
            self.put("rock_normal.ktx2", ktx2)
            self.put("rock.ktx2", ktx2)
            self.project.cook("--platform", "mobile")
            for source, usages in (("rock_normal.ktx2", ["normal"]), ("rock.ktx2", ["normal", "data"])):
                with self.subTest(name, source=source):
                    info = self.project.json("info", source, "--platform", "mobile")
                    self.assertIn(info["usage"], usages)
                    self.assertEqual((info["srgb"], info["swizzle"]), (False, "ra01"))
                    self.assertEqual(self.cooked(source, "mobile").levels, self.cooked("dome.png").levels)

    def test_thin_strokes_keep_their_contrast(self):
        # A coarse grid could follow these only by overshooting black and white.
        stripes = np.tile(np.uint8([39, 255, 255, 43]), (8, 2))
        cup = np.uint8([[0, 243, 255, 255], [0, 0, 0, 251], [0, 0, 0, 251], [0, 243, 255, 255]])
        strokes = np.hstack([stripes, np.tile(cup, (2, 2))])
        self.put("strokes.png", np.dstack([strokes] * 3), format="astc4x4", quality="fast", usage="data")
        self.project.cook()
        self.assertLessEqual(np.abs(self.cooked("strokes.png").decode()[..., 0] - strokes).max(), 6)

    def test_hdr_keeps_light_and_comes_back_from_ktx2(self):
        light = 2.0 ** (painting(96, 72, False)[..., :3] / 32 - 2)
        self.put("exact.hdr", radiance(light), format="rgba16f", usage="hdr")
        self.put("peer.hdr", radiance(light), format="bc6h", usage="hdr")

        def error_of(name):
            return np.abs(np.log2(self.cooked(name).decode() / self.cooked("exact.hdr").decode()))[..., :3].mean()

        for name, number, times_bc6h in (("astc_hdr4x4", 1000066000, 1), ("astc_hdr6x6", 1000066004, 3.5)):
            self.put("glow.hdr", radiance(light), hdr_format=name, usage="hdr")
            self.project.cook()
            self.assertEqual(self.cooked("glow.hdr").format, number)
            self.put("again.ktx2", self.exported("glow.hdr", "ktx2").read_bytes(), format="rgba16f")
            self.project.cook()
            self.assertLess(error_of("again.ktx2"), times_bc6h * error_of("peer.hdr"))
            self.assertTrue((self.cooked("again.ktx2").decode()[..., 3] == 1).all())

        self.put("again.ktx2", (self.project / "again.ktx2").read_bytes())
        self.project.cook("--platform", "mobile")
        self.assertEqual(self.project.json("info", "again.ktx2", "--platform", "mobile")["format"], "rgb9e5")

    def test_light_takes_four_bytes_a_pixel_on_mobile(self):
        light = 2.0 ** (painting(64, 40, False)[..., :3] / 32 - 2)
        self.put("glow.hdr", radiance(light), usage="hdr")
        self.project.cook("--platform", "mobile")
        texture = self.cooked("glow.hdr", "mobile")
        self.assertEqual((texture.format, len(texture.levels[0])), (123, 4 * 64 * 40))
        self.assertLess((np.abs(texture.decode()[..., :3] - light).max(axis=2) / light.max(axis=2)).max(), 0.01)
