"""galley as `cmake --install` leaves it, and after that tree has been moved."""

import shlex
import subprocess
import tempfile
from pathlib import Path

from adoption import BUILD, GAME, NO_PIPELINE, ROOT, AdoptionTest
from project import GALLEY, SAMPLE_GAME, Project


class Installed(AdoptionTest):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True, capture_output=True)
        cls.prefix = (folder / "first").rename(folder / "moved")
        cls.found = f"-DCMAKE_PREFIX_PATH={cls.prefix}"

    def test_nothing_in_it_points_at_the_checkout_or_its_first_place(self):
        for file in (*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc")):
            self.assertNotRegex(file.read_text(), f"{ROOT}|/first/", file)

    def test_a_games_build_cooks_packs_and_refuses_a_name_that_is_gone(self):
        source = '#include "ids.h"\n' + GAME.replace("galley::SpeltName(argv[2])", 'assets::Id("ui/é \\"1\\".png")').replace("assets.", "manager.").replace("assets;", "manager;")
        game = self.game("find_package(galley REQUIRED COMPONENTS runtime)", "galley_cook(TARGET game PROJECT art PAKS paks IDS ids.h)\n"
                         "galley_cook(TARGET game PROJECT art PAKS more_paks)", source)
        art, name = Project(game / "art"), 'ui/é "1".png'
        art.paint("other.png", "blue")
        art.paint(name, "red", 8)
        self.configure(game, self.found, *NO_PIPELINE)
        self.assertIn("main.cpp", self.build(game))
        self.assertEqual(self.shell(game / "build/game", game / "build/paks"), "8\n")

        art.paint(name, "red", 16)
        self.assertNotIn("main.cpp", self.build(game))
        self.assertEqual(self.shell(game / "build/game", game / "build/paks"), "16\n")

        with subprocess.Popen([GALLEY, "watch", art.root, "--json"], stdout=subprocess.PIPE) as watch:
            try:
                watch.stdout.readline()
                self.assertIn("Not cooking", self.build(game))
            finally:
                watch.kill()

        (art / name).unlink()
        self.assertIn("no_asset_has_this_name", self.build(game, code=1))
        art.write("other.png", "not a picture")
        self.assertIn("other.png: error", self.build(game, code=1))

    def test_cooks_of_one_project_take_turns_and_yield_only_to_a_watch_of_their_platform(self):
        art = self.copy_of(SAMPLE_GAME)
        cooks = [subprocess.Popen([GALLEY, "cook", art.root, "--unless-watched", "--platform", platform], stdout=subprocess.DEVNULL)
                 for platform in ("desktop", "mobile", "desktop")]
        self.assertEqual([cook.wait(120) for cook in cooks], [0, 0, 0])
        self.assertEqual([art.cook("--platform", platform)["jobs"] for platform in ("desktop", "mobile")], [{}, {}])
        with subprocess.Popen([GALLEY, "watch", art.root, "--json"], stdout=subprocess.PIPE) as watch:
            try:
                watch.stdout.readline()
                self.assertEqual(art.json("cook", "--unless-watched"), {"watched": True})
                self.assertEqual(art.cook("--unless-watched", "--platform", "mobile")["jobs"], {})
            finally:
                watch.kill()

    def test_the_dashboard_finds_its_server(self):
        with subprocess.Popen([self.prefix / "bin/galley", "watch", self.folder(), "--ui", "0"], stdout=subprocess.PIPE) as watch:
            try:
                self.assertIn(b"The dashboard is at http://127.0.0.1:", watch.stdout.readline())
            finally:
                watch.kill()

    def test_a_component_that_cannot_be_had_says_what_it_lacks(self):
        self.assertRegex(self.configure(self.game("find_package(galley REQUIRED COMPONENTS pipeline)"), self.found, *NO_PIPELINE, code=1),
                         r"galley::pipeline lacks fmt, hwy")
        self.configure(self.game("find_package(galley REQUIRED COMPONENTS runtime OPTIONAL_COMPONENTS pipeline other)",
                                 "if(galley_pipeline_FOUND OR galley_other_FOUND)\nmessage(FATAL_ERROR found)\nendif()"), self.found, *NO_PIPELINE)

    def test_an_editor_links_every_component(self):
        editor = self.game("find_package(galley REQUIRED COMPONENTS pipeline c)", "target_link_libraries(game galley::kinds galley::remote galley::audio)", """
            #include <galley/builtin_kinds.h>
            #include <galley/shared_cache.h>
            int main(int, char** argv) {
              auto pipeline = galley::OpenWithSharedCache({.project = argv[1]});
              return !(pipeline && galley::RegisterBuiltinKinds(**pipeline) && (*pipeline)->Close());
            }""")
        self.configure(editor, self.found)
        self.build(editor)
        self.shell(editor / "build/game", self.folder())

    def test_a_studio_builds_its_own_galley_which_finds_the_installed_worker_and_dashboard(self):
        example = ROOT / "examples/custom-importer"
        studio = self.game("find_package(galley REQUIRED COMPONENTS cli)",
                           f"target_sources(game PRIVATE {example}/palette.cpp {example}/skyline.cpp)\n"
                           f"target_include_directories(game PRIVATE {example})\ntarget_link_libraries(game galley::cli)",
                           (example / "main.cpp").read_text())
        self.configure(studio, self.found)
        self.build(studio)
        art = self.sample_art()
        art.write("dusk.palette", "#102030")
        self.shell(studio / "build/game", "cook", art.root)
        self.assertRegex(self.shell(studio / "build/game", "-C", art.root, "list"), r"(?s)dusk\.palette.*barrel\.obj")
        with subprocess.Popen([studio / "build/game", "watch", art.root, "--ui", "0"], stdout=subprocess.PIPE) as watch:
            try:
                self.assertIn(b"The dashboard is at http://127.0.0.1:", watch.stdout.readline())
            finally:
                watch.kill()

    def test_pkg_config_builds_a_game_in_c_and_one_in_cpp(self):
        project, game = self.sample_art(), self.game("")
        for command in (["cook"], ["pack", "-o", game / "paks"]):
            self.shell(self.prefix / "bin/galley", "-C", project.root, *command)
        modules = next(self.prefix.rglob("pkgconfig"))

        def flags(module):
            return shlex.split(self.shell("pkg-config", "--cflags", "--libs", module, env={"PKG_CONFIG_PATH": str(modules)}))

        self.shell("cc", "-std=c99", "-pedantic-errors", ROOT / "examples/plain-c/main.c", "-o", game / "c", *flags("galley"))
        self.assertRegex(self.shell(game / "c", game / "paks", "crate", env={"LD_LIBRARY_PATH": str(modules.parent)}),
                         r"(?s)^\d+ triangles.*base_color: \d+x\d+")
        self.shell("c++", "-std=c++20", game / "main.cpp", "-o", game / "cpp", *flags("galley-runtime"))
        self.assertEqual(int(self.shell(game / "cpp", game / "paks", "ui/heart.png")), project.json("info", "ui/heart.png")["width"])

    def test_bash_completes_commands_flags_and_choices(self):
        script = self.prefix / "share/bash-completion/completions/galley"
        for line, offers in (("pa", "pack patch"), ("schema ", "level project sidecar texture"), ("watch --ui --po", "--poll"), ("-C cook wa", "watch"), ("cook --q", "--quality"), ("-j 2 cook --platform ", "desktop mobile"),
                             ("cook --strict ", ""), ("export a --o", "--output"), ("-C ", "")):
            program = '. "$0"; COMP_WORDS=(galley "$@"); COMP_CWORD=$#; _galley; echo -n "${COMPREPLY[*]}"'
            self.assertEqual(self.shell("/bin/bash", "-c", program, script, *line.split(" "), env={"PATH": str(self.prefix / "bin")}), offers, line)

    def test_gen_ids_gives_a_name_to_the_asset_that_has_it_now(self):
        project = self.sample_art()
        sidecar = 'version = 1\nid = "{}-0000-4000-8000-000000000001"\n'
        (project / "user.asset").write_text('used = "asset:used.asset"')
        (project / "used.asset").write_text("x = 1")
        (project / "used.asset.meta").write_text(sidecar.format("ffffffff"))
        project.cook()
        (project / "user.asset").write_text("used =")
        (project / "used.asset.meta").write_text(sidecar.format("11111111"))
        project.run("cook", code=1)
        project.run("gen-ids", "-o", project / "ids.h")
        self.assertIn("0x1111111100004000U", (project / "ids.h").read_text())
        self.assertNotIn("0xffffffff00004000U", (project / "ids.h").read_text())

    def test_gen_ids_refuses_a_project_with_no_cook_and_a_namespace_that_is_none(self):
        project = self.sample_art()
        self.assertIn("galley cook", project.run("gen-ids", "-o", project / "ids.h", code=2).stderr)
        project.cook()
        self.assertIn("not a C++ namespace", project.run("gen-ids", "-o", project / "ids.h", "--namespace", "a{}", code=2).stderr)
        self.assertFalse((project / "ids.h").exists())
