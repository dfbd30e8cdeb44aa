"""Levels, prefabs, configs and raw files, as their authors work on them."""

import concurrent.futures
import difflib
import json
import subprocess
import tomllib
import uuid

from project import Project, ProjectTest

SQUARE = "v 0 0 0\nv 0 0 {0}\nv {0} 0 {0}\nv {0} 0 0\nf 1 2 3 4\n"


def actor(number, lines):
    return f'[[actors]]\nid = "{uuid.UUID(int=number)}"\n{lines}\n'


class Levels(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.write = self.project.write
        self.write("floor.obj", SQUARE.format(4))

    def errors(self):
        return {each["path"]: (each.get("line"), each["message"]) for each in self.project.cook(code=1)["diagnostics"]}

    def test_place_adds_one_actor_and_keeps_the_rest_as_typed(self):
        text = "\ufeff# The yard.\r\n[bvh]\r\n" + "".join(f"\r\n# Number {n}\r\n" + actor(n << 124, "scale   =  2 # big").replace("\n", "\r\n") for n in range(16))
        self.write("a.level", text)
        self.project.cook()
        placed = self.project.json("place", "a.level", "floor.obj", "--at=-1.5,0,2")
        now = (self.project / "a.level").read_bytes().decode()
        changes = [line for line in difflib.ndiff(text.split("\r\n"), now.split("\r\n")) if line[0] != " "]
        self.assertEqual([line[0] for line in changes], ["+"] * 6)
        self.assertNotRegex(now, r"# Number \d+\r\n\[\[actors]]\r\nid = \"" + placed["actor"])
        self.project.cook()
        self.project.run("export", "a.level", "-o", (out := self.folder() / "a.json"))
        (added,) = [each for each in json.loads(out.read_text())["actors"] if each["mesh"]]
        self.assertEqual((added["id"], added["mesh"], added["position"]), (placed["actor"], self.project.assets()["floor.obj"]["id"], [-1.5, 0, 2]))

    def test_place_makes_a_level_loses_nothing_at_once_and_refuses_what_cannot_be(self):
        with concurrent.futures.ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda _: self.project.run("place", "new/a.prefab", "builtin:cube"), range(6)))
        before = (self.project / "new/a.prefab").read_text()
        self.assertEqual(len(tomllib.loads(before)["actors"]), 6)
        self.project.cook()
        for asset, words in (("new/a.prefab", "contain itself"), ("floor.obj#material/default", "kind material"), ("flor.obj", "floor.obj")):
            self.assertIn(words, self.project.run("place", "new/a.prefab", asset, code=1).stderr)
        self.project.run("place", "new/a.prefab", "floor.obj", "--at", "1,2", code=2)
        self.assertEqual((self.project / "new/a.prefab").read_text(), before)

    def test_two_peoples_additions_to_different_places_merge(self):
        base, versions = "".join(actor(n << 116, "") for n in range(4096)), []
        for _ in range(2):
            self.write("a.level", base)
            self.project.run("place", "a.level", "builtin:cube")
            versions.append((self.project / "a.level").read_text())
        folder = self.folder()
        for name, text in zip("abc", (versions[0], base, versions[1])):
            (folder / name).write_text(text)
        places = [text.index("builtin:") for text in versions]
        merged = subprocess.run(["git", "merge-file", "-p", "a", "b", "c"], cwd=folder, capture_output=True, text=True)
        if abs(places[0] - places[1]) < 100:
            self.skipTest("the two random ids are neighbours")
        self.assertEqual(len(tomllib.loads(merged.stdout)["actors"]), 4098)

    def test_a_cycle_or_a_dangling_id_gives_file_line_and_chain(self):
        self.write("a.level", "[bvh]\n" + actor(1, 'prefab = "b.prefab"'))
        self.write("b.prefab", actor(1, "") + actor(2, 'prefab = "c.prefab"'))
        self.write("c.prefab", actor(1, 'prefab = "b.prefab"'))
        errors = self.errors()
        self.assertEqual(errors["b.prefab"], (6, "is part of a cycle of references: b.prefab:6 -> c.prefab:3 -> b.prefab"))
        self.assertEqual(errors["a.level"][0], 4)
        self.write("c.prefab", actor(1, f'mesh = "asset:{uuid.UUID(int=7)}"'))
        self.assertRegex(self.errors()["a.level"][1], f"b.prefab:6: .*c.prefab:3: the mesh asset:{uuid.UUID(int=7)} is not in the project")
        self.write("c.prefab", actor(1, 'mesh = "floor.obj"'))
        self.project.cook()
        self.assert_equals_clean_cook(self.project)

    def test_a_mistake_names_its_line(self):
        mistakes = {"twin": (actor(1, "") + actor(1, ""), 4, "id of the one at line 1"), "key": (actor(1, "postion = 1"), 3, '"position"'),
                    "id": ("\n[[actors]]\n", 2, "UUID"), "shape": (actor(1, "mesh = 'builtin:cone'"), 3, "builtin:cone"),
                    "nan": (actor(1, "position = [0, nan, 0]"), 3, "position"), "bake": ("[navmesh]\nmax_slope = 200", 2, "max_slope"),
                    "light": ("[[lights]]\ntype = 'laser'", 2, "laser"), "kind": (actor(1, "prefab = 'floor.obj'"), 3, "is a mesh")}
        for name, (text, _, _) in mistakes.items():
            self.write(f"{name}.level", text)
        self.write("bad.asset", "a = 1\nb = ['asset:gone.png']")
        errors = self.errors()
        self.assertEqual(errors["bad.asset"], (2, '"gone.png" is not in the project'))
        for name, (_, line, words) in mistakes.items():
            self.assertEqual(errors[f"{name}.level"][0], line, name)
            self.assertIn(words, errors[f"{name}.level"][1])

    def test_bakes_follow_a_mesh_inside_a_prefab_and_give_it_lightmap_uvs(self):
        self.write("b.prefab", actor(1, 'mesh = "floor.obj"'))
        has_uv1 = lambda: "uv1" in [each["name"] for each in self.project.json("info", "floor.obj")["attributes"]]
        for bakes in ("[bvh]\n[lightmap]\nsamples = 1\n[[lights]]\ntype = 'sky'\n", "[bvh]\n"):
            self.write("a.level", bakes + actor(1, 'prefab = "b.prefab"\nposition = [10, 0, 0]'))
            for side in (4, 6):
                self.write("floor.obj", SQUARE.format(side))
                self.project.cook()
                self.assertAlmostEqual(self.project.json("info", "a.level#bvh/baked")["bounds"]["max"][0], 10 + side, 3)
                self.assertEqual(has_uv1(), "lightmap" in bakes)
                self.assert_equals_clean_cook(self.project)

    def test_a_bake_recovers_when_what_a_prefab_places_comes_back(self):
        self.write("b.prefab", actor(1, 'mesh = "asset:floor.obj"'))
        self.write("a.level", "[bvh]\n" + actor(1, 'prefab = "b.prefab"'))
        self.project.cook()
        for path, broken, mended in (("floor.obj", None, SQUARE.format(4)), ("galley.toml", "importers.raw = '*.obj'", "")):
            self.write(path, broken) if broken else (self.project / path).unlink()
            self.assertEqual(self.errors()["b.prefab"][0], 3)
            self.write(path, mended)
            self.project.cook()
            self.assert_equals_clean_cook(self.project)

    def test_a_flat_floor_is_baked_and_a_move_cannot_swap_its_mesh(self):
        self.write("a.level", "[bvh]\n" + actor(1, 'mesh = "floor.obj"\nscale = [2, 0, 2]'))
        (self.project / "b").mkdir()
        self.write("b/floor.obj", SQUARE.format(1))
        self.project.cook()
        self.assertEqual(self.project.json("info", "a.level#bvh/baked")["instances"], 1)
        self.assertIn("would use b/floor.obj", self.project.run("mv", "a.level", "b/a.level", code=1).stderr)

    def test_a_root_ships_its_tiles_and_a_glob_ships_any_file_as_it_is(self):
        self.write("galley.toml", '[importers]\nraw = ["*.txt", "kept/"]\n')
        (self.project / "kept").mkdir()
        self.write("kept/plan.obj", "not a mesh")
        self.write("words.txt", "hello")
        self.write("a.level", "[tiles]\n" + actor(1, 'mesh = "floor.obj"\nproperties.says = "asset:words.txt"'))
        self.project.cook()
        self.assertEqual(self.project.assets()["kept/plan.obj"]["kind"], "raw")
        report = self.project.json("pack", "-o", self.folder(), "--root", "a.level")
        self.assertEqual({each["name"]: each["assets"] for each in report["by_kind"]}, {"level": 2, "tile_grid": 1, "mesh": 1, "material": 1, "raw": 1})
        self.write("galley.toml", '[importers]\nraw = "*.txt"\n')
        self.assertIn("kept/plan.obj", self.errors())
