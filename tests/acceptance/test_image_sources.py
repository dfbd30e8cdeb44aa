"""TIFF, GIF and PSD sources, animations, and what is said of SVG."""

import io
import itertools
import shutil
import unittest

import numpy as np
from image_files import dds, psd, saved, tiff
from PIL import Image, ImageOps
from test_texture_kinds import Textures
from test_textures import load, painting

RGBA = painting(37, 23, alpha=True)
OPAQUE = painting(37, 23, alpha=False)
NOISE = np.random.RandomState(1).randint(0, 256, (150, 131, 3)).astype(np.uint8)


class Sources(Textures):
    def assert_pictures(self, files, tolerance=0, **settings):
        """`files` gives the content and the RGBA of each. Pillow says what that is, where it is None."""
        for name, (content, _) in files.items():
            self.put(name, content, **{"usage": "ui", "bleed": False, **settings})
        report = self.project.cook()
        for name, (content, expected) in files.items():
            expected = load(io.BytesIO(content)) if expected is None else expected
            np.testing.assert_allclose(self.cooked(name).decode(), expected, rtol=0, atol=tolerance, err_msg=name)
        return {each["path"]: f"{each['message']} {each['help']}" for each in report["diagnostics"] + report["notes"]}


class Tiff(Sources):
    def test_every_mode_in_every_compression_is_as_libtiff_wrote_it(self):
        files = {}
        for mode, compression in itertools.product(("RGBA", "RGB", "L", "LA", "P", "CMYK", "1"),
                                                   ("raw", "tiff_lzw", "tiff_adobe_deflate", "packbits", "zstd")):
            picture = Image.fromarray(RGBA if "A" in mode else NOISE).convert(mode)
            files[f"{mode}-{compression}.tif"] = saved(picture, "TIFF", compression=compression), None
        files["predicted.tiff"] = saved(RGBA, "TIFF", compression="tiff_lzw", tiffinfo={317: 2}), RGBA
        self.assertEqual(self.assert_pictures(files), {})

    def test_fax_codes_of_every_run_length(self):
        runs = np.r_[0:64, 64:2700:64]
        scan = np.vstack([np.arange(2700) >= runs[:, None], np.arange(2700) < runs[:, None],
                          NOISE[:, :, 0].flat[:2700] > 99])
        ways = {"runs": ("tiff_ccitt", {}), "g3": ("group3", {}), "g3-2d": ("group3", {292: 5}),
                "g4": ("group4", {266: 2})}
        expected = np.dstack([scan * 255] * 3 + [np.full(scan.shape, 255)])
        self.assert_pictures({f"{name}.tif": (saved(scan, "TIFF", compression=compression, tiffinfo=tags), expected)
                              for name, (compression, tags) in ways.items()})

    def test_jpeg_and_ycbcr(self):
        picture = Image.fromarray(OPAQUE)
        files = {f"{mode}.tif": (saved(picture.convert(mode), "TIFF", compression="jpeg"), None)
                 for mode in ("RGB", "RGBA", "YCbCr", "L", "CMYK")}
        files["plain.tif"] = tiff(np.asarray(picture.convert("RGB").convert("YCbCr")), {262: [6], 530: [1, 1]}), OPAQUE
        self.assert_pictures(files, tolerance=3)

    def test_tiles_planes_and_predictors_in_both_byte_orders(self):
        deep = RGBA.astype(np.uint16) * 256 + OPAQUE[::-1]
        floats = (deep / 7 - 2000).astype(np.float32)
        for pixels, predictor in ((deep, 2), (floats, 3)):
            self.assert_pictures(
                {f"{predictor}-{planar}-{tile}-{big}-{ord(order)}.tif":
                 (tiff(pixels, {338: [2]}, order, planar, tile, predictor, big), pixels)
                 for order, planar, tile, big in (("<", False, 0, False), (">", True, 0, True), (">", False, 16, False),
                                                  ("<", True, 16, True))}, usage="data")

    def test_heights_of_every_type_keep_every_level(self):
        ramp = np.arange(37 * 23).reshape(23, 37, 1)
        for kind, values in (("u2", ramp * 77), ("i2", ramp * 9 - 400), ("i4", ramp * 999 - 7), ("f2", ramp / 8),
                             ("f4", ramp / 7), ("f8", ramp * 1.5)):
            self.put(f"{kind}.tif", tiff(values.astype(kind)), usage="data")
            self.assertEqual(self.project.cook()["diagnostics"], [])
            np.testing.assert_array_equal(self.cooked(f"{kind}.tif").decode()[..., :1], values.astype(kind), kind)

    def test_each_orientation_is_turned_upright(self):
        files = {}
        for orientation in range(1, 9):
            picture = Image.fromarray(RGBA)
            picture.getexif()[274] = orientation
            files[f"{orientation}.tif"] = tiff(RGBA, {274: [orientation]}), np.asarray(ImageOps.exif_transpose(picture))
        self.assertEqual(self.assert_pictures(files), {})

    def test_associated_alpha_is_divided_out_and_a_spare_channel_is_noted(self):
        associated = np.array([[[51, 0, 20, 51]]], np.uint8)
        said = self.assert_pictures({"associated.tif": (tiff(associated, {338: [1]}), [[[255, 0, 100, 51]]]),
                                     "spare.tif": (tiff(RGBA, {338: [0]}), OPAQUE),
                                     "padding.tif": (tiff(OPAQUE, {338: [0]}), OPAQUE)})
        self.assertEqual(list(said), ["spare.tif"])
        self.assertEqual(self.assert_pictures({"spare.tif": (tiff(RGBA, {338: [0]}), RGBA)}, alpha="stored"), {})

    def test_a_further_page_is_reported_and_a_thumbnail_is_not(self):
        more = {"save_all": True, "append_images": [Image.fromarray(NOISE)]}
        said = self.assert_pictures({"pages.tif": (saved(RGBA, "TIFF", **more), RGBA),
                                     "small.tif": (saved(RGBA, "TIFF", **more, tiffinfo={254: 1}), RGBA)})
        self.assertEqual(list(said), ["pages.tif"])
        self.assertIn("several pages", said["pages.tif"])

    def test_what_cannot_be_read_says_why(self):
        files = {"LZMA": tiff(RGBA, {259: [34925]}), "not in RGB": tiff(RGBA, {262: [8]}),
                 "cut short": tiff(RGBA)[:-30],
                 "does not unpack": tiff(RGBA, {256: [38]}), "a side of": tiff(RGBA, {322: [1 << 30]}, tile=48)}
        for cause, content in files.items():
            self.put(f"{cause}.tif", content)
        errors = self.project.cook(code=1)["diagnostics"]
        self.assertEqual(len(errors), len(files))
        for error in errors:
            self.assertIn(error["path"].removesuffix(".tif"), error["message"])


