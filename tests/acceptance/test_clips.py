"""Clips that are bound to the skeleton of another file."""

import json
import struct

from project import Project, ProjectTest


def write_rig(path, nodes, moves=()):
    """A chain of `nodes`, all joints. Each name in `moves` goes from the origin to x = 2 in a second."""
    path.parent.mkdir(parents=True, exist_ok=True)
    nodes = [{"name": node} if isinstance(node, str) else dict(node) for node in nodes]
    for index, node in enumerate(nodes[:-1]):
        node["children"] = [index + 1]
    path.with_suffix(".bin").write_bytes(struct.pack("<8f", 0, 1, 0, 0, 0, 2, 0, 0))
    model = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes,
             "skins": [{"joints": list(range(len(nodes)))}],
             "buffers": [{"uri": path.with_suffix(".bin").name, "byteLength": 32}],
             "bufferViews": [{"buffer": 0, "byteLength": 32}],
             "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
                           {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}]}
    channels = [{"sampler": 0, "target": {"node": index, "path": "translation"}}
                for index, node in enumerate(nodes) if node["name"] in moves]
    if channels:
        model["animations"] = [{"name": "Go", "samplers": [{"input": 0, "output": 1}], "channels": channels}]
    path.write_text(json.dumps(model))


def write_fbx_rig(path):
    """The joints hips and spine, in centimetres. The spine goes from the origin to x = 2 m in a second."""
    path.write_text("""; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXHeaderVersion: 1003
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects:  {
  Model: 1, "Model::hips", "LimbNode" {
  }
  Model: 2, "Model::spine", "LimbNode" {
  }
  AnimationStack: 3, "AnimStack::Go", "" {
  }
  AnimationLayer: 4, "AnimLayer::Base", "" {
  }
  AnimationCurveNode: 5, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 6, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 0,46186158000
    }
    KeyValueFloat: *2 {
      a: 0,200
    }
  }
}
Connections:  {
  C: "OO",1,0
  C: "OO",2,1
  C: "OO",4,3
  C: "OO",5,4
  C: "OP",5,2, "Lcl Translation"
  C: "OP",6,5, "d|X"
}
""")


class SharedSkeleton(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        write_rig(self.project / "hero/hero.gltf", ["root", "hips", "spine"], ["root"])
        write_rig(self.project / "clips/go.gltf", ["hips", "spine"], ["spine"])
        self.bind("clips/go.gltf", "../hero/hero.gltf")

    def bind(self, source, skeleton):
        (self.project / f"{source}.meta").write_text(f'[settings]\nskeleton = "{skeleton}"\n')

    def export(self, asset):
        file = self.folder() / "asset.json"
        self.project.run("export", asset, "-o", file)
        return json.loads(file.read_text())

    def assert_moves_only(self, source, joint, x):
        clip = self.export(source)
        names = [each["name"] for each in self.export(clip["skeleton"])["joints"]]
        self.assertEqual([(names[track["target"]], track["channel"]) for track in clip["tracks"]], [(joint, "translation")])
        self.assertAlmostEqual(clip["tracks"][0]["values"][-3] / x, 1, places=3)

    def messages(self, code):
        return " ".join(each["message"] for each in self.project.cook(code=code)["diagnostics"])

    def test_a_clip_drives_the_other_files_joints(self):
        self.assertEqual(self.messages(0), "")
        assets = self.project.assets()
        self.assertEqual(assets["clips/go.gltf"]["dependencies"], [assets["hero/hero.gltf#skeleton/skeleton"]["id"]])
        self.assertNotIn("clips/go.gltf#skeleton/skeleton", assets)
        self.assert_moves_only("clips/go.gltf", "spine", 2)

    def test_it_follows_a_change_to_the_other_file(self):
        self.project.cook()
        write_rig(self.project / "hero/hero.gltf", ["root", "hips", "belt", "spine", "head"], ["root"])
        self.project.cook()
        self.assertEqual(self.project.json("info", "clips/go.gltf")["joints"], 5)
        self.assert_moves_only("clips/go.gltf", "spine", 2)
        self.assert_equals_clean_cook(self.project)

    def test_a_unit_in_the_other_files_armature_is_allowed_for(self):
        write_rig(self.project / "hero/hero.gltf", [{"name": "Armature", "scale": [0.01] * 3}, "hips", "spine"])
        self.project.cook()
        self.assert_moves_only("clips/go.gltf", "spine", 200)

    def test_it_binds_either_way_between_formats(self):
        write_fbx_rig(self.project / "clips/go.fbx")
        write_fbx_rig(self.project / "hero/hero.fbx")
        with (self.project / "hero/hero.fbx").open("a") as file:
            file.write("; another file\n")
        self.bind("clips/go.fbx", "../hero/hero.gltf")
        self.bind("clips/go.gltf", "../hero/hero.fbx")
        self.project.cook()
        self.assert_moves_only("clips/go.fbx", "spine", 2)
        self.assert_moves_only("clips/go.gltf", "spine", 2)

    def test_a_joint_that_the_other_file_lacks_is_a_warning(self):
        write_rig(self.project / "clips/go.gltf", ["hips", "spine", "tail"], ["spine", "tail"])
        self.assertIn('"tail" are dropped', self.messages(0))

    def test_no_match_at_all_is_an_error(self):
        write_rig(self.project / "clips/go.gltf", ["hips", "tail"], ["tail"])
        self.assertRegex(self.messages(1), 'none of the joints.*it has .*"spine".*this file has "tail"')

    def test_joints_match_without_their_namespace(self):
        write_rig(self.project / "hero/hero.gltf", ["root", "mixamorig:hips", "mixamorig:spine"])
        for prefix in ("mixamorig1:", "Armature|", "mixamorig_", ""):
            write_rig(self.project / "clips/go.gltf", [f"{prefix}hips", f"{prefix}spine"], [f"{prefix}spine"])
            self.assertEqual(self.messages(0), "")
            self.assert_moves_only("clips/go.gltf", "mixamorig:spine", 2)

    def test_a_name_in_two_namespaces_matches_only_as_a_whole(self):
        write_rig(self.project / "hero/hero.gltf", ["hips", "rider:spine", "horse:spine"])
        self.assertIn('"horse:spine"', self.messages(1))
        write_rig(self.project / "clips/go.gltf", ["hips", "rider:spine"], ["rider:spine"])
        self.assertEqual(self.messages(0), "")
        self.assert_moves_only("clips/go.gltf", "rider:spine", 2)

    def test_a_missing_file_is_an_error_until_it_appears(self):
        self.bind("clips/go.gltf", "../other.gltf")
        self.assertIn('skeleton = "../other.gltf"', self.messages(1))
        write_rig(self.project / "other.gltf", ["hips", "spine"])
        self.assertEqual(self.messages(0), "")

    def test_the_character_may_name_itself(self):
        self.bind("hero/hero.gltf", "hero.gltf")
        self.assertEqual(self.messages(0), "")
