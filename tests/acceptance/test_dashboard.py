"""The dashboard's guards and answers, with no browser."""

import io
import json
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import numpy
from dashboard import HOSTILE_NAMES, DashboardTest
from PIL import Image
from project import GALLEY, SAMPLE_GAME, Project


def picture(response):
    assert (response.status, response.headers["Content-Type"]) == (200, "image/png"), response.body
    return numpy.asarray(Image.open(io.BytesIO(response.body)), dtype=float)


def problems(ui, level):
    return {each["source"]: each for each in ui.get("problems")[level]["sources"]}


def names(ui, **terms):
    return [asset["name"] for asset in ui.get("assets", **terms)["assets"]]


class Guards(DashboardTest):
    def setUp(self):
        self.project = self.sample_art()
        self.ui = self.serve(self.project)

    def test_it_listens_on_loopback_only(self):
        rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{self.ui.port:04X}")]
        self.assertEqual(listening, [f"0100007F:{self.ui.port:04X}"])

    def test_only_its_own_host_names_are_answered(self):
        port = self.ui.port
        for host, status in {f"127.0.0.1:{port}": 200, f"localhost:{port}": 200, f"rebound.example:{port}": 403,
                             f"localhost.example:{port}": 403, f"127.0.0.1:{port + 1}": 403, "localhost": 403, "": 403}.items():
            for path in ("/", "/api/state"):
                self.assertEqual(self.ui.request(path, headers={"Host": host}).status, status, host)

    def test_other_sites_are_refused_and_may_only_link_to_the_page(self):
        own = self.ui.url.rstrip("/")
        self.assertEqual(self.ui.request("/api/state", headers={"Origin": own}).status, 200)
        for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"},
                        {"Origin": own + ".example"}, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}):
            response = self.ui.request("/api/state", headers=headers)
            self.assertEqual((response.status, response.headers["Connection"]), (403, "close"), headers)
        self.assertEqual(self.ui.request("/", headers={"Sec-Fetch-Site": "cross-site"}).status, 200)

    def test_an_action_needs_a_post_with_the_token_of_this_run(self):
        token = self.ui.get("state")["token"]
        another = self.serve(self.sample_art()).get("state")["token"]
        for headers in ({}, {"X-Galley-Token": token[:-1]}, {"X-Galley-Token": another},
                        {"X-Galley-Token": token, "Origin": "http://other.example"}):
            self.assertEqual(self.ui.reimport("ui/heart.png", headers).status, 403, headers)
        for method, status in {"GET": 404, "PUT": 405, "OPTIONS": 405}.items():
            response = self.ui.request("/api/reimport?source=ui/heart.png", method, {"X-Galley-Token": token})
            self.assertEqual(response.status, status)
        self.ui.until()
        self.assertEqual(self.project.json("why", "ui/heart.png")["reasons"], ["it is new"])

        self.assertEqual(self.ui.reimport("ui/heart.png").status, 200)
        self.ui.until()
        self.assertEqual(self.project.json("why", "ui/heart.png")["reasons"], ["someone asked for it"])

    def test_no_file_can_be_fetched_by_its_path(self):
        secret = self.project.root.parent / "secret.png"
        Image.new("RGB", (8, 8), "red").save(secret)
        for path in ("/galley.toml", "/ui/heart.png", "/../secret.png", "/%2e%2e/secret.png", f"/{secret}",
                     "/.galley/registry-desktop.db", "/api/preview?kind=texture&hash=../../../../secret",
                     "/api/comparison?source=../secret.png&side=source", f"/api/asset?source={secret}"):
            self.assertEqual(self.ui.request(path).status, 404, path)
        self.assertEqual(self.ui.reimport("../secret.png").status, 422)

        link = self.project / f".galley/previews/desktop/{'0' * 32}.png"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(secret)
        self.assertEqual(self.ui.fetch("preview", kind="texture", hash=link.stem).status, 404)

    def test_the_page_is_whole_and_may_load_nothing_from_elsewhere(self):
        policy = self.ui.request("/").headers["Content-Security-Policy"]
        self.assertIn("default-src 'none'", policy)
        self.assertEqual({word for rule in policy.split("; ") for word in rule.split()[1:]}, {"'none'", "'self'", "'script'"})
        files = list((SAMPLE_GAME.parents[1] / "src/dashboard/page").iterdir())
        self.assertGreater(len(files), 10)
        for file in files:
            response = self.ui.request("/" + file.name, headers={"Range": "bytes=900000-", "Accept-Encoding": "br"})
            self.assertEqual((response.status, response.body), (200, file.read_bytes()), file.name)

    def test_a_port_is_never_shared_and_is_free_again_at_once(self):
        other = self.sample_art()
        self.assertIn(f"port {self.ui.port}", other.run("watch", "--ui", str(self.ui.port), code=2).stderr)
        self.ui.stop()
        self.assertEqual(self.serve(other, self.ui.port).get("state")["project"], str(other.root.resolve()))


