"""The [[commands]] of galley.toml."""

import contextlib
import json
import os
import shutil
import struct
import sys
import time
from pathlib import Path

from PIL import Image
from project import SAMPLE_GAME, Project, ProjectTest
from watching import WatchTest

EXAMPLE = SAMPLE_GAME.parent / "outside-commands"
PRELUDE = """import os, shutil, subprocess, sys, time
from pathlib import Path
source, output, depfile = map(Path, sys.argv[1:4])
with open(os.environ["RUNS"], "a") as runs: runs.write(source.name + "\\n")
"""
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


class CommandTest(WatchTest):
    def scripted(self, script, keys='kind = "note"', more=(), place="tools/run.py"):
        """A project whose .in files go to `script`."""
        self.project = Project(self.folder() / "project")
        self.runs = self.project.root.parent / "runs"
        os.environ["RUNS"] = str(self.runs)
        self.project.write(place, PRELUDE + script)
        run = json.dumps([sys.executable, "-S", place, "{input}", "{output}", "{depfile}", *more])
        self.project.write("galley.toml", f'[[commands]]\nname = "mine"\nextensions = "in"\nrun = {run}\n{keys}\n')
        return self.project

    def ran(self):
        """The sources that it has run on since this was last asked."""
        names = sorted(self.runs.read_text().splitlines()) if self.runs.exists() else []
        self.runs.unlink(missing_ok=True)
        return names

    def cooked(self, name, *flags):
        self.project.run("export", name, "-o", self.project / "../exported", *flags)
        return (self.project / "../exported").read_bytes()

    def error(self, code=1):
        (error,) = self.project.json("cook", code=code)["diagnostics"]
        return error


class TheExample(CommandTest):
    def setUp(self):
        self.project = self.copy_of(EXAMPLE)

    def pixel(self):
        self.project.run("export", "ui/slime.pixels", "-o", self.project / "../slime.png")
        with Image.open(self.project / "../slime.png") as image:
            return image.getpixel((3, 0))

    def test_it_converts_and_cooks_and_packs(self):
        self.assertEqual(self.project.cook("--strict")["jobs"], {"texture": 1, "dialogue": 1})
        assets = self.project.assets()
        self.assertEqual(self.pixel(), (0x58, 0xA0, 0x40, 255))
        self.assertEqual(assets["talk/gate.talk"]["kind"], "dialogue")
        self.assertEqual(assets["talk/gate.talk"]["dependencies"], [assets["ui/slime.pixels"]["id"]])
        self.assertTrue(self.cooked("talk/gate.talk").startswith(struct.pack("<HH", 0, 15) + b"Who goes there?"))
        self.assertEqual(self.project.cook()["unchanged"], 2)
        self.assertEqual(self.project.json("pack", "-o", self.folder(), "--root", "talk/gate.talk")["assets"], 2)
        self.project.run("verify", "--determinism")

    def test_its_error_has_a_line_and_help(self):
        self.project.write("ui/bad.pixels", "forest.palette\ngg\ngx\n")
        self.assertEqual(self.error(), {"path": "ui/bad.pixels", "line": 3, "severity": "error",
                                        "message": '"x" is not in the palette', "help": "add it to forest.palette"})

    def test_watch_follows_the_depfile_the_script_and_galley_toml(self):
        self.start()
        self.project.write("ui/forest.palette", ". 00000000\ng ff0000ff\nk 000000ff\n")
        self.expect("cooked ui/slime.pixels")
        self.assertEqual(self.pixel(), (255, 0, 0, 255))

        script = (self.project / "tools/cook_dialogue.py").read_text()
        self.project.write("tools/cook_dialogue.py", script.replace("words.encode()", "words.upper().encode()"))
        self.expect("cooked talk/gate.talk")
        self.assertIn(b"WHO GOES", self.cooked("talk/gate.talk"))

        self.project.write("galley.toml",
                           (self.project / "galley.toml").read_text().replace('kind = "dialogue"', 'kind = "speech"'))
        self.expect("cooked talk/gate.talk")
        self.assertEqual(self.project.assets()["talk/gate.talk"]["kind"], "speech")
        self.stop()

    def test_import_cooks_in_the_project_and_takes_a_bad_file_out_again(self):
        outside = Project(self.folder())
        outside.write("good.pixels", "forest.palette\ngk\n")
        outside.write("bad.pixels", "forest.palette\ngx\n")
        self.project.run("import", outside / "bad.pixels", "--to", "ui", code=1)
        self.assertFalse((self.project / "ui/bad.pixels").exists())
        self.project.run("import", outside / "good.pixels", "--to", "ui")
        self.assertEqual(self.project.json("info", "ui/good.pixels")["width"], 2)


