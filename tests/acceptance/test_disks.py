"""Projects on a disk of their own, an ext4 image on a loop device, which loses power or is mounted read-only.

A copy of the image holds just what the kernel has sent to the disk, so it is what a power cut would leave.
"""

import os
import shutil
import subprocess
import time
import zipfile

from project import GALLEY, Project, ProjectTest

TOOLS = {**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}


def system(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False, env=TOOLS)


class DiskTest(ProjectTest):
    def setUp(self):
        if os.geteuid() != 0:
            self.skipTest("mounting a loop device takes root")
        self.image = self.folder() / "disk.img"
        with self.image.open("wb") as image:
            image.truncate(96 << 20)
        self.assertEqual(system("mkfs.ext4", "-q", "-b", "4096", "-N", "20000", self.image).returncode, 0)
        # Without these options, ext4 would hide some missing syncs by writing on its own.
        self.disk = self.mount(self.image, "noauto_da_alloc,commit=600")
        self.project = Project(self.disk / "what? 100% #1")

    def mount(self, image, options="rw"):
        folder = self.folder()
        if (mounted := system("mount", "-o", f"loop,{options}", image, folder)).returncode != 0:
            self.skipTest(f"no loop device can be mounted: {mounted.stderr}")
        self.addCleanup(system, "umount", folder)
        return folder

    def save_pictures(self, count, folder="art"):
        """These are the artist's files, which were on the disk long before."""
        for number in range(count):
            self.project.paint(f"{folder}/{number}.png", (number % 256, number // 256, 0), size=4)
        system("sync", "--file-system", self.disk)

    def after_power_cut(self):
        copy = self.folder() / "copy.img"
        system("cp", "--sparse=always", self.image, copy)
        return Project(self.mount(copy) / self.project.root.name)


class PowerCuts(DiskTest):
    def assert_survives(self, *command):
        self.project.run(*command)
        survivor = self.after_power_cut()
        self.assertEqual(survivor.digests(), self.project.digests(), command)
        return survivor

    def test_new_sidecars_survive_whether_few_or_many(self):
        for count in (3, 300):
            self.save_pictures(count, f"set{count}")
            survivor = self.assert_survives("cook")
        survivor.cook("--frozen")
        self.assertEqual(survivor.digests("GameData"), self.project.digests("GameData"))

    def test_what_each_command_writes_survives(self):
        outside = Project(self.folder())
        outside.paint("bought.png", "red")
        with zipfile.ZipFile(outside / "pack.zip", "w") as archive:
            for number in range(50):
                archive.write(outside / "bought.png", f"deep/er/{number}.png")

        self.assert_survives("init")
        self.save_pictures(3)
        self.project.write("art/0.png.meta", "# A comment, and no id yet.\n")
        system("sync", "--file-system", self.disk)
        self.assert_survives("cook")
        self.assert_survives("import", outside / "bought.png", "--to", "new/folder")
        self.assert_survives("import", outside / "pack.zip")
        self.assert_survives("mv", "art/0.png", "moved/first.png")
        self.assert_survives("mv", "deep", "moved")
        self.assert_survives("place", "levels/new.level", "builtin:cube")
        self.assert_survives("place", "levels/new.level", "builtin:sphere")
        self.assert_survives("new-id", "art/1.png")
        self.assert_survives("cook")
        self.assert_survives("gen-ids", "-o", self.project / ".code/ids.h")
        self.assert_survives("pack", "-o", self.project / ".builds/1")
        self.save_pictures(5, "more")
        self.assert_survives("cook")
        self.assert_survives("pack", "-o", self.project / ".builds/2")
        self.assert_survives("patch", self.project / ".builds/1", self.project / ".builds/2",
                             "-o", self.project / ".builds/patches/update.pak")

    def test_a_sidecar_survives_once_watch_has_reported_its_source(self):
        self.save_pictures(1)
        with subprocess.Popen([GALLEY, "watch", self.project.root, "--json"], stdout=subprocess.PIPE) as watch:
            try:
                self.assertIn(b"ready", watch.stdout.readline())
                self.assertEqual(self.after_power_cut().digests(), self.project.digests())
            finally:
                watch.kill()

    def test_a_cut_in_the_middle_of_a_cook_costs_only_time(self):
        self.save_pictures(2000)
        with subprocess.Popen([GALLEY, "cook", self.project.root], stdout=subprocess.DEVNULL) as cook:
            while not any((self.project / "art").glob("*.meta")):
                time.sleep(0.001)
            cook.kill()
        # Syncing a folder commits the journal, which has the names of the new files but not their bytes.
        system("sync", self.project / "art")
        survivor = self.after_power_cut()
        if all(sidecar.stat().st_size > 0 for sidecar in (survivor / "art").glob("*.meta")):
            self.skipTest("the cook had just synced its sidecars when it was killed")

        self.assertEqual(survivor.cook()["diagnostics"], [])
        self.project.cook()
        self.assertEqual(survivor.digests(), self.project.digests())
        self.assertEqual(survivor.digests("GameData"), self.project.digests("GameData"))


class ReadOnly(DiskTest):
    def test_a_cooked_project_is_current_and_packs(self):
        self.save_pictures(3)
        self.project.cook()
        self.assertEqual(system("mount", "-o", "remount,ro", self.disk).returncode, 0)

        self.assertEqual(self.project.json("status")["stale"], [])
        self.assertEqual(self.project.json("pack", "-o", self.folder())["assets"], 3)
        self.assertIn("Read-only file system", self.project.run("cook", code=2).stderr)

    def test_a_stale_source_is_refused_with_its_cause(self):
        self.save_pictures(3)
        self.project.cook()
        shutil.copy(self.project / "art/0.png", self.project / "art/1.png")
        self.assertEqual(system("mount", "-o", "remount,ro", self.disk).returncode, 0)

        [refusal] = self.project.json("pack", "-o", self.folder(), code=1)["diagnostics"]
        self.assertEqual(refusal["path"], "art/1.png")
        self.assertIn("the source has changed", refusal["message"])
