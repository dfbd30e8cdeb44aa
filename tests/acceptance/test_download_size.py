"""What makes a download small: the pak codec for blocks, `rdo`, the cache of chunks, and patches of changed tiles."""

import io
import shutil

import numpy as np
from PIL import Image, ImageFilter
from project import Project, ProjectTest


def stone(width, height, seed=1):
    """Returns a picture with detail at several scales, and a little grain."""
    random = np.random.RandomState(seed)
    total = np.zeros((height, width, 3))
    for cell, strength in ((64, 120), (8, 70), (2, 30)):
        coarse = Image.fromarray(random.randint(0, 256, (height // cell + 1, width // cell + 1)).astype(np.uint8))
        layer = np.asarray(coarse.resize((width, height), Image.BICUBIC).filter(ImageFilter.SMOOTH)) / 255
        total += layer[..., None] * strength * random.uniform(0.7, 1, 3)
    return Image.fromarray((total + random.randint(0, 6, (height, width, 1))).astype(np.uint8))


def psnr(a, b):
    error = np.asarray(a.convert("RGB"), float) - np.asarray(b.convert("RGB"), float)
    return 10 * np.log10(255 ** 2 / np.mean(error ** 2))


class DownloadSize(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.out = self.folder()
        self.picture = stone(640, 560)
        self.picture.save(self.project / "wall.png")

    def pack(self, name, settings="", *arguments):
        self.project.write("galley.toml", settings)
        self.project.cook(*arguments)
        report = self.project.json("pack", "-o", self.out / name, *arguments)
        self.project.run("verify", self.out / name)
        return report

    def exported(self, extension):
        self.project.run("export", "wall.png", "-o", self.out / f"wall.{extension}")
        return (self.out / f"wall.{extension}").read_bytes()

    def test_the_default_is_smaller_than_zstd_for_bc_and_astc_and_no_larger_for_etc2(self):
        for name in ("bc1", "bc3", "bc4", "bc5", "bc6h", "bc7", "etc2", "astc6x6"):
            with self.subTest(name):
                settings = f'[settings]\nformat = "{name}"\nusage = "data"\nquality = "fast"\n'
                blocks = self.pack("blocks", settings)
                zstd = self.pack("zstd", settings + '[pack]\ncompression = "zstd"\n')
                self.assertEqual(blocks["build"], zstd["build"])
                self.assertLess(blocks["size"], zstd["size"] * (1.001 if name == "etc2" else 0.85))

    def test_rdo_saves_about_what_pack_estimated_and_info_gives_the_size_and_psnr(self):
        plain = self.pack("plain")
        estimates = {each["rdo"]: each["saved_size"] for each in plain["rdo_estimates"]}
        self.assertIn("rdo = 50: ", self.project.run("pack", "-o", self.out / "plain").stdout)
        lossy = self.pack("lossy", "[settings]\nrdo = 50\n")
        saved = plain["size"] - lossy["size"]
        self.assertGreater(saved, plain["size"] / 4)
        self.assertAlmostEqual(estimates[50] / saved, 1, delta=0.15)
        self.assertEqual([each["rdo"] for each in lossy["rdo_estimates"]], [75])

        info = self.project.json("info", "wall.png")
        self.assertEqual(info["shipped_size"], lossy["by_asset"][0]["stored_size"])
        decoded = Image.open(io.BytesIO(self.exported("dds")))
        self.assertAlmostEqual(info["psnr"], psnr(self.picture, decoded), delta=0.01)
        self.assertGreater(info["psnr"], 38)

    def test_rdo_on_mobile_saves_about_what_pack_estimated_and_info_gives_the_size_and_psnr(self):
        plain = self.pack("plain", "", "--platform", "mobile")
        estimates = {each["rdo"]: each["saved_size"] for each in plain["rdo_estimates"]}
        before = self.project.json("info", "wall.png", "--platform", "mobile")
        lossy = self.pack("lossy", "[settings]\nrdo = 75\n", "--platform", "mobile")
        saved = plain["size"] - lossy["size"]
        self.assertGreater(saved, plain["size"] / 5)
        self.assertAlmostEqual(estimates[75] / saved, 1, delta=0.3)
        info = self.project.json("info", "wall.png", "--platform", "mobile")
        self.assertEqual((info["format"], info["shipped_size"]), ("astc6x6", lossy["by_asset"][0]["stored_size"]))
        self.assertTrue(36 < info["psnr"] < before["psnr"], info["psnr"])

    def test_rdo_for_astc_depends_on_neither_the_threads_nor_the_pixels_of_other_tiles(self):
        def first_tile(jobs):
            self.project.run("texture", self.out / "wide.png", "-o", self.out / "wide.ktx2", "--format", "astc4x4",
                             "--no-mips", "--rdo", "40", "-j", jobs)
            blocks = np.frombuffer((self.out / "wide.ktx2").read_bytes()[-160 * 16 * 16:], np.uint8)
            return blocks.reshape(16, 160, 16)[:, :128].tobytes()

        wide = self.picture.crop((0, 0, 640, 64))
        wide.save(self.out / "wide.png")
        before = first_tile("1")
        wide.paste((255, 0, 0), (512, 0, 640, 64))
        wide.save(self.out / "wide.png")
        self.assertEqual(first_tile("3"), before)

    def test_rdo_of_0_changes_nothing_and_a_format_without_rdo_says_so(self):
        self.project.cook()
        self.project.write("galley.toml", "[settings]\nrdo = 0\n")
        self.assertEqual(self.project.cook()["cooked"], 0)
        report = self.pack("exact", "[settings]\nrdo = 30\nexact = true\n")
        self.assertEqual(report["rdo_estimates"], [])
        info = self.project.json("info", "wall.png")
        self.assertEqual((info["psnr"], info["effective_settings"]["rdo"]["has_effect"]), ("exact", False))

        self.pack("plain", '[settings]\nrdo = 30\nusage = "ui"\n')
        self.assertIn("does not apply to rgba8", self.project.run("info", "wall.png").stdout)
        converted = self.project.run("texture", self.project / "wall.png", "-o", self.out / "wall.ktx2",
                                     "--format", "etc2", "--rdo", "30")
        self.assertIn("rdo does not apply to etc2", converted.stderr)

    def test_blocks_that_pass_through_are_exact_although_their_invisible_texels_are_not_bled(self):
        cut_out = self.picture.convert("RGBA")
        cut_out.paste((0, 0, 0, 0), (0, 0, 300, 560))
        cut_out.save(self.out / "leaf.png")
        self.project.run("texture", self.out / "leaf.png", "-o", self.out / "leaf.dds", "--format", "bc3")
        shutil.move(self.out / "leaf.dds", self.project / "leaf.dds")
        self.project.cook()
        before = self.project.json("info", "leaf.dds")
        self.project.write("galley.toml", "[settings]\nrdo = 25\n")
        self.project.cook()
        after = self.project.json("info", "leaf.dds")
        self.assertEqual(before["psnr"], "exact")
        self.assertTrue(after["psnr"] == "exact" or after["psnr"] > 40, after["psnr"])
        self.assertLessEqual(after["shipped_size"], before["shipped_size"])

    def test_rdo_gives_the_same_bytes_on_any_threads_and_instruction_set(self):
        stone(2100, 2100).save(self.out / "large.png", compress_level=1)
        files = []
        for jobs, simd in (("1", "avx512"), ("3", "avx2")):
            self.project.run("texture", self.out / "large.png", "-o", self.out / "large.dds", "--format", "bc1",
                             "--rdo", "40", "-j", jobs, env={"GALLEY_SIMD": simd})
            files.append((self.out / "large.dds").read_bytes())
        self.assertEqual(files[0], files[1])
        self.assertGreater(psnr(Image.open(self.out / "large.png"), Image.open(self.out / "large.dds")), 35)
        refused = self.project.run("texture", self.out / "large.png", "-o", self.out / "large.dds",
                                   "--rdo", "101", code=2)
        self.assertIn("100", refused.stderr)

    def test_rdo_encodes_the_blocks_of_a_dds_again_in_their_own_format(self):
        self.project.run("texture", self.project / "wall.png", "-o", self.out / "stored.dds", "--format", "bc1")
        shutil.move(self.out / "stored.dds", self.project / "wall.dds")
        (self.project / "wall.png").unlink()
        plain = self.pack("plain")
        self.assertEqual(self.project.json("info", "wall.dds")["psnr"], "exact")
        self.assertLess(self.pack("lossy", "[settings]\nrdo = 100\n")["size"], plain["size"] * 0.9)
        self.assertEqual(self.project.json("info", "wall.dds")["format"], "bc1")

    def test_a_pack_from_the_store_or_from_a_damaged_store_equals_the_first(self):
        self.pack("first")
        blobs = self.project / ".galley/store/blobs"
        self.assertEqual(len(list(blobs.iterdir())), 2, "the store has the cooked texture and its chunks")
        self.pack("second")
        for blob in blobs.iterdir():
            blob.write_bytes(blob.read_bytes()[:-1] + b"?")
        self.pack("third")
        self.assertEqual(len({(self.out / name / "main.pak").read_bytes() for name in ("first", "second", "third")}), 1)

    def test_painting_a_corner_patches_about_that_corner(self):
        picture = stone(2048, 2048)
        # The corner is a hundredth of the picture. With rdo, a change spreads to the rest of its tile in each mip.
        for rdo, share in ((0, 0.03), (30, 0.2)):
            settings = f'[settings]\nquality = "fast"\nrdo = {rdo}\n'
            picture.save(self.project / "wall.png", compress_level=1)
            whole = self.pack("old", settings)["size"]
            painted = picture.copy()
            painted.paste(stone(200, 200, seed=2), (40, 40))
            painted.save(self.project / "wall.png", compress_level=1)
            self.pack("new", settings)
            patch = self.project.json("patch", self.out / "old", self.out / "new", "-o", self.out / "update.pak")
            self.assertLess(patch["size"], whole * share)
            self.project.run("verify", self.out / "old", self.out / "update.pak")