class Freshness(CommandTest):
    INCLUDE = 'other = source.with_suffix(".txt")\ndepfile.write_text(f"{other}")\noutput.write_text(other.read_text())'

    def test_like_sources_with_unlike_neighbours_do_not_share_a_result(self):
        project = self.scripted(self.INCLUDE)
        for name in "ab":
            project.write(f"{name}.in", "same")
            project.write(f"{name}.txt", name)
            project.cook()
            self.assertEqual((self.ran(), self.cooked(f"{name}.in")), ([f"{name}.in"], name.encode()))

    def test_an_earlier_state_comes_from_the_store_and_another_checkout_from_the_cache(self):
        project = self.scripted(self.INCLUDE)
        cache = self.folder()
        project.write("a.in", "x")
        for text in ("one", "two", "one"):
            project.write("a.txt", text)
            report = project.cook("--cache", cache)
        self.assertEqual((report["from_cache"], self.cooked("a.in")), (1, b"one"))
        self.ran()
        self.assertEqual((self.copy_of(project.root).cook("--cache", cache)["from_cache"], self.ran()), (1, []))

    def test_a_script_counts_wherever_it_is(self):
        for place in ("tools/run.py", "../beside.py", ".hidden/run.py"):
            with self.subTest(place):
                project = self.scripted('output.write_text("old")', place=place)
                project.write("a.in", "x")
                project.cook()
                project.write(place, PRELUDE + 'output.write_text("new")')
                project.cook()
                self.assertEqual(self.cooked("a.in"), b"new")

    def test_inputs_and_version_count(self):
        project = self.scripted('output.write_text(",".join(sorted(os.listdir("lib"))))',
                                'kind = "note"\ninputs = "lib/*.py"')
        project.write("deep/a.in", "x")
        for module in ("a.py", "b.py"):
            project.write(f"lib/{module}", "pass")
            project.cook()
        self.assertEqual((self.cooked("deep/a.in"), self.ran()), (b"a.py,b.py", ["a.in", "a.in"]))
        project.write("galley.toml", (project / "galley.toml").read_text() + 'version = "2"')
        project.cook()
        project.cook()
        self.assertEqual(self.ran(), ["a.in"])

    def test_an_input_that_changes_during_the_run_is_read_again(self):
        for victim in ("a.txt", "a.in"):
            with self.subTest(victim):
                project = self.scripted(f'depfile.write_text("out: a.txt")\nread = Path("{victim}").read_text()\n'
                                        f'if read == "old": Path("{victim}").write_text("new")\noutput.write_text(read)')
                project.write("a.in", "old")
                project.write("a.txt", "old")
                project.cook()
                self.assertEqual(self.cooked("a.in"), b"new")

    def test_mending_an_input_counts_though_the_failure_wrote_no_depfile(self):
        project = self.scripted('output.write_text(str(int(Path("n.txt").read_text())))\ndepfile.write_text("n.txt")')
        project.write("a.in", "x")
        for text, code in (("1", 0), ("one", 1), ("uno", 1), ("2", 0)):
            project.write("n.txt", text)
            project.cook(code=code)
        self.assertEqual(self.cooked("a.in"), b"2")

    def test_a_read_that_cannot_be_followed_is_a_warning(self):
        project = self.scripted('output.write_text("x")\ndepfile.write_text("../far.txt")')
        project.write("a.in", "x")
        project.write("../far.txt", "x")
        self.assertRegex(self.error(code=0)["message"], r'read "\.\./far\.txt", outside the project')

    def test_a_files_name_in_the_depfile_is_never_taken_for_a_rule_or_a_comment(self):
        project = self.scripted(self.INCLUDE.replace("{other}", "{other.name}"))
        names = ("Act 1: forest", "#1", "cafe\u0301")
        for text in ("old", "new"):
            for name in names:
                project.write(f"{name}.in", "x")
                project.write(f"{name}.txt", text)
            project.cook("--strict")
        self.assertEqual([self.cooked(asset["id"]) for asset in project.assets().values()], [b"new"] * 3)

    def test_a_folder_in_the_depfile_is_a_warning(self):
        project = self.scripted('output.write_text("x")\ndepfile.write_text("tools")')
        project.write("a.in", "x")
        self.assertIn('read the folder "tools"', self.error(code=0)["message"])

    def test_a_file_that_mv_has_moved_is_gone_for_a_command(self):
        project = self.scripted('depfile.write_text("b.png")\nshutil.copy("b.png", output)')
        project.write("a.in", "x")
        project.paint("b.png", "red")
        project.cook()
        project.run("mv", "b.png", "c.png", code=None)
        self.assertIn("b.png", self.error()["message"])

    def test_a_failure_for_want_of_a_hidden_file_is_tried_again(self):
        project = self.scripted('depfile.write_text(".pal")\nshutil.copy(".pal", output)')
        project.write("a.in", "x")
        project.cook(code=1)
        project.write(".pal", "x")
        self.assertIn("a change goes unnoticed", self.error(code=0)["message"])

    def test_removing_the_command_removes_its_assets(self):
        project = self.scripted('output.write_text("x")')
        project.write("a.in", "x")
        project.cook()
        project.write("galley.toml", "")
        self.assertEqual((project.cook()["removed"], project.assets()), (1, {}))


