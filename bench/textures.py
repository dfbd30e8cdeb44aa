"""Whole texture cooks: mobile beside desktop, beside Godot, on two threads against one, and from a save to the manifest.

GALLEY_GODOT names Godot 3's headless editor, such as godot3-server.
"""

import io
import json
import os
import shutil
import signal
import statistics
import subprocess
import time

from measure import CORPUS, GALLEY, measure, median, show, writable_copy
from PIL import Image

NOT_IN_GODOT = ["*.psd", "*.flac", "*.blend"]
EXPORT_PRESET = """[preset.0]
name="p"
platform="Linux/X11"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
patch_list=PoolStringArray()
[preset.0.options]
"""


def cold(project, *flags):
    for folder in (".galley", "GameData"):
        shutil.rmtree(project / folder, ignore_errors=True)
    return measure(GALLEY, "cook", project, *flags)


def beside_godot(scratch, game):
    ours = {quality: median([cold(game, "--quality", quality) for _ in range(3)]) for quality in ("normal", "fast")}
    for quality, cost in ours.items():
        show(f"cold cook, {quality}", cost)
    if "GALLEY_GODOT" not in os.environ:
        return
    theirs = writable_copy(CORPUS / "game", scratch / "godot")
    (theirs / "export_presets.cfg").write_text(EXPORT_PRESET)
    # Block compression and mips for every texture, as galley gives.
    (theirs / "project.godot").write_text('config_version=4\n[importer_defaults]\n'
                                          'texture={"compress/mode": 2, "flags/mipmaps": true}\n'
                                          '[rendering]\nvram_compression/import_etc2=false\n')
    godot = measure(os.environ["GALLEY_GODOT"], "--path", theirs, "--export-pack", "p", "out.pck")
    show("Godot", godot)
    for quality, target in (("normal", 0.6), ("fast", 0.35)):
        show(f"CPU, galley {quality} / Godot", f"{ours[quality].cpu / godot.cpu:8.2f} (target: at most {target})")


def mobile_over_desktop(game):
    runs = [(cold(game, "--platform", "desktop"), cold(game, "--platform", "mobile")) for _ in range(3)]
    desktop, mobile = map(median, zip(*runs))
    show("cold cook, desktop", desktop)
    show("cold cook, mobile", mobile)
    show("CPU, mobile / desktop", f"{mobile.cpu / desktop.cpu:8.2f} (target: at most 1.3)")


def two_threads(label, project):
    one, two = map(median, zip(*[(cold(project, "-j1"), cold(project, "-j2")) for _ in range(3)]))
    show(f"{label}, -j1", one)
    show(f"{label}, -j2", two)
    show("speed-up", f"{one.wall / two.wall:8.2f} (target: at least 1.8)")


def mosaic(side):
    """Of texbench's pictures, turned so that no two tiles are the same."""
    tiles = [Image.open(file).convert("RGB") for file in sorted((CORPUS / "texbench").glob("*.png"))]
    picture = Image.new("RGB", (side, side))
    for number, (x, y) in enumerate((x, y) for y in range(0, side, 512) for x in range(0, side, 512)):
        picture.paste(tiles[number % len(tiles)].resize((512, 512), Image.NEAREST).rotate(number), (x, y))
    return picture


def saves(project):
    project.mkdir()
    picture = Image.open(CORPUS / "texbench" / "camera_albedo.png").convert("RGB").crop((0, 0, 1024, 1024))
    picture.save(project / "a.png")
    with subprocess.Popen([GALLEY, "watch", "--json", "--quality", "fast", project], stdout=subprocess.PIPE) as watch:
        watch.stdout.readline()
        delays = []
        for number in range(21):
            picture.putpixel((0, 0), (number, 255, 0))
            picture.save(file := io.BytesIO(), "PNG")
            start = time.perf_counter()
            (project / "a.png").write_bytes(file.getvalue())
            assert json.loads(watch.stdout.readline())["event"] == "cooked"
            delays.append(1000 * (time.perf_counter() - start))
        watch.send_signal(signal.SIGINT)
    show("1024x1024 PNG, save to published", f"{statistics.median(delays):8.1f} ms median (target: at most 50)")


def run(scratch):
    if not CORPUS.is_dir():
        return show("skipped", "needs the corpus")
    game = writable_copy(CORPUS / "game", scratch / "game")
    mobile_over_desktop(game)
    (game / "galley.toml").write_text(f"ignore = {json.dumps(NOT_IN_GODOT)}\n")
    beside_godot(scratch, game)
    two_threads("the game", game)
    (scratch / "large").mkdir()
    mosaic(8192).save(scratch / "large" / "a.png", compress_level=3)
    two_threads("one 8192x8192 PNG", scratch / "large")
    (scratch / "largest").mkdir()
    mosaic(16384).save(scratch / "largest" / "a.png", compress_level=3)
    show("one 16384x16384 PNG (target: 1500 MB)", cold(scratch / "largest", "-j2"))
    saves(scratch / "saves")
