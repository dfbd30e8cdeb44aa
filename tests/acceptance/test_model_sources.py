"""Cooks what Blender, Maya and Max export, and Assimp's own test models."""

import unittest
from pathlib import Path

from project import CORPUS, ProjectTest

TEST_MODELS = Path("/usr/share/assimp/models")
MODELS = {".gltf", ".glb", ".fbx", ".obj", ".dae", ".ply", ".stl", ".blend"}


def errors_of(report):
    return {each["path"]: each for each in report["diagnostics"] if each["severity"] == "error"}


class ModelSources(ProjectTest):
    @unittest.skipUnless(CORPUS.is_dir(), "needs the corpus")
    def test_every_fbx_cooks(self):
        project = self.copy_of(CORPUS / "fbx")
        project.cook("--quality", "fast")
        self.assertLessEqual({path.name for path in project.root.glob("*.fbx")}, set(project.assets()))

    @unittest.skipUnless(TEST_MODELS.is_dir(), "needs the package assimp-testmodels")
    def test_assimps_models_cook_or_are_refused_with_no_crash(self):
        project = self.copy_of(TEST_MODELS)
        (project / "galley.toml").write_text('ignore = ["invalid/"]\n[settings]\ncook_beside_export = true\n')
        errors = errors_of(project.cook("--quality", "fast", code=1))
        assets = project.assets()
        models = [path.relative_to(project.root) for path in project.root.rglob("*") if path.suffix.lower() in MODELS]
        models = [path.as_posix() for path in models if path.parts[0] != "invalid" and path.name[0] != "."]
        self.assertGreater(len(models), 2 * len(errors))
        for model in models:
            with self.subTest(model):
                self.assertNotEqual(model in assets, model in errors)
                if model in errors:
                    self.assertNotRegex(errors[model]["message"], "crash|signal|took longer")
                    self.assertTrue(errors[model].get("help"))
