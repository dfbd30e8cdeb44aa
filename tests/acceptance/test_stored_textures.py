"""DDS and KTX2 sources: their blocks pass through where they fit, and are otherwise decoded as Mesa and Pillow do."""

import ctypes
import math

import gpu
import numpy as np
from image_files import dds, ktx2, saved
from test_image_sources import OPAQUE, RGBA, Sources


def noise(size, seed=0):
    return np.random.RandomState(seed).bytes(size)


def chain(side, block_size, count, seed=0):
    """Random blocks for each mip."""
    return [noise(math.ceil(max(side >> mip, 1) / 4) ** 2 * block_size, 100 * seed + mip) for mip in range(count)]


def solid_bc1(side, color):
    return np.tile(np.array([color, 0, 0, 0], "<u2"), math.ceil(side / 4) ** 2).tobytes()


def mesa(gl_format, width, height, blocks):
    gpu.GL.glCompressedTexImage2D(gpu.TEXTURE_2D, 0, gl_format, width, height, 0, len(blocks), blocks)
    pixels = np.empty((height, width, 4), np.float32)
    gpu.GL.glGetTexImage(gpu.TEXTURE_2D, 0, gpu.RGBA, gpu.FLOAT, pixels.ctypes.data_as(ctypes.c_void_p))
    assert gpu.GL.glGetError() == 0
    return pixels


class Decoding(Sources):
    def test_random_blocks_of_every_format_decode_as_in_mesa(self):
        # For each VkFormat: OpenGL's format, the size of a block, its channels of colour, and whether it is signed.
        formats = {131: (0x83F0, 8, 3, False), 133: (0x83F1, 8, 3, False), 135: (0x83F2, 16, 3, False),
                   137: (0x83F3, 16, 3, False), 139: (0x8DBB, 8, 1, False), 140: (0x8DBC, 8, 1, True),
                   141: (0x8DBD, 16, 2, False), 142: (0x8DBE, 16, 2, True), 145: (0x8E8C, 16, 3, False),
                   147: (0x9274, 8, 3, False), 149: (0x9276, 8, 3, False), 151: (0x9278, 16, 3, False),
                   153: (0x9270, 8, 1, False), 154: (0x9271, 8, 1, True), 155: (0x9272, 16, 2, False),
                   156: (0x9273, 16, 2, True)}
        files = {}
        for vulkan, (gl_format, size, colors, is_signed) in formats.items():
            blocks = noise(32 * 32 * size, vulkan)
            expected = mesa(gl_format, 126, 127, blocks)
            if is_signed:
                expected[..., :colors] = expected[..., :colors] / 2 + 0.5
            files[f"{vulkan}.ktx2"] = ktx2(126, 127, [blocks], vulkan), 255 * expected[..., [0, 0, 0, 3] if colors == 1
                                                                                       else range(4)]
        self.assert_pictures(files, tolerance=2, usage="data", format="rgba8", mips=False)

    def test_both_forms_of_bc6h_decode_as_in_mesa(self):
        blocks = noise(32 * 32 * 16)
        for dxgi, gl_format in ((95, 0x8E8F), (96, 0x8E8E)):
            self.put(f"{dxgi}.dds", dds(128, 128, blocks, dxgi), usage="data", format="rgba32f", mips=False)
            self.project.cook()
            expected = np.clip(mesa(gl_format, 128, 128, blocks), -65504, 65504)
            np.testing.assert_allclose(self.cooked(f"{dxgi}.dds").decode(), expected, rtol=0.002, atol=1e-7)

    def test_astc_blocks_need_not_be_square(self):
        colors = np.random.RandomState(0).randint(0, 256, (6, 4))
        blocks = b"".join(b"\xfc\xfd" + b"\xff" * 6 + (color * 257).astype("<u2").tobytes() for color in colors)
        self.assert_pictures({"a.ktx2": (ktx2(15, 13, [blocks], 167), 255 * mesa(0x93B5, 15, 13, blocks))}, 1,
                             usage="data",
                             format="rgba8")

    def test_old_names_and_masks_decode_as_in_pillow(self):
        files = {f"{name}.dds": (dds(32, 32, noise(64 * size), name.encode()), None)
                 for name, size in (("DXT1", 8), ("DXT3", 16), ("DXT5", 16), ("ATI1", 8), ("ATI2", 16))}
        files["bc7.dds"] = dds(32, 32, bytes(byte or 1 for byte in noise(1024)), 98), None
        files["rgb.dds"] = saved(OPAQUE[..., :3], "DDS"), OPAQUE
        files["bgra.dds"] = dds(37, 23, RGBA[..., [2, 1, 0, 3]].tobytes(),
                                (0x41, 32, 255 << 16, 255 << 8, 255, 255 << 24)), RGBA
        files["565.dds"] = dds(1, 1, b"\x1f\x80", (0x40, 16, 0xF800, 0x7E0, 0x1F, 0)), [[[132, 0, 255, 255]]]
        files["gray.dds"] = dds(1, 1, b"\x10\x80", (0x20001, 16, 255, 0, 0, 0xFF00)), [[[16, 16, 16, 128]]]
        files["premultiplied.dds"] = dds(1, 1, bytes([51, 0, 20, 51]), 28, alpha_mode=2), [[[255, 0, 100, 51]]]
        files["turned.ktx2"] = (ktx2(37, 23, [RGBA.tobytes()], 37, KTXorientation="ru", KTXswizzle="bgra"),
                                RGBA[::-1, :, [2, 1, 0, 3]])
        self.assertEqual(self.assert_pictures(files, tolerance=1, usage="data", format="rgba8"), {})

    def test_wide_texels_keep_their_precision(self):
        deep = RGBA.astype("<u2") * 251
        halves = (RGBA / 8 - 3).astype("<f2")
        packed = np.array([0x3C0 | 0x400 << 11 | 0x1C0 << 22], "<u4")
        self.assert_pictures({"deep.dds": (dds(37, 23, deep.tobytes(), 11), deep),
                              "halves.dds": (dds(37, 23, halves.tobytes(), b"q\0\0\0"), halves),
                              "floats.ktx2": (ktx2(37, 23, [(RGBA / 7).astype("<f4").tobytes()], 109),
                                              (RGBA / 7).astype("f4")),
                              "packed.dds": (dds(1, 1, packed.tobytes(), 26), [[[1, 2, 0.5, 1]]])}, usage="data")


