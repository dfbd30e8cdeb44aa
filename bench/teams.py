"""A second checkout through a shared cache, beside a cold cook; and what a farm's batch costs."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from measure import CORPUS, GALLEY, ROOT, measure, median, show, writable_copy
from PIL import Image
from scale import COUNT, make_tree

sys.path.append(str(ROOT / "tests" / "acceptance"))
import servers  # noqa: E402

GAME = CORPUS / "game" if (CORPUS / "game").is_dir() else ROOT / "examples" / "sample-game"


def new_folder(path):
    path.mkdir()
    return path


def cook_a_checkout(scratch, *flags):
    shutil.rmtree(scratch / "game", ignore_errors=True)
    game = writable_copy(GAME, scratch / "game")
    os.sync()
    return measure(GALLEY, "cook", game, "-j2", *flags)


def run_caches(scratch):
    with contextlib.ExitStack() as stack:
        nginx = stack.enter_context(servers.Nginx(new_folder(scratch / "near")))
        caches = {"a folder": nginx.files / "cache", "nginx": nginx.url,
                  "nginx, 20 ms added": stack.enter_context(servers.Nginx(new_folder(scratch / "far"), delay=0.02, files=nginx.files)).url}
        show("a cold cook that fills nginx", cook_a_checkout(scratch, "--cache", nginx.url))
        if servers.MINIO:
            minio = stack.enter_context(servers.Minio(new_folder(scratch / "minio")))
            os.environ.update(minio.env)
            caches["MinIO"] = minio.url
            cook_a_checkout(scratch, "--cache", minio.url)
        else:
            show("MinIO", "skipped: it is not installed")
        costs = {name: [] for name in ("cold", *caches)}
        for _ in range(5):
            for name, runs in costs.items():
                runs.append(cook_a_checkout(scratch, "--cache", caches.get(name, "off")))
    cold = median(costs.pop("cold"))
    show("cold, with no cache, median of 5", cold)
    for name, runs in costs.items():
        show(name, f"{median(runs)}   {median(runs).wall / cold.wall:.2f} of cold")


def run_holes(scratch: Path) -> None:
    """Fills a new cache from a large project that is cooked already, and then cooks with nothing owed."""
    project = make_tree(scratch / "large", COUNT)
    measure(GALLEY, "cook", project, "-j2")
    with servers.Nginx(new_folder(scratch / "new")) as nginx:
        show(f"filling a new cache with {COUNT} results", measure(GALLEY, "cook", project, "-j2", "--cache", nginx.url))
        os.sync()
        nginx.take_requests()
        pairs = [[measure(GALLEY, "cook", project, "-j2", "--cache", url) for url in ("off", nginx.url)]
                 for _ in range(11)]
        for name, runs in zip(("no cache", "nginx"), zip(*pairs)):
            show(f"nothing changed, {name}, median of 11", median(runs))
        show("requests for each of those cooks", len(nginx.take_requests()) / len(pairs))


def run_farm(scratch):
    """Each batch is one tiny texture, so all its time is overhead. A client takes one at a time."""
    with servers.Nginx(new_folder(scratch / "cache")) as nginx, servers.nomad_cluster(new_folder(scratch / "nomad")) as (nomad, _):
        nomad.register(GALLEY, nginx.url)

        def farm_cook(project):
            run = subprocess.run([GALLEY, "cook", project, "--json", "--farm", "nomad", "--cache", nginx.url],
                                 env={**os.environ, **nomad.env}, capture_output=True, check=True)
            return json.loads(run.stdout)

        seconds = {1: [], 40: []}
        for attempt in range(3):
            for batches, runs in seconds.items():
                project = new_folder(scratch / f"{batches}-{attempt}")
                (project / "galley.toml").write_text(f"farm.workers = {batches}")
                for number in range(batches):
                    Image.new("RGB", (4, 4), (attempt, batches, number)).save(project / f"{number}.png")
                report = farm_cook(project)
                assert (report["farm"]["batches"], report["farm"]["given_back"]) == (batches, 0), report
                runs.append(report["seconds"])
        show("a wave of one batch, median of 3", f"{sorted(seconds[1])[1]:.2f} s")
        show("each batch, of 40 on two clients", f"{sorted(seconds[40])[1] / 20:.2f} s of its worker")
        report = farm_cook(writable_copy(GAME, scratch / "farmed"))
        show("the game", f"{report['seconds']:.1f} s, {report['farm']}, {report['cache']}")


def run(scratch):
    run_caches(scratch)
    run_holes(scratch)
    run_farm(scratch) if servers.NOMAD else show("the farm", "skipped: Nomad is not installed")
