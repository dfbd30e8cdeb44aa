"""`galley place --scene`, and what the names and extensions of a model's nodes say."""

import difflib
import math
import re
import tomllib

import numpy as np
from project import Project, ProjectTest
from scenes import CORNERS, Scene, actors_of, exported, matrix_of
from test_meshes import Gltf
from watching import WatchTest

LEVEL = "levels/town.level"


class SceneTest(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder() / "project")
        self.scene = Scene()

    def town(self):
        crate, tree = self.scene.mesh("Crate", material="wood"), self.scene.mesh("Tree", 2, material="bark")
        for index in range(3):
            self.scene.node(f"Crate.{index:03}", mesh=crate, translation=[index * 2, 0, 0])
        self.scene.node("Oak", mesh=tree, translation=[0, 0, 9], rotation=[0, 0.6, 0, 0.8], scale=[1, 2, 1])
        self.scene.node("Spawn", translation=[1, 2, 3], extras={"team": "red", "loot": {"gold": 5}})

    def place(self):
        self.scene.save(self.project)
        return self.project.json("place", LEVEL, "--scene", "town.gltf")["files"][-1]

    def text(self):
        return (self.project / LEVEL).read_bytes().decode()

    def edit(self, old, new):
        self.assertIn(old, self.text())
        self.project.write(LEVEL, self.text().replace(old, new, 1))

    def messages(self, code=0):
        report = self.project.cook(code=code)
        return " | ".join(f"{each['message']}; {each['help']}" for each in report["diagnostics"])

    def actors(self):
        self.assertEqual(self.messages(), "")
        return actors_of(self.project, LEVEL)

    def info(self, name="town.gltf"):
        self.scene.save(self.project)
        self.project.cook()
        return self.project.json("info", name)

    def names(self, kind):
        return sorted(name.split("/")[-1] for name, asset in self.project.assets().items() if asset["kind"] == kind)