class Flag(DashboardTest):
    def test_with_no_port_each_project_finds_one_and_the_folder_may_follow_the_flag(self):
        one, two = self.sample_art(), self.sample_art()
        served = [self.launch("--ui", one.root), self.launch(two.root, "--ui")]
        self.assertEqual([ui.get("state")["project"] for ui in served], [str(each.root.resolve()) for each in (one, two)])

    def test_a_bad_port_is_bad_usage(self):
        project = self.sample_art()
        for port in ("65536", "eighty"):
            self.assertIn("is not a port", project.run("watch", ".", "--ui", port, code=2).stderr)

    def test_only_the_dashboard_needs_the_servers_module(self):
        alone = self.folder() / "bin/galley"
        alone.parent.mkdir()
        shutil.copy(GALLEY, alone)
        project = Project(self.folder())
        project.paint("moss.png", "green")
        subprocess.run([alone, "cook", project.root], capture_output=True, check=True)
        refused = subprocess.run([alone, "watch", project.root, "--ui", "0"], capture_output=True, text=True, timeout=60)
        self.assertEqual(refused.returncode, 2)
        self.assertIn("galley-http", refused.stderr)


class Answers(DashboardTest):
    def setUp(self):
        self.project = self.sample_art()

    def test_it_answers_during_the_first_cook(self):
        # This command waits until it is let go, which holds the cook open.
        gate = self.folder() / "gate"
        run = ["sh", "-c", 'while [ ! -e "$1" ]; do sleep 0.05; done; echo > "$0"', "{output}", str(gate), "{input}"]
        self.project.write("galley.toml", f'[[commands]]\nname = "slow"\nextensions = "in"\nkind = "note"\nrun = {json.dumps(run)}')
        self.project.write("slow.in", "x")
        self.project.write("props/broken.gltf", "{")
        ui = self.launch(self.project.root, "--ui", "0", "-j", "3")
        self.addCleanup(ui.stop)
        deadline = time.monotonic() + 60
        while not (ui.get("state").get("batch") or {}).get("done") or not problems(ui, "failed"):
            self.assertLess(time.monotonic(), deadline)
        self.assertEqual(list(problems(ui, "failed")), ["props/broken.gltf"])
        batch = ui.get("state")["batch"]
        self.assertTrue(0 < batch["done"] < batch["total"], batch)
        self.assertEqual(ui.get("assets", q="slow")["assets"][0]["health"], "waiting")
        gate.touch()
        ui.until()

    def test_the_grid_lists_what_the_manifest_has_through_edits_moves_and_removals(self):
        ui = self.serve(self.project)

        def agrees(_state):
            listed = {(each["name"], each["id"], each["kind"], each["size"]) for each in ui.get("assets")["assets"]}
            return listed == {(each["name"], each["id"], each["kind"], each["size"]) for each in self.project.json("list")}

        self.assertTrue(agrees(None))
        self.project.paint("new/moss.png", "green", size=64)
        self.project.run("mv", "ui/heart.png", "a.png")
        (self.project / "props/barrel.obj").unlink()
        state = ui.until(lambda state: agrees(state) and {"new/moss.png", "a.png"} <= set(names(ui)) and not names(ui, q="barrel"))
        self.assertEqual(state["size"], sum({each["hash"]: each["size"] for each in self.project.json("list")}.values()))

    def test_a_search_takes_words_kinds_ids_and_pages(self):
        for number in range(130):
            self.project.paint(f"Tiles/Floor_{number:03}.png", (number, 0, 0))
        ui = self.serve(self.project)
        self.assertEqual(names(ui, q="NORMAL wood"), ["props/wood_normal.png"])
        self.assertEqual(names(ui, q="tiles\\floor_007"), ["Tiles/Floor_007.png"])
        self.assertEqual(names(ui, q=self.project.assets()["ui/heart.png"]["id"]), ["ui/heart.png"])
        self.assertEqual(names(ui, q="crate.gltf", kind="mesh"), ["crate"])
        self.assertEqual(names(ui, q="floor") + names(ui, q="floor", offset=120), [f"Tiles/Floor_{n:03}.png" for n in range(130)])
        self.assertEqual(names(ui, offset=10**9), [])
        self.assertEqual(ui.get("assets", order="size")["assets"][0]["size"], max(each["size"] for each in self.project.json("list")))

    def test_a_failure_is_listed_across_runs_until_it_is_mended_or_gone(self):
        self.project.cook()
        self.project.write("ui/heart.png", "not a picture")
        self.project.write("never.png", "nor this")
        (self.project / "props/wood_normal.png").unlink()
        said = self.project.cook(code=1)["diagnostics"]
        ui = self.serve(self.project)
        failed = problems(ui, "failed")
        self.assertEqual({path: each["has_cooked"] for path, each in failed.items()}, {"ui/heart.png": True, "never.png": False})
        listed = [line for each in [*failed.values(), *problems(ui, "warned").values()] for line in each["diagnostics"]]
        self.assertCountEqual(listed, said)
        self.assertIn("warning", [line["severity"] for line in listed])

        self.project.paint("ui/heart.png", "blue")
        self.project.paint("props/wood_normal.png", (128, 128, 255))
        (self.project / "never.png").unlink()
        ui.until(lambda _: not problems(ui, "failed") and not problems(ui, "warned"))

    def test_a_clash_of_ids_goes_with_the_copy(self):
        ui = self.serve(self.project)
        self.project.write("a.png.meta", 'id = "11111111-1111-4111-8111-111111111111"\n')
        self.project.write("b.png.meta", 'id = "11111111-1111-4111-8111-111111111111"\n')
        self.project.paint("a.png", "red")
        self.project.paint("b.png", "blue")
        ui.until(lambda _: problems(ui, "failed"))
        for name in ("a.png", "b.png", "a.png.meta", "b.png.meta"):
            (self.project / name).unlink()
        ui.until(lambda _: not problems(ui, "failed"))

    def test_a_broken_project_file_is_listed_until_it_is_mended(self):
        ui = self.serve(self.project)
        self.project.write("galley.toml", "ignore = [")
        state = ui.until(lambda state: state["project_problems"])
        self.assertEqual([(each["path"], each["severity"]) for each in state["project_problems"]], [("galley.toml", "error")])
        self.project.write("galley.toml", "")
        self.assertEqual(ui.until(lambda state: not state["project_problems"])["notices"], [])

    def test_a_rule_that_matches_nothing_is_listed_until_it_matches(self):
        ui = self.serve(self.project)
        self.project.write("galley.toml", '[[rules]]\nmatch = "porps/*.png"\nmax_size = 8')
        (warning,) = ui.until(lambda state: state["project_problems"])["project_problems"]
        self.assertEqual((warning["path"], warning["severity"]), ("galley.toml", "warning"))
        self.project.paint("porps/crate.png", "red")
        ui.until(lambda state: not state["project_problems"])

    def test_it_carries_on_when_the_state_folder_is_deleted(self):
        ui = self.serve(self.project)
        before = ui.until()
        (self.project / ".galley").rename(self.folder() / "away")
        ui.until(lambda state: state["session"] != before["session"] and state["assets"] == before["assets"])
        ui.stop()

    def test_an_asset_is_described_as_info_and_why_describe_it(self):
        ui = self.serve(self.project)
        for source in ("props/crate.gltf", "props/wood_albedo.png"):
            asset, info, why = ui.get("asset", source=source), self.project.json("info", source), self.project.json("why", source)
            self.assertEqual(asset["settings"], info["settings"])
            self.assertEqual(asset["facts"], {key: info[key] for key in asset["facts"]})
            for key in ("state", "reasons", "cooked_at", "seconds", "inputs"):
                self.assertEqual(asset[key], why[key])
            self.assertCountEqual([each["id"] for each in asset["links"]["uses"]["assets"]], set(info["dependencies"]))
            self.assertCountEqual([each["name"] for each in asset["links"]["used_by"]["assets"]], why["used_by"])
        self.assertTrue(why["used_by"])

    def test_each_skipped_file_has_its_reason(self):
        self.project.write("galley.toml", "ignore = ['drafts']")
        for path in ("rock.max", "drafts/deep/idea.png", ".secret.png", "moss.png.bak", "props/crate.blend"):
            self.project.write(path, "anything")
        (self.project / "away.png").symlink_to(SAMPLE_GAME / "ui/heart.png")
        (self.project / "linked").symlink_to("ui")
        ui = self.serve(self.project)
        files = {each["path"]: each for each in ui.get("skipped")["files"]}
        self.assertEqual({path: each["why"] for path, each in files.items()}, {
            "rock.max": "no_importer", "drafts/deep/idea.png": "ignored", ".secret.png": "hidden", "moss.png.bak": "hidden",
            "props/crate.blend": "working_file", "props/crate.bin": "input", "props/barrel.mtl": "input", "away.png": "unusable"})
        self.assertEqual(files["props/crate.bin"]["readers"], ["props/crate.gltf"])
        self.assertEqual(ui.get("skipped", q="ROCK")["files"], [files["rock.max"]])

    def test_the_psnr_is_that_of_the_exported_texture(self):
        noise = Image.frombytes("RGB", (64, 32), random.Random(1).randbytes(64 * 32 * 3))
        cases = {"bc1": "RGB", "bc7": "RGB", "bc4": "R", "bc5": "RG", "rgba8": "RGB"}
        for name in cases:
            noise.save(self.project / f"{name}.png")
            self.project.write(f"{name}.png.meta", f"[settings]\nformat = '{name}'\nusage = 'data'\n")
        ui = self.serve(self.project)
        for name, channels in cases.items():
            asked = {"source": f"{name}.png", "id": self.project.assets()[f"{name}.png"]["id"]}
            compared = ui.get("comparison", **asked)
            source, cooked = (picture(ui.fetch("comparison", **asked, version=compared["version"], side=side))
                              for side in ("source", "cooked"))
            self.project.run("export", f"{name}.png", "-o", exported := self.folder() / "cooked.png")
            numpy.testing.assert_array_equal(cooked, Image.open(exported))
            numpy.testing.assert_array_equal(source[..., :3], noise)
            error = numpy.mean((source - cooked)[..., :len(channels)] ** 2)
            self.assertEqual(compared["channels"], channels)
            self.assertAlmostEqual(compared["psnr"], 10 * numpy.log10(255**2 / error) if error else None, places=6)

    def test_resized_layered_and_hdr_textures_are_compared_with_what_the_encoder_got(self):
        ramp = Image.linear_gradient("L").convert("RGB")
        ramp.save(self.project / "small.png")
        ramp.resize((32, 96)).save(self.project / "layers.png")
        (self.project / "glow.hdr").write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 4\n" + bytes([90, 60, 30, 128]) * 16)
        self.project.write("small.png.meta", "[settings]\nmax_size = 64\n")
        self.project.write("layers.png.meta", "[settings]\nlayout = 'array'\n")
        ui = self.serve(self.project)
        for source, size in {"small.png": (64, 64), "layers.png": (96, 32), "glow.hdr": (4, 4)}.items():
            compared = ui.get("comparison", source=source, id=self.project.assets()[source]["id"])
            self.assertEqual((compared["width"], compared["height"]), size)
            self.assertGreater(compared["psnr"] or 99, 40)

        self.project.write("small.png", "broken")
        ui.until(lambda _: problems(ui, "failed"))
        self.assertEqual(ui.fetch("comparison", source="small.png", id=self.project.assets()["small.png"]["id"]).status, 422)

    def test_a_thumbnail_that_is_missing_is_made_when_asked_for(self):
        self.project.paint("ui/banner.png", "blue", size=300)
        ui = self.serve(self.project)
        while "preview" not in (info := self.project.json("info", "ui/banner.png")):
            self.assertIsNone(ui.process.poll())
        Path(info["preview"]).unlink()
        thumbnail = picture(ui.fetch("preview", **ui.get("assets", q="banner")["assets"][0]["preview"]))
        self.assertEqual((thumbnail.shape, list(thumbnail[9, 9])), ((75, 75, 4), [0, 0, 255, 255]))

    def test_the_treemap_adds_up_and_counts_identical_files_once(self):
        shutil.copy(self.project / "ui/heart.png", self.project / "ui/twin.png")
        ui = self.serve(self.project)
        assets = self.project.json("list")

        def check(node):
            if "children" in node:
                self.assertEqual(node["size"], sum(check(child) for child in node["children"]))
            return node["size"]

        self.assertEqual(check(ui.get("sizes")), sum({each["hash"]: each["size"] for each in assets}.values()))
        self.assertEqual([each["path"] for each in ui.get("sizes", folder="ui")["children"]], ["ui/heart.png"])
        self.assertEqual(ui.get("sizes", folder="prop")["size"], 0)

    def test_the_slowest_jobs_are_in_order_of_what_why_says(self):
        jobs = self.serve(self.project).get("slowest")["jobs"]
        seconds = {each["source"]: self.project.json("why", each["source"])["seconds"] for each in self.project.json("list")}
        self.assertEqual([job["seconds"] for job in jobs], sorted(seconds.values(), reverse=True))

    def test_any_file_name_comes_back_as_it_is(self):
        for name in HOSTILE_NAMES:
            self.project.write(name, "broken")
        (self.project / os.fsdecode(b"latin-\xe9.png")).write_text("broken")
        ui = self.serve(self.project)
        self.assertCountEqual(problems(ui, "failed"), HOSTILE_NAMES)
        for name in HOSTILE_NAMES:
            self.assertEqual(ui.get("asset", source=name)["source"], name)
            self.assertEqual(ui.reimport(name).status, 200)
        self.assertEqual([(each["path"], each["why"]) for each in ui.get("skipped", q="latin")["files"]],
                         [("latin-\ufffd.png", "unusable")])
