"""The shipped size of BC7 and ASTC against error, the speed of `rdo` and of the pak codec, and a game's download.

GALLEY_IMAGES names another folder of images. GALLEY_BASISU and GALLEY_BC7ENC name the peers' programs.
GALLEY_PLOT names an SVG file to draw bits against PSNR in.
"""

import dataclasses
import json
import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import rate_plot
from measure import CORPUS, GALLEY, PROGRAMS, measure, show, writable_copy
from PIL import Image  # type: ignore[import]  # Pillow 9 has no type annotations.

SIDE = 512
LEVELS = (0, 10, 20, 25, 30, 40, 50, 60, 70, 85, 100)
ASTC_FORMATS = ("astc4x4", "astc5x5", "astc6x6", "astc8x8")
ASTC_LEVELS = (0, 25, 50, 75)
GAME_LEVEL = 50
XUBC7_SETTINGS = ("-quality 100 -xubc7_bc7e_scalar", "-quality 100 -xubc7_rdo_level 25",
                  "-quality 85 -xubc7_rdo_level 25")
BC7ENC_SETTINGS = ("-C -e -zc2048 -z0.25", "-C -e -zc2048 -z1")


@dataclasses.dataclass
class Point:
    """One encoder at one setting, over all the crops. The speeds are in Mpixel/s."""

    encoder: str
    setting: str
    decibels: float
    bits: float
    encoding: float
    decoding: float | None = None

    def __str__(self) -> str:
        decoding = f", decodes {self.decoding:5.0f}" if self.decoding else ""
        return f"{self.decibels:6.2f} dB {self.bits:5.2f} bits, encodes {self.encoding:5.2f}{decoding} Mpixel/s"


def run_timed(*command: str | Path, cwd: Path | None = None) -> tuple[str, float]:
    """Returns what a command prints, and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_crops(images: Path, folder: Path) -> list[Path]:
    folder.mkdir()
    for file in sorted(images.glob("*.png")):
        image = Image.open(file).convert("RGBA")
        left, top = (image.width - SIDE) // 2, (image.height - SIDE) // 2
        if min(left, top) >= 0:
            image.crop((left, top, left + SIDE, top + SIDE)).save(folder / file.name)
    return sorted(folder.iterdir())


def psnr(crop: Path, encoded: Path) -> float:
    source, decoded = (np.asarray(Image.open(file).convert("RGBA"), float) for file in (crop, encoded))
    return float(10 * np.log10(255 ** 2 / max(float(np.mean((source - decoded) ** 2)), 1e-4)))


def measure_galley(crops: list[Path], level: int, codec: str = "blocks", block_format: str = "bc7") -> Point:
    project = crops[0].parent
    paks = project.parent / "paks"
    # Pillow decodes BC7. It has no ASTC, which galley exports through astcenc's decoder.
    exported = project.parent / ("galley.dds" if block_format == "bc7" else "galley.png")
    (project / "galley.toml").write_text(
        f'[settings]\nformat = "{block_format}"\nusage = "color"\nmips = false\nbleed = false\nrdo = {level}\n'
        f'[pack]\ncompression = "{codec}"\n')
    times = []
    for _ in range(3):
        for folder in (".galley", "GameData"):
            shutil.rmtree(project / folder, ignore_errors=True)
        cooking = run_timed(GALLEY, "cook", "-j1", cwd=project)[1]
        report, packing = run_timed(GALLEY, "pack", "-j1", "-o", paks, "--json", cwd=project)
        times.append(cooking + packing)
    decibels = []
    for crop in crops:
        run_timed(GALLEY, "export", crop.name, "-o", exported, cwd=project)
        decibels.append(psnr(crop, exported))
    loading = float(run_timed(PROGRAMS / "bench-load", paks, *(crop.name for crop in crops))[0])
    pixels = len(crops) * SIDE ** 2
    return Point("galley" if codec == "blocks" else f"galley with {codec}", str(level), float(np.mean(decibels)),
                 8 * json.loads(report)["size"] / pixels, pixels / min(times) / 1e6, pixels / loading / 1e6)


def measure_xubc7(program: str, crops: list[Path], setting: str, folder: Path) -> Point:
    decibels, size, encoding, decoding = [], 0, 0.0, 0.0
    for crop in crops:
        encoding += run_timed(program, "-xubc7", "-linear", *setting.split(), "-no_multithreading", crop,
                              "-output_file", "x.ktx2", cwd=folder)[1]
        size += (folder / "x.ktx2").stat().st_size
        outputs = "".join(run_timed(program, "-unpack", "-no_multithreading", "-format_only", "6", "x.ktx2",
                                    cwd=folder)[0] for _ in range(3))
        decoding += min(map(float, re.findall(r"BC7_RGBA succeeded in ([\d.]+) ms", outputs))) / 1000
        decibels.append(psnr(crop, next(folder.glob("x_transcoded_BC7*.dds"))))
    pixels = len(crops) * SIDE ** 2
    return Point("XUBC7", setting, float(np.mean(decibels)), 8 * size / pixels, pixels / encoding / 1e6,
                 pixels / decoding / 1e6)


def measure_bc7enc(program: str, crops: list[Path], setting: str, folder: Path) -> Point:
    decibels, size, encoding = [], 0, 0.0
    for crop in crops:
        encoding += run_timed(program, "-q", "-g", *setting.split(), crop, "b.dds", cwd=folder)[1]
        size += len(subprocess.check_output(["zstd", "-19", "-c", folder / "b.dds"]))
        decibels.append(psnr(crop, folder / "b.dds"))
    pixels = len(crops) * SIDE ** 2
    return Point("bc7enc_rdo with zstd 19", setting, float(np.mean(decibels)), 8 * size / pixels,
                 pixels / encoding / 1e6)


def compare(own: list[Point], peer: Point) -> str:
    """Sets galley against a peer at the peer's PSNR, between the two nearest levels."""
    rising = sorted(own, key=lambda point: point.decibels)
    bits, encoding, decoding = (
        np.interp(peer.decibels, [point.decibels for point in rising], [getattr(point, name) for point in rising])
        for name in ("bits", "encoding", "decoding"))
    return (f"{bits:.2f} bits, {1 - bits / peer.bits:.0%} fewer; encodes {encoding / peer.encoding:.1f} and decodes "
            f"{decoding / (peer.decoding or np.nan):.1f} times as fast")


