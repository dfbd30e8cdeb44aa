"""status, why, reimport, mv, import, gc and verify, and the example of an editor."""

import shutil
import subprocess
from pathlib import Path

from project import GALLEY, SAMPLE_GAME, Project, ProjectTest


class Cooked(ProjectTest):
    def setUp(self):
        self.project = self.sample_art()
        self.project.cook()

    def append(self, path, text):
        with open(self.project / path, "a", encoding="utf-8") as file:
            file.write(text)


class Explaining(Cooked):
    def test_status_lists_what_failed_is_stale_or_is_gone(self):
        self.assertEqual(self.project.json("status")["stale"], [])
        (self.project / "bad.png").write_text("bad")
        self.project.cook(code=1)
        self.append("props/barrel.mtl", "\n")
        (self.project / "ui/heart.png").unlink()

        status = self.project.json("status", code=1)
        self.assertEqual((status["failed"], status["removed"]), (["bad.png"], ["ui/heart.png"]))
        self.assertEqual(status["stale"], [{"path": "props/barrel.obj", "reason": '"barrel.mtl" has changed'}])
        self.assertIn("bad.png: error: ", self.project.run("status", code=1).stdout)

    def test_why_names_the_input_or_setting_and_the_users(self):
        self.assertEqual(self.project.json("why", "crate")["reasons"], ["it is new"])
        self.append("props/barrel.mtl", "Ns 5\n")
        self.append("props/wood_albedo.png.meta", "[settings]\nmax_size = 32\n")
        self.project.cook()

        self.assertEqual(self.project.json("why", "props/barrel.obj")["reasons"], ['its input "barrel.mtl" changed'])
        why = self.project.json("why", "props/wood_albedo.png")
        self.assertRegex(why["reasons"][0], "max_size changed .* to 32")
        self.assertGreater(why["seconds"], 0)
        self.assertEqual(why["used_by"], ["crate#material/Wood", "props/barrel.obj#material/Staves"])
        self.assertIn("props/crate.gltf", self.project.run("why", "props/crate.bin").stdout)

    def test_reimport_runs_every_step_of_just_that_source(self):
        self.assertEqual(self.project.json("reimport", "crate")["jobs"], {"material": 1, "mesh": 1})
        self.assertEqual(self.project.json("why", "crate")["reasons"], ["someone asked for it"])
        (self.project / "bad.png").write_text("bad")
        self.assertEqual(self.project.json("reimport", "bad.png", code=1)["failed"], 1)


class Moving(Cooked):
    def assert_nothing_broke(self, before):
        report = self.project.cook("--strict")
        self.assertEqual((report["cooked"], report["jobs"]), (0, {}))
        essence = lambda assets: {a["id"]: (a["hash"], a["dependencies"]) for a in assets.values()}
        self.assertEqual(essence(self.project.assets()), essence(before))
        self.assert_equals_clean_cook(self.project)

    def test_ids_old_names_and_references_survive_moves_of_either_end(self):
        before = self.project.assets()
        self.append("props/wood_albedo.png.meta", "# Keep me.\n")
        self.project.run("mv", "props/wood_albedo.png", "textures/oak.png")
        self.assertEqual(self.project.json("info", "props/wood_albedo.png")["name"], "textures/oak.png")
        self.assertIn("# Keep me.\n", (self.project / "textures/oak.png.meta").read_text())
        self.assertFalse((self.project / "props/wood_albedo.png.meta").exists())
        self.assert_nothing_broke(before)

        for arguments in (("props/crate.gltf", "a/b/"), ("props/barrel.obj", "a"), ("textures", "a"),
                          ("a/textures/oak.png", "props/wood_albedo.png")):
            self.project.run("mv", *arguments)
            self.assert_nothing_broke(before)

        self.project.run("mv", "props/wood_normal.png", "bumps.png")
        (self.project / "bumps.png").unlink()
        self.assertIn("wood_normal.png", self.project.cook()["diagnostics"][0]["message"])

    def test_a_move_that_would_lose_something_is_refused(self):
        before = self.project.digests()
        for source, target, cause in (("ui/heart.png", "foliage/grass.png", "exists already"),
                                      ("ui/heart.png", "../heart.png", "outside the project"),
                                      ("ui/heart.png", "heart.obj", "does not convert"),
                                      ("ui/heart.png", "GameData/heart.png", "is ignored"),
                                      ("props/crate.bin", "crate.bin", "props/crate.gltf reads"),
                                      ("props", "props/old", "into itself"),
                                      ("absent.png", "a.png", "absent.png is not")):
            result = self.project.run("mv", source, target, code=None)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(cause, result.stderr)
        self.assertEqual(self.project.digests(), before)


