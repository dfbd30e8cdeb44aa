"""Cooks real models with the program, and compares their exports with the sources as read here.

GALLEY names the program and GALLEY_CORPUS the corpus. gltf-validator is found through NODE_PATH.
"""

import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
import urllib.parse
from pathlib import Path

import numpy as np

CORPUS = Path(os.environ.get("GALLEY_CORPUS", "no corpus"))
MODELS = {".gltf", ".glb", ".obj", ".fbx"}
POSITION_ERROR = 1e-4
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

# Each FBX, with an OBJ of the same scene that is also Y up, and that OBJ's unit in metres.
FBX_TWINS = {
    "blender_282_suzanne_7400_binary.fbx": ("blender_282_suzanne.obj", 1),
    "blender_293_instancing_7400_binary.fbx": ("blender_293_instancing.obj", 1),
    "blender_340_mirrored_normals_7400_binary.fbx": ("blender_340_mirrored_normals.obj", 1),
    "maya_parented_cubes_7500_ascii.fbx": ("maya_parented_cubes.obj", 0.01),
    "maya_pivots_7500_binary.fbx": ("maya_pivots.obj", 0.01),
    "maya_rotation_order_7500_binary.fbx": ("maya_rotation_order.obj", 0.01),
}


class Gltf:
    """Just enough of glTF for well-formed files of triangle lists."""

    def __init__(self, path):
        data = path.read_bytes()
        if data[:4] == b"glTF":
            end = 20 + struct.unpack_from("<I", data, 12)[0]
            self.json, self.buffers = json.loads(data[20:end]), [data[end + 8 :]]
        else:
            self.json = json.loads(data)
            uris = [urllib.parse.unquote(buffer["uri"]) for buffer in self.json["buffers"]]
            self.buffers = [(path.parent / uri).read_bytes() for uri in uris]
        self.world = {}
        for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]:
            self.place(root, np.eye(4))

    def place(self, index, parent):
        node = self.json["nodes"][index]
        local = np.array(node.get("matrix", np.eye(4)), float).reshape(4, 4).T
        if "matrix" not in node:
            x, y, z, w = node.get("rotation", [0, 0, 0, 1])
            cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
            local[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", [1, 1, 1])
            local[:3, 3] = node.get("translation", [0, 0, 0])
        self.world[index] = parent @ local
        for child in node.get("children", []):
            self.place(child, self.world[index])

    def read(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        item, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", item.itemsize * width), item.itemsize)
        return np.ndarray((accessor["count"], width), item, self.buffers[view["buffer"]], offset, strides)

    def rest_pose(self, skin, attributes):
        inverse_binds = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        joints = np.array([self.world[joint] for joint in skin["joints"]]) @ inverse_binds
        weights = self.read(attributes["WEIGHTS_0"]).astype(float)
        weights /= weights.sum(axis=1, keepdims=True)
        return np.einsum("vj,vjab->vab", weights, joints[self.read(attributes["JOINTS_0"])])

    def triangles(self):
        found = []
        for index, world in self.world.items():
            node = self.json["nodes"][index]
            for primitive in self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
                attributes = primitive["attributes"]
                pose = self.rest_pose(self.json["skins"][node["skin"]], attributes) if "skin" in node else world
                points = np.insert(self.read(attributes["POSITION"]).astype(float), 3, 1, axis=1)
                points = (pose @ points[..., None])[:, :3, 0]
                corners = points[self.read(primitive["indices"])] if "indices" in primitive else points
                found.append(corners.reshape(-1, 3, 3)[:, :: -1 if np.linalg.det(world) < 0 else 1])
        return np.concatenate(found)


def obj_triangles(path):
    points, corners = [], []
    for words in map(str.split, path.read_text().splitlines()):
        if words[:1] == ["v"]:
            points.append([float(word) for word in words[1:4]])
        elif words[:1] == ["f"]:
            face = [int(word.split("/")[0]) - 1 for word in words[1:]]
            corners += [[face[0], face[i], face[i + 1]] for i in range(1, len(face) - 1)]
    return np.array(points)[np.array(corners)]


def area_vectors(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def winding(triangles, centre):
    """Each axis's share of the enclosed volume, and the summed normal. Turning faces over changes them."""
    areas = area_vectors(triangles)
    return np.concatenate([(areas * (triangles.mean(axis=1) - centre)).sum(axis=0), areas.sum(axis=0)])


def galley(*arguments):
    done = subprocess.run([os.environ["GALLEY"], *map(str, arguments)], capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"galley {arguments} failed:\n{done.stderr}")


@unittest.skipUnless(CORPUS.is_dir(), "needs the corpus")
class ExportedMeshes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        project = Path(folder.name, "project")
        cls.exports = {}
        # Image files stay behind, so that they cost no time. Their materials get placeholders.
        folders = ("game", "gltf/NegativeScaleTest", "gltf/OrientationTest")
        sources = [source for name in folders for source in sorted((CORPUS / name).rglob("*"))]
        for source in sources + [CORPUS / "fbx" / name for name in FBX_TWINS]:
            if source.suffix in MODELS | {".bin", ".mtl"}:
                copy = project / source.relative_to(CORPUS)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
            if source.suffix in MODELS:
                cls.exports[source] = Path(folder.name, f"{len(cls.exports)}.glb")
        galley("cook", project, "--quality", "fast")
        for source, export in cls.exports.items():
            galley("-C", project, "export", source.relative_to(CORPUS).as_posix(), "-o", export)

    def sources(self, *suffixes):
        found = [source for source in self.exports if source.suffix in suffixes]
        self.assertTrue(found)
        return found

    def assert_matches(self, source, expected, tolerance):
        actual = Gltf(self.exports[source]).triangles()
        for bound in (np.min, np.max):
            np.testing.assert_allclose(bound(actual, (0, 1)), bound(expected, (0, 1)), 0, POSITION_ERROR * 1.1)
        area = np.linalg.norm(area_vectors(expected), axis=1).sum()
        self.assertAlmostEqual(np.linalg.norm(area_vectors(actual), axis=1).sum() / area, 1, delta=tolerance)
        centre = expected.mean(axis=(0, 1))
        np.testing.assert_allclose(winding(actual, centre), winding(expected, centre), 0, area * tolerance)

    def test_gltf_keeps_bounds_area_and_winding(self):
        for source in self.sources(".gltf", ".glb"):
            with self.subTest(source.name):
                self.assert_matches(source, Gltf(source).triangles(), 0.002)

    def test_obj_keeps_bounds_area_and_winding(self):
        for source in self.sources(".obj"):
            with self.subTest(source.name):
                self.assert_matches(source, obj_triangles(source), 0.002)

    def test_fbx_matches_the_obj_that_its_tool_wrote(self):
        for fbx, (obj, metres) in FBX_TWINS.items():
            with self.subTest(fbx):
                self.assert_matches(CORPUS / "fbx" / fbx, obj_triangles(CORPUS / "fbx" / obj) * metres, 0.01)

    def test_exports_pass_the_validator(self):
        probe = ["node", "-e", "require('gltf-validator')"]
        if not shutil.which("node") or subprocess.run(probe, capture_output=True).returncode != 0:
            self.skipTest("needs the npm package gltf-validator")
        script = Path(__file__).with_name("validate_gltf.js")
        done = subprocess.run(["node", script, *self.exports.values()], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
