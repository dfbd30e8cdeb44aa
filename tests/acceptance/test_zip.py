"""`galley import` of a .zip."""

import io
import zipfile

from PIL import Image
from project import SAMPLE_GAME, Project, ProjectTest


def picture():
    file = io.BytesIO()
    Image.new("RGB", (4, 4), "red").save(file, "png")
    return file.getvalue()


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


class Zip(ProjectTest):
    def setUp(self):
        self.around = Project(self.folder())
        self.project = Project(self.around / "project")
        self.project.write("galley.toml", "[limits]\nzip_mib = 1")

    def bring(self, archive, code=0):
        file = self.folder() / "Pack.ZIP"
        file.write_bytes(archive)
        return self.project.json("import", file, "--to", "bought", code=code)

    def assert_refused(self, archive, message):
        before = self.around.digests()
        self.assertRegex(str(self.bring(archive, code=1)["diagnostics"]), message)
        self.assertEqual(self.around.digests(), before)

    def test_sources_come_with_their_folders_side_files_and_sidecars(self):
        props = {f"props/{file.name}": file.read_bytes() for file in (SAMPLE_GAME / "props").iterdir()}
        clutter = {"__MACOSX/._a.png": "x", ".git/config": "x", "sub/galley.toml": "x", "ui\\a.png.meta": "fileFormatVersion: 2"}
        report = self.bring(zipped({**props, **clutter, "ui/": "", "ui\\a.png": picture(), "licence.txt": "yours"}))
        self.assertEqual(set(self.project.digests("bought")), {*props, "ui/a.png", "ui/a.png.meta", "licence.txt"})
        self.assertIn("bought/licence.txt", report["imported"])
        self.assertIn(self.project.assets()["crate"]["id"].encode(), props["props/crate.gltf.meta"])

    def test_names_are_utf8_or_code_page_437(self):
        archive = zipped({"木.png": picture(), "cafX.png": picture()}).replace(b"cafX", "café".encode("cp437"))
        self.assertEqual(self.bring(archive)["imported"], ["bought/café.png", "bought/木.png"])

    def test_no_entry_lands_outside(self):
        for name in ("../a.png", "../../a.png", "x/../../a.png", "..\\a.png", f"{self.around.root}/a.png", "C:/a.png", "C:a.png",
                     "\\\\host\\a.png"):
            with self.subTest(name):
                self.assert_refused(zipped({"good.png": picture(), name: picture()}), "outside")

    def test_a_link_is_refused(self):
        link = zipfile.ZipInfo("up")
        link.external_attr = 0o120777 << 16
        self.assert_refused(zipped({link: "..", "up/a.png": picture()}), "is a link")

    def test_one_bad_source_keeps_all_out(self):
        self.assert_refused(zipped({"good.png": picture(), "bad.png": "no picture"}), "bought/bad.png")

    def test_what_cannot_be_unpacked_says_why(self):
        stored = zipped({"a.png": picture()}, zipfile.ZIP_STORED)
        locked = bytearray(stored)
        locked[stored.index(b"PK\1\2") + 8] |= 1
        for archive, message in ((stored.replace(b"IHDR", b"IHDX"), "a.png.* is damaged"), (locked, "password"),
                                 (zipped({"Act 1: a.png": picture()}), "has a colon"),
                                 (zipped({"a.png": picture()}, zipfile.ZIP_BZIP2), "Deflate"),
                                 (zipped({"a.png": picture(), "b.bin": bytes(2 << 20)}), "the limit zip_mib is 1"),
                                 (zipped({"a.png": picture(), "a.png/b.png": picture()}), "two entries"),
                                 (zipped({"readme.txt": "x"}), "no file that an importer takes")):
            with self.subTest(message):
                self.assert_refused(archive, message)

    def test_an_archive_that_is_cut_short_is_refused(self):
        whole = zipped({"a.png": picture()})
        for size in range(0, len(whole), 3):
            self.assert_refused(whole[:size], "cut short")
