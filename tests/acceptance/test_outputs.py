"""No command's output replaces a file of the project that galley did not write for that purpose."""

import os

from project import Project, ProjectTest


class Outputs(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.project.write("galley.toml", 'ignore = ["concept/"]\n')
        for path, colour in (("hero.png", "red"), ("villain.png", "blue"), ("concept/sketch.png", "gray")):
            self.project.paint(path, colour)
        self.project.write("notes.json", "{}")
        self.project.paint("bought.dds", "gray")
        self.project.cook()

    def assert_refused(self, *arguments):
        before = self.project.digests(), self.project.digests("GameData")
        self.assertIn(str(arguments[-1]), self.project.run(*arguments, code=2).stderr)
        self.assertEqual((self.project.digests(), self.project.digests("GameData")), before)

    def test_text_outputs_replace_no_file_of_the_project(self):
        for command in (("gen-ids", "-o"), ("cook", "--trace")):
            for file in ("villain.png", "villain.png.meta", "galley.toml", "notes.json", "concept/sketch.png",
                         "GameData/desktop/assets.manifest", "new.png.meta"):
                with self.subTest(command=command, file=file):
                    self.assert_refused(*command, self.project / file)

    def test_export_and_texture_replace_no_other_picture(self):
        for file in ("hero.png", "villain.png", "concept/sketch.png", "new/../villain.png"):
            self.assert_refused("export", "hero.png", "-o", self.project / file)
        self.assert_refused("texture", self.project / "hero.png", "-o", self.project / "bought.dds")

    def test_a_link_or_another_project_is_no_way_round(self):
        link = self.folder() / "link"
        link.symlink_to(self.project.root)
        self.assert_refused("export", "hero.png", "-o", link / "villain.png")

        other = self.copy_of(self.project.root)
        self.assert_refused("export", "hero.png", "-o", other / "villain.png")
        self.assertEqual(other.digests(), self.project.digests())

    def test_a_device_is_not_replaced(self):
        pipe = self.folder() / "pipe"
        os.mkfifo(pipe)
        self.assert_refused("cook", "--trace", pipe)
        self.assertTrue(pipe.is_fifo())

    def test_each_command_replaces_its_own_output(self):
        for colour in ("green", "white"):
            self.project.paint("hero.png", colour)
            self.project.paint(f"{colour}.png", colour)
            before = self.project.digests("out") if (self.project / "out").exists() else {}
            self.project.run("cook", "--trace", self.project / "out/trace.json")
            self.project.run("gen-ids", "-o", self.project / "out/ids.h")
            self.project.run("export", "hero.png", "-o", self.project / "out/hero.png")
            self.project.run("texture", self.project / "hero.png", "-o", self.project / "out/hero.dds")
            for name in ("trace.json", "ids.h", "hero.png", "hero.dds"):
                self.assertNotEqual(self.project.digests("out")[name], before.get(name))
        self.assert_refused("gen-ids", "-o", self.project / "out/trace.json")

    def test_an_export_that_has_become_someones_work_is_kept(self):
        copy = self.project / "copy.png"
        self.project.run("export", "hero.png", "-o", copy)
        self.project.run("export", "villain.png", "-o", copy)
        self.project.cook()
        self.assert_refused("export", "hero.png", "-o", copy)
        self.project.paint("copy.png", "green")
        self.assert_refused("export", "villain.png", "-o", copy)

    def test_a_file_outside_any_project_is_replaced(self):
        file = self.folder() / "look.png"
        file.write_text("old")
        self.project.run("export", "hero.png", "-o", file)
        self.assertTrue(file.read_bytes().startswith(b"\x89PNG"))