class Arguments(CommandTest):
    def test_names_reach_the_program_as_they_are(self):
        project = self.scripted('output.write_text(sys.argv[1], encoding="utf-8")')
        names = ["-rf.in", "a b; touch hacked.in", "$(touch hacked) `x` 'y\".in", "{output}.in", "木.in"]
        for name in names:
            project.write(name, "x")
        project.cook()
        self.assertEqual([self.cooked(f"./{name}").decode() for name in names], [f"./{name}" for name in names])
        self.assertEqual(list(project.root.glob("hacked*")), [])

    def test_the_scratch_folder_is_found_though_tmpdir_is_relative(self):
        project = self.scripted('output.write_text("made")')
        project.write("a.in", "x")
        (project / "../scratch").mkdir()
        with contextlib.chdir(project.root.parent):
            project.cook(env={"TMPDIR": "scratch"})
        self.assertEqual(self.cooked("a.in"), b"made")

    def test_platform_quality_and_the_sidecars_arguments_are_passed_and_keyed(self):
        project = self.scripted('output.write_text("|".join(sys.argv[4:]))',
                                more=["--for={platform}-{quality}", "{arguments}", '{"a": 1}'])
        project.write("a.in", "x")
        project.write("a.in.meta", '[settings]\narguments = ["-x", "two words"]')
        project.cook()
        project.cook("--platform", "mobile", "--quality", "fast")
        self.assertEqual(self.cooked("a.in"), b'--for=desktop-normal|-x|two words|{"a": 1}')
        self.assertEqual(self.cooked("a.in", "--platform", "mobile"), b'--for=mobile-fast|-x|two words|{"a": 1}')

    def test_a_converted_model_finds_its_side_file_and_the_projects_texture(self):
        project = self.scripted('output.write_text("mtllib side.mtl\\nusemtl Oak\\n" + source.read_text())\n'
                                '(output.parent / "side.mtl").write_text("newmtl Oak\\nmap_Kd wood.png")',
                                'converts_to = "obj"')
        project.write("props/a.in", TRIANGLE)
        project.paint("props/wood.png", "brown")
        project.cook("--strict")
        assets = project.assets()
        self.assertEqual(assets["props/a.in#material/Oak"]["dependencies"], [assets["props/wood.png"]["id"]])

    def test_a_large_source_converts_to_a_kind_that_reads_in_pieces(self):
        project = self.scripted("import wave\nwith wave.open(str(output), 'wb') as sound:\n"
                                "    sound.setparams((1, 2, 8000, 0, 'NONE', ''))\n"
                                "    sound.writeframes(source.read_bytes())",
                                'converts_to = "wav"\n[settings]\ncodec = "pcm"')
        (project / "a.in").write_bytes(bytes(5_000_000))
        project.cook("--strict")
        self.assertEqual(project.json("info", "a.in")["frames"], 2_500_000)

    def test_a_converted_image_takes_the_textures_settings(self):
        project = self.scripted("shutil.copy(source, output)", 'converts_to = "png"\n[settings]\nmax_size = 4')
        project.paint("a.png", "red")
        (project / "a.png").rename(project / "a.in")
        project.cook()
        self.assertEqual(project.json("info", "a.in")["width"], 4)


