"""Platforms of a project's own, formats for each usage, and the work that platforms share."""

import shutil

from project import SAMPLE_GAME, Project, ProjectTest

HANDHELD = """[platforms.handheld]
base = "mobile"

[settings]
max_size = 64
mips = false

[settings.mobile]
max_size = 32
color_format = "etc2"

[settings.handheld]
max_size = 16
"""
METAL = '[settings]\nshader_targets = ["spirv", "msl"]\n'
SHADER = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(1); }\n"


class Platforms(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.project.paint("wall.png", "red", 128)
        self.project.paint("wall_normal.png", (128, 128, 255), 128)
        self.project.paint("wall_orm.png", "gray", 128)
        self.project.paint("ui/button.png", "blue", 128)

    def shape(self, name, platform="desktop"):
        info = self.project.json("info", name, "--platform", platform)
        return info["format"], info["width"], info["mips"]

    def refusal(self, config, *arguments):
        self.project.write("galley.toml", config)
        return self.project.run("cook", *arguments, code=2).stderr

    def test_a_platform_has_its_bases_settings_under_its_own_and_a_folder_and_paks(self):
        self.project.write("galley.toml", HANDHELD)
        self.project.write("wall_orm.png.meta", "[settings.handheld]\nmax_size = 8\n")
        for platform in ("desktop", "mobile", "handheld"):
            self.project.cook("--platform", platform)
        self.assertEqual([self.shape("wall.png", platform) for platform in ("desktop", "mobile", "handheld")],
                         [("bc7", 64, 1), ("etc2", 32, 1), ("etc2", 16, 1)])
        self.assertEqual(self.shape("wall_orm.png", "handheld"), ("astc6x6", 8, 1))
        self.assertEqual(self.shape("wall_orm.png", "mobile"), ("astc6x6", 32, 1))
        self.assertTrue((self.project / "GameData/handheld/assets.manifest").exists())

        paks = self.folder()
        self.project.run("pack", "--platform", "handheld", "-o", paks)
        self.project.run("verify", paks)
        self.project.run("gc", "--max-size", "0")
        shutil.rmtree(self.project / "GameData/handheld")
        self.assertEqual(self.project.cook("--platform", "handheld")["jobs"], {})

    def test_a_change_to_one_platforms_settings_leaves_the_others_up_to_date(self):
        self.project.write("galley.toml", HANDHELD)
        self.project.cook("--platform", "mobile")
        self.project.write("galley.toml", HANDHELD.replace("= 16", "= 4"))
        self.assertEqual(self.project.cook("--platform", "mobile")["unchanged"], 4)

    def test_a_new_base_cooks_again_even_what_has_the_same_settings(self):
        self.project.write("a.frag", SHADER)
        cooked = {}
        for base in ("desktop", "mobile"):
            self.project.write("galley.toml", f'platforms.tier.base = "{base}"\n' + METAL)
            self.project.cook("--platform", "tier")
            cooked[base] = self.project.digests("GameData/tier")
            self.project.cook("--platform", base)
            self.assertEqual(cooked[base], self.project.digests(f"GameData/{base}"))
        self.assertEqual(self.shape("wall.png", "tier")[0], "astc6x6")

    def test_gc_passes_over_a_platform_that_has_left_the_project(self):
        self.project.write("galley.toml", HANDHELD)
        self.project.cook("--platform", "handheld")
        self.project.write("galley.toml", "")
        self.project.run("gc")

    def test_mistakes_are_named(self):
        self.assertIn('no platform "handhold"; did you mean "handheld"',
                      self.refusal(HANDHELD, "--platform", "handhold"))
        self.assertIn("cannot be the name of a platform", self.refusal(HANDHELD, "--platform", "../up"))
        self.assertFalse((self.project / "GameData").exists())
        self.assertIn("galley.toml:1: the platform low has no base", self.refusal("[platforms.low]"))
        self.assertIn("[settings.low]", self.refusal("[platforms.low]\nbase = 'desktop'\nmax_size = 4"))
        self.assertIn("is a built-in platform", self.refusal("[platforms.mobile]\nbase = 'desktop'"))
        self.assertIn("name of a setting", self.refusal("[platforms.defines]\nbase = 'desktop'"))
        self.assertIn('did you mean "handheld"', self.refusal(HANDHELD + "[settings.handhel]\nmips = true"))

    def test_a_sidecar_fails_once_its_platform_has_left_the_project(self):
        self.project.write("galley.toml", HANDHELD)
        self.project.write("wall.png.meta", "[settings.handheld]\nmax_size = 8\n")
        self.project.cook()
        self.project.write("galley.toml", "[settings]\nmax_size = 64\nmips = false\n")
        self.assertIn('"handheld" is not a platform', self.project.run("cook", code=1).stderr)

    def test_a_format_for_one_usage_leaves_the_others_alone_and_yields_to_format(self):
        names = ("wall.png", "wall_normal.png", "wall_orm.png", "ui/button.png")
        self.project.write("galley.toml", '[settings]\ncolor_format = "bc1"')
        self.project.cook()
        self.assertEqual([self.shape(name)[0] for name in names], ["bc1", "bc5", "bc7", "rgba8"])

        self.project.write("galley.toml", '[settings]\ncolor_format = "bc1"\nnormal_format = "bc7"\n'
                           'data_format = "bc3"\nui_format = "bc7"\n[[rules]]\nmatch = "*_orm.png"\nformat = "bc4"')
        self.assertEqual(self.project.cook()["jobs"], {"texture": 3})
        self.assertEqual([self.shape(name)[0] for name in names], ["bc1", "bc7", "bc4", "bc7"])

    def test_galley_texture_lists_the_formats_when_it_is_given_another(self):
        refused = self.project.run("texture", self.project / "wall.png", "-o", self.folder() / "a.dds",
                                   "--format", "bc9", code=2)
        self.assertRegex(refused.stderr, r'format cannot be "bc9".*\n.*"bc7"')

    def test_after_desktop_only_the_jobs_whose_settings_differ_run_for_mobile(self):
        game = self.copy_of(SAMPLE_GAME)
        first = game.cook("--quality", "fast")["jobs"]
        self.assertLessEqual({"audio", "mesh", "shader", "lightmap_trace", "navmesh"}, set(first))
        second = game.cook("--quality", "fast", "--platform", "mobile")["jobs"]
        self.assertEqual(set(second), {"texture", "lightmap"})

        clean = self.copy_of(game.root)
        clean.cook("--quality", "fast", "--platform", "mobile")
        self.assertEqual(game.digests("GameData/mobile"), clean.digests("GameData/mobile"))

        config = (game / "galley.toml").read_text()
        game.write("galley.toml", config +
                   '\n[platforms.low]\nbase = "desktop"\n[settings.low]\nhdr_format = "rgb9e5"')
        self.assertEqual(game.cook("--quality", "fast", "--platform", "low")["jobs"], {})
        lightmap = game.json("info", "levels/yard.level#lightmap/baked", "--platform", "low")
        self.assertEqual(lightmap["format"], "rgb9e5")

    def test_a_job_that_asks_for_the_platform_runs_for_each_and_both_reach_the_shared_cache(self):
        cache, first = self.folder(), Project(self.folder())
        first.write("galley.toml", METAL)
        first.write("a.frag", SHADER)
        for platform in ("desktop", "mobile"):
            self.assertEqual(first.cook("--platform", platform, "--cache", cache)["jobs"].get("shader"), 1)
        second = self.copy_of(first.root)
        for platform in ("mobile", "desktop"):
            self.assertEqual(second.cook("--platform", platform, "--cache", cache)["jobs"], {})
        self.assertEqual(first.digests("GameData"), second.digests("GameData"))
