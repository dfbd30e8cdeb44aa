"""What the first release stored. ../frozen/README.md says what each part is."""

import hashlib
import json
import shutil

from project import FROZEN, Project, ProjectTest


class FirstRelease(ProjectTest):
    def test_nobody_has_changed_it(self):
        digests = json.dumps(Project(FROZEN).digests(), sort_keys=True)
        self.assertEqual(hashlib.sha256(digests.encode()).hexdigest()[:16], "e9b8bfe8ad14d45f")

    def test_its_project_cooks_over_its_game_data_to_the_same_names_and_ids(self):
        project = self.copy_of(FROZEN / "project")
        shutil.copytree(FROZEN / "cooked", project / "GameData")
        before = project.digests()
        for platform in ("mobile", "desktop"):
            project.cook("--strict", "--platform", platform)
        self.assertEqual(project.digests(), before)
        self.assertEqual({name: [asset["id"], asset["kind"]] for name, asset in project.assets().items()},
                         json.loads((FROZEN / "assets.json").read_text()))

    def test_its_paks_verify_and_take_a_patch_from_this_version(self):
        project = self.copy_of(FROZEN / "project")
        old, new = shutil.copytree(FROZEN / "paks", self.folder() / "old"), self.folder()
        shutil.copy(FROZEN / "update.pak", old)
        project.run("verify", old)
        project.cook()
        project.run("pack", "-o", new)
        project.run("patch", old, new, "-o", old / "next.pak")
        project.run("verify", old)