class Gif(Sources):
    def test_transparency_interlacing_and_a_full_table_of_codes(self):
        noise = Image.fromarray(NOISE).quantize(200)
        small = bytearray(saved(Image.fromarray(OPAQUE).convert("RGB").quantize(2), "GIF"))
        expected = np.pad(load(io.BytesIO(small)), ((0, 0), (0, 3), (0, 0)))
        small[6] += 3
        self.assertEqual(self.assert_pictures({
            "laced.gif": (saved(noise, "GIF", interlace=True, transparency=3), None),
            "plain.gif": (saved(noise, "GIF", interlace=False), None), "margin.gif": (bytes(small), expected)}), {})

    def test_an_animation_keeps_its_first_frame_and_says_so(self):
        frames = [Image.new("RGB", (8, 8), color) for color in ("red", "blue")]
        said = self.assert_pictures({f"run.{kind}": (saved(frames[0], kind, save_all=True, append_images=frames[1:]),
                                                     np.full((8, 8, 4), [255, 0, 0, 255])) for kind in ("gif", "png")})
        self.assertEqual([name for name in said if "first frame" in said[name]], ["run.gif", "run.png"])


class Psd(Sources):
    def test_a_saved_selection_is_alpha_only_on_request(self):
        planes = RGBA.transpose(2, 0, 1)
        files = {"flat.psd": psd(planes), "layered.psd": psd(planes, layer_count=1)}
        said = self.assert_pictures({name: (content, OPAQUE) for name, content in files.items()})
        self.assertEqual([name for name in said if 'alpha = "stored"' in said[name]], list(files))
        self.assertEqual(self.assert_pictures({name: (content, RGBA) for name, content in files.items()},
                                              alpha="stored"), {})

    def test_deep_files_keep_their_precision(self):
        deep = np.dstack([OPAQUE[..., :3].astype(np.uint16) * 256 + RGBA[..., 1:], np.full((23, 37), 65535, np.uint16)])
        floats = (deep / [7, 7, 7, 65535]).astype(np.float32)
        self.assert_pictures({f"{pixels.itemsize}.psd": (psd(pixels.transpose(2, 0, 1)[:3]), pixels)
                              for pixels in (deep, floats)}, usage="data")

    def test_cmyk_is_stored_as_the_light_that_the_inks_leave(self):
        self.assert_pictures({"print.psd": (psd(np.uint8([255, 0, 100, 51]).reshape(4, 1, 1), 4),
                                            [[[51, 0, 20, 255]]])})


