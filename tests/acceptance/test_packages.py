"""galley from its .deb, its tarball and its git URL."""

import os
import shutil
import unittest

from adoption import BUILD, NO_PIPELINE, ROOT, AdoptionTest
from project import CORPUS, SAMPLE_GAME

COMPLETIONS = ROOT / "packaging" / "completions"


class Packages(AdoptionTest):
    def cook_and_pack(self, galley):
        """Gives the arguments for the game, and what it should print."""
        project = self.copy_of(CORPUS / "game" if CORPUS.is_dir() else SAMPLE_GAME)
        self.shell(galley, "cook", project.root)
        self.shell(galley, "-C", project.root, "pack", "-o", project / "../paks")
        name = next(asset["name"] for asset in project.json("list") if asset["kind"] == "texture" and asset["source"])
        return (project / "../paks", name), f"{project.json('info', name)['width']}\n"

    def test_the_deb_and_the_tarball_hold_a_galley_that_a_game_finds(self):
        out = self.folder()
        self.shell("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", out)
        (deb,), (tarball,) = out.glob("*.deb"), out.glob("*.tar.gz")
        self.assertRegex(self.shell("dpkg-deb", "--field", deb, "Depends"), "libcurl4.*libpugixml")
        self.shell("dpkg-deb", "--extract", deb, out / "root")
        shutil.unpack_archive(tarball, out / "tar")
        usr, (top,) = out / "root/usr", (out / "tar").iterdir()
        self.assertEqual({file.relative_to(usr) for file in usr.rglob("*")}, {file.relative_to(top) for file in top.rglob("*")})

        arguments, width = self.cook_and_pack(usr / "bin/galley")
        game = self.game("find_package(galley REQUIRED COMPONENTS runtime)")
        self.configure(game, f"-DCMAKE_PREFIX_PATH={usr}", *NO_PIPELINE)
        self.build(game)
        self.assertEqual(self.shell(game / "build/game", *arguments), width)
        if (usr / "bin/galley-view").exists():
            self.shell(usr / "bin/galley-view", *arguments, "-o", out / "seen.png")

    def git_url(self):
        repository = self.folder() / "galley"
        shutil.copytree(ROOT, repository, ignore=lambda folder, _: ["build", ".git"] if folder == str(ROOT) else [])
        for command in (["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "galley"]):
            self.shell("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *command, cwd=repository)
        return repository.as_uri()

    def test_a_clone_builds_a_galley_that_cooks_and_packs(self):
        clone = self.folder() / "clone"
        self.shell("git", "clone", self.git_url(), clone)
        self.shell("cmake", "--preset", "release", cwd=clone)
        self.shell("cmake", "--build", "--preset", "release", "--parallel", str(os.cpu_count()), "--target", "galley", cwd=clone)
        (paks, _), _ = self.cook_and_pack(clone / "build/release/bin/galley")
        self.shell(BUILD / "bin/galley", "verify", *paks.glob("*.pak"))

    def test_fetch_content_builds_the_runtime_alone(self):
        game = self.game(f"include(FetchContent)\nFetchContent_Declare(galley GIT_REPOSITORY {self.git_url()} GIT_TAG main)\n"
                         "FetchContent_MakeAvailable(galley)")
        self.configure(game, "-DCMAKE_UNITY_BUILD=ON", *NO_PIPELINE)
        self.build(game)
        arguments, width = self.cook_and_pack(BUILD / "bin/galley")
        self.assertEqual(self.shell(game / "build/game", *arguments), width)


class Shells(AdoptionTest):
    env = {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}

    @unittest.skipUnless(shutil.which("fish"), "fish is not installed")
    def test_fish_completes_choices_and_else_files(self):
        folder = self.folder()
        (folder / "art.png").touch()
        for line, offers in (("galley pa", "pack patch"), ("galley cook --platform ", "desktop mobile"), ("galley import ar", "art.png"),
                             ("galley cook --platform=m", "--platform=mobile")):
            output = self.shell("fish", "-N", "-c", "source $argv[1]; complete -C $argv[2]", COMPLETIONS / "galley.fish", line, env=self.env, cwd=folder)
            self.assertEqual(output.split(), offers.split())

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh_hands_its_completion_system_choices_and_else_files(self):
        program = 'compadd() { print -n ${(P)2} }; _files() { print -n files }; words=(galley "$@"); CURRENT=$#words; . $0'
        for line, offers in (("pa", "pack patch"), ("cook --platform ", "desktop mobile"), ("import ar", "files")):
            self.assertEqual(self.shell("zsh", "-fc", program, COMPLETIONS / "_galley", *line.split(" "), env=self.env), offers)
