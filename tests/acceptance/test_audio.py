"""Sounds in every source format, through every codec. libsndfile writes the sources that are not WAV."""

import ctypes
import ctypes.util
import os
import struct
import subprocess
import unittest
import unittest.mock

import numpy as np
from PIL import Image
from project import CORPUS, GALLEY, Project, ProjectTest

SNDFILE = ctypes.CDLL(ctypes.util.find_library("sndfile"))
SNDFILE.sf_open.restype = ctypes.c_void_p
FORMATS = {"aiff": 0x020002, "flac": 0x170003, "ogg": 0x200060, "mp3": 0x230082}
CODECS = ("vorbis", "opus", "adpcm", "pcm")


class Info(ctypes.Structure):
    _fields_ = [("frames", ctypes.c_int64)] + [(name, ctypes.c_int) for name in ("rate", "channels", "format", "sections", "seekable")]


def write_sound(path, samples, rate, form=None):
    samples = np.ascontiguousarray(samples, np.float32).reshape(len(samples), -1)
    file = ctypes.c_void_p(SNDFILE.sf_open(bytes(path), 0x20, ctypes.byref(Info(0, rate, samples.shape[1], form or FORMATS[path.suffix[1:]]))))
    SNDFILE.sf_writef_float(file, samples.ctypes, ctypes.c_int64(len(samples)))
    SNDFILE.sf_close(file)


def read_sound(path):
    info = Info()
    file = ctypes.c_void_p(SNDFILE.sf_open(bytes(path), 0x10, ctypes.byref(info)))
    if not file:
        return None
    samples = np.zeros((info.frames, info.channels), np.float32)
    SNDFILE.sf_readf_float(file, samples.ctypes, ctypes.c_int64(len(samples)))
    SNDFILE.sf_close(file)
    return samples


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)


