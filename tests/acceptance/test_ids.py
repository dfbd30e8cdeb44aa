"""Ids through real git merges: a reference reaches the content that it named, or the cook says why it cannot."""

import re
import shutil
import subprocess

from project import Project, ProjectTest

COLOURS = {"water": "blue", "lava": "red"}


class Merges(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.project.run("init")
        self.git("init", "--initial-branch=base")
        self.commit()

    def git(self, *arguments):
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                        "-c", "merge.renames=false", *arguments],
                       cwd=self.project.root, capture_output=True, check=True)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--message=work")

    def id_of(self, source):
        return re.search('id = "(.*)"', (self.project / f"{source}.meta").read_text())[1]

    def use(self, name):
        texture = self.id_of(f"art/{name}.png")
        self.project.write(f"{name}.material", f'version = 1\n[textures]\nbase_color = "asset:{texture}"\n')

    def merge_two_branches(self, first_colours):
        """Each branch adds art/new.png, cooks it, paints it, renames it, and refers to it by its id."""
        for name in ("lava", "water"):
            self.git("checkout", "-b", name, "base")
            self.project.cook()
            self.project.paint("art/new.png", first_colours[name])
            self.project.cook()
            self.project.paint("art/new.png", COLOURS[name])
            for suffix in ("", ".meta"):
                (self.project / f"art/new.png{suffix}").rename(self.project / f"art/{name}.png{suffix}")
            self.use(name)
            self.project.cook()
            self.commit()
        self.git("merge", "--no-edit", "lava")

    def assert_each_material_has_its_texture(self):
        before = self.project.digests()
        self.assertEqual(self.project.cook("--strict")["diagnostics"], [])
        assets = self.project.assets()
        for name in COLOURS:
            self.assertEqual(assets[f"{name}.material"]["dependencies"], [assets[f"art/{name}.png"]["id"]])
        self.assertEqual(self.project.digests(), before)
        self.assert_equals_clean_cook(self.project)

    def test_different_files_that_once_had_one_path_get_different_ids(self):
        self.merge_two_branches(COLOURS)
        self.assert_each_material_has_its_texture()

    def check_clash_and_settle_it(self):
        before = self.project.digests()
        errors = self.project.run("cook", code=1).stderr
        for word in ("art/lava.png", "art/water.png", "galley new-id"):
            self.assertIn(word, errors)
        self.assertEqual(self.project.digests(), before)
        self.assertNotIn("lava.material", self.project.assets())

        changed = self.project.json("new-id", "art/lava.png")
        self.assertEqual([changed["id"], changed["old_id"]], [self.id_of("art/lava.png"), self.id_of("art/water.png")])
        self.assertEqual([each["path"] for each in changed["diagnostics"]], ["lava.material", "water.material"])
        self.use("lava")
        self.assert_each_material_has_its_texture()

    def test_files_that_began_as_one_clash_until_one_gets_a_new_id(self):
        self.merge_two_branches({"water": "gray", "lava": "gray"})
        self.check_clash_and_settle_it()

    def test_they_clash_in_a_fresh_checkout_too(self):
        self.merge_two_branches({"water": "gray", "lava": "gray"})
        for folder in (".galley", "GameData"):
            shutil.rmtree(self.project / folder)
        self.check_clash_and_settle_it()

    def test_a_copy_gets_a_new_id_and_the_cook_says_so(self):
        self.project.paint("wall.png", "gray")
        self.project.cook()
        for suffix in ("", ".meta"):
            shutil.copy(self.project / f"wall.png{suffix}", self.project / f"wall2.png{suffix}")

        said = self.project.run("cook", "--strict").stderr
        self.assertNotEqual(self.id_of("wall2.png"), self.id_of("wall.png"))
        self.assertIn(self.id_of("wall2.png"), said)
        self.assertEqual(self.project.run("cook").stderr, "")

    def test_new_id_changes_only_the_id(self):
        self.project.paint("wall.png", "gray")
        self.project.write("wall.png.meta", "# Keep me.\r\n[settings]\r\nmax_size = 4\r\n")
        self.project.cook()
        old_id, old_text = self.id_of("wall.png"), (self.project / "wall.png.meta").read_bytes().decode()

        new_id = self.project.json("new-id", "wall.png")["id"]
        self.assertNotEqual(new_id, old_id)
        self.assertEqual((self.project / "wall.png.meta").read_bytes().decode(), old_text.replace(old_id, new_id))
        self.assertIn("wall.png", self.project.run("new-id", "wal.png", code=1).stderr)
