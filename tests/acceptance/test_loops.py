"""Loops: their seams in each codec, and the tags and chunks that mark them. libsndfile decodes the cooked files."""

import struct

import numpy as np
from project import Project, ProjectTest
from test_audio import chunk, read_sound, tone, wav, write_sound

OPUS_IN_OGG = 0x200064


def sampler(*loops):
    """Each loop is its first frame, its last, its type and its play count."""
    records = (struct.pack("<6I", 0, kind, first, last, 0, plays) for first, last, kind, plays in loops)
    return chunk(b"smpl", struct.pack("<9I", *[0] * 7, len(loops), 0) + b"".join(records))


def cues(*frames):
    return chunk(b"cue ", struct.pack("<I", len(frames)) + b"".join(struct.pack("<2I4s3I", 1, at, b"data", 0, 0, at)
                                                                    for at in frames))


def rumble(frames, seed, channels=1):
    """Random low frequencies, each of which fits the length a whole number of times."""
    random = np.random.default_rng(seed)
    spectrum = np.zeros((frames // 2 + 1, channels), complex)
    count = max(frames // 300, 1)
    spectrum[1:count + 1] = random.normal(size=(count, channels)) + 1j * random.normal(size=(count, channels))
    samples = np.ascontiguousarray(np.fft.irfft(spectrum, frames, axis=0))
    return 0.7 * samples / np.abs(samples).max()


def comment_block(comments):
    return struct.pack("<2I", 0, len(comments)) + b"".join(struct.pack("<I", len(each)) + each.encode()
                                                           for each in comments)


def with_flac_blocks(flac, *blocks):
    """Replaces all the blocks after the stream's description."""
    at = 42
    while True:
        is_last, at = flac[at] & 128, at + 4 + int.from_bytes(flac[at + 1:at + 4], "big")
        if is_last:
            break
    added = (bytes([kind + 128 * (i == len(blocks) - 1)]) + len(body).to_bytes(3, "big") + body
             for i, (kind, body) in enumerate(blocks))
    return flac[:42] + b"".join(added) + flac[at:]


def with_checksum(page):
    checksum = 0
    for byte in page[:22] + bytes(4) + page[26:]:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ 0x104C11DB7 * (checksum >> 31)
    return page[:22] + struct.pack("<I", checksum) + page[26:]


def with_ogg_comments(ogg, comments):
    """Replaces the first packet of the second page."""
    start = ogg.index(b"OggS", 4)
    sizes = ogg[start + 27:start + 27 + ogg[start + 26]]
    body = ogg[start + 27 + len(sizes):][: sum(sizes)]
    count = next(i for i, size in enumerate(sizes) if size < 255) + 1
    packet = (b"OpusTags" if body.startswith(b"Opus") else b"\3vorbis") + comment_block(comments) + b"\1"
    new_sizes = bytes([255] * (len(packet) // 255) + [len(packet) % 255]) + sizes[count:]
    page = ogg[start:start + 22] + bytes(4) + bytes([len(new_sizes)]) + new_sizes + packet + body[sum(sizes[:count]):]
    return ogg[:start] + with_checksum(page) + ogg[start + 27 + len(sizes) + len(body):]


def id3(comments, version=3, encoding=0, unsynchronised=False):
    def synchsafe(size):
        return bytes(size >> shift & 127 for shift in (21, 14, 7, 0))

    def with_zeros(data, wanted):
        return data.replace(b"\xff", b"\xff\0") if wanted else data

    codec = ("latin-1", "utf-16", "utf-16-be", "utf-8")[encoding]
    frames = b""
    for comment in ["title=" + "\xff" * 200, *comments]:
        name, value = comment.split("=", 1)
        body = with_zeros(bytes([encoding]) + (name + "\0").encode(codec) + value.encode(codec),
                          unsynchronised and version == 4)
        size = synchsafe(len(body)) if version == 4 else len(body).to_bytes(version + 1, "big")
        frames += b"TXXX"[: len(size)] + size + bytes(2 * (version > 2)) + body
    frames = with_zeros(frames, unsynchronised and version < 4) + bytes(20)
    return b"ID3" + bytes([version, 0, 128 * unsynchronised]) + synchsafe(len(frames)) + frames


def ape(comments):
    items = b"".join(struct.pack("<2I", len(value), 0) + f"{name}\0{value}".encode()
                     for name, value in (each.split("=", 1) for each in comments))
    return items + b"APETAGEX" + struct.pack("<4I8x", 2000, len(items) + 32, len(comments), 0)


def with_aiff_chunks(aiff, **chunks):
    body = aiff[8:] + b"".join(name.ljust(4).encode() + struct.pack(">I", len(data)) + data + bytes(len(data) % 2)
                               for name, data in chunks.items())
    return b"FORM" + struct.pack(">I", len(body)) + body


def aiff_marks(*frames):
    return struct.pack(">H", len(frames)) + b"".join(struct.pack(">HI3sx", i + 1, at, b"\2ab")
                                                     for i, at in enumerate(frames))


class LoopTest(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())

    def cook(self, files, settings=""):
        """Returns the messages for each file that has any."""
        for name, content in files.items():
            (self.project / name).write_bytes(content)
        self.project.write("galley.toml", "[settings]\n" + settings)
        messages = {}
        report = self.project.cook()
        for each in report["diagnostics"] + report["notes"]:
            messages.setdefault(each["path"], []).append(f"{each['severity']}: {each['message']}")
        return messages

    def loop_of(self, name):
        loop = self.project.json("info", name)["loop"]
        return loop and (loop["start"], loop["end"])

    def cooked_file(self, name):
        return self.project / "GameData/desktop" / self.project.assets()[name]["hash"]


class Seams(LoopTest):
    def assert_seamless(self, name):
        """A step or a kink at the seam would make its second difference stand out from the rest of the loop's."""
        start, end = self.loop_of(name)
        loop = read_sound(self.cooked_file(name))[start:end].astype(float)
        at_seam = np.abs(np.diff(np.concatenate([loop[-2:], loop[:2]]), 2, axis=0)).max(axis=0)
        elsewhere = np.abs(np.diff(loop, 2, axis=0))[len(loop) // 8:-len(loop) // 8].max(axis=0)
        self.assertLess((at_seam / np.maximum(1.5 * elsewhere, 0.001)).max(), 1, name)

    def test_low_sounds_loop_without_a_step_in_each_codec_and_at_each_rate(self):
        files = {"hum.wav": wav(0.7 * np.sin(2 * np.pi * 100 * np.arange(44100) / 44100 + 2.5),
                                more=sampler((0, 44099, 0, 0))),
                 "rumble.wav": wav(rumble(30011, 1), more=sampler((0, 30010, 0, 0))),
                 "stereo.wav": wav(rumble(20000, 2, 2), more=sampler((0, 19999, 0, 0))),
                 "short.wav": wav(rumble(701, 3), more=sampler((0, 700, 0, 0))),
                 "intro.wav": wav(np.tile(rumble(15013, 4), (2, 1))[7000:], more=sampler((8013, 23025, 0, 0))),
                 "padded.wav": wav(np.pad(rumble(15013, 5)[:, 0], 3000), more=sampler((3000, 18012, 0, 0))),
                 "inside.wav": wav(np.tile(rumble(15013, 5), (3, 1)), more=sampler((9001, 24013, 0, 0)))}
        for settings in ("", "sample_rate = 32000", 'codec = "opus"', 'codec = "adpcm"',
                         'codec = "adpcm"\nsample_rate = 22050'):
            with self.subTest(settings):
                self.assertEqual(self.cook(files, settings), {})
                for name in files:
                    self.assert_seamless(name)

    def test_the_seam_of_a_long_sound_is_mended_too(self):
        self.assertEqual(self.cook({"a.wav": wav(rumble(1_300_001, 6))}, "loop = true"), {})
        self.assert_seamless("a.wav")
        self.assertEqual(self.loop_of("a.wav"), (0, 1_300_001))

    def test_resampling_keeps_a_high_tone_in_phase_whatever_lies_outside_the_loop(self):
        # The loop lasts 4,789.1 frames at the new rate, and its rounded ends are 4,790 apart.
        loop = 0.5 * np.cos(2 * np.pi * 500 * np.arange(4400) / 4400)
        self.cook({"a.wav": wav(np.concatenate([np.zeros(1000), loop, np.full(1000, -0.5)]),
                                more=sampler((1000, 5399, 0, 0)))},
                  'codec = "pcm"\nsample_rate = 48000')
        self.assertEqual(self.loop_of("a.wav"), (1088, 5878))
        heard = np.tile(read_sound(self.cooked_file("a.wav"))[1088:5878, 0], 2)
        # Each sample of a pure tone follows from the two before it.
        unexpected = heard[2:] - 2 * np.cos(2 * np.pi * 500 / 4400 * 44100 / 48000) * heard[1:-1] + heard[:-2]
        self.assertLess(np.abs(unexpected).max(), 0.001)

    def test_an_attack_at_the_start_of_a_loop_stays_sharp(self):
        drum = 0.8 * np.exp(-np.arange(22050) / 1500) * np.cos(np.arange(22050) / 9)
        for codec in ("vorbis", "opus"):
            self.assertEqual(self.cook({"a.wav": wav(drum, 48000)}, f'loop = true\ncodec = "{codec}"'), {})
            heard = read_sound(self.cooked_file("a.wav"))[:, 0]
            self.assertEqual(len(heard), len(drum))
            self.assertGreater(heard[0] - heard[-1], 0.5, codec)
            self.assertLess(np.abs(heard[-3000:-500]).max(), 0.01, codec)

    def test_the_shortest_loops_cook(self):
        files = {f"{frames}.wav": wav(tone(440, frames), more=sampler((0, frames - 1, 0, 0)))
                 for frames in (1, 2, 3, 64, 129)}
        files["last.wav"] = wav(tone(440, 5000), more=sampler((4999, 4999, 0, 0)))
        for settings in ("", "sample_rate = 8000", 'codec = "opus"'):
            self.cook(files, settings)
            for name in files:
                self.assertEqual(len(read_sound(self.cooked_file(name))), self.project.json("info", name)["frames"])


class Tags(LoopTest):
    def plain(self, extension, form=None):
        write_sound(file := self.folder() / f"a.{extension}", tone(440, 96000, 48000), 48000, form)
        return file.read_bytes()

    def test_every_container_gives_its_loop_in_frames_or_as_clock_times(self):
        flac, ogg, mp3, aiff = map(self.plain, ("flac", "ogg", "mp3", "aiff"))
        opus = self.plain("opus", OPUS_IN_OGG)
        containers = {"a.flac": lambda tags: with_flac_blocks(flac, (4, comment_block(tags))),
                      "id3.flac": lambda tags: id3(tags) + flac,
                      "a.ogg": lambda tags: with_ogg_comments(ogg, tags),
                      "a.opus": lambda tags: with_ogg_comments(opus, tags),
                      "2.mp3": lambda tags: id3(tags, 2) + mp3,
                      "3.mp3": lambda tags: id3(tags, 3, 1, True) + mp3,
                      "4.mp3": lambda tags: id3(tags, 4, 2, True) + mp3,
                      "utf8.mp3": lambda tags: id3(tags, 4, 3) + mp3,
                      "ape.mp3": lambda tags: mp3 + ape(tags) + b"TAG" + bytes(125),
                      "a.wav": lambda tags: wav(tone(440, 96000), 48000, more=chunk(b"id3 ", id3(tags))),
                      "a.aiff": lambda tags: with_aiff_chunks(aiff, ID3=id3(tags))}
        for tags, loop in ((["LOOPSTART=1000", "LOOPLENGTH=50000"], (1000, 51000)),
                           (["Loop_End= 60000", "loop-start=7"], (7, 60000)),
                           (["LOOP_START=0:00.5", "LOOP_END=00:00:01.25"], (24000, 60000)),
                           (["LOOPSTART=1.5"], (72000, 96000)),
                           (["LoopEnd=0:01"], (0, 48000)), (["LOOPSTART=5", "LOOPLENGTH=0"], (5, 96000)),
                           (["ARTIST=1"], None)):
            with self.subTest(tags):
                files = {name: make(tags) for name, make in containers.items()}
                self.assertEqual(self.cook(files), {})
                self.assertEqual({name: self.loop_of(name) for name in files}, dict.fromkeys(files, loop))
                self.assertEqual(self.cooked_file("a.ogg").read_bytes(), files["a.ogg"])

    def test_a_plain_comment_gives_a_loop(self):
        flac, ogg, mp3, aiff = map(self.plain, ("flac", "ogg", "mp3", "aiff"))

        def files_with(text):
            comment = b"\0eng\0" + text.encode()
            frame = b"COMM" + struct.pack(">IH", len(comment), 0) + comment
            info = b"INFO" + chunk(b"INAM", b"odd") + chunk(b"ICMT", text.encode() + b"\0")
            return {"a.flac": with_flac_blocks(flac, (4, comment_block([f"DESCRIPTION={text}"]))),
                    "a.ogg": with_ogg_comments(ogg, [f"COMMENT={text}"]),
                    "a.mp3": b"ID3\3\0\0" + struct.pack(">I", len(frame)) + frame + mp3,
                    "ape.mp3": mp3 + ape([f"Comment={text}"]),
                    "a.wav": wav(tone(440, 96000), 48000, more=chunk(b"LIST", b"adtl") + chunk(b"LIST", info)),
                    "a.aiff": with_aiff_chunks(aiff, ANNO=text.encode()),
                    "b.aiff": with_aiff_chunks(aiff, COMT=struct.pack(">HIHH", 1, 0, 0, len(text)) + text.encode())}

        for text, loop in (("LOOPSTART=1000 LOOPLENGTH=50000 by me", (1000, 51000)),
                           ("Theme. Loop start: 0:00.5, loop end: 1.25.", (24000, 60000)),
                           ("A drum loop: 120 bpm. The loop starts softly.", None)):
            with self.subTest(text):
                files = files_with(text)
                self.assertEqual(self.cook(files), {})
                self.assertEqual({name: self.loop_of(name) for name in files}, dict.fromkeys(files, loop))
        messages = self.cook({"a.ogg": files_with("loop start: 12 bars")["a.ogg"],
                              "b.ogg": with_ogg_comments(ogg, ["COMMENT=LOOPSTART=9", "LOOPSTART=7"])})
        self.assertRegex(messages["a.ogg"][0], "^warning: .*12 bars")
        self.assertRegex(messages["b.ogg"][0], "^warning: .*LOOPSTART=9")
        self.assertEqual((self.loop_of("a.ogg"), self.loop_of("b.ogg")), (None, (7, 96000)))

    def test_an_ogg_may_state_up_to_one_block_more_than_it_holds(self):
        # Noise fills several pages. On the first page, a length that is too great would mean a late start.
        write_sound(file := self.folder() / "a.ogg", np.random.default_rng(0).uniform(-0.3, 0.3, 96000), 48000)
        ogg = file.read_bytes()
        last = ogg.rindex(b"OggS")

        def stating(frames):
            return ogg[:last] + with_checksum(ogg[last:last + 6] + struct.pack("<q", frames) + ogg[last + 14:])

        self.assertEqual(self.cook({"a.ogg": stating(98000)}), {})
        self.assertEqual(self.cooked_file("a.ogg").read_bytes(), stating(98000))
        self.project.run("export", "a.ogg", "-o", (heard := self.folder() / "a.wav"))
        samples = read_sound(heard).ravel()
        self.assertEqual(len(samples), 98000)
        np.testing.assert_allclose(samples[:96000], read_sound(file).ravel(), atol=1e-4)
        self.assertFalse(samples[-500:].any())
        (self.project / "a.ogg").write_bytes(stating(110000))
        self.assertIn("cut short", self.project.run("cook", code=1).stderr)

    def test_a_samplers_chunks_give_a_loop(self):
        marked = sampler((100, 8999, 0, 0))
        files = {"a.aiff": with_aiff_chunks(self.plain("aiff"), MARK=aiff_marks(100, 9000),
                                            INST=struct.pack(">8x6H", 1, 1, 2, 0, 0, 0)),
                 "release.aiff": with_aiff_chunks(self.plain("aiff"), MARK=aiff_marks(100, 9000),
                                                  INST=struct.pack(">8x6H", 0, 0, 0, 1, 1, 2)),
                 "a.flac": with_flac_blocks(self.plain("flac"), (2, b"riffRIFF\0\0\0\0WAVE"), (2, b"riff" + marked)),
                 "a.wav": wav(tone(440), more=cues(100, 8999) + marked + chunk(b"LIST", b"adtl")),
                 "wsmp.wav": wav(tone(440), more=chunk(b"wsmp", struct.pack("<9I", 20, 0, 0, 0, 1, 16, 0, 100, 8900)))}
        self.assertEqual(self.cook(files), {})
        self.assertEqual({name: self.loop_of(name) for name in files}, dict.fromkeys(files, (100, 9000)))

    def test_what_the_game_does_not_get_is_reported(self):
        surround = wav(np.zeros((100, 4)), extensible=True)
        cases = {"pingpong.wav": (wav(tone(440), more=sampler((5, 999, 1, 0))), "note: .*ping-pong"),
                 "backward.wav": (wav(tone(440), more=sampler((5, 999, 2, 0))), "note: .*backward"),
                 "thrice.wav": (wav(tone(440), more=sampler((5, 999, 0, 3))), "note: .*play count of 3"),
                 "two.wav": (wav(tone(440), more=sampler((5, 999, 0, 0), (2000, 2999, 0, 0))),
                             "note: .*several loops.*2000 to 3000"),
                 "cue.wav": (wav(tone(440), more=cues(5000)), "note: .*cue points.*5000"),
                 "playlist.wav": (wav(tone(440), more=chunk(b"plst", bytes(4))), 'note: .*"plst"'),
                 "speakers.wav": (surround[:40] + struct.pack("<I", 0x107) + surround[44:], "note: .*speakers"),
                 "beyond.wav": (wav(tone(440), more=sampler((5, 30000, 0, 0))), "warning: .*shortened"),
                 "pingpong.aiff": (with_aiff_chunks(self.plain("aiff"), MARK=aiff_marks(1, 900),
                                                    INST=struct.pack(">8x3H6x", 2, 1, 2)), "note: .*ping-pong"),
                 "marker.aiff": (with_aiff_chunks(self.plain("aiff"), MARK=aiff_marks(77)), "note: .*cue points.*77"),
                 "words.ogg": (with_ogg_comments(self.plain("ogg"), ["LOOPSTART=soon"]), "warning: .*LOOPSTART=soon"),
                 "beyond.ogg": (with_ogg_comments(self.plain("ogg"), ["LOOPSTART=9:00"]), "warning: .*dropped"),
                 "unknown.mp3": (id3(["LOOPDEFS=1,2"]) + self.plain("mp3"), "warning: .*LOOPDEFS"),
                 "chapters.flac": (with_flac_blocks(self.plain("flac"), (4, comment_block(["CHAPTER001=0:01"]))),
                                   "note: .*chapters")}
        harmless = sampler((0, 22050, 0, 0)) + cues() + chunk(b"bext", bytes(602)) + bytes(16)
        quiet = {"end_is_length.wav": wav(tone(440), more=harmless)}
        messages = self.cook({name: content for name, (content, _) in cases.items()} | quiet)
        self.assertEqual(set(messages), set(cases))
        for name, (_, pattern) in cases.items():
            self.assertRegex("\n".join(messages[name]), f"^{pattern}.*$")
        self.assertEqual((self.loop_of("pingpong.wav"), self.loop_of("cue.wav"), self.loop_of("words.ogg")),
                         ((5, 1000), None, None))
        self.project.write("cue.wav.meta", "[settings]\nloop_start = 5000")
        self.assertNotIn("cue.wav", self.cook({}))