def wav(samples, rate=44100, bits=16, extensible=False, more=b""):
    samples = np.reshape(samples, (len(samples), -1))
    tag, size = (3, 4) if bits == "float" else (1, bits // 8)
    whole = np.round(samples * 2.0 ** (8 * size - 1)).astype("<i8") + 128 * (size == 1)
    data = samples.astype("<f4").tobytes() if tag == 3 else whole.view("u1").reshape(-1, 8)[:, :size].tobytes()
    block = size * samples.shape[1]
    form = struct.pack("<2H2I2H", 0xFFFE if extensible else tag, samples.shape[1], rate, rate * block, block, 8 * size)
    form += (struct.pack("<2H2I", 22, 8 * size, 0, tag) + bytes.fromhex("00001000800000aa00389b71")) * extensible
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", form) + chunk(b"JUNK", b"odd") + chunk(b"data", data) + more)


def tone(hertz, frames=22050, rate=44100):
    return 0.4 * np.sin(2 * np.pi * hertz * np.arange(frames) / rate)


def sweep(frames, rate):
    seconds = np.arange(frames) / rate
    return 0.4 * np.sin(2 * np.pi * (50 + 2500 * seconds) * seconds)


def decibels(ratio):
    return 20 * np.log10(ratio)


class Sounds(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())

    def choose(self, text):
        (self.project / "galley.toml").write_text("[settings]\n" + text)

    def heard(self, name):
        self.project.run("export", name, "-o", (out := self.folder() / "out.wav"))
        return read_sound(out)

    def cooked_file(self, name):
        return self.project / "GameData/desktop" / self.project.assets()[name]["hash"]

    def errors(self):
        return {each["path"]: each["message"] for each in self.project.cook(code=1)["diagnostics"]}

    def test_every_kind_of_wav_and_lossless_file_gives_the_same_sound(self):
        sound = np.stack([tone(440, 2001), tone(1000, 2001)], 1)
        steps = {"a.aiff": 2**-14, "a.flac": 2**-21}
        for name in steps:
            write_sound(self.project / name, sound, 44100)
        for bits in (8, 16, 24, 32, "float"):
            for extensible in (False, True):
                steps[name := f"{bits}{extensible}.wav"] = 2.0 ** -{8: 7, 16: 15}.get(bits, 22)
                (self.project / name).write_bytes(wav(sound, bits=bits, extensible=extensible))
        self.choose('codec = "pcm"')
        self.project.cook()
        for name, step in steps.items():
            np.testing.assert_allclose(self.heard(name), sound, atol=step, err_msg=name)

    def test_a_sweep_keeps_its_length_and_spectrum_through_each_codec_and_rate(self):
        (self.project / "a.wav").write_bytes(wav(sweep(88201, 44100)))
        write_sound(self.project / "a.mp3", sweep(88201, 44100), 44100)
        for codec in CODECS:
            for rate in (44100, 32000):
                self.choose(f'codec = "{codec}"\nsample_rate = {rate}')
                self.project.cook()
                rate = 48000 if codec == "opus" else rate
                expected = sweep(round(88201 * rate / 44100), rate)
                for name in ("a.wav", "a.mp3"):
                    with self.subTest(name, codec=codec, rate=rate):
                        info, heard = self.project.json("info", name), self.heard(name)[:, 0]
                        self.assertEqual([info[key] for key in ("codec", "sample_rate", "channels", "frames", "loop")],
                                         [codec, rate, 1, len(expected), None])
                        bands = lambda each: np.linalg.norm(np.abs(np.fft.rfft(each))[200:19200].reshape(19, -1), axis=1)
                        self.assertLess(np.abs(decibels(bands(heard) / bands(expected))).max(), 1)
                        self.assertGreater(decibels(np.std(expected) / np.std(heard - expected)), 15)
                # Another decoder agrees that it is a standard file.
                np.testing.assert_allclose(read_sound(self.cooked_file("a.wav"))[: len(expected)], self.heard("a.wav"), atol=2e-3)

    def test_a_long_sound_has_no_seams_and_the_same_bytes_at_any_job_count(self):
        # Clicks bring the encoders' blocks into step. The second join has none, and must wait for the next.
        sound = tone(440, 3_400_001)
        for click in (*range(30_011, 1_500_000, 30_011), 2_500_003):
            sound[click : click + 40] += 0.2 * np.hanning(40) * (-1) ** (np.arange(40) // 4)
        (self.project / "a.wav").write_bytes(wav(sound))
        self.project.cook("-j", "1")
        heard = read_sound(self.cooked_file("a.wav"))[:, 0]
        self.assertEqual(len(heard), len(sound))
        self.assertLess(np.abs(heard - sound)[2000:-2000].max(), 0.06)
        self.assert_equals_clean_cook(self.project)

    def test_a_long_sound_is_resampled_and_measured_in_parts_that_fit_together(self):
        # These are too long to be held, so the FLAC file's samples go through a scratch file.
        sound = np.stack([tone(997, 4_300_000), np.zeros(4_300_000)], 1)
        (self.project / "a.wav").write_bytes(wav(sound))
        write_sound(self.project / "a.flac", sound, 44100)
        self.choose('codec = "pcm"\nsample_rate = 32000\nloudness = -23')
        self.project.cook("-j", "3")
        for name in ("a.wav", "a.flac"):
            heard = read_sound(self.cooked_file(name))[:, 0]
            # BS.1770 gives a full sine of 997 Hz on one channel -3.01 LUFS.
            expected = tone(997, round(4_300_000 * 32000 / 44100), 32000) / 0.4 * 10 ** (-19.99 / 20)
            np.testing.assert_allclose(heard[200:-200], expected[200:-200], atol=3e-4, err_msg=name)
        cooked = self.project.digests("GameData")
        self.project = self.copy_of(self.project.root)
        self.project.cook("-j", "1")
        self.assertEqual(self.project.digests("GameData"), cooked)

    def test_a_large_source_is_never_held_in_memory(self):
        def peak_mib(size):
            start = wav(np.zeros((1, 8)), bits="float")[:-36]
            with (self.project / "a.wav").open("wb") as sparse:
                sparse.write(b"RIFF" + struct.pack("<I", len(start) - 4 + size) + start[8:] + struct.pack("<I", size))
                sparse.truncate(len(start) + 4 + size)
            command = ["/usr/bin/time", "-f", "%M", GALLEY, "-C", self.project.root, "cook", "-j", "1"]
            return int(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1]) / 1024

        # The cooked file is held, so it is made small. A sanitizer would hold all freed memory.
        self.choose('codec = "pcm"\nmono = true\npcm_bits = 16')
        self.enterContext(unittest.mock.patch.dict(os.environ, ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"))
        self.assertLess(peak_mib(300 << 20) - peak_mib(140 << 20), 80)

    def test_channels_stay_in_order(self):
        for channels in (3, 6, 8):
            pitches = [60 if channel == 3 else 300 + 200 * channel for channel in range(channels)]
            (self.project / "a.wav").write_bytes(wav(np.stack([tone(each) for each in pitches], 1), extensible=True))
            for codec in ("vorbis", "opus", "pcm"):
                self.choose(f'codec = "{codec}"')
                self.project.cook()
                self.assertEqual(list(np.abs(np.fft.rfft(self.heard("a.wav"), axis=0)).argmax(axis=0) * 2), pitches, codec)
        self.choose('codec = "adpcm"')
        self.assertIn("8 channels", self.errors()["a.wav"])

    def test_a_loops_end_is_inclusive_in_the_source_and_follows_the_rate(self):
        loop = chunk(b"smpl", struct.pack("<15I", *[0] * 7, 1, 0, 0, 0, 1000, 14699, 0, 0))
        (self.project / "a.wav").write_bytes(wav(tone(440), more=loop))
        for codec in CODECS:
            for rate, start, end in ((44100, 1000, 14700), (48000, 1088, 16000))[codec == "opus" :]:
                self.choose(f'codec = "{codec}"\nsample_rate = {rate}')
                self.project.cook()
                self.assertEqual(self.project.json("info", "a.wav")["loop"], {"start": start, "end": end}, codec)
        self.choose("loop_end = 30000")
        self.assertIn("does not fit", self.errors()["a.wav"])

    def test_an_ogg_that_fits_its_settings_is_untouched(self):
        write_sound(self.project / "a.ogg", np.stack([tone(440)] * 2, 1), 44100)
        for settings, fits in (("", True), ("sample_rate = 44100\ncodec = 'vorbis'", True), ("mono = true", False), ("loop = true", False)):
            self.choose(settings)
            self.project.cook()
            self.assertEqual(self.cooked_file("a.ogg").read_bytes() == (self.project / "a.ogg").read_bytes(), fits, settings)

    def test_loudness_and_mono(self):
        (self.project / "a.wav").write_bytes(wav(np.stack([tone(997), np.zeros(22050)], 1)))
        self.choose('codec = "pcm"\nmono = true\nloudness = -23')
        self.project.cook()
        # BS.1770 gives a full sine of 997 Hz on one channel -3.01 LUFS.
        self.assertAlmostEqual(decibels(np.abs(self.heard("a.wav")).max()), -19.99, delta=0.1)
        self.project.run("export", "a.wav", "-o", (picture := self.folder() / "a.png"))
        self.assertEqual(np.count_nonzero(np.array(Image.open(picture))[:, 64, 3]), 8)

    def test_a_file_that_is_cut_short_is_an_error(self):
        whole = self.folder()
        (whole / "a.wav").write_bytes(wav(sweep(30000, 44100)))
        for extension in FORMATS:
            write_sound(whole / f"a.{extension}", sweep(30000, 44100), 44100)
        names = set()
        for file in whole.iterdir():
            data = file.read_bytes()
            for size in (3, 30, len(data) // 2, len(data) - 2, *[data.rfind(b"OggS")] * (file.suffix == ".ogg")):
                names.add(name := f"{size}{file.suffix}")
                (self.project / name).write_bytes(data[:size])
        self.assertEqual(set(self.errors()), names)

    def test_no_part_of_a_sound_is_lost_in_silence(self):
        for name in ("a.mp3", "a.ogg"):
            write_sound(self.project / name, tone(440), 44100)
            (self.project / name).write_bytes((self.project / name).read_bytes() * 2)
        # libsndfile states half the length of a stereo IMA ADPCM file.
        write_sound(self.project / "a.wav", np.stack([tone(440)] * 2, 1), 44100, 0x010012)
        self.assertEqual({name: "several sounds" in text for name, text in self.errors().items()}, {"a.mp3": True, "a.ogg": True})
        self.assertGreaterEqual(self.project.json("info", "a.wav")["frames"], 22050)

    @unittest.skipUnless(CORPUS.is_dir(), "needs the corpus")
    def test_the_corpus_cooks_to_what_libsndfile_reads(self):
        self.project = self.copy_of(CORPUS / "audio")
        self.choose('codec = "pcm"')
        self.assertEqual(self.errors(), {"wav/no_samples.wav": "the sound has no samples"})
        for name in self.project.assets():
            if (expected := read_sound(self.project / name)) is not None:
                np.testing.assert_allclose(read_sound(self.cooked_file(name)), expected.clip(-1, 1), atol=2**-14, err_msg=name)
        self.choose("")
        self.assertEqual(list(self.errors()), ["wav/no_samples.wav"])
