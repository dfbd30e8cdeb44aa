"""Checks what `galley texture` writes, with Pillow as an independent decoder.

GALLEY names the program. GALLEY_CORPUS names the corpus, which may be absent.
"""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

GALLEY = os.environ["GALLEY"]
TEXBENCH = Path(os.environ.get("GALLEY_CORPUS", "corpus")) / "texbench"


def load(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGBA"))


def psnr(a, b, channels=4):
    misses = a[..., :channels].astype(np.float32) - b[..., :channels]
    return 10 * np.log10(255**2 / max(np.mean(misses**2, dtype=np.float64), 1e-9))


def painting(width, height, alpha):
    """Waves, cut by edges at many angles, with a little grain."""
    y, x = np.mgrid[:height, :width]
    region = (x * x + 2 * y * y) // 701 % 2 + (3 * x + y) // 37 % 3
    channels = [128 + 90 * np.sin(x / (19 + 5 * c) + y / 27 + region * (c + 1)) for c in range(4)]
    pixels = np.dstack(channels) + np.random.RandomState(1).randint(-1, 2, (height, width, 4))
    if not alpha:
        pixels[..., 3] = 255
    return pixels.astype(np.uint8)


class TextureCommand(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.output = self.folder / "out.dds"

    def save(self, pixels, name="in.png", mode="RGBA", **options):
        Image.fromarray(pixels).convert(mode).save(self.folder / name, **options)
        return self.folder / name

    def run_galley(self, source, format_, quality="normal", usage="data", **environment):
        flags = ["--format", format_, "--quality", quality, "--usage", usage, "--no-mips", "--json"]
        return subprocess.run([GALLEY, "texture", source, "-o", self.output, *flags],
                              env={**os.environ, **environment}, capture_output=True, text=True, check=False)

    def convert(self, source, format_, *flags, **environment):
        run = self.run_galley(source, format_, *flags, **environment)
        self.assertEqual(run.returncode, 0, run.stderr)
        report, pixels = json.loads(run.stdout), load(self.output)
        self.assertEqual((report["height"], report["width"], report["format"]), (*pixels.shape[:2], format_))
        self.assertGreaterEqual(report["encode_seconds"], 0)
        return pixels

    def test_every_format_and_quality_decodes_close_to_its_source(self):
        pixels = painting(203, 101, alpha=True)
        source = self.save(pixels)
        for format_, channels, least in [("bc7", 4, 31), ("bc5", 2, 38), ("bc4", 1, 38)]:
            for quality in ["fast", "normal", "best"]:
                with self.subTest(format=format_, quality=quality):
                    self.assertGreater(psnr(pixels, self.convert(source, format_, quality), channels), least)

    def test_opaque_source_stays_exactly_opaque(self):
        source = self.save(painting(128, 128, alpha=False))
        for quality in ["fast", "normal", "best"]:
            self.assertEqual(self.convert(source, "bc7", quality, "color")[..., 3].min(), 255)

    def test_sources_are_read_as_pillow_reads_them(self):
        pixels = painting(37, 22, alpha=True)
        for name, mode, options in [
            ("a.png", "RGBA", {}), ("a.png", "LA", {}), ("a.png", "P", {}), ("a.png", "1", {}),
            ("a.jpg", "RGB", {"progressive": True}), ("a.jpg", "L", {}), ("a.jpg", "CMYK", {}),
            ("a.tga", "RGBA", {"rle": True}), ("a.tga", "RGB", {"orientation": 1}), ("a.tga", "L", {}),
        ]:
            with self.subTest(name=name, mode=mode):
                source = self.save(pixels, name, mode, **options)
                misses = np.abs(load(source).astype(int) - self.convert(source, "rgba8", "normal", "ui"))
                self.assertLessEqual(misses.max(), 1 if name == "a.jpg" else 0)

    def test_every_simd_level_gives_the_same_bytes(self):
        source = self.save(painting(203, 101, alpha=False))
        for format_ in ["bc7", "bc5"]:
            outputs = set()
            for level in ["scalar", "sse4", "avx2", "avx512"]:
                self.convert(source, format_, "best", GALLEY_SIMD=level)
                outputs.add(self.output.read_bytes())
            self.assertEqual(len(outputs), 1)

    def test_cut_file_is_an_error_and_writes_nothing(self):
        source = self.save(painting(64, 64, alpha=False), "cut.jpg", "RGB")
        source.write_bytes(source.read_bytes()[:-200])
        run = self.run_galley(source, "bc7")
        self.assertEqual(run.returncode, 1)
        self.assertIn("cut short", run.stderr)
        self.assertFalse(self.output.exists())

    @unittest.skipUnless(TEXBENCH.is_dir(), "no corpus")
    def test_bc7_reaches_the_stated_quality_on_texbench(self):
        sources = {file: load(file) for file in sorted(TEXBENCH.glob("*.png"))}
        for quality, least_rgba, least_rgb in [("fast", 46.92, 44.80), ("normal", 48.25, 46.34), ("best", 49.25, 47.21)]:
            rgba, rgb = [], []
            for file, pixels in sources.items():
                decoded = self.convert(file, "bc7", quality, "color")
                rgba.append(psnr(pixels, decoded))
                if pixels[..., 3].min() == 255:
                    self.assertEqual(decoded[..., 3].min(), 255, file.name)
                    rgb.append(psnr(pixels, decoded, 3))
            with self.subTest(quality=quality):
                self.assertGreaterEqual(np.mean(rgba), least_rgba)
                self.assertGreaterEqual(np.mean(rgb), least_rgb)


if __name__ == "__main__":
    unittest.main()
