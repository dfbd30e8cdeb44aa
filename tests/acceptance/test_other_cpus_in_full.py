"""The checks of test_other_cpus on inputs large enough to show a difference in rounding that is rare."""

import shutil
import unittest

import numpy as np
import test_other_cpus
from project import CORPUS, SAMPLE_GAME, Project
from test_audio import wav


class LargeFiles(test_other_cpus.OtherCpuTest):
    def test_every_default_path_gives_the_same_bytes(self):
        self.assert_same_on_both(self.every_default_path(4))

    def test_a_long_sound_is_resampled_to_the_same_bytes(self):
        """Filters that round differently disagree on about one 24-bit sample in a hundred million."""
        project = Project(self.folder())
        project.write("galley.toml", '[settings]\ncodec = "pcm"\nsample_rate = 48000\n')
        # With this seed, soxr's AVX code and its plain code disagree on one sample, 199 seconds in.
        noise = np.random.RandomState(3).uniform(-0.7, 0.7, (200 * 44100, 2))
        (project / "noise.wav").write_bytes(wav(noise, bits=24))
        self.assert_same_on_both(project, platforms=["desktop"])

    def test_the_sample_game_gives_the_same_bytes(self):
        self.assert_same_on_both(self.copy_of(SAMPLE_GAME))

    @unittest.skipUnless(CORPUS.is_dir(), "needs the corpus")
    def test_the_small_files_of_the_corpus_give_the_same_bytes(self):
        project = Project(self.folder())
        for file in (file for folder in ("audio", "fbx", "gltf", "images") for file in (CORPUS / folder).rglob("*")):
            if file.is_file() and file.stat().st_size < 40_000:
                copy = project / file.relative_to(CORPUS)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        # Some of these files are meant to be refused.
        self.assert_same_on_both(project, code=None)