class Importing(ProjectTest):
    def setUp(self):
        self.outside = self.copy_of(SAMPLE_GAME)
        self.project = Project(self.folder())

    def test_side_files_come_too_with_their_bytes(self):
        (self.outside / "props/wood_normal.png").rename(self.outside / "shared.png")
        (self.outside / "props/wood_normal.png").symlink_to("../shared.png")
        report = self.project.json("import", self.outside / "props/crate.gltf", self.outside / "props/barrel.obj",
                                   "--to", "things")
        names = ["crate.gltf", "crate.bin", "wood_albedo.png", "wood_normal.png", "barrel.obj", "barrel.mtl"]
        self.assertCountEqual(report["imported"], [f"things/{name}" for name in names])
        for name in names:
            self.assertEqual(self.project.digests()[f"things/{name}"], self.outside.digests()[f"props/{name}"])
        self.assertEqual(self.project.cook("--strict")["unchanged"], 4)
        self.assertIn("crate", self.project.assets())

    def test_side_files_in_other_folders_keep_their_places(self):
        (self.outside / "props/wood_albedo.png").rename(self.outside / "ui/wood_albedo.png")
        materials = self.outside / "props/barrel.mtl"
        for written in ("../ui/wood_albedo.png", "C:\\art\\ui\\wood_albedo.png"):
            materials.write_text(f"newmtl Staves\nmap_Kd {written}\nnewmtl Iron\n")
            project = Project(self.folder())
            report = project.json("import", self.outside / "props/barrel.obj")
            self.assertEqual(report, {"imported": ["props/barrel.obj", "props/barrel.mtl", "ui/wood_albedo.png"],
                                      "diagnostics": []})

    def test_a_failure_leaves_nothing_behind(self):
        good, crate = self.outside / "ui/heart.png", self.outside / "props/crate.gltf"
        self.project.paint("in/crate.bin.png", "red")
        (self.project / "in/crate.bin.png").rename(self.project / "in/crate.bin")
        before = sorted(self.project.root.rglob("*"))
        self.assertIn("in the project already", self.project.run("import", good, crate, "--to", "in", code=1).stderr)
        self.assertIn("absent.png", self.project.run("import", good, "absent.png", code=1).stderr)
        (self.outside / "props/crate.bin").unlink()
        self.assertIn("crate.bin", self.project.run("import", good, crate, "--to", "a/b", code=1).stderr)
        self.assertEqual(sorted(self.project.root.rglob("*")), before)


class Checking(Cooked):
    def test_gc_trims_to_the_cap_but_keeps_what_any_manifest_needs(self):
        self.project.cook("--platform", "mobile")
        needed = self.project.json("gc")["bytes_after"]
        original = (self.project / "ui/heart.png").read_bytes()
        for shade in range(5):
            self.project.paint("ui/heart.png", (shade, 0, 0), size=128)
            self.project.cook()
        (self.project / "ui/heart.png").write_bytes(original)
        self.project.cook()

        cap = needed + 150_000
        self.assertTrue(needed < self.project.json("gc", "--max-size", str(cap))["bytes_after"] <= cap)
        self.assertEqual(self.project.json("gc", "--max-size", "0")["bytes_after"], needed)
        shutil.rmtree(self.project / "GameData")
        for platform in ("desktop", "mobile"):
            self.assertEqual(self.project.cook("--platform", platform)["cooked"], 0)
        self.project.run("gc", "--max-size", "lots", code=2)

    def test_verify_finds_a_damaged_and_a_missing_file(self):
        assets = self.project.assets()
        self.assertEqual(self.project.json("verify"), {"assets": len(assets), "failed": 0, "diagnostics": []})
        self.append(f"GameData/desktop/{assets['crate']['hash']}", "!")
        (self.project / "GameData/desktop" / assets["ui/heart.png"]["hash"]).unlink()
        self.assertEqual([d["path"] for d in self.project.json("verify", code=1)["diagnostics"]],
                         ["crate", "ui/heart.png"])

    def test_verify_determinism_writes_nothing_in_the_project(self):
        self.project.paint("new.png", "red")
        before = self.project.digests(), self.project.digests("GameData")
        self.project.run("verify", "--determinism")
        self.assertEqual((self.project.digests(), self.project.digests("GameData")), before)
