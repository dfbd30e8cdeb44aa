"""The commands of a first cook, on the sample game."""

import os
import pty
import signal
import struct
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from project import GALLEY, SAMPLE_GAME, Project, ProjectTest

# A change here changes users' cooked bytes, and so needs a new version of the step that made it.
PINNED = {
    "configs/heart.asset": "d7a285d31fe0d4cecaf908dfecf52971",
    "crate": "825be94d8d1666262cec9a07a2b53ed0",
    "crate#material/Wood": "5dcabf6180da527f61817e95c58d1985",
    "foliage/grass.png": "eace4e3da3079b94014e83ce6dfeb369",
    "levels/yard.level": "7c56d5acde4e82ac2de3cbad7517f96c",
    "levels/yard.level#bvh/baked": "94e753b54c0da6c69e56d46a178ce8fc",
    "levels/yard.level#navmesh/baked": "cd6e7f77f82392d4779142cc06f8cfbb",
    "props/wood_normal.png": "a30bac1549fc93f0884af21aa570362e",
    "ui/heart.png": "75900b6f52fb715a9cbd96f10b0ac19b",
}


class Cook(ProjectTest):
    def setUp(self):
        self.project = self.sample_art()

    def test_outputs_are_pinned_at_any_job_count_and_instruction_set(self):
        self.project = self.copy_of(SAMPLE_GAME)
        self.project.cook("--frozen", "-j", "1")
        assets = self.project.assets()
        self.assertEqual({name: assets[name]["hash"] for name in PINNED}, PINNED)
        for level in ("scalar", "sse4", "avx2", "avx512"):
            other = self.copy_of(SAMPLE_GAME)
            other.cook("-j", "8", env={"GALLEY_SIMD": level, "LC_ALL": "de_DE.UTF-8"})
            self.assertEqual(other.digests("GameData"), self.project.digests("GameData"), level)

    def test_an_edit_cooks_only_what_it_affects(self):
        self.project.cook()
        self.assertEqual(self.project.cook()["jobs"], {})

        positions = self.project / "props/crate.bin"
        positions.write_bytes(struct.pack("<f", 0.25) + positions.read_bytes()[4:])
        report = self.project.cook()
        self.assertEqual((report["cooked"], report["jobs"]), (1, {"mesh": 1}))

        self.project.paint("props/wood_albedo.png", "red")
        report = self.project.cook()
        self.assertEqual((report["cooked"], report["jobs"]), (1, {"texture": 1}))

        materials = self.project / "props/barrel.mtl"
        materials.write_text(materials.read_text().replace("0.22", "0.9"))
        report = self.project.cook()
        self.assertEqual((report["cooked"], report["jobs"]), (1, {"material": 1}))
        self.assert_equals_clean_cook(self.project)

    def test_a_bad_file_fails_alone_and_nothing_is_changed(self):
        (self.project / "cut.png").write_bytes((self.project / "ui/heart.png").read_bytes()[:60])
        before = self.project.digests()
        for _ in range(2):
            report = self.project.cook(code=1)
            self.assertEqual(report["failed"], 1)
            self.assertEqual([(d["path"], d["severity"]) for d in report["diagnostics"]], [("cut.png", "error")])
        self.assertNotIn("cut.png", self.project.assets())
        self.assertIn("crate", self.project.assets())
        self.assertEqual(self.project.digests(), before)

    def test_a_missing_texture_is_a_warning_unless_strict(self):
        normals = (self.project / "props/wood_normal.png").rename(self.folder() / "away.png")
        (warning,) = self.project.cook()["diagnostics"]
        self.assertEqual(warning["severity"], "warning")
        self.assertIn("wood_normal.png", warning["message"])
        self.assertEqual(self.project.cook("--strict", code=1)["failed"], 1)

        normals.rename(self.project / "props/wood_normal.png")
        self.assertEqual(self.project.cook("--strict")["diagnostics"], [])
        self.assert_equals_clean_cook(self.project)

    def test_an_embedded_image_that_cannot_be_read_gets_a_placeholder(self):
        crate = self.project / "props/crate.gltf"
        crate.write_text(crate.read_text().replace("wood_normal.png", "data:image/png;base64,AAAA"))
        self.assertEqual({d["severity"] for d in self.project.cook()["diagnostics"]}, {"warning"})
        (self.project / "GameData/desktop/assets.manifest").unlink()
        self.project.cook()
        self.assertTrue(any(name.startswith("builtin:") for name in self.project.assets()))

    def test_an_asset_is_found_by_id_name_or_path(self):
        self.project.cook()
        crate = self.project.json("info", "crate")
        self.assertEqual(self.project.json("info", crate["id"]), crate)
        self.assertEqual(self.project.json("info", "props/crate.gltf"), crate)
        self.assertEqual((crate["kind"], crate["state"], crate["lods"][0]["triangles"]), ("mesh", "loaded", 24))
        self.assertIn('did you mean "crate"', self.project.run("info", "crat", code=1).stderr)

        normals = self.project.json("info", "props/wood_normal.png")
        self.assertEqual([normals[key] for key in ("format", "usage", "srgb", "mips")], ["bc5", "normal", False, 8])

    def test_a_ui_image_exports_its_exact_visible_pixels(self):
        self.project.cook()
        exported = self.folder() / "heart.png"
        self.project.run("export", "ui/heart.png", "-o", exported)
        with Image.open(exported) as ours, Image.open(self.project / "ui/heart.png") as source:
            cooked, drawn = np.asarray(ours), np.asarray(source)
        np.testing.assert_array_equal(cooked * (cooked[..., 3:] > 0), drawn * (drawn[..., 3:] > 0))
        self.project.run("export", "ui/heart.png", "-o", self.project / "ui/heart.png", code=2)

    def test_the_project_is_found_from_a_folder_within_it(self):
        subprocess.run([GALLEY, "cook"], cwd=self.project / "props", capture_output=True, check=True)
        self.assertIn("ui/heart.png", self.project.assets())

    def test_the_example_game_loads_the_result(self):
        self.project.cook()
        program = Path(GALLEY).with_name("load-assets")
        output = subprocess.check_output([program, self.project / "GameData/desktop"], text=True)
        self.assertIn("crate: 24 triangles", output)
        self.assertIn("normal: props/wood_normal.png, 128x128, 8 mips", output)


