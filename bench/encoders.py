"""The speed and error of each block encoder, of PNG decoding and of mips, on one core.

GALLEY_IMAGES names another folder of images. GALLEY_PEERS lists peers, each as FORMAT:LIBRARY:SETTING, for which see
encoders/main.cpp. GALLEY_PLOT names an SVG file to draw speed against quality in, for the formats that GALLEY_FORMATS
lists.
"""

import collections
import json
import os
import statistics
import subprocess
from pathlib import Path

import plot
from measure import CORPUS, PROGRAMS, show

HDR_FORMATS = ["bc6h", "astc_hdr4x4", "astc_hdr6x6"]
FORMATS = os.environ.get("GALLEY_FORMATS", "").split() or [
    "bc7", "bc1", "bc4", "bc5", "etc2", "astc4x4", "astc5x5", "astc6x6", "astc8x8", *HDR_FORMATS, "png", "mips"]


def speed(rows):
    return sum(row["pixels"] for row in rows) / sum(row["seconds"] for row in rows) / 1e6


def mean(rows, key):
    values = [row[key] for row in rows if key in row]
    return statistics.mean(values) if values else None


def describe(rows):
    decibels = (f"{value:7.2f} dB" if (value := mean(rows, key)) else " " * 10 for key in ("db", "opaque_db"))
    return f"{speed(rows):8.2f} Mpixel/s" + "".join(decibels)


def measure_folder(folder, formats):
    peers = [peer for peer in os.environ.get("GALLEY_PEERS", "").split() if peer.split(":")[0] in formats]
    output = subprocess.check_output([PROGRAMS / "bench-encoders", folder, *formats, *peers], text=True)
    results = collections.defaultdict(list)
    for row in map(json.loads, output.splitlines()):
        results[row["format"], row["encoder"], row["setting"]].append(row)
    return results


def run(_scratch):
    folder = Path(os.environ.get("GALLEY_IMAGES", CORPUS / "texbench"))
    if not folder.is_dir():
        return show("skipped", "needs the corpus, or GALLEY_IMAGES")
    results = measure_folder(folder, FORMATS)
    if (hdr_formats := [name for name in FORMATS if name in HDR_FORMATS]) and "GALLEY_IMAGES" not in os.environ:
        results.update(measure_folder(CORPUS / "game" / "environment", hdr_formats))

    show("format, encoder, setting", "all images (and RGB, opaque ones)       | images named photo*")
    for key, rows in sorted(results.items(), key=lambda item: FORMATS.index(item[0][0])):
        photos = [row for row in rows if row["image"].startswith("photo")]
        show(" ".join(key), describe(rows) + (" |" + describe(photos) if photos else ""))
    if "GALLEY_PLOT" in os.environ:
        points = [(encoder, setting, speed(rows), mean(rows, "db"), format_name)
                  for (format_name, encoder, setting), rows in results.items() if mean(rows, "db")]
        Path(os.environ["GALLEY_PLOT"]).write_text(plot.draw(points))
