"""Paid content: what `pack` and `patch` give to a player who lacks a group, and which paks mount together."""

import shutil
import uuid

from game import hashes_of, load_all
from project import FROZEN, Project, ProjectTest

GROUPS = """
[[pack.groups]]
name = "dlc"
match = "dlc/"

[[pack.groups]]
name = "extra"
match = "extra/"
"""


class PakGroups(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.out = self.folder()
        self.configure()
        self.project.write("base.asset", "text = 'free'")
        self.project.write("dlc/sword.asset", "text = 'paid sword'")
        self.project.write("extra/hat.asset", "text = 'paid hat'")

    def configure(self, settings=""):
        """Paks are not compressed, so that a test can look for text in them."""
        self.project.write("galley.toml", f"[pack]\ncompression = 'raw'\n{settings}\n{GROUPS}")

    def build(self, name, *flags, code=0):
        self.project.cook()
        return self.project.run("pack", "-o", self.out / name, *flags, code=code)

    def patch(self, old, new, name="update.pak"):
        return self.project.json("patch", self.out / old, self.out / new, "-o", self.out / "patches" / name)

    def install(self, *files):
        folder = self.folder()
        for file in files:
            shutil.copy(self.out / file, folder)
        return folder

    def assert_has_exactly(self, folder, names):
        """The game mounts `folder`, and gets the present version of `names` and of no other asset."""
        expected = hashes_of(self.project)
        loaded = load_all(expected, folder)
        self.assertEqual(loaded.mount_errors, [])
        self.assertEqual({name: digest for name, digest in loaded.hashes.items() if not digest.startswith("error")},
                         {name: expected[name] for name in names})
        self.project.run("verify", folder)

    def assert_lacks(self, file, *secrets):
        data = (self.out / file).read_bytes()
        self.assertEqual([secret for secret in secrets if secret in data], [], file)

    def test_pack_and_patch_say_when_a_group_has_lost_its_content_to_main(self):
        self.assertEqual(self.build("1").stderr, "")
        self.project.run("mv", "dlc", "expansion")
        self.assertIn("the group dlc matches no source", self.build("2").stderr)
        self.assertEqual(self.patch("1", "2")["moved_to_main"], {"dlc": ["expansion/sword.asset"]})

    def test_a_link_does_not_take_a_paid_file_into_main(self):
        (self.project / "free.asset").symlink_to("dlc/sword.asset")
        self.assertRegex(self.build("1", code=1).stderr, "free.asset.*dlc/sword.asset")

    def test_a_group_that_a_version_1_patch_replaced_whole_still_gets_its_patch(self):
        shutil.copytree(FROZEN.with_name("1-replaced-group"), self.out / "1")
        self.build("2")
        self.assertEqual(self.patch("1", "2")["new_groups"], ["extra"])

        updated = ("1/main.pak", "1/first.pak", "patches/update.pak")
        self.assert_has_exactly(self.install(*updated), ["base.asset"])
        self.assert_has_exactly(self.install(*updated, "1/dlc.pak", "patches/update.dlc.pak"),
                                ["base.asset", "dlc/sword.asset"])

    def test_a_patch_for_main_holds_nothing_of_a_paid_group(self):
        self.project.write("dlc/old.asset", "text = 'paid relic'")
        self.build("1")
        ids = [uuid.UUID(asset["id"]).bytes for name, asset in self.project.assets().items() if "dlc/" in name]
        self.project.write("base.asset", "text = 'free, and better'")
        self.project.write("dlc/sword.asset", "text = 'paid sword, sharper'")
        self.project.write("dlc/shield.asset", "text = 'paid shield'")
        (self.project / "dlc/old.asset").unlink()
        self.build("2")
        report = self.patch("1", "2")

        self.assert_has_exactly(self.install("1/main.pak", "patches/update.pak"), ["base.asset"])
        self.assert_lacks("patches/update.pak", b"paid", b"sword", b"shield", *ids)
        self.assertCountEqual([file.name for file in (self.out / "patches").iterdir()],
                              ["update.pak", "update.dlc.pak"])
        self.assertEqual([patch["group"] for patch in report["patches"]], ["main", "dlc"])
        patches = ("patches/update.pak", "patches/update.dlc.pak")
        self.assert_has_exactly(self.install("1/main.pak", *patches), ["base.asset"])
        self.assert_has_exactly(self.install("1/main.pak", "1/dlc.pak", "1/extra.pak", *patches),
                                hashes_of(self.project))
        self.project.run("verify", self.out / "1", self.out / "patches/update.pak")
        refused = self.project.run("verify", self.out / "1/main.pak", *(self.out / each for each in patches), code=1)
        self.assertIn("update.dlc.pak: the patch is for the group dlc, which is not installed", refused.stderr)

    def test_a_group_that_an_update_adds_ships_as_its_own_pak(self):
        (self.project / "extra/hat.asset").unlink()
        self.build("1")
        self.project.write("extra/cape.asset", "text = 'paid cape'")
        shutil.rmtree(self.project / "dlc")
        self.build("2")
        report = self.patch("1", "2")
        self.assert_lacks("patches/update.pak", b"cape")
        self.assertEqual((report["new_groups"], report["removed_groups"]), (["extra"], ["dlc"]))
        owner = self.install("1/main.pak", "1/dlc.pak", "patches/update.pak", "2/extra.pak")
        self.assert_has_exactly(owner, ["base.asset", "extra/cape.asset"])
        self.assertRegex(load_all(["dlc/sword.asset"], owner).hashes["dlc/sword.asset"], "^error")

    def test_bytes_that_two_paid_groups_share_stay_out_of_main(self):
        self.project.write("extra/hat.asset", "text = 'paid sword'")
        self.build("1")
        self.assert_lacks("1/main.pak", b"paid")
        self.assert_has_exactly(self.install("1/main.pak", "1/extra.pak"), ["base.asset", "extra/hat.asset"])

    def test_a_stream_reference_leaves_its_target_in_the_paid_group(self):
        self.project.write("base.asset", "weapon = 'stream:dlc/sword.asset'")
        for flags in ([], ["--root", "base.asset"]):
            self.build("1", *flags)
            self.assert_lacks("1/main.pak", b"sword")
            self.assert_has_exactly(self.install("1/main.pak"), ["base.asset"])
            self.assert_has_exactly(self.install("1/main.pak", "1/dlc.pak"), ["base.asset", "dlc/sword.asset"])

    def test_a_required_reference_into_a_paid_group_is_refused_with_its_chain(self):
        self.project.write("base.asset", "hero = 'asset:hero.asset'")
        self.project.write("hero.asset", "weapon = 'asset:dlc/sword.asset'")
        self.assertIn("base.asset -> hero.asset -> dlc/sword.asset", self.build("1", code=1).stderr)
        self.assertFalse((self.out / "1").exists())
        self.build("unreached", "--root", "extra/hat.asset")

        self.configure("may_move_to_main = 'dlc/sword.asset'")
        self.build("1")
        self.assert_has_exactly(self.install("1/main.pak"), ["base.asset", "hero.asset", "dlc/sword.asset"])

    def test_one_paid_group_may_not_require_another(self):
        self.project.write("extra/hat.asset", "pin = 'asset:../dlc/sword.asset'")
        self.assertIn("extra/hat.asset -> dlc/sword.asset", self.build("1", code=1).stderr)

    def test_an_atlas_in_main_may_not_take_in_a_paid_sprite(self):
        self.project.paint("dlc/icon.png", "red")
        self.project.write("icons.atlas", "sprites = ['dlc/*.png']")
        self.assertRegex(self.build("1", code=1).stderr, "icons.atlas: error: .* cooked from dlc/icon.png")
        self.configure("may_move_to_main = 'dlc/*.png'")
        self.build("1")

    def test_a_group_of_another_build_is_refused_unless_it_is_unchanged(self):
        self.build("1")
        self.project.write("base.asset", "text = 'free, and better'")
        self.project.write("dlc/sword.asset", "text = 'paid sword, sharper'")
        self.build("2")
        mixed = self.install("2/main.pak", "1/dlc.pak")
        for paks in ([mixed], [mixed / "main.pak", mixed / "dlc.pak"], [mixed / "dlc.pak", mixed / "main.pak"]):
            self.assertIn("dlc.pak: the pak is of another build", self.project.run("verify", *paks, code=1).stderr)
            loaded = load_all(["dlc/sword.asset"], *paks)
            self.assertRegex("".join(loaded.mount_errors), "dlc.pak")
            self.assertRegex(loaded.hashes["dlc/sword.asset"], "^error")
        self.assert_has_exactly(self.install("2/main.pak", "1/extra.pak"), ["base.asset", "extra/hat.asset"])

    def test_writing_an_update_again_removes_the_patch_of_a_group_that_no_longer_changes(self):
        self.build("1")
        self.project.write("dlc/sword.asset", "text = 'paid sword, sharper'")
        self.build("2")
        self.patch("1", "2")
        self.assertTrue((self.out / "patches/update.dlc.pak").exists())
        self.patch("1", "1")
        self.assertEqual([file.name for file in (self.out / "patches").iterdir()], ["update.pak"])

    def test_a_patch_needs_every_group_of_both_builds(self):
        self.build("1")
        self.project.write("dlc/sword.asset", "text = 'paid sword, sharper'")
        self.build("2")
        self.patch("1", "2")
        for files, cause in ((["1/main.pak", "1/extra.pak"], "dlc.pak is not beside it"),
                             (["1/dlc.pak"], "no main.pak"), (["patches/update.dlc.pak"], "no main.pak")):
            run = self.project.run("patch", self.install(*files), self.out / "2", "-o", self.out / "a.pak", code=1)
            self.assertIn(cause, run.stderr)