class Usage(ProjectTest):
    def test_init_keeps_what_is_there(self):
        project = Project(self.folder())
        (project / ".gitignore").write_text("*.o")
        project.run("init")
        self.assertEqual((project / ".gitignore").read_text(), "*.o\n/.galley/\n/GameData/\n")
        self.assertEqual(project.json("init")["written"], [])
        self.assertEqual(project.cook()["sources"], 0)

    def test_the_progress_bar_shows_a_name_as_text(self):
        project = Project(self.folder())
        project.write("a\x1b[2J.level", '[lightmap]\nsamples = 65536\n[[lights]]\ntype = "sky"\n'
                                        '[[actors]]\nid = "00000000-0000-4000-8000-000000000001"\nmesh = "builtin:cube"\nscale = 5')
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([GALLEY, "cook", project.root], stdout=subprocess.DEVNULL, stderr=theirs, env={**os.environ, "TERM": "xterm"}) as cook:
            os.close(theirs)
            shown = b""
            while b"[2J" not in shown:
                shown += os.read(ours, 4096)
            cook.send_signal(signal.SIGINT)
        self.assertIn(b"a\\x1b[2J", shown)

    def test_bad_usage_and_an_unusable_project_exit_with_2(self):
        project = Project(self.folder())
        self.assertIn('did you mean "cook"', project.run("coook", code=2).stderr)
        self.assertIn("--quality", project.run("cook", "--quality", "great", code=2).stderr)
        self.assertIn("absent", project.run("cook", "absent", code=2).stderr)
        (project / "galley.toml").write_text("[settings]\nmax_sise = 4\n")
        (error,) = project.json("cook", code=2)["diagnostics"]
        self.assertRegex(error["message"], "galley.toml:2.*max_size")