class Passing(Sources):
    def levels(self, name, platform="desktop"):
        cooked = self.cooked(name, platform)
        return cooked.format, [cooked.levels[mip] for mip in range(cooked.mips)]

    def test_blocks_and_mips_are_untouched_and_the_usage_decides_srgb(self):
        mips, halves = chain(16, 16, 5), chain(16, 8, 5)
        files = {"bc7.dds": (dds(16, 16, b"".join(mips), 98, 5), "color", 146, mips),
                 "bc3.dds": (dds(16, 16, b"".join(mips), b"DXT5", 5), "data", 137, mips),
                 "bc5.dds": (dds(16, 16, b"".join(mips), b"ATI2", 5), "normal", 141, mips),
                 "bc4.dds": (dds(16, 16, b"".join(halves), 80, 5), "data", 139, halves),
                 "bc6h.dds": (dds(16, 16, b"".join(mips), 95, 5), "hdr", 143, mips),
                 "bc1.dds": (dds(16, 16, solid_bc1(16, 0xF800), b"DXT1"), "ui", 132, [solid_bc1(16, 0xF800)]),
                 "short.dds": (dds(16, 16, b"".join(mips[:3]), 99, 3), "color", 146, mips[:3]),
                 "zstd.ktx2": (ktx2(16, 16, mips, 146, scheme=2), "color", 146, mips),
                 "linear.ktx2": (ktx2(16, 16, mips, 145, scheme=3, transfer=1), "color", 145, mips)}
        for name, (content, usage, _, _) in files.items():
            self.put(name, content, usage=usage)
        report = self.project.cook()
        self.assertEqual(report["diagnostics"] + report["notes"], [])
        for name, (_, _, vulkan, levels) in files.items():
            self.assertEqual(self.levels(name), (vulkan, levels), name)
        self.assertIn("pass through", self.project.run("info", "bc3.dds").stdout)

    def test_a_format_that_is_not_for_colours_passes_through_under_any_name(self):
        files = {"rock.dds": (83, 141, chain(16, 16, 5)), "moss.dds": (80, 139, chain(16, 8, 5)),
                 "wall.dds": (77, 138, chain(16, 16, 5))}
        for name, (dxgi, _, mips) in files.items():
            self.put(name, dds(16, 16, b"".join(mips), dxgi, 5))
        self.project.cook()
        for name, (_, vulkan, mips) in files.items():
            self.assertEqual(self.levels(name), (vulkan, mips), name)
        self.assertIn("not one for colours", self.project.run("info", "rock.dds").stdout)

    def test_max_size_drops_mips_and_missing_mips_are_made(self):
        mips = chain(16, 16, 5)
        self.put("small.dds", dds(16, 16, b"".join(mips), 98, 5), max_size=4)
        self.put("lone.dds", dds(16, 16, solid_bc1(16, 0x07E0), b"DXT1"))
        self.project.cook()
        self.assertEqual(self.levels("small.dds"), (146, mips[2:]))
        lone = self.cooked("lone.dds")
        self.assertEqual((lone.levels[0], lone.mips, lone.decode(4).tolist()),
                         (solid_bc1(16, 0x07E0), 5, [[[0, 255, 0, 255]]]))

    def test_faces_layers_and_slices_keep_their_order(self):
        faces = [chain(8, 16, 4, seed) for seed in range(6)]
        texels, levels = b"".join(map(b"".join, faces)), [b"".join(level) for level in zip(*faces)]
        self.put("cube.dds", dds(8, 8, texels, b"DXT5", 4, cube=True))
        self.put("array.dds", dds(8, 8, texels, 77, 4, layers=6))
        self.put("cube.ktx2", ktx2(8, 8, levels, 138, faces=6))
        self.put("volume.dds", dds(8, 8, levels[0], 77, depth=6))
        self.project.cook()
        for name, shape in {"cube.dds": (6, 0, 0), "array.dds": (1, 6, 0), "cube.ktx2": (6, 0, 0),
                            "volume.dds": (1, 0, 6)}.items():
            cooked = self.cooked(name)
            self.assertEqual((cooked.faces, cooked.layers, cooked.depth), shape)
            self.assertEqual(self.levels(name)[1], levels[:1] if cooked.depth else levels)

    def test_what_does_not_fit_is_encoded_again_from_its_own_mips(self):
        colors = {8: (0xF800, [255, 0, 0]), 4: (0x07E0, [0, 255, 0]), 2: (0x001F, [0, 0, 255])}
        marked = dds(8, 8, b"".join(solid_bc1(side, code) for side, (code, _) in colors.items()), b"DXT1", 3)
        mobile = chain(8, 8, 4)
        self.put("marked.dds", marked)
        self.put("chosen.dds", marked, color_format="bc3")
        self.put("cut_out.dds", dds(4, 4, b"\0\0\xff\xff\x55\x55\xff\xff", b"DXT1"))
        self.put("etc.ktx2", ktx2(8, 8, mobile, 148))
        self.put("flipped.dds", dds(4, 4, b"\x80\x80" + bytes(6) + b"\xa0\xa0" + bytes(6), 83), usage="normal",
                 flip_green=True)
        self.project.cook()
        self.project.cook("--platform", "mobile")
        for cooked, vulkan in ((self.cooked("marked.dds", "mobile"), 166), (self.cooked("chosen.dds"), 138)):
            self.assertEqual(cooked.format, vulkan)
            np.testing.assert_allclose([cooked.decode(mip)[0, 0, :3] for mip in range(3)],
                                       [rgb for _, rgb in colors.values()], atol=1)
        np.testing.assert_allclose(self.cooked("cut_out.dds").decode()[:, 0, 3], [255, 255, 0, 0], atol=1)
        self.assertEqual(self.levels("etc.ktx2", "mobile"), (148, mobile))
        self.assertIn(self.cooked("etc.ktx2").format, (43, 146))
        np.testing.assert_allclose(self.cooked("flipped.dds").decode()[0, 0, :2], [128, 95], atol=1)

    def test_mips_that_a_setting_replaces_are_noted(self):
        self.put("a.dds", dds(6, 6, b"".join(chain(6, 16, 3)), 98, 3), align="pad")
        self.assertIn("own mips are replaced", self.project.cook()["notes"][0]["message"])

    def test_basis_is_skipped_with_a_note_and_damage_is_an_error(self):
        (self.project / "basis.ktx2").write_bytes(ktx2(4, 4, [bytes(16)], 0, scheme=1))
        report = self.project.cook("--strict")
        self.assertEqual((report["sources"], ["Basis" in note["message"] for note in report["notes"]]), (0, [True]))
        files = {"cut short.dds": dds(8, 8, bytes(64), 98, 2), "YUY2.dds": dds(4, 4, bytes(32), b"YUY2"),
                 "size of its texels.ktx2": ktx2(8, 8, [bytes(16)], 145), "Basis.ktx2": ktx2(4, 4, [bytes(16)], 0)}
        (self.project / "basis.ktx2").unlink()
        for name, content in files.items():
            self.put(name, content)
        errors = self.project.cook(code=1)["diagnostics"]
        self.assertEqual(len(errors), len(files))
        for error in errors:
            self.assertIn(error["path"].split(".")[0], error["message"])
