"""Two platforms of one project are cooked or watched at the same time, by two processes."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time

from project import GALLEY, Project, ProjectTest

PLATFORMS = ("desktop", "mobile")


class TwoWritersTest(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())

    def fill(self, count):
        """Textures, of which some have a sidecar with settings and no id, and a material for every tenth."""
        for index in range(count):
            self.project.paint(f"t{index}.png", (index % 256, index // 256, 0))
            if index % 7 == 0:
                self.project.write(f"t{index}.png.meta", "version = 1\n# Keep me.\n[settings]\nmax_size = 4\n")
            if index % 10 == 0:
                self.project.write(f"m{index}.material", f'version = 1\n[textures]\nbase_color = "t{index}.png"\n')

    def spawn(self, command, platform):
        line = [GALLEY, command, self.project.root, "--json", "--platform", platform]
        process = self.enterContext(subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        self.addCleanup(process.kill)
        return process

    def cook_both(self):
        for cook in [self.spawn("cook", platform) for platform in PLATFORMS]:
            _, errors = cook.communicate(timeout=300)
            self.assertEqual(cook.returncode, 0, errors)

    def watch(self, *platforms):
        watches = [self.spawn("watch", platform) for platform in platforms]
        for watch in watches:
            self.assertEqual(json.loads(watch.stdout.readline()), {"event": "ready"})
        return watches

    def stop(self, watches):
        for watch in watches:
            watch.send_signal(signal.SIGINT)
            _, errors = watch.communicate(timeout=60)
            self.assertEqual(watch.returncode, 0, errors)

    def ids(self, platform):
        return {asset["name"]: asset["id"] for asset in self.project.json("list", "--platform", platform)}

    def until(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def assert_equals_cooks_in_turn(self, sources):
        """`sources` is a project whose platforms have not been cooked yet."""
        for platform in PLATFORMS:
            sources.cook("--platform", platform)
        self.assertEqual(self.project.digests(), sources.digests())
        self.assertEqual(self.project.digests("GameData"), sources.digests("GameData"))


class Cooks(TwoWritersTest):
    def test_on_a_fresh_project_they_give_what_they_would_in_turn(self):
        self.fill(300)
        untouched = self.copy_of(self.project.root)
        self.cook_both()
        self.assert_equals_cooks_in_turn(untouched)
        self.assertEqual(self.ids("desktop"), self.ids("mobile"))
        self.assertIn("# Keep me.", (self.project / "t7.png.meta").read_text())

    def test_the_store_has_the_results_of_both_and_gc_keeps_them(self):
        self.fill(100)
        self.cook_both()
        self.project.run("gc", "--max-size", "0")
        with sqlite3.connect(self.project / ".galley/store/index.db") as index:
            self.assertEqual(index.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
        shutil.rmtree(self.project / "GameData")
        for platform in PLATFORMS:
            self.assertEqual(self.project.cook("--platform", platform)["jobs"], {})

    def test_they_get_over_a_damaged_store_together(self):
        self.fill(50)
        untouched = self.copy_of(self.project.root)
        self.project.write(".galley/store/index.db", "not a database" * 100)
        self.cook_both()
        self.assert_equals_cooks_in_turn(untouched)

    def test_a_copy_gets_one_new_id_and_the_original_keeps_its_own(self):
        self.fill(2)
        self.cook_both()
        before = self.ids("desktop")["t1.png"]
        for suffix in ("", ".meta"):
            shutil.copy(self.project / f"t1.png{suffix}", self.project / f"copy.png{suffix}")
        self.cook_both()
        ids = self.ids("desktop")
        self.assertEqual(ids, self.ids("mobile"))
        self.assertEqual(ids["t1.png"], before)
        self.assertIn(ids["copy.png"], (self.project / "copy.png.meta").read_text())
        self.assertNotEqual(ids["copy.png"], before)


class Watches(TwoWritersTest):
    def test_a_watch_lets_another_platform_cook_but_not_its_own(self):
        self.fill(3)
        watches = self.watch("desktop")
        self.assertEqual(self.project.cook("--platform", "mobile")["failed"], 0)
        self.assertEqual(self.ids("desktop"), self.ids("mobile"))
        for command in ("cook", "watch", "gc"):
            self.assertIn(str(watches[0].pid), self.project.run(command, code=2).stderr)
        self.stop(watches)

    def test_gc_is_refused_by_the_writer_of_any_platform(self):
        self.fill(1)
        self.project.cook()
        watches = self.watch("mobile")
        self.assertIn(str(watches[0].pid), self.project.run("gc", code=2).stderr)
        self.stop(watches)

    def test_both_follow_new_files_and_moves(self):
        self.fill(20)
        watches = self.watch(*PLATFORMS)
        before = self.ids("desktop")["t1.png"]
        self.project.paint("new.png", "red")
        self.project.run("mv", "t1.png", "moved.png")
        self.until(lambda: all({"new.png", "moved.png"} <= self.ids(platform).keys() for platform in PLATFORMS))
        self.stop(watches)
        self.assertEqual(self.ids("desktop"), self.ids("mobile"))
        self.assertEqual(self.ids("mobile")["moved.png"], before)
        self.assert_equals_cooks_in_turn(self.copy_of(self.project.root))

    def test_a_temporary_file_is_left_alone_while_it_may_be_the_other_writers(self):
        self.fill(1)
        watches = self.watch("desktop")
        self.project.write(".galley-tmp-1-1", "half a sidecar")
        self.project.cook("--platform", "mobile")
        self.assertTrue((self.project / ".galley-tmp-1-1").exists())
        self.stop(watches)
        self.project.cook("--platform", "mobile")
        self.assertFalse((self.project / ".galley-tmp-1-1").exists())

    def test_a_script_that_writes_beside_itself_does_not_keep_them_running(self):
        runs = self.folder() / "runs"
        self.project.write("tools/run.py", f"""import pathlib, sys, time
pathlib.Path(sys.argv[0]).with_name("report.txt").write_text(str(time.time_ns()))
open({str(runs)!r}, "a").write("x")
pathlib.Path(sys.argv[2]).write_bytes(pathlib.Path(sys.argv[1]).read_bytes())
""")
        run = json.dumps([sys.executable, "tools/run.py", "{input}", "{output}"])
        self.project.write("galley.toml", f'[[commands]]\nname = "c"\nextensions = "in"\nkind = "note"\nrun = {run}\n')
        self.project.write("a.in", "old")
        self.project.cook()
        watches = self.watch(*PLATFORMS)
        self.project.write("a.in", "new")
        self.until(lambda: len(runs.read_text()) > 1)

        def is_quiet():
            before = runs.read_text()
            time.sleep(3)
            return runs.read_text() == before

        self.until(is_quiet)
        self.stop(watches)
