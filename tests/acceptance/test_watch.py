"""`galley watch`, and what other commands do meanwhile."""

import shutil
from pathlib import Path

from PIL import Image
from project import GALLEY, SAMPLE_GAME
from test_audio import tone, wav
from watching import WatchTest


class Watch(WatchTest):
    def setUp(self):
        self.project = self.sample_art()

    def test_each_event_comes_once_the_manifest_shows_it(self):
        self.start()
        before = self.project.assets()["ui/heart.png"]
        self.project.paint("ui/heart.png", "blue")
        self.expect("cooked ui/heart.png")
        good = self.project.assets()["ui/heart.png"]
        self.assertEqual(good["id"], before["id"])
        self.assertNotEqual(good["hash"], before["hash"])

        (self.project / "ui/heart.png").write_text("not a picture")
        self.expect("failed ui/heart.png")
        self.assertEqual(self.project.assets()["ui/heart.png"], {**good, "state": "failed"})

        (self.project / "ui/heart.png").unlink()
        self.expect("removed ui/heart.png")
        self.assertNotIn("ui/heart.png", self.project.assets())

        self.project.paint("new/deep/moss.png", "green")
        self.expect("cooked new/deep/moss.png")
        self.stop()

    def test_it_finds_its_worker_after_galley_has_been_installed_again(self):
        installed = self.folder()
        shutil.copy(Path(GALLEY).with_name("galley-worker"), installed)
        self.project.cook()
        self.start(program=shutil.copy(GALLEY, installed))
        (installed / "galley").unlink()
        shutil.copy(GALLEY, installed)
        (self.project / "new.wav").write_bytes(wav(tone(440)))
        self.expect("cooked new.wav")

    def test_an_atlas_follows_its_glob_and_textures_get_previews(self):
        (self.project / "hud.atlas").write_text("sprites = 'ui/*.png'")
        self.start()
        self.project.paint("ui/banner.png", "blue", size=300)
        self.expect("cooked ui/banner.png", "cooked hud.atlas")
        while "preview" not in (info := self.project.json("info", "ui/banner.png")):
            self.assertIsNone(self.watch.poll())
        with Image.open(info["preview"]) as preview:
            self.assertEqual((preview.size, preview.getpixel((9, 9))), ((75, 75), (0, 0, 255, 255)))
        self.stop()

    def test_a_deleted_state_folder_is_made_again(self):
        self.start()
        (self.project / ".galley").rename(self.folder() / "away")
        self.project.paint("moss.png", "green")
        while not (self.project / ".galley/registry-desktop.db").exists() or "moss.png" not in self.project.assets():
            self.assertIsNone(self.watch.poll())
        self.project.run("cook", code=2)
        self.stop()

    def test_polling_finds_changes_too(self):
        self.start("--poll")
        self.project.paint("ui/.heart.png", "blue")
        (self.project / "ui/.heart.png").rename(self.project / "ui/heart.png")
        self.expect("cooked ui/heart.png")
        self.stop()

    def test_a_second_writer_is_told_who_holds_the_project(self):
        self.start()
        for command in (["cook"], ["watch"], ["gc"], ["reimport", "crate"]):
            self.assertIn(str(self.watch.pid), self.project.run(*command, code=2).stderr)
        for command in (["status"], ["why", "crate"], ["info", "crate"], ["verify", "--determinism"]):
            self.project.run(*command)
        self.stop()

    def test_mv_and_import_leave_the_cooking_to_it(self):
        self.start()
        self.project.run("mv", "props/wood_albedo.png", "oak.png")
        while self.events.get(timeout=60)["path"] != "oak.png":
            pass
        self.project.run("import", SAMPLE_GAME / "ui/heart.png", "--to", "sprites")
        while self.events.get(timeout=60)["path"] != "sprites/heart.png":
            pass
        self.assertEqual(self.project.json("status")["diagnostics"], [])
        self.stop()
