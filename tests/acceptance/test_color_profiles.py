"""Colours are converted to sRGB as Little CMS, through Pillow, converts them."""

import io
import json
import struct
import zlib

import numpy as np
from image_files import (P3, SRGB, SRGB_CURVE, icc, matrix_profile, parametric, png, psd, sampled, saved,
                         table_profile, tiff)
from PIL import Image, ImageCms
from test_image_sources import NOISE, Sources
from test_textures import load

COLORS = NOISE[:16, :16]
AS_STORED = np.dstack([COLORS, np.full((16, 16), 255)])
DISPLAY_P3 = matrix_profile(P3, SRGB_CURVE)
LINEAR = struct.pack(">I", 100000)
P3_POINTS = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)


def converted(picture, profile):
    picture = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    no_shortcuts = 0x100
    return np.asarray(ImageCms.profileToProfile(picture, io.BytesIO(profile), ImageCms.createProfile("sRGB"),
                                                outputMode="RGB", flags=no_shortcuts).convert("RGBA"))


def iccp(profile):
    return b"name\0\0" + zlib.compress(profile)


def encoded(light):
    return np.dstack([255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055),
                      AS_STORED[..., 3]])


class Profiles(Sources):
    def test_every_container_gives_up_its_profile(self):
        expected = converted(COLORS, DISPLAY_P3)
        # A profile of this size takes several segments of a JPEG.
        photo = saved(COLORS, "JPEG", icc_profile=DISPLAY_P3 + bytes(70000))
        self.assertEqual(self.assert_pictures({
            "a.png": (saved(COLORS, "PNG", icc_profile=DISPLAY_P3), expected),
            "deep.png": (png(COLORS.astype(np.uint16) * 257, iCCP=iccp(DISPLAY_P3)), expected),
            "a.webp": (saved(COLORS, "WEBP", icc_profile=DISPLAY_P3, lossless=True), expected),
            "a.tif": (saved(COLORS, "TIFF", icc_profile=DISPLAY_P3), expected),
            "a.psd": (psd(COLORS.transpose(2, 0, 1), resources={1039: DISPLAY_P3}), expected),
            "a.jpg": (photo, converted(load(io.BytesIO(photo))[..., :3], DISPLAY_P3))}, tolerance=1), {})

    def test_every_form_of_curve_and_table(self):
        curves = [parametric(0, 1.8), parametric(1, 2, 1.1, -0.1), parametric(2, 2, 1, 0, 0), sampled([]),
                  sampled([563 / 65535]),
                  parametric(4, 2, 0.9, 0, 0.5, 0.3, 0.19, 0), sampled(np.linspace(0, 1, 33) ** 3)]
        profiles = [matrix_profile(P3, curve) for curve in curves] + [table_profile(3, kind)
                                                                      for kind in (b"mft1", b"mft2", b"mAB ")]
        files = {f"{number}.png": (png(COLORS, iCCP=iccp(profile)), converted(COLORS, profile))
                 for number, profile in enumerate(profiles)}
        for connection in (b"XYZ ", b"Lab "):
            gray = icc(b"GRAY", connection, kTRC=parametric(0, 1.5))
            files[f"gray-{connection[0]}.png"] = saved(COLORS[..., 0], "PNG",
                                                       icc_profile=gray), converted(COLORS[..., 0], gray)
        self.assertEqual(self.assert_pictures(files, tolerance=2), {})

    def test_cmyk_goes_through_its_profile(self):
        profile = table_profile(4, b"mft2", points=9)
        inks = np.dstack([COLORS, COLORS[::-1, :, 0] // 2])
        picture = Image.fromarray(inks, "CMYK")
        photo = saved(picture, "JPEG", icc_profile=profile)
        self.assertEqual(self.assert_pictures({
            "a.tif": (saved(picture, "TIFF", icc_profile=profile), converted(picture, profile)),
            "a.psd": (psd(255 - inks.transpose(2, 0, 1), 4, {1039: profile}), converted(picture, profile)),
            "a.jpg": (photo, converted(Image.open(io.BytesIO(photo)), profile))}, tolerance=4), {})

    def test_png_chunks_count_in_their_order_of_precedence(self):
        p3, linear = converted(COLORS, DISPLAY_P3), encoded(COLORS / 255)
        self.assert_pictures({
            "gamma.png": (png(COLORS, gAMA=LINEAR), linear),
            "primaries.png": (png(COLORS, cHRM=P3_POINTS), p3),
            "srgb.png": (png(COLORS, gAMA=LINEAR, cHRM=P3_POINTS, sRGB=b"\0"), AS_STORED),
            "profile.png": (png(COLORS, gAMA=LINEAR, sRGB=b"\0", iCCP=iccp(DISPLAY_P3)), p3),
            "codes.png": (png(COLORS, iCCP=iccp(DISPLAY_P3), cICP=bytes([1, 8, 0, 1])), linear),
            "narrow.png": (png(COLORS, cICP=bytes([1, 8, 0, 0])), encoded(np.clip((COLORS - 16.0) / 219, 0, 1))),
            "p3.png": (png(COLORS, cICP=bytes([12, 13, 0, 1])), p3)}, tolerance=1)

    def test_what_is_meant_as_srgb_changes_nothing(self):
        steps = np.linspace(0, 1, 26)
        rough = sampled(np.where(steps < 0.04045, steps / 12.92, ((steps + 0.055) / 1.055) ** 2.4))
        points = struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
        self.assertEqual(self.assert_pictures({
            "lcms.png": (png(COLORS, iCCP=iccp(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())),
                         AS_STORED),
            "rough.png": (png(COLORS, iCCP=iccp(matrix_profile(SRGB, rough))), AS_STORED),
            "gamma.png": (png(COLORS, gAMA=struct.pack(">I", 45455)), AS_STORED),
            "both.png": (png(COLORS, gAMA=struct.pack(">I", 45454), cHRM=points), AS_STORED)}), {})

    def test_floats_take_only_the_primaries(self):
        self.put("glow.tif", tiff(np.float32([[[2, 3, 4]]]), {34675: DISPLAY_P3}), usage="hdr", format="rgba32f")
        self.project.cook()
        np.testing.assert_allclose(self.cooked("glow.tif").decode()[0, 0, :3], [2, 3, 4] @ P3 @ np.linalg.inv(SRGB),
                                   atol=0.003)

    def test_a_profile_that_cannot_be_applied_is_a_warning(self):
        said = self.assert_pictures({"damaged.png": (png(COLORS, iCCP=iccp(DISPLAY_P3[:200])), AS_STORED),
                                     "4 channels.png": (png(COLORS, iCCP=iccp(table_profile(4, b"mft1"))), AS_STORED),
                                     "HDR.png": (png(COLORS, cICP=bytes([9, 16, 0, 1])), AS_STORED)})
        self.assertEqual(len(said), 3)
        for name, warning in said.items():
            self.assertIn(name.removesuffix(".png"), warning)

    def test_data_and_a_gltfs_textures_stay_as_stored_and_sprites_do_not(self):
        file = png(COLORS, gAMA=LINEAR)
        for name, settings in {"data": {"usage": "data"}, "off": {"color_profile": False}, "gltf": {},
                               "obj": {}}.items():
            self.put(f"{name}.png", file, format="rgba8", **settings)
        (self.project / "a.bin").write_bytes(np.eye(3, dtype="<f4").tobytes())
        self.project.write("a.gltf", json.dumps({
            "asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": "gltf.png"}]}))
        self.project.write("b.mtl", "newmtl m\nmap_Kd obj.png\n")
        self.project.write("b.obj", "mtllib b.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
        self.project.write("c.atlas", 'version = 1\nsprites = "obj.png"\npadding = 0\n')
        self.project.cook()
        for name in ("data.png", "off.png", "gltf.png"):
            np.testing.assert_array_equal(self.cooked(name).decode(), AS_STORED, name)
        for name in ("obj.png", "c.atlas#texture/page0"):
            np.testing.assert_allclose(self.cooked(name).decode(), encoded(COLORS / 255), atol=0.6, err_msg=name)
