"""The files beside an outside command's script are inputs of that command."""

import json
import os
import sys

from test_outside_commands import PRELUDE, CommandTest

USES_MODULE = "import words\noutput.write_text(words.TEXT)"


class ScriptModuleTest(CommandTest):
    def with_module(self, folder="tools/", script=USES_MODULE, keys='kind = "note"'):
        project = self.scripted(script, keys, place=folder + "run.py")
        project.write(folder + "words.py", 'TEXT = "old"')
        project.write("a.in", "x")
        return project

    def run_as(self, *program):
        run = json.dumps([*program, "{input}", "{output}", "{depfile}"])
        self.project.write("galley.toml", f'[[commands]]\nname = "c"\nextensions = "in"\nkind = "note"\nrun = {run}\n')

    def assert_edit_counts(self, path, text='TEXT = "new"'):
        self.project.cook("--strict")
        self.assertEqual(self.cooked("a.in"), b"old")
        self.project.write(path, text)
        self.project.cook("--strict")
        self.assertEqual(self.cooked("a.in"), b"new")
        self.assert_is_settled()

    def assert_is_settled(self):
        self.ran()
        self.project.cook("--strict")
        self.assertEqual(self.ran(), [])


class WhatCounts(ScriptModuleTest):
    def test_a_module_counts_wherever_the_script_is(self):
        for folder in ("tools/", "", ".hidden/", "../outside/", "../", "ignored/"):
            with self.subTest(folder):
                project = self.with_module(folder)
                project.write("galley.toml", 'ignore = ["ignored/"]\n' + (project / "galley.toml").read_text())
                self.assert_edit_counts(folder + "words.py")

    def test_packages_below_the_script_count(self):
        for folder in ("tools/", ""):
            with self.subTest(folder):
                project = self.with_module(folder, "from studio.text import case\noutput.write_text(case.TEXT)")
                project.write(folder + "studio/text/case.py", 'TEXT = "old"')
                self.assert_edit_counts(folder + "studio/text/case.py")

    def test_a_new_module_and_a_removed_one_count(self):
        project = self.with_module(script="try: import extra\nexcept ImportError: extra = None\n"
                                          "output.write_text('new' if extra else 'old')")
        self.assert_edit_counts("tools/extra.py")
        (project / "tools/extra.py").unlink()
        project.cook()
        self.assertEqual(self.cooked("a.in"), b"old")

    def test_any_data_in_a_folder_of_tools_counts(self):
        project = self.with_module(script="output.write_text(next(Path('tools/tables').iterdir()).read_text())")
        project.write("tools/tables/first.csv", "old")
        self.assert_edit_counts("tools/tables/first.csv", "new")

    def test_data_in_the_top_folder_counts_if_the_code_names_it(self):
        project = self.with_module("", "output.write_text(Path('table.json').read_text())")
        project.write("table.json", "old")
        self.assert_edit_counts("table.json", "new")

    def test_python_can_be_given_a_module_or_a_folder(self):
        for arguments, main, statement in ((["-m", "tools.run"], "tools/run.py", "from common import words"),
                                           (["-mtools"], "tools/__main__.py", "from common import words"),
                                           (["common"], "common/__main__.py", "import words")):
            with self.subTest(arguments):
                project = self.with_module("common/")
                project.write(main, f"{PRELUDE}{statement}\noutput.write_text(words.TEXT)")
                self.run_as(sys.executable, "-S", *arguments)
                self.assert_edit_counts("common/words.py")

    def test_the_script_can_be_the_program_or_a_link(self):
        project = self.with_module("../outside/")
        project.write("../outside/convert", f"#!{sys.executable}\n{PRELUDE}{USES_MODULE}")
        (project / "../outside/convert").chmod(0o755)
        (project / ".convert").symlink_to("../outside/convert")
        self.run_as("./.convert")
        self.assert_edit_counts("../outside/words.py")

    def test_another_commands_script_counts_only_if_it_is_imported(self):
        project = self.with_module()
        other = json.dumps([sys.executable, "tools/other.py", "{input}", "{output}"])
        project.write("galley.toml", (project / "galley.toml").read_text() +
                      f'[[commands]]\nname = "other"\nextensions = "two"\nkind = "note"\nrun = {other}\n')
        project.write("tools/other.py", "TEXT = 'first'")
        project.cook()
        project.write("tools/other.py", "TEXT = 'old'")
        self.assert_is_settled()
        project.write("tools/words.py", "from other import TEXT")
        self.assert_edit_counts("tools/other.py")

    def test_a_module_that_is_saved_during_the_run_is_not_missed(self):
        project = self.with_module(script=USES_MODULE + "\nif Path('../once').exists():\n"
                                   " Path('../once').unlink(); Path('tools/words.py').write_text('TEXT = \"new\"')")
        project.write("../once", "")
        project.cook()
        self.assertEqual(self.cooked("a.in"), b"new")
        project.write("tools/words.py", 'TEXT = "old"')
        project.cook()
        self.assertEqual(self.cooked("a.in"), b"old")