class Uses(Sources):
    FILES = {"a.tif": saved(RGBA, "TIFF", compression="tiff_lzw"), "b.gif": saved(NOISE[:23, :37], "GIF"),
             "c.dds": dds(37, 23, RGBA.tobytes(), 28)}

    def test_a_model_names_them(self):
        for name, content in self.FILES.items():
            self.put(name, content)
            self.project.write(f"{name[0]}.mtl", f"newmtl m\nmap_Kd {name}\n")
            self.project.write(f"{name[0]}.obj",
                               f"mtllib {name[0]}.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
        self.assertEqual(self.project.cook()["diagnostics"], [])
        for name in self.FILES:
            self.assertIn("a material uses it", self.project.run("info", name).stdout)

    def test_an_atlas_takes_them_and_its_alpha_setting_reaches_its_sprites(self):
        self.project.write("galley.toml", 'ignore = ["icons/*.*"]\n')
        for name, content in {**self.FILES, "d.psd": psd(RGBA.transpose(2, 0, 1))}.items():
            self.put(f"icons/{name}", content)
            self.put(f"{name[0]}.atlas", f'version = 1\nsprites = "icons/{name}"\npadding = 0\n'.encode())
        self.assertIn('"icons/d.psd": the image has a spare channel', self.project.cook()["notes"][0]["message"])
        self.put("d.atlas", (self.project / "d.atlas").read_bytes(), alpha="stored")
        self.assertEqual(self.project.cook()["notes"], [])
        for letter, expected in zip("abcd", (RGBA, load(io.BytesIO(self.FILES["b.gif"])), RGBA, RGBA)):
            np.testing.assert_array_equal(self.cooked(f"{letter}.atlas#texture/page0").decode()[:23, :37], expected,
                                          letter)

    def test_a_sprite_whose_alpha_is_zero_everywhere_is_shown(self):
        self.put("a.tif", tiff(OPAQUE * np.uint8([1, 1, 1, 0])))
        self.project.write("a.atlas", 'version = 1\nsprites = "a.tif"\npadding = 0\n')
        self.assertEqual({each["path"] for each in self.project.cook()["diagnostics"]}, {"a.atlas", "a.tif"})
        np.testing.assert_array_equal(self.cooked("a.atlas#texture/page0").decode()[:23, :37], OPAQUE)

    @unittest.skipUnless(shutil.which("rsvg-convert"), "needs librsvg")
    def test_the_command_in_the_note_on_svg_files_converts_them(self):
        for name in ("ui/a.svg", "ui/b.svg"):
            self.project.write(name, '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4">'
                                     '<rect width="4" height="4" fill="#f80"/></svg>')
        (note,) = self.project.cook()["notes"]
        self.project.write("galley.toml", note["help"][note["help"].index("commands = "):])
        report = self.project.cook()
        self.assertEqual((report["cooked"], report["notes"], report["diagnostics"]), (2, [], []))
        np.testing.assert_array_equal(self.cooked("ui/a.svg").decode(), np.full((4, 4, 4), [255, 136, 0, 255]))