def run_crops(crops: list[Path], scratch: Path) -> None:
    points = []

    def add(point: Point) -> Point:
        show(f"{point.encoder} {point.setting}"[:33], point)
        points.append(point)
        return point

    add(measure_galley(crops, 0, "zstd"))
    own = [add(measure_galley(crops, level)) for level in LEVELS]
    for setting in XUBC7_SETTINGS if "GALLEY_BASISU" in os.environ else ():
        peer = add(measure_xubc7(os.environ["GALLEY_BASISU"], crops, setting, scratch))
        show("  galley at that PSNR", compare(own, peer))
    for setting in BC7ENC_SETTINGS if "GALLEY_BC7ENC" in os.environ else ():
        add(measure_bc7enc(os.environ["GALLEY_BC7ENC"], crops, setting, scratch))
    if "GALLEY_PLOT" in os.environ:
        Path(os.environ["GALLEY_PLOT"]).write_text(
            rate_plot.draw([(point.encoder, point.setting, point.bits, point.decibels) for point in points]))


def run_astc(crops: list[Path]) -> None:
    for name in ASTC_FORMATS:
        show(f"{name} with zstd", measure_galley(crops, 0, "zstd", name))
        for level in ASTC_LEVELS:
            show(f"{name} {level}", measure_galley(crops, level, "blocks", name))


def run_game(scratch: Path) -> None:
    project = writable_copy(CORPUS / "game", scratch / "game")
    for level, codec in ((0, "zstd"), (0, "blocks"), (GAME_LEVEL, "blocks")):
        shutil.rmtree(project / ".galley", ignore_errors=True)
        shutil.rmtree(project / "GameData", ignore_errors=True)
        (project / "galley.toml").write_text(f'[settings]\nrdo = {level}\n[pack]\ncompression = "{codec}"\n')
        show(f"game, {codec}, rdo {level}: cook", measure(GALLEY, "cook", cwd=project))
        show("  first pack", measure(GALLEY, "pack", "-o", scratch / "old", cwd=project))
        kinds = json.loads(run_timed(GALLEY, "pack", "-o", scratch / "old", "--json", cwd=project)[0])["by_kind"]
        show("  textures", f"{next(kind for kind in kinds if kind['name'] == 'texture')['stored_size'] / 1e6:.1f} MB")
    edited = max(project.rglob("*.png"), key=lambda file: file.stat().st_size)
    image = Image.open(edited).convert("RGB")
    image.paste((200, 30, 30), (20, 20, 120, 120))
    image.save(edited)
    run_timed(GALLEY, "cook", cwd=project)
    show("  pack after one edit", measure(GALLEY, "pack", "-o", scratch / "new", cwd=project))


def run(scratch: Path) -> None:
    images = Path(os.environ.get("GALLEY_IMAGES", CORPUS / "texbench"))
    if not images.is_dir():
        show("skipped", "needs the corpus, or GALLEY_IMAGES")
        return
    crops = write_crops(images, scratch / "crops")
    run_crops(crops, scratch)
    run_astc(crops)
    if "GALLEY_IMAGES" not in os.environ:
        run_game(scratch)