class WhatDoesNotCount(ScriptModuleTest):
    def test_art_sidecars_and_outputs_around_the_script(self):
        for folder in ("", "art/"):
            with self.subTest(folder):
                project = self.with_module(folder)
                project.paint(folder + "moss.png", "green")
                project.cook()
                self.ran()
                project.paint(folder + "moss.png", "red")
                project.paint(folder + "props/new.png", "red")
                project.write(folder + "notes.txt", "paint more moss")
                project.write(folder + "other.in", "x")
                project.cook()
                project.run("pack", "-o", project / "paks")
                project.cook()
                self.assertEqual(self.ran(), ["other.in"])

    def test_the_files_beside_an_interpreter_or_a_data_argument(self):
        project = self.with_module()
        project.write("../python/start", f'#!/bin/sh\nexec {sys.executable} "$1" "$3" "$4" "$5"\n')
        (project / "../python/start").chmod(0o755)
        project.write("palettes/main.pal", "x")
        self.run_as(str(project / "../python/start"), "tools/run.py", "--palette=palettes/main.pal")
        project.cook()
        project.write("../python/pip.py", "pass")
        project.write("palettes/make.py", "pass")
        self.assert_is_settled()

    def test_files_that_the_script_makes(self):
        project = self.with_module(script=USES_MODULE + "\nimport py_compile; py_compile.compile('tools/words.py')\n"
                                   "Path(f'tools/report-{time.time_ns()}.txt').write_text('done')\n"
                                   "open('tools/history.txt', 'a').write(source.name)")
        for name in "bcd":
            project.write(f"{name}.in", "x")
        project.cook("--strict")
        self.assertEqual(self.ran(), ["a.in", "b.in", "c.in", "d.in"])
        self.assert_is_settled()
        project.write("b.in", "y")
        project.cook()
        self.assertEqual(self.ran(), ["b.in"])

    def test_temporary_code_that_runs_write_side_by_side(self):
        project = self.with_module(script=USES_MODULE + "\njob = Path(f'tools/job{os.getpid()}.py')\n"
                                   "job.write_text('pass'); time.sleep(0.03 * int(source.read_text())); job.unlink()")
        for number, name in enumerate("abcdef"):
            project.write(f"{name}.in", str(number + 1))
        project.cook("--strict", "-j", "4")
        self.assertEqual(self.ran(), [f"{name}.in" for name in "abcdef"])
        self.assert_is_settled()

    def test_an_old_file_that_each_run_writes_until_a_person_edits_it(self):
        project = self.with_module(script="notes = Path('tools/notes.txt')\noutput.write_text(notes.read_text()[:3])\n"
                                          "notes.write_text(notes.read_text() + '.')")
        project.write("tools/notes.txt", "old")
        project.write("b.in", "x")
        project.cook("--strict", "-j", "1")
        self.assert_is_settled()
        project.write("tools/notes.txt", "new")
        project.cook("--strict", "-j", "1")
        self.assertEqual(self.cooked("a.in"), b"new")

    def test_where_the_checkout_is(self):
        project, cache = self.with_module(), self.folder()
        project.cook("--cache", cache)
        other = self.copy_of(project.root)
        other.write("tools/__pycache__/words.cpython-399.pyc", "x")
        os.utime(other / "tools/words.py", (1, 1))
        self.assertEqual(other.cook("--cache", cache)["from_cache"], 1)


class Watched(ScriptModuleTest):
    def test_a_module_or_the_script_wakes_watch_wherever_it_is(self):
        for folder, flags in (("tools/", []), ("", []), (".hidden/", []), ("../outside/", []),
                              ("../outside/", ["--poll"])):
            with self.subTest(folder=folder, flags=flags):
                project = self.with_module(folder)
                self.start(*flags)
                self.save(folder + "words.py", 'TEXT = "new"')
                self.expect("cooked a.in")
                self.assertEqual(self.cooked("a.in"), b"new")
                self.save(folder + "run.py", PRELUDE + "output.write_text('newer')")
                self.expect("cooked a.in")
                self.assertEqual(self.cooked("a.in"), b"newer")
                self.watch.terminate()
                self.assertEqual((self.watch.wait(60), project.cook()["unchanged"]), (0, 1))

    def save(self, path, text):
        self.project.write("../saving", text)
        (self.project / "../saving").rename(self.project / path)