class Placing(SceneTest):
    def test_each_object_is_an_actor_and_each_mesh_is_cooked_once_about_its_origin(self):
        self.town()
        self.place()
        actors = self.actors()
        self.assertEqual(self.names("mesh"), ["Crate", "Tree"])
        crate = self.project.json("info", "town.gltf#mesh/Crate")
        self.assertEqual(crate["bounds"], {"min": [-0.5] * 3, "max": [0.5] * 3})
        self.assertEqual([actors[f"Crate.{index:03}"]["mesh"] for index in range(3)], [crate["id"]] * 3)
        np.testing.assert_allclose(matrix_of(actors["Oak"]), matrix_of(
            {"position": [0, 0, 9], "rotation": [0, 0.6, 0, 0.8], "scale": [1, 2, 1]}), atol=1e-5)
        spawn = actors["Spawn"]
        self.assertEqual((spawn["mesh"], spawn["position"]), (None, [1, 2, 3]))
        self.assertEqual(spawn["properties"], {"team": "red", "loot": {"gold": 5}})
        self.assert_equals_clean_cook(self.project)

    def test_moving_one_object_changes_one_line_and_cooks_no_mesh(self):
        self.town()
        self.place()
        before = self.text()
        self.assertEqual(self.place()["changed"], [])
        self.assertEqual(self.text(), before)
        self.project.cook()
        self.scene["Crate.001"]["translation"] = [7, 8, 9]
        self.scene.save(self.project)
        self.assertNotIn("mesh", self.project.cook()["jobs"])
        self.assertEqual(self.place()["changed"], ["Crate.001"])
        changes = [line for line in difflib.ndiff(before.splitlines(), self.text().splitlines()) if line[0] in "+-"]
        self.assertEqual([line.split("  #")[0] for line in changes],
                         ["- position = [2, 0, 0]", "+ position = [7, 8, 9]"])

    def test_what_a_person_wrote_stays(self):
        self.town()
        self.place()
        self.project.run("place", LEVEL, "builtin:cube")
        self.edit("position = [0, 0, 9]", "position = [0, 1, 9]")
        self.edit('name = "Crate.000"', 'properties = { hp = 3 }  # Tough.\n# A comment.\nname = "Crate.000"')
        self.project.write(LEVEL, re.sub(r'\[\[actors]]\nid = "\S+"\nname = "Crate.002".*?\n\n', "", self.text(),
                                         flags=re.DOTALL).replace("\n", "\r\n"))
        self.scene["Oak"].update(translation=[5, 5, 5], scale=[3, 3, 3])
        self.scene["Crate.000"]["extras"] = {"hp": 1, "locked": True}
        self.assertEqual(sorted(self.place()["overridden"]), ["Crate.000: properties.hp", "Oak: position"])
        actors = self.actors()
        self.assertEqual(sorted(actors), ["Crate.000", "Crate.001", "Oak", "Spawn", "cube"])
        self.assertEqual((actors["Oak"]["position"], actors["Oak"]["scale"]), ([0, 1, 9], [3, 3, 3]))
        self.assertEqual(actors["Crate.000"]["properties"], {"hp": 3, "locked": True})
        self.assertRegex(self.text(), r"(?s)# Tough.\r\n.*# A comment.\r\n")
        self.assertNotRegex(self.text(), r"[^\r]\n")

    def test_deleting_a_line_gives_its_value_back_to_the_scene(self):
        self.town()
        self.place()
        self.edit("position = [0, 0, 9]", "# position = [0, 0, 9]")
        self.project.run("place", LEVEL)
        self.assertEqual(self.actors()["Oak"]["position"], [0, 0, 9])

    def test_actors_keep_their_ids_through_renames_and_among_namesakes(self):
        self.town()
        for x in (20, 30, 40):
            self.scene.node("Post", mesh=0, translation=[x, 0, 0])

        def ids():
            return {tuple(each["position"]): each["id"] for each in tomllib.loads(self.text())["actors"]}

        self.place()
        before = ids()
        self.scene["Oak"]["name"] = "Old oak"
        self.scene.remove("Post")
        self.assertEqual(len(self.place()["removed"]), 1)
        del before[20, 0, 0]
        self.assertEqual(ids(), before)
        self.assertIn("Old oak", self.actors())

    def test_a_removed_object_leaves_only_what_a_person_added(self):
        self.town()
        self.place()
        self.edit('name = "Crate.000"', 'properties.quest = "find"\nname = "Crate.000"')
        self.edit('name = "Oak"', '# The duel is here.\nname = "Oak"')
        for name in ("Crate.000", "Crate.001", "Oak"):
            self.scene.remove(name)
        self.assertEqual(self.place()["left_as_markers"], ["Crate.000", "Oak"])
        actors = self.actors()
        self.assertNotIn("Crate.001", actors)
        self.assertEqual((actors["Crate.000"]["mesh"], actors["Crate.000"]["properties"]), (None, {"quest": "find"}))

    def test_a_level_says_when_it_is_behind_and_new_triangles_are_not_that(self):
        self.town()
        self.place()
        self.scene.json["meshes"][0]["primitives"] = self.scene.json["meshes"].pop(
            self.scene.mesh("Larger", 0.75))["primitives"]
        self.scene.save(self.project)
        self.assertEqual(self.messages(), "")
        self.assertEqual(self.project.json("info", "town.gltf#mesh/Crate")["bounds"]["max"], [0.75] * 3)
        self.scene.node("Well")
        self.scene.save(self.project)
        self.assertRegex(self.messages(), 'behind its scene, which adds "Well".*galley place')
        self.assertIn("behind its scene", self.project.run("status").stdout)
        self.scene.remove("Oak")
        self.scene.save(self.project)
        self.assertRegex(self.messages(code=1), "may be behind its scene")
        self.project.run("place", LEVEL)
        self.assertIn("Well", self.actors())

    def test_an_artists_text_stays_text(self):
        extras = {"a b": 'say "hi"\n', "link": "asset:nowhere.png", "time": "text:12:30", "id": 16777217, "": [1.5, 2]}
        self.scene.node('odd "name" \\ # é', mesh=self.scene.mesh('mesh\n"1"'), extras=extras)
        self.place()
        self.assertEqual(self.actors()['odd "name" \\ # é']["properties"], extras)

    def test_shear_goes_into_a_mesh_of_its_own(self):
        box = self.scene.mesh("Box")
        self.scene.node("Plain", mesh=box)
        half = math.sqrt(0.5)
        self.scene.node("Leaning", self.scene.node("Stretch", scale=[4, 1, 1]), mesh=box,
                        rotation=[0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8)])
        self.place()
        leaning = self.actors()["Leaning"]
        self.assertEqual(self.names("mesh"), ["Box", "Box (Leaning)"])
        path = self.project.root.parent / "leaning.glb"
        self.project.run("export", leaning["mesh"], "-o", path)
        gltf = Gltf(path)
        points = gltf.read(gltf.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"])
        world = points @ matrix_of(leaning)[:3, :3].T
        np.testing.assert_allclose(world.max(axis=0), [4 * half, half, 0.5], atol=1e-3)

    def test_lights_and_cameras(self):
        self.scene.json["extensions"] = {"KHR_lights_punctual": {"lights": [
            {"type": "spot", "intensity": 20, "range": 9, "spot": {"outerConeAngle": math.pi / 6}}]}}
        self.scene.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": math.pi / 4, "znear": 0.5}}]
        down = [-math.sqrt(0.5), 0, 0, math.sqrt(0.5)]
        self.scene.node("Lamp", translation=[0, 3, 0], rotation=down, extensions={"KHR_lights_punctual": {"light": 0}})
        self.scene.node("Eye", camera=0, extras={"shot": 1})
        self.scene.node("Floor", mesh=self.scene.mesh("Floor"))
        self.place()
        actors = self.actors()
        light = exported(self.project, LEVEL)["lights"][actors["Lamp"]["light"]]
        self.assertEqual([light[key] for key in ("type", "intensity", "range", "outer_angle", "position")],
                         ["spot", 20, 9, 30, [0, 3, 0]])
        np.testing.assert_allclose(light["direction"], [0, -1, 0], atol=1e-6)
        camera = actors["Eye"]["camera"]
        self.assertEqual((camera["fov"], camera["near"], camera["direction"]), (45, 0.5, [0, 0, -1]))
        self.assertEqual(actors["Eye"]["properties"], {"shot": 1})

    def test_an_object_that_moves_has_its_own_skeleton_and_clips(self):
        self.town()
        sails = self.scene.node("Sails", self.scene.node("Mill", mesh=0, translation=[50, 0, 0]), mesh=1,
                                translation=[0, 6, 0])
        sampler = {"input": self.scene.accessor([0, 1], "SCALAR"),
                   "output": self.scene.accessor([[0, 0, 0, 1], [0, 0, 1, 0]], "VEC4")}
        self.scene.json["animations"] = [{"name": "Turn", "samplers": [sampler],
                                          "channels": [{"sampler": 0, "target": {"node": sails, "path": "rotation"}}]}]
        self.place()
        actors = self.actors()
        self.assertEqual((actors["Sails"]["position"], actors["Sails"]["static"]), ([50, 6, 0], False))
        self.assertTrue(actors["Mill"]["static"])
        self.assertEqual((self.names("skeleton"), self.names("animation")), (["Sails"], ["Sails: Turn"]))
        self.assertEqual(self.project.json("info", "town.gltf#mesh/Sails")["bounds"], {"min": [-2] * 3, "max": [2] * 3})

    def test_the_merged_mesh_stays_while_something_uses_it(self):
        self.town()
        self.scene.save(self.project)
        self.project.write("town.gltf.meta", "version = 1\n# Mine.\nsettings = { scale = 2 }\n")
        self.project.cook()
        self.project.run("place", "map.level", "town.gltf")
        self.project.cook()
        self.place()
        self.assertEqual(self.actors()["Oak"]["position"], [0, 0, 18])
        self.assertEqual(self.names("mesh"), ["Crate", "Tree", "town.gltf"])
        self.assertIn('# Mine.\nsettings = { meshes = "both", scale = 2 }',
                      (self.project / "town.gltf.meta").read_text())

    def test_many_instances_get_a_note_and_a_huge_number_are_never_merged(self):
        tower = self.scene.mesh("Tower", boxes=100)
        for count, meshes in ((20, ["town.gltf"]), (5000, ["Tower"])):
            while len(self.scene.json["nodes"]) < count:
                self.scene.node("Tower", mesh=tower, translation=[len(self.scene.json["nodes"]), 0, 0])
            self.scene.save(self.project)
            self.assertIn("galley place", str(self.project.cook()["notes"]))
            self.assertEqual(self.names("mesh"), meshes)

    def test_a_mistake_changes_no_file(self):
        self.town()
        self.scene.save(self.project)
        self.project.write(LEVEL, "[[actors]\n")
        self.project.paint("a.png", "red")
        self.assertIn(LEVEL, self.project.run("place", LEVEL, "--scene", "town.gltf", code=1).stderr)
        self.assertEqual(self.text(), "[[actors]\n")
        self.assertIn("is not a model", self.project.run("place", "b.level", "--scene", "a.png", code=1).stderr)
        self.assertFalse((self.project / "b.level").exists())


class PlacingUnderWatch(SceneTest, WatchTest):
    def test_watch_cooks_the_model_and_says_when_the_level_is_behind(self):
        self.town()
        self.scene.save(self.project)
        self.start()
        self.project.run("place", LEVEL, "--scene", "town.gltf")
        self.scene["Oak"]["translation"] = [1, 1, 1]
        self.scene.save(self.project)
        while "behind its scene" not in str(event := self.events.get(timeout=60)):
            pass
        self.assertEqual(event["path"], LEVEL)


class LevelsOfDetail(SceneTest):
    def triangles(self, name="town.gltf"):
        return [lod["triangles"] for lod in self.info(name)["lods"]]

    def add_levels(self, name="Rock_LOD{}", **members):
        return [self.scene.node(name.format(level), mesh=self.scene.mesh(f"Rock_LOD{level}", faces=faces), **members)
                for level, faces in enumerate((6, 4, 2))]

    def test_named_nodes_are_the_levels_even_if_hidden_or_set_aside(self):
        self.add_levels()
        self.scene["Rock_LOD1"]["extensions"] = {"KHR_node_visibility": {"visible": False}}
        self.scene["Rock_LOD2"]["translation"] = [5, 0, 0]
        self.assertEqual(self.triangles(), [12, 8, 4])
        mesh = self.info()
        self.assertEqual((mesh["bounds"]["max"], [part["name"] for part in mesh["parts"]]), ([0.5] * 3, ["Rock_LOD0"]))
        self.assertGreater(mesh["lods"][2]["error"], 0.1)

    def test_a_lone_level_is_an_ordinary_mesh(self):
        self.scene.node("Rock_LOD2", mesh=self.scene.mesh("Rock"))
        self.assertEqual(self.triangles(), [12])

    def test_msft_lod(self):
        coarser = self.add_levels("level {}", in_scene=False)[1:]
        self.scene.node("Rock", mesh=0, extensions={"MSFT_lod": {"ids": coarser}})
        self.assertEqual(self.triangles(), [12, 8, 4])

    def test_placed_copies_share_one_mesh_with_its_levels(self):
        self.add_levels()
        for level in range(3):
            self.scene.node(f"Rock_LOD{level}.00{level + 1}", mesh=level, translation=[9, 0, 0])
        self.scene.node("Far rock", mesh=0, translation=[99, 0, 0])
        self.place()
        self.assertEqual(sorted(self.actors()), ["Far rock", "Rock_LOD0", "Rock_LOD0.001"])
        self.assertEqual(self.names("mesh"), ["Rock"])
        self.assertEqual(self.triangles("town.gltf#mesh/Rock"), [12, 8, 4])

    def test_levels_that_stand_aside_are_found_among_copies(self):
        self.add_levels()
        self.scene["Rock_LOD1"]["translation"], self.scene["Rock_LOD2"]["translation"] = [4, 0, 0], [8, 0, 0]
        self.scene.node("Rock_LOD0.001", mesh=0, translation=[20, 0, 0])
        self.scene.node("Rock_LOD0.002", mesh=0, translation=[40, 0, 0])
        for level in (1, 2):
            self.scene.node(f"Rock_LOD{level}.001", mesh=level, translation=[40 + 4 * level, 0, 0])
        self.place()
        self.assertEqual(self.triangles("town.gltf#mesh/Rock"), [12, 8, 4])
        self.assertEqual((len(actors_of(self.project, LEVEL)), self.names("mesh")), (3, ["Rock"]))

    def test_split_gives_each_part_its_own_levels(self):
        self.add_levels()
        self.project.write("galley.toml", "[settings]\nsplit = true\n")
        self.assertEqual(self.triangles("town.gltf#mesh/Rock_LOD0"), [12, 8, 4])


class Colliders(SceneTest):
    def shapes(self, name="town.gltf#collision/collision"):
        self.scene.save(self.project)
        self.project.cook()
        return exported(self.project, name)["shapes"]

    def test_unreals_nodes_are_shapes_and_are_not_drawn(self):
        self.scene.node("Crate", mesh=self.scene.mesh("Crate", material="wood"))
        proxy = self.scene.mesh("Proxy", 2)
        self.scene.node("UCX_Crate_00", mesh=proxy, extensions={"KHR_node_visibility": {"visible": False}})
        self.scene.node("UBX_Crate_01", mesh=self.scene.mesh("Lid", 3, material="tin"))
        self.assertEqual([(shape["type"], shape["surface"]) for shape in self.shapes()],
                         [("hull", "wood"), ("box", "tin")])
        mesh = self.info()
        self.assertEqual((mesh["bounds"]["max"], [part["name"] for part in mesh["parts"]]), ([0.5] * 3, ["Crate"]))
        self.assertEqual(self.names("material"), ["wood"])

    def test_godots_col_is_drawn_too_and_colonly_is_not(self):
        self.scene.node("Wall-col", mesh=self.scene.mesh("Wall"))
        self.scene.node("Fence-convcolonly", mesh=self.scene.mesh("Fence", 4))
        self.scene.node("greek_col", mesh=0)
        self.assertEqual([shape["type"] for shape in self.shapes()], ["mesh", "hull"])
        self.assertEqual(self.info()["lods"][0]["triangles"], 24)

    def test_the_setting_makes_shapes_only_where_the_artist_made_none(self):
        for name in ("Crate", "Barrel", "Bush"):
            self.scene.node(name, mesh=self.scene.mesh(name, material=name.lower()))
        self.scene.node("UBX_Crate", mesh=self.scene.mesh("Proxy", 2))
        self.project.write("galley.toml", '[settings]\ncollision = "hull"\ncollision_of = { Bush = "none" }\n'
                                          'surfaces = { barrel = "metal" }\n')
        self.place()
        self.assertEqual(self.names("collision"), ["Barrel", "Crate"])
        self.assertEqual([shape["type"] for shape in self.shapes("town.gltf#collision/Crate")], ["box"])
        self.assertEqual([(each["type"], each["surface"]) for each in self.shapes("town.gltf#collision/Barrel")],
                         [("hull", "metal")])

    def test_a_copy_takes_whichever_of_shapes_and_levels_it_lacks(self):
        fine, coarse = self.scene.mesh("Rock_LOD0"), self.scene.mesh("Rock_LOD1", faces=2)
        proxy = self.scene.mesh("Proxy", 2)
        for copy, x, names in (("", 0, ["Rock_LOD1"]), (".001", 20, ["UBX_Rock"]), (".002", 40, [])):
            for name in ("Rock_LOD0", *names):
                mesh = {"Rock_LOD0": fine, "Rock_LOD1": coarse, "UBX_Rock": proxy}[name]
                self.scene.node(name + copy, mesh=mesh, translation=[x, 0, 0])
        self.scene.node("Leaning", self.scene.node("Stretch", scale=[1, 3, 1]), mesh=fine, rotation=[0, 0, 0.6, 0.8])
        self.place()
        self.assertEqual(self.names("mesh"), ["Rock", "Rock_LOD0 (Leaning)"])
        for name in self.names("mesh"):
            self.assertEqual([lod["triangles"] for lod in self.info(f"town.gltf#mesh/{name}")["lods"]], [12, 4])
            (shape,) = self.shapes(f"town.gltf#collision/{name}")
            drawn = self.info(f"town.gltf#mesh/{name}")["bounds"]
            np.testing.assert_allclose(shape["bounds"]["max"], np.multiply(drawn["max"], 4), atol=0.01)

    def test_a_copy_with_another_material_takes_the_shapes_and_one_with_other_triangles_is_named(self):
        for name, half, material in (("A", 1, "wood"), ("B", 1, "steel"), ("C", 3, "tin")):
            self.scene.node(name, mesh=self.scene.mesh("Crate", half, material=material))
        self.scene.node("UBX_A", mesh=self.scene.mesh("Proxy", 2))
        self.place()
        self.assertRegex(self.messages(), 'do not get its shapes: "C";')
        self.assertEqual(self.names("collision"), ["Crate", "Crate (B)"])
        self.assertEqual([each["surface"] for each in self.shapes("town.gltf#collision/Crate (B)")], ["steel"])

    def test_shapes_keep_their_meaning_under_the_names_that_blenders_fbx_gives_to_instances(self):
        instance = self.scene.node("P1")
        self.scene.node("P1|Rock|Dupli|0", instance, mesh=self.scene.mesh("Rock"))
        self.scene.node("P1|UBX_Rock|Dupli|1", instance, mesh=self.scene.mesh("Proxy", 2))
        self.place()
        self.assertEqual((self.names("mesh"), self.names("collision")), (["Rock"], ["Rock"]))

    def test_a_placed_shape_with_no_mesh_is_an_actors_collision(self):
        self.scene.node("Floor", mesh=self.scene.mesh("Floor"))
        self.scene.node("Edge-colonly", mesh=self.scene.mesh("Edge"), translation=[5, 0, 0])
        self.place()
        edge = self.actors()["Edge-colonly"]
        self.assertEqual((edge["mesh"], edge["collision"]),
                         (None, self.project.assets()["town.gltf#collision/Edge"]["id"]))

    def test_the_physics_extensions(self):
        self.scene.json["extensions"] = {
            "KHR_implicit_shapes": {"shapes": [{"type": "sphere", "sphere": {"radius": 2}},
                                               {"type": "capsule", "capsule": {"height": 3}}]},
            "OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [2, 4, 6]}},
                                             {"type": "trimesh", "trimesh": {"mesh": 1}}]}}
        self.scene.node("Body", mesh=self.scene.mesh("Body"), extensions={"KHR_physics_rigid_bodies": {
            "collider": {"geometry": {"shape": 0}}, "trigger": {"geometry": {"shape": 1}}}})
        hidden = self.scene.node("Wrap", in_scene=False, mesh=self.scene.mesh("Wrap", 7))
        self.scene.node("Hull", extensions={"KHR_physics_rigid_bodies": {
            "collider": {"geometry": {"node": hidden, "convexHull": True}}}})
        for shape in (0, 1):
            self.scene.node(f"Omi {shape}", extensions={"OMI_physics_body": {"collider": {"shape": shape}}})
        sphere, capsule, hull, box, mesh = self.shapes()
        self.assertEqual([each["type"] for each in (sphere, capsule, hull, box, mesh)],
                         ["sphere", "capsule", "hull", "box", "mesh"])
        self.assertAlmostEqual(sphere["radius"], 2, 4)
        self.assertAlmostEqual(capsule["radius"], 0.25, 4)
        self.assertEqual((sphere["trigger"], capsule["trigger"]), (False, True))
        self.assertEqual(sorted(map(tuple, hull["vertices"])),
                         [tuple(7 * each for each in corner) for corner in CORNERS])
        self.assertEqual(sorted(box["half_extents"]), [1, 2, 3])
        report = self.project.cook()
        self.assertEqual((report["diagnostics"], self.info()["bounds"]["max"]), ([], [0.5] * 3))
