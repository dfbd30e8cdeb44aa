"""`pack` and `patch` when they are interrupted or aimed at the wrong file, and paks that change under a reader."""

import collections
import contextlib
import random
import re
import shutil
import subprocess
import threading

from game import hashes_of, load_all
from project import GALLEY, Project, ProjectTest

# Every system call with which a file's bytes or a folder's names can change.
CHANGES = "write,fsync,link,linkat,rename,renameat,renameat2,unlink,unlinkat,mkdir,mkdirat,rmdir"
NEED_SPACE = ("write", "fsync", "link", "linkat", "mkdir", "mkdirat")
GROUPS = "[[pack.groups]]\nname = 'dlc'\nmatch = 'dlc/'\n[[pack.groups]]\nname = 'gone'\nmatch = 'gone/'\n"


def contents_of(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


class TwoBuilds(ProjectTest):
    """`old` is a packed build, and the project is cooked with a change in each group."""

    def setUp(self):
        self.project = Project(self.folder())
        self.project.write("galley.toml", GROUPS)
        for name in ("base.asset", "dlc/sword.asset", "gone/hat.asset"):
            self.project.write(name, f"text = 'old {name}'")
        self.old = self.pack(self.folder())
        for name in ("base.asset", "dlc/sword.asset"):
            self.project.write(name, f"text = 'new {name}'")
        shutil.rmtree(self.project / "gone")
        self.new = self.pack(self.folder())

    def pack(self, folder):
        self.project.cook()
        self.project.run("pack", "-o", folder)
        return folder


class Interruptions(TwoBuilds):
    """strace stops the command at each of its system calls in turn."""

    def setUp(self):
        if not shutil.which("strace") or subprocess.run(["strace", "-o", "/dev/null", "true"], check=False).returncode:
            self.skipTest("strace is missing, or may not trace here")
        super().setUp()
        self.ship = self.folder() / "ship"
        self.log = self.folder() / "log"

    def trace(self, start, arguments, *options):
        """Runs galley on a fresh copy of `start`, which also holds files that are not galley's."""
        shutil.rmtree(self.ship.parent)
        shutil.copytree(start, self.ship)
        Project(self.ship).write("game.exe", "code")
        Project(self.ship).write("saves/first", "level 3")
        before = contents_of(self.ship)
        run = subprocess.run(["strace", "-o", self.log, "-e", f"trace={CHANGES}", *options, GALLEY, "-j1", "-C",
                              self.project.root, *arguments], capture_output=True, text=True, timeout=60, check=False)
        return before, run

    def interrupt_everywhere(self, start, arguments, fault, calls=None):
        """Yields the old files, the new files and the run, with `fault` injected into each call in turn."""
        _, whole = self.trace(start, arguments)
        self.assertEqual(whole.returncode, 0, whole.stderr)
        after = contents_of(self.ship)
        counts = collections.Counter(re.findall(r"^(\w+)\(", self.log.read_text(), re.MULTILINE))
        self.assertGreater(counts["write"], 0)
        for call in counts.keys() & (calls or counts.keys()):
            for number in range(1, counts[call] + 1):
                before, run = self.trace(start, arguments, "-e", f"inject={call}:{fault}:when={number}")
                yield before, after, run, f"{call} number {number}"

    def assert_old_or_new(self, start, arguments, fault, calls=None):
        outcomes = set()
        for before, after, run, moment in self.interrupt_everywhere(start, arguments, fault, calls):
            now = contents_of(self.ship)
            self.assertTrue(now in (before, after), f"{moment} left a mixture: {sorted(now)}")
            self.assertTrue(now == after or run.returncode != 0, moment)
            outcomes.add(now == after)
            if fault == "signal=KILL":
                self.project.run(*arguments)
                self.assertEqual(contents_of(self.ship), after, moment)
            self.assertEqual(list(self.ship.parent.iterdir()), [self.ship], moment)
        self.assertEqual(outcomes, {False, True})

    def test_a_killed_pack_leaves_one_whole_build_and_the_next_run_clears_up(self):
        self.assert_old_or_new(self.old, ["pack", "-o", self.ship], "signal=KILL")

    def test_ctrl_c_leaves_one_whole_build_and_nothing_else(self):
        self.assert_old_or_new(self.old, ["pack", "-o", self.ship], "signal=INT")

    def test_a_full_disk_leaves_one_whole_build(self):
        for before, after, run, moment in self.interrupt_everywhere(
                self.old, ["pack", "-o", self.ship], "error=ENOSPC", NEED_SPACE):
            now = contents_of(self.ship)
            self.assertTrue(now == after or (now == before and "No space left" in run.stderr), moment)

    def test_a_killed_pack_of_one_pak_leaves_one_whole_build(self):
        self.project.write("galley.toml", "")
        old = self.pack(self.folder())
        self.project.write("base.asset", "text = 'newest'")
        self.project.cook()
        self.assert_old_or_new(old, ["pack", "-o", self.ship], "signal=KILL")

    def test_a_killed_patch_leaves_the_old_build_or_the_new_one(self):
        new = hashes_of(self.project)
        old = load_all(new, self.old).hashes
        arguments = ["patch", self.ship, self.new, "-o", self.ship / "update.pak"]
        for before, after, _, moment in self.interrupt_everywhere(self.old, arguments, "signal=KILL"):
            now = contents_of(self.ship)
            self.assertTrue(before.items() <= now.items() <= after.items(), f"{moment} left {sorted(now)}")
            loaded = load_all(new, self.ship)
            self.assertEqual((loaded.mount_errors, loaded.hashes), ([], new if now == after else old), moment)
            self.project.run("verify", self.ship)

    def test_a_killed_patch_that_replaces_an_update_leaves_one_whole_update(self):
        earlier = self.folder()
        self.project.run("patch", self.new, self.old, "-o", earlier / "update.pak")
        self.assert_old_or_new(earlier, ["patch", self.old, self.new, "-o", self.ship / "update.pak"], "signal=KILL")


class Outputs(TwoBuilds):
    def assert_refused(self, folder, cause, *arguments):
        before = contents_of(folder)
        run = self.project.run(*arguments, code=None)
        self.assertEqual(contents_of(folder), before)
        self.assertNotEqual(run.returncode, 0)
        self.assertIn(cause, run.stderr)

    def test_pack_replaces_no_file_that_is_not_the_same_pak(self):
        (self.old / "dlc.pak").write_text("the artist's own archive")
        self.assert_refused(self.old, "dlc.pak is not a galley pak", "pack", "-o", self.old)
        shutil.copy(self.old / "main.pak", self.old / "dlc.pak")
        self.assert_refused(self.old, "dlc.pak is a build's main.pak", "pack", "-o", self.old)

    def test_pack_replaces_no_pak_that_is_a_source(self):
        self.project.write("galley.toml", "[importers]\nraw = ['*.pak']")
        shutil.copy(self.old / "main.pak", self.project / "dlc")
        self.project.cook()
        self.assert_refused(self.project / "dlc", "main.pak is a source", "pack", "-o", self.project / "dlc")

    def test_pack_replaces_a_pak_that_is_empty_or_damaged(self):
        (self.old / "dlc.pak").write_bytes(b"")
        (self.old / "main.pak").write_bytes((self.old / "main.pak").read_bytes()[:40])
        self.project.run("pack", "-o", self.old)
        self.assertLessEqual(contents_of(self.new).items(), contents_of(self.old).items())

    def test_patch_replaces_no_file_that_is_not_a_patch_for_the_same_group(self):
        out = self.folder()
        shutil.copy(self.old / "main.pak", out)
        self.assert_refused(out, "is a build's main.pak", "patch", self.old, self.new, "-o", out / "main.pak")
        for name in ("notes.pak", "update.dlc.pak"):
            (out / name).write_text("the artist's own archive")
        for name in ("notes.pak", "update.pak"):
            self.assert_refused(out, "is not a galley pak", "patch", self.old, self.new, "-o", out / name)

    def test_a_shell_that_is_in_the_folder_sees_the_new_build(self):
        script = '"$0" -C "$1" pack -o . >/dev/null && cat main.pak'
        seen = subprocess.run(["sh", "-c", script, GALLEY, self.project.root], cwd=self.old, capture_output=True,
                              check=True)
        self.assertEqual(seen.stdout, (self.new / "main.pak").read_bytes())


class CopyingOver(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.project.write("galley.toml", "[importers]\nraw = ['*.bin']")
        for index in range(40):
            (self.project / f"{index}.bin").write_bytes(random.Random(index).randbytes(200_000))
        self.project.cook()
        self.paks = self.folder()
        self.project.run("pack", "-o", self.paks)

    @contextlib.contextmanager
    def being_copied_over(self, file):
        """Keeps truncating `file` and writing its own bytes back, as `cp` does."""
        data = file.read_bytes()
        done = threading.Event()

        def copy():
            while not done.wait(0.002):
                file.write_bytes(data)

        copier = threading.Thread(target=copy)
        copier.start()
        try:
            yield
        finally:
            done.set()
            copier.join()

    def test_a_game_gets_errors_or_the_right_bytes(self):
        expected = hashes_of(self.project)
        for file in (self.paks / "main.pak", self.project / "GameData/desktop/assets.manifest"):
            with self.subTest(file.name), self.being_copied_over(file):
                for _ in range(10):
                    loaded = load_all(expected, file.parent, rounds=5).hashes
                    right = {name: digest for name, digest in loaded.items() if not digest.startswith("error")}
                    self.assertLessEqual(right.items(), expected.items())

    def test_verify_patch_and_pack_succeed_or_fail_but_do_not_crash(self):
        empty = Project(self.folder())
        empty.write("a.asset", "a = 1")
        empty.cook()
        old, out = self.folder(), self.folder()
        empty.run("pack", "-o", old)
        for file, arguments in ((self.paks / "main.pak", ["verify", self.paks]),
                                (self.paks / "main.pak", ["patch", old, self.paks, "-o", out / "update.pak"]),
                                (self.project / "GameData/desktop/assets.manifest", ["pack", "-o", out])):
            with self.subTest(arguments[0]), self.being_copied_over(file):
                codes = {self.project.run(*arguments, code=None).returncode for _ in range(20)}
                self.assertLessEqual(codes, {0, 1, 2})
