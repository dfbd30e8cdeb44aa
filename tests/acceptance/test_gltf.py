"""Cooks Khronos's samples and generated cases, and compares each compressed file with its plain twin."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

import numpy as np
from project import CORPUS, Project
from test_meshes import Gltf, area_vectors

GENERATED = "asset-generator/positive/"

# The generator makes these to be refused: one needs glTF 2.1, and one an extension that does not exist.
REFUSED = {GENERATED + "Compatibility/Compatibility_04.gltf": "2.1",
           GENERATED + "Compatibility/Compatibility_05.gltf": "FAKE_materials_quantumRendering"}

# Each with its plain twin, and the share of the model's size by which its own quantisation may move a vertex.
TWINS = {
    "Box/glTF-Draco/Box.gltf": ("Box/glTF/Box.gltf", 1e-3),
    "BoxMeshopt/BoxMeshopt.gltf": ("Box/glTF/Box.gltf", 1e-3),
    "BoxMeshopt/BoxMeshopt.glb": ("Box/glTF/Box.gltf", 1e-3),
    "BoxInterleaved/glTF/BoxInterleaved.gltf": ("Box/glTF/Box.gltf", 0),
    "RiggedSimple/glTF-Draco/RiggedSimple.gltf": ("RiggedSimple/glTF/RiggedSimple.gltf", 1e-3),
    "MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf":
        ("MorphPrimitivesTest/glTF-Binary/MorphPrimitivesTest.glb", 1e-3),
    "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf": ("AnimatedMorphCube/glTF/AnimatedMorphCube.gltf", 1e-3),
}


@unittest.skipUnless(CORPUS.is_dir(), "needs the corpus")
class Samples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.project = Project(cls.folder / "project")
        for source in (CORPUS / "gltf").rglob("*"):
            if source.is_file():
                copy = cls.project / source.relative_to(CORPUS / "gltf")
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
        cls.models = sorted(path.relative_to(cls.project.root).as_posix() for path in cls.project.root.rglob("*.gl*"))
        report = cls.project.cook("--quality", "fast", code=1)
        cls.errors = {each["path"]: each["message"] for each in report["diagnostics"] if each["severity"] == "error"}

    def has_triangles(self, model):
        meshes = json.loads((self.project / model).read_bytes())["meshes"] if model.endswith(".gltf") else None
        return not meshes or any(each.get("mode", 4) >= 4 for mesh in meshes for each in mesh["primitives"])

    def triangles(self, model):
        self.project.run("export", model, "-o", self.folder / "export.glb")
        return Gltf(self.folder / "export.glb").triangles()

    def test_every_valid_file_cooks_and_every_other_is_refused(self):
        assets = self.project.assets()
        self.assertGreater(len(self.models), 100)
        for model in self.models:
            with self.subTest(model):
                if "/negative/" in model or model in REFUSED:
                    self.assertIn(REFUSED.get(model, " "), self.errors[model])
                elif self.has_triangles(model):
                    self.assertIsNone(self.errors.get(model))
                    self.assertEqual(assets[model]["kind"], "mesh")
                else:
                    self.assertIn("only points or lines", self.errors[model])

    def test_compressed_files_give_the_triangles_of_their_plain_twins(self):
        for model, (plain, share) in TWINS.items():
            with self.subTest(model):
                actual, expected = self.triangles(model), self.triangles(plain)
                self.assertEqual(len(actual), len(expected))
                size = np.ptp(expected, axis=(0, 1)).max()
                # Compression reorders triangles and turns their corners, so each is matched by its centre.
                gaps = np.abs(expected.mean(axis=1)[:, None] - actual.mean(axis=1)[None]).max(axis=2)
                self.assertLessEqual(gaps.min(axis=1).max(), size * share)
                facing = (area_vectors(expected) * area_vectors(actual)[gaps.argmin(axis=1)]).sum(axis=1)
                self.assertGreater(facing.min(), 0)

    def test_a_sparse_accessor_moves_its_vertices(self):
        points = self.triangles("SimpleSparseAccessor/glTF/SimpleSparseAccessor.gltf").reshape(-1, 3)
        self.assertEqual({tuple(point) for point in points if point[1] > 1}, {(1, 2, 0), (3, 3, 0), (5, 4, 0)})

    def test_every_instance_is_baked(self):
        self.assertEqual(len(self.triangles("SimpleInstancing/glTF-Binary/SimpleInstancing.glb")), 125 * 12)
