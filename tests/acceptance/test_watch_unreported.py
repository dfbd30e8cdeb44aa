"""`galley watch` notices, without --poll, the changes that the system does not report in the project's folders."""

import contextlib
import fcntl
import shutil
import subprocess
import time
from unittest import mock

from project import Project
from watching import WatchTest


class UnreportedTest(WatchTest):
    def setUp(self):
        self.top = self.folder()
        self.project = Project(self.top / "work/project")
        self.project.paint("art/moss.png", "green", size=16)
        self.project.write("art/note.asset", "text = 'first'")

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertIsNone(self.watch.poll())
            self.assertLess(time.monotonic(), deadline, "watch did not notice")
            time.sleep(0.05)

    def await_width(self, width, name="art/moss.png"):
        self.until(lambda: self.project.json("info", name, code=None).get("width") == width)


class SwappedFolders(UnreportedTest):
    def changed_copy(self, of, to, project=""):
        subprocess.run(["cp", "-a", of, to], check=True)
        Project(to / project).paint("art/moss.png", "red", size=32)

    def holds_lock(self):
        with open(self.project / ".galley/lock") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def assert_follows(self, old=None):
        """The new folder is cooked, locked and watched, and its own registry and store know of all that."""
        self.await_width(32)
        self.until(self.holds_lock)
        self.assertIn(str(self.watch.pid), self.project.run("cook", code=2).stderr)
        self.project.paint("art/moss.png", "blue", size=64)
        self.await_width(64)
        if old:
            self.assertEqual(Project(old).cook()["failed"], 0)
            self.assertEqual(Project(old).json("info", "art/moss.png")["width"], 16)
        self.stop()
        self.assertEqual(self.project.cook()["unchanged"], 2)
        shutil.rmtree(self.project / "GameData")
        self.assertEqual(self.project.cook()["cooked"], 0)

    def test_the_projects_folder_is_swapped_for_a_copy(self):
        self.start()
        self.changed_copy(self.project.root, self.top / "copy")
        self.project.root.rename(self.top / "old")
        (self.top / "copy").rename(self.project.root)
        self.assert_follows(self.top / "old")

    def test_a_folder_above_it_is_swapped(self):
        self.start()
        self.changed_copy(self.top / "work", self.top / "copy", "project")
        (self.top / "work").rename(self.top / "old")
        (self.top / "copy").rename(self.top / "work")
        self.assert_follows(self.top / "old/project")

    def test_a_link_to_it_is_pointed_elsewhere(self):
        old = self.project.root
        self.project = Project(self.top / "current")
        self.project.root.symlink_to(old)
        self.start()
        self.changed_copy(old, self.top / "copy")
        (self.top / "next").symlink_to("copy")
        (self.top / "next").rename(self.project.root)
        self.assert_follows(old)

    def test_it_was_started_in_a_subfolder_of_such_a_link(self):
        old = self.project.root
        self.project = Project(self.top / "current")
        self.project.root.symlink_to(old)
        (old / "empty").mkdir()
        with contextlib.chdir(old / "empty"), mock.patch.dict("os.environ", PWD=str(self.project / "empty")):
            self.start(folder="..")
        (old / "empty").rmdir()
        self.changed_copy(old, self.top / "copy")
        self.project.root.unlink()
        self.project.root.symlink_to("copy")
        self.assert_follows(old)

    def test_it_is_deleted_and_restored_later(self):
        self.start()
        self.changed_copy(self.project.root, self.top / "backup")
        self.project.root.rename(self.top / "trash")
        shutil.rmtree(self.top / "trash")
        # This is longer than watch takes to put back a GameData that has gone.
        time.sleep(2)
        self.assertFalse(self.project.root.exists())
        subprocess.run(["cp", "-a", self.top / "backup", self.project.root], check=True)
        self.assert_follows()

    def test_the_state_folder_is_swapped_for_a_copy(self):
        self.start()
        subprocess.run(["cp", "-a", self.project / ".galley", self.top / "copy"], check=True)
        (self.project / ".galley").rename(self.top / "old")
        (self.top / "copy").rename(self.project / ".galley")
        self.project.paint("art/moss.png", "red", size=32)
        self.assert_follows()

    def test_it_waits_while_the_new_folder_is_another_writers(self):
        self.start()
        self.changed_copy(self.project.root, self.top / "copy")
        with open(self.top / "copy/.galley/lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.project.root.rename(self.top / "old")
            (self.top / "copy").rename(self.project.root)
            # This is longer than watch takes to turn to a folder that is free.
            time.sleep(2)
            self.assertEqual(self.project.json("info", "art/moss.png")["width"], 16)
        self.assert_follows(self.top / "old")


class Links(UnreportedTest):
    def check_link(self, link, folder, start=""):
        """Saves in place, saves by rename, and then points the link at another file."""
        def settings(size):
            return f"{start}[settings]\nmax_size = {size}\n"

        self.project.write(f"{folder}/first.txt", settings(16))
        (self.project / link).unlink(missing_ok=True)
        (self.project / link).symlink_to(self.project / folder / "first.txt")
        self.start()
        self.project.write(f"{folder}/first.txt", settings(8))
        self.await_width(8)
        self.project.write(f"{folder}/saving.tmp", settings(4))
        (self.project / folder / "saving.tmp").rename(self.project / folder / "first.txt")
        self.await_width(4)
        self.project.write(f"{folder}/second.txt", settings(2))
        (self.top / "link").symlink_to(self.project / folder / "second.txt")
        (self.top / "link").rename(self.project / link)
        self.await_width(2)
        self.project.write(f"{folder}/second.txt", settings(16))
        self.await_width(16)
        self.stop()
        self.assertTrue((self.project / link).is_symlink())

    def test_galley_toml_is_a_link(self):
        for folder in ("settings", ".hidden", "../outside"):
            with self.subTest(folder):
                self.check_link("galley.toml", folder)

    def test_a_sidecar_is_a_link(self):
        for folder in ("settings", ".hidden"):
            with self.subTest(folder):
                self.check_link("art/moss.png.meta", folder, 'id = "3f2b8c1e-5d47-4a90-b6e3-0c9a7d215f68"\n')


class HardLinks(UnreportedTest):
    def test_a_source_is_written_through_a_link_made_before_or_after_watch_began(self):
        (self.top / "before.png").hardlink_to(self.project / "art/moss.png")
        self.project.paint("art/fern.png", "green")
        self.start()
        Project(self.top).paint("before.png", "red", size=32)
        self.await_width(32)
        (self.top / "after.png").hardlink_to(self.project / "art/fern.png")
        for size in (64, 128):
            Project(self.top).paint("after.png", "red", size=size)
            self.await_width(size, "art/fern.png")
        self.stop()

    def test_both_names_are_in_the_project(self):
        self.start()
        (self.project / "twin.png").hardlink_to(self.project / "art/moss.png")
        self.await_width(16, "twin.png")
        for written, other, size in (("twin.png", "art/moss.png", 32), ("art/moss.png", "twin.png", 64)):
            self.project.paint(written, "red", size=size)
            self.await_width(size, other)
        self.stop()

    def test_galley_toml_and_a_sidecar_are_written_through_links(self):
        self.project.write("galley.toml", "")
        self.start()
        for name, size in (("galley.toml", 8), ("art/moss.png.meta", 4)):
            (self.top / str(size)).hardlink_to(self.project / name)
            with open(self.top / str(size), "a") as file:
                file.write(f"[settings]\nmax_size = {size}\n")
            self.await_width(size)
        self.stop()
