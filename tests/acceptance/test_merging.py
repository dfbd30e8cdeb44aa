"""Levels and sidecars through real git merges, with the driver that `galley init` sets up."""

import json
import os
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from collections.abc import Callable
from pathlib import Path

GALLEY = os.environ["GALLEY"]
ATTRIBUTES = "*.level merge=galley\n*.prefab merge=galley\n*.meta merge=galley\n*.galley merge=galley\n"
CRATE_ID = "0c5b1f0e-7a43-4a5e-9d1b-52c8e6a0f3d1"
CRATE = f'version = 1\n\n[[actors]]\nid = "{CRATE_ID}"\nname = "crate"\nmesh = "builtin:cube"\nscale = 1\n'


class Merging(unittest.TestCase):
    def setUp(self) -> None:
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.repository = self.top / "repository"
        self.project = self.repository / "my assets"
        self.project.mkdir(parents=True)
        # Neither a developer's own configuration nor a repository above the temporary folder may take part.
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        self.environment.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1",
                                GIT_CEILING_DIRECTORIES=str(self.top))

    def run_program(self, *command: str | Path, code: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(command, cwd=self.project, env=self.environment, capture_output=True, text=True,
                                timeout=60, check=False)
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        return result

    def git(self, *arguments: str | Path, code: int = 0) -> subprocess.CompletedProcess[str]:
        return self.run_program("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments,
                                code=code)

    def init(self) -> str:
        return str(json.loads(self.run_program(GALLEY, "init", "--json").stdout)["merge_driver"])

    def commit(self) -> None:
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=work")

    def start(self, program: str | Path = GALLEY) -> None:
        self.git("init", "--initial-branch=main", self.repository)
        self.run_program(program, "init")
        self.commit()

    def merge(self, edit: Callable[[str], object], code: int = 0) -> str:
        """Calls `edit` on the branch "theirs" and on the branch "ours", merges them, and returns any errors."""
        self.commit()
        for branch in ("theirs", "ours"):
            self.git("checkout", "-B", branch, "main")
            edit(branch)
            self.commit()
        return self.git("merge", "--no-edit", "theirs", code=code).stderr

    def merge_texts(self, name: str, base: str | None, ours: str, theirs: str, code: int = 0) -> tuple[str, str]:
        file = self.project / name
        if base is not None:
            file.write_text(base)
        errors = self.merge(lambda branch: file.write_text(ours if branch == "ours" else theirs), code)
        return file.read_text(), errors

    def test_twenty_new_actors_on_each_of_two_branches(self) -> None:
        self.start()
        level = self.project / "yard.level"
        level.write_text(CRATE)
        self.run_program(GALLEY, "cook")

        def place_twenty(branch: str) -> None:
            for x in range(20):
                self.run_program(GALLEY, "place", "yard.level", "builtin:cube", "--at", f"{x},0,{len(branch)}")

        self.merge(place_twenty)
        ids = [actor["id"] for actor in tomllib.loads(level.read_text())["actors"]]
        self.assertEqual(len(set(ids)), 41)
        self.assertEqual(ids, sorted(ids))
        self.run_program(GALLEY, "cook")

    def test_a_conflict_names_the_actor_and_the_key(self) -> None:
        self.start()
        text, errors = self.merge_texts("-it's.prefab", CRATE, CRATE.replace("scale = 1", "scale = 2"),
                                        CRATE.replace("scale = 1", "scale = 3\nstatic = false"), code=1)
        self.assertIn(f'my assets/-it\'s.prefab:7: error: scale of the actor "crate" ({CRATE_ID}) was changed', errors)
        self.assertEqual(text, CRATE.replace(
            "scale = 1", "<<<<<<< ours\nscale = 2\n=======\nscale = 3\n>>>>>>> theirs\nstatic = false"))

    def test_a_sidecar_that_both_branches_added(self) -> None:
        self.start()
        start = f'version = 1\nid = "{CRATE_ID}"\n'
        text, _ = self.merge_texts("a.png.galley", None, start + "[settings]\nmax_size = 64\n",
                                   start + '[settings]\nusage = "ui"\n')
        self.assertEqual(text, start + '[settings]\nmax_size = 64\nusage = "ui"\n')

    def test_unitys_files_merge_by_line(self) -> None:
        self.start()
        unity = "fileFormatVersion: 2\na: {}\nb: 0\nc: 0\nd: 0\ne: {}\n"
        text, _ = self.merge_texts("a.png.meta", unity.format(0, 0), unity.format(1, 0), unity.format(0, 1))
        self.assertEqual(text, unity.format(1, 1))

    def test_a_broken_side_is_a_conflict_that_loses_nothing(self) -> None:
        self.start()
        text, errors = self.merge_texts("a.level", CRATE, "# Ours.\n" + CRATE, CRATE + "static =\n", code=1)
        self.assertIn("their version is not valid TOML", errors)
        self.assertEqual(text, f"<<<<<<< ours\n# Ours.\n{CRATE}=======\n{CRATE}static =\n>>>>>>> theirs\n")

    def test_git_merges_by_itself_once_the_program_has_gone(self) -> None:
        program = self.top / "it's 100%A" / "galley"
        program.parent.mkdir()
        shutil.copy(GALLEY, program)
        self.start(program)
        texts = (CRATE, CRATE + "static = false\n", CRATE + "resident = true\n")
        self.merge_texts("a.level", *texts)
        self.git("reset", "--hard", "HEAD~")
        program.unlink()
        self.git("merge", "theirs", code=1)
        self.assertIn("=======\nresident = true\n", (self.project / "a.level").read_text())
        self.assertEqual(self.init(), "added")

    def test_init_says_what_to_do_with_no_repository_and_adds_nothing_twice(self) -> None:
        self.assertIn("After `git init`, run `galley init` again", self.run_program(GALLEY, "init").stdout)
        self.git("init", self.repository)
        self.assertEqual([self.init(), self.init()], ["added", "present"])
        self.assertEqual((self.project / ".gitattributes").read_text(), ATTRIBUTES)

    def test_init_keeps_what_a_person_has_chosen(self) -> None:
        self.git("init", self.repository)
        self.git("config", "merge.galley.driver", "studio-galley merge %O %A %B %P")
        chosen = b"*.level text\r\n*.prefab\tmerge=unityyamlmerge\r\n*.meta -merge"
        (self.project / ".gitattributes").write_bytes(chosen)
        self.assertEqual(self.init(), "present")
        self.assertEqual((self.project / ".gitattributes").read_bytes(),
                         chosen + b"\r\n*.level merge=galley\r\n*.galley merge=galley\r\n")

    def test_init_in_a_worktree_sets_up_the_whole_clone(self) -> None:
        self.start()
        self.git("clone", self.repository, self.top / "clone")
        self.git("-C", self.top / "clone", "worktree", "add", self.top / "tree")
        self.project = self.top / "tree" / "my assets"
        self.assertEqual(self.init(), "added")
        self.assertEqual(self.git("status", "--porcelain").stdout, "")
        self.assertIn(" merge ", self.git("-C", self.top / "clone", "config", "merge.galley.driver").stdout)
