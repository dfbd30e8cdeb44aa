"""The viewer's PBR shader in all its variants, beside one `glslc -O` for each on the same cores."""

import concurrent.futures
import itertools
import json
import os
import re
import shutil
import subprocess
import time

from measure import GALLEY, ROOT, measure, median, show

SOURCES = ROOT / "src" / "view" / "data" / "galley-view"
FILES = ("pbr.frag", "frame.glsl", "lighting.glsl", "surface.glsl")


def galley(project, *arguments):
    return json.loads(subprocess.run([GALLEY, "-C", project, *arguments, "--json"], capture_output=True, check=True).stdout)


def run_glslc(project, out):
    text = "".join((project / name).read_text() for name in FILES)
    keywords = [[f"-D{name}={value}" for value in values.split()] for name, values in re.findall(r"#pragma variant (\w+) (.*)", text)]
    commands = [["glslc", "-O", "--target-env=vulkan1.1", *macros, project / "pbr.frag", "-o", out / f"{index}.spv"]
                for index, macros in enumerate(itertools.product(*keywords))]
    start = time.perf_counter()
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda command: subprocess.run(command, check=True), commands))
    return time.perf_counter() - start


def run(scratch):
    ours, theirs = [], []
    for attempt in range(3):
        project = scratch / str(attempt)
        project.mkdir()
        for name in FILES:
            shutil.copy(SOURCES / name, project)
        ours.append(measure(GALLEY, "cook", project))
        theirs.append(run_glslc(project, scratch))
    info, peer = galley(project, "info", "pbr.frag"), sorted(theirs)[1]
    show("variants", f"{info['variants']}, with {info['unique_blobs']} distinct blobs")
    show("galley cook, cold, median of 3", median(ours))
    show("glslc -O, median of 3", f"{peer:8.3f} s wall")
    show("glslc over galley", f"{peer / median(ours).wall:.1f}")
    show("bytes, galley's over glslc's", f"{info['size'] / sum(file.stat().st_size for file in scratch.glob('*.spv')):.2f}")

    include = project / "surface.glsl"
    include.write_text(include.read_text().replace("#if ALPHA_MASK\n", "#if ALPHA_MASK\n  base.a *= 1.5;\n"))
    start = time.perf_counter()
    jobs = galley(project, "cook")["jobs"]
    show("an edit under one keyword", f"{jobs['shader_variant']} variants compile, in {time.perf_counter() - start:.2f} s")
