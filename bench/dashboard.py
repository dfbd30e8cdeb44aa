"""The dashboard of a project of 100,000 files, in headless Chromium: searching, scrolling, and what a save pays."""

import contextlib
import json
import random
import signal
import statistics
import subprocess
import sys
import time

from measure import GALLEY, ROOT, measure, show
from scale import COUNT, make_tree, time_saves

sys.path.append(str(ROOT / "tests" / "acceptance"))
from browser import CHROMIUM, DRIVER, chromium  # noqa: E402

# Each script gives milliseconds, and ends on the frame after the one that shows the result.
SHARED = """
    const frame = () => new Promise(requestAnimationFrame);
    const grid = document.getElementById("grid");
    const timed = async (act, isDone) => {
      const start = performance.now();
      act();
      while (!isDone()) await frame();
      await frame();
      return performance.now() - start;
    };"""
SEARCH = SHARED + """
    const [text, count] = arguments;
    const search = document.getElementById("search");
    return timed(() => { search.value = text; search.dispatchEvent(new Event("input")); },
                 () => document.querySelector(".tile")?.ariaSetSize === String(count));"""
JUMP = SHARED + """
    const inView = () => [...document.querySelectorAll(".tile")].filter((tile) => Math.abs(tile.offsetTop - grid.scrollTop) < 2000);
    return timed(() => { grid.scrollTop = arguments[0] * grid.scrollHeight; },
                 () => inView().length > 20 && inView().every((tile) => !arguments[1] || tile.querySelector("img")?.naturalWidth));"""
SCROLL = SHARED + """
    return (async () => {
      const frames = [];
      for (let last = await frame(); frames.length < 600;) {
        grid.scrollTop += 30;
        frames.push(-last + (last = await frame()));
      }
      return frames;
    })();"""


def spread(times):
    return f"{statistics.median(times):8.1f} ms median, {statistics.quantiles(times, n=20)[-1]:.1f} ms at the 95th percentile"


@contextlib.contextmanager
def watching(project):
    with subprocess.Popen([GALLEY, "-j2", "watch", project, "--json", "--ui", "0"], stdout=subprocess.PIPE) as watch:
        try:
            url = json.loads(watch.stdout.readline())["url"]
            assert json.loads(watch.stdout.readline()) == {"event": "ready"}
            yield watch, url
        finally:
            watch.send_signal(signal.SIGINT)


def wait_for_previews(project):
    while sum(1 for _ in (project / ".galley/previews/desktop").glob("*.png")) < COUNT * 0.99:
        time.sleep(1)
    time.sleep(2)


def browse(page):
    picks = random.Random(1)
    searches = []
    for index in picks.sample(range(COUNT // 2, COUNT), 21):
        searches += [page.run(SEARCH, f"image{index}.png", 1), page.run(SEARCH, "image", COUNT)]
    show("search, one match", spread(searches[0::2]))
    show("search, all match", spread(searches[1::2]))
    show("jump, to names", spread([page.run(JUMP, picks.uniform(0, 0.95), False) for _ in range(21)]))
    show("jump, to every thumbnail", spread([page.run(JUMP, picks.uniform(0, 0.95), True) for _ in range(21)]))
    show("frame, while scrolling", spread(page.run(SCROLL)))


def run(scratch):
    if not (CHROMIUM and DRIVER):
        return show("skipped", "chromium or chromedriver is not on PATH")
    project = make_tree(scratch / "large", COUNT)
    measure(GALLEY, "-j2", "cook", project)
    with watching(project) as (watch, url):
        wait_for_previews(project)
        show("save, with no page open", spread(time_saves(project, watch, COUNT)))
        with chromium() as page:
            start = time.perf_counter()
            page.open(url)
            page.expect(".tile")
            show("opening, to the first tiles", f"{time.perf_counter() - start:8.2f} s")
            page.expect("#kinds", f"All{COUNT:,}")
            show("opening, until all are listed", f"{time.perf_counter() - start:8.2f} s")
            show("save, with the page open", spread(time_saves(project, watch, 2 * COUNT)))
            return browse(page)
