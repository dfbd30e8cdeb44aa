"""Cooks a whole game, as artists left it."""

import os
import unittest

from project import CORPUS, ProjectTest

GAME = CORPUS / "game"
COOKED = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp", ".psd", ".hdr", ".exr", ".gltf", ".glb", ".fbx", ".obj",
          ".wav", ".flac", ".ogg"}


@unittest.skipUnless(GAME.is_dir(), "needs the corpus")
class Game(ProjectTest):
    def test_everything_cooks_once_and_only_once(self):
        project = self.copy_of(GAME)
        sources = project.digests()
        report = project.cook()
        assets = project.assets().values()

        self.assertEqual(report["failed"], 0)
        expected = {path for path in sources if os.path.splitext(path)[1].lower() in COOKED}
        self.assertLessEqual(expected, {asset["source"] for asset in assets})
        # A glTF's textures ignore colour profiles, so a picture that another format uses too is two jobs.
        textures = {(asset["hash"], project.json("info", asset["id"])["settings"].get("color_profile"))
                    for asset in assets if asset["kind"] == "texture" and asset["source"]}
        self.assertEqual(report["jobs"]["texture"], len(textures))
        self.assertLessEqual(sources.items(), project.digests().items())

        for path in project.digests():
            os.utime(project / path)
        self.assertEqual(project.cook()["unchanged"], report["sources"])

    def test_the_bytes_are_the_same_in_any_folder_at_any_job_count_and_instruction_set(self):
        results = []
        for jobs, level in (("1", "avx512"), ("8", "avx2"), ("3", "sse4"), ("2", "scalar")):
            project = self.copy_of(GAME)
            project.cook("-j", jobs, env={"GALLEY_SIMD": level})
            results.append((project.digests(), project.digests("GameData")))
            self.assertEqual(results[-1], results[0], level)
