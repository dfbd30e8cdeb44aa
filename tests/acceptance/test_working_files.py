"""What a .blend does to a cook where there is no Blender, or where an export stands in for it."""

from project import Project, ProjectTest

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


class WithoutBlender(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.blender = self.folder() / "blender"
        (self.project / "hut.blend").write_bytes(b"BLENDER-v304")

    def said(self, code):
        report = self.project.cook(code=code, env={"GALLEY_BLENDER": str(self.blender)})
        return [(each["severity"], each["message"] + each.get("help", "")) for each in report["diagnostics"] + report["notes"]]

    def assert_says(self, severity, text):
        (said,) = self.said(int(severity == "error"))
        self.assertEqual(said[0], severity)
        self.assertIn(text, said[1])

    def test_it_says_what_to_install_and_tries_again_once_that_is_there(self):
        self.assert_says("error", "install Blender")
        self.blender.write_text("#!/bin/sh\necho Blender 3.4.1\n")
        self.blender.chmod(0o755)
        self.assert_says("error", "damaged or cut short")

    def test_it_is_skipped_for_just_as_long_as_an_export_is_beside_it(self):
        (self.project / "hut.OBJ").write_text(TRIANGLE)
        for _ in range(2):
            self.assert_says("note", "cook_beside_export")
        self.assertFalse((self.project / "hut.blend.meta").exists())
        (self.project / "hut.OBJ").rename(self.project / "shed.obj")
        self.assert_says("error", "install Blender")

    def test_the_summary_of_every_cook_says_that_it_is_skipped(self):
        (self.project / "hut.obj").write_text(TRIANGLE)
        for _ in range(2):
            self.assertRegex(self.project.run("cook").stdout, r"hut\.blend: .*is skipped, because an export")

    def test_a_setting_asks_for_it_all_the_same(self):
        (self.project / "hut.obj").write_text(TRIANGLE)
        self.assert_says("note", "cook_beside_export")
        (self.project / "galley.toml").write_text("[settings]\ncook_beside_export = true\n")
        self.assert_says("error", "install Blender")