class Failures(CommandTest):
    def fail_with(self, script, keys='kind = "note"'):
        self.scripted(script, keys).write("a.in", "x")
        return self.error()

    def test_each_failure_says_its_cause(self):
        for script, keys, message in (
                ("1 / 0", 'kind = "note"', r'the command "mine" failed \(exit code 1\): ZeroDivisionError'),
                ("os.abort()", 'kind = "note"', r"failed \(Abort"),
                ("print(f'{source}:1: error: one\\n{source}:2: error: two'); sys.exit(1)", 'kind = "note"',
                 "^one; then line 2: two$"),
                ("sys.exit(127)", 'kind = "note"', "could not start"),
                ("pass", 'kind = "note"', "wrote nothing"),
                ("open(output.parent / 'none')", 'kind = "note"', "directory: 'none'$"),
                ("output.write_text('junk')", 'converts_to = "png"', r"^once converted to \.png: "),
                ("bytearray(1 << 30)", 'kind = "note"\n[limits]\nworker_memory_mib = 200', "MemoryError")):
            with self.subTest(script):
                self.assertRegex(self.fail_with(script, keys)["message"], message)

    def test_only_the_machines_failure_is_tried_again(self):
        for code, runs in ((1, 1), (75, 2)):
            self.fail_with(f"sys.exit({code})")
            self.error()
            self.assertEqual(len(self.ran()), runs)

    def test_a_program_that_is_missing_is_named_and_found_once_it_is_there(self):
        project = self.project = Project(self.folder())
        project.write("galley.toml", '[[commands]]\nname = "c"\nmatch = "*.in"\nkind = "note"\nrun = ["bin/copy", "{input}", "{output}"]')
        project.write("a.in", "x")
        self.assertRegex(self.error()["message"], "needs the program .*bin/copy")
        (project / "bin").mkdir()
        shutil.copy(shutil.which("cp"), project / "bin/copy")
        self.assertEqual(project.cook()["cooked"], 1)

    def test_what_it_started_ends_with_it_and_at_the_time_limit(self):
        child = 'Path("../pid").write_text(str(subprocess.Popen(["sleep", "600"]).pid))\noutput.write_text("x")\n'
        for tail, limit, code in (("", 300, 0), ("time.sleep(600)", 2, 1)):
            project = self.scripted(child + tail, f'kind = "note"\n[limits]\nworker_seconds = {limit}')
            project.write("a.in", "x")
            self.assertEqual("the limit worker_seconds is 2" in project.run("cook", code=code).stderr, code == 1)
            command_line = Path("/proc", (project / "../pid").read_text(), "cmdline")
            deadline = time.monotonic() + 30
            while command_line.exists() and command_line.read_bytes():
                self.assertLess(time.monotonic(), deadline)

    def test_a_slow_command_holds_up_neither_a_save_nor_the_end(self):
        project = self.scripted("time.sleep(600)")
        self.start("-j", "1")
        # So many at once are a batch, which a save goes ahead of.
        batch = Project(self.folder() / "batch")
        for number in range(70):
            batch.write(f"{number}.in", "x")
        batch.root.rename(project / "batch")
        deadline = time.monotonic() + 60
        while not self.runs.exists():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        project.paint("quick.png", "red")
        self.expect("cooked quick.png")
        self.watch.terminate()
        self.assertEqual(self.watch.wait(60), 0)


class Mistakes(ProjectTest):
    def test_each_is_named_with_its_line(self):
        good = {"name": '"c"', "extensions": '"in"', "run": '["cp", "{input}", "{output}"]', "kind": '"note"'}
        for change, message in (
                ({"run": '"cp {input} {output}"'}, "4: run must be a list"),
                ({"run": '["cp", "{inptu}", "{output}"]'}, "did you mean {input}"),
                ({"run": '["cp", "{input}"]'}, "run lacks {output}"),
                ({"run": '["{input}", "{output}"]'}, "must start with a program"),
                ({"extensions": '"*.ma"'}, "3: .* is not an extension"),
                ({"extensions": None}, "takes no files"),
                ({"name": '"gltf"'}, "1: galley has an importer called"),
                ({"kind": '"mesh"'}, "cooks the kind"),
                ({"kind": None}, "either one converts_to or one kind"),
                ({"kind": None, "converts_to": '"usd"'}, "no importer takes the .usd"),
                ({"inputs": '"../lib/*"'}, "outside the project")):
            with self.subTest(change):
                project = Project(self.folder())
                keys = "\n".join(f"{key} = {value}" for key, value in {**good, **change}.items() if value)
                project.write("galley.toml", f"[[commands]]\n{keys}")
                self.assertRegex(project.run("cook", code=2).stderr, f"galley.toml:.*{message}")
