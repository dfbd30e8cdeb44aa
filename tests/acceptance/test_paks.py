"""`galley pack`, `patch` and `verify`, and what a game then loads."""

import random
import shutil

from game import hashes_of, load_all
from PIL import Image
from project import Project, ProjectTest


class Paks(ProjectTest):
    def setUp(self):
        self.project = self.sample_art()
        self.out = self.folder()

    def noise(self, path, seed, side=256):
        (self.project / path).parent.mkdir(exist_ok=True)
        Image.frombytes("RGB", (side, side), random.Random(seed).randbytes(3 * side * side)).save(self.project / path)

    def build(self, name, *flags):
        self.project.cook()
        return self.project.json("pack", "-o", self.out / name, *flags)

    def assert_loads_as_cooked(self, *mounts):
        expected = hashes_of(self.project)
        loaded = load_all(expected, *mounts)
        self.assertEqual((loaded.mount_errors, loaded.hashes), ([], expected))

    def test_each_compression_loads_what_the_loose_folder_does(self):
        sizes = {}
        for compression in ("zstd", "lz4", "raw"):
            (self.project / "galley.toml").write_text(f"[pack]\ncompression = '{compression}'")
            report = self.build(compression)
            sizes[compression] = report["size"]
            self.assertEqual(report["quality"], "normal")
            self.assertEqual(self.project.json("verify", self.out / compression)["assets"], report["assets"])
            self.assert_loads_as_cooked(self.out / compression)
        self.assert_loads_as_cooked(self.project / "GameData/desktop")
        self.assertEqual(sorted(sizes, key=sizes.get), ["zstd", "lz4", "raw"])

    def test_packing_twice_gives_the_same_bytes(self):
        self.build("first", "-j1")
        self.project = self.copy_of(self.project.root)
        self.build("second", "-j4")
        self.assertEqual(Project(self.out).digests("first"), Project(self.out).digests("second"))

    def test_identical_bytes_are_stored_once_and_the_report_shows_what_is_big(self):
        self.noise("one.png", 1)
        before = self.build("before")
        self.noise("two.png", 1)
        self.assertLess(self.build("after")["size"], before["size"] + 1000)
        self.assertEqual((before["by_asset"][0]["name"], before["by_kind"][0]["name"]), ("one.png", "texture"))

    def test_groups_and_the_size_cap_split_the_build(self):
        (self.project / "galley.toml").write_text("[pack]\nmax_size_mib = 1\n[[pack.groups]]\nname = 'dlc'\nmatch = 'dlc/'")
        for seed in range(4):
            self.noise(f"dlc/{seed}.png", seed, side=512)
        self.build("paks")
        sizes = {pak.name: pak.stat().st_size for pak in (self.out / "paks").iterdir()}
        self.assertCountEqual(sizes, ["main.pak", "dlc.pak", "dlc.1.pak"])
        self.assertLessEqual(max(sizes.values()), 1 << 20)
        self.assert_loads_as_cooked(self.out / "paks")
        without = load_all(["crate", "dlc/0.png"], self.out / "paks/main.pak").hashes
        self.assertEqual([result.startswith("error") for result in without.values()], [False, True])

    def test_a_root_ships_what_it_reaches_and_what_is_kept(self):
        (self.project / "galley.toml").write_text("[pack]\nkeep = 'ui/'")
        shipped = {row["name"] for row in self.build("paks", "--root", "crate")["by_asset"]}
        self.assertLessEqual({"crate", "props/wood_albedo.png", "props/wood_normal.png", "ui/heart.png"}, shipped)
        self.assertEqual(shipped & {"foliage/grass.png", "props/barrel.obj"}, set())

    def test_a_stale_or_failed_project_is_refused(self):
        self.project.cook()
        (self.project / "ui/heart.png").write_text("not a picture")
        self.assertRegex(self.project.run("pack", "-o", self.out, code=1).stderr,
                         "ui/heart.png: error: is stale.*the source has changed")
        self.project.cook(code=1)
        self.assertRegex(self.project.run("pack", "-o", self.out, code=1).stderr, "ui/heart.png: error: failed")
        self.assertEqual(list(self.out.iterdir()), [])

    def test_a_placeholder_is_refused_unless_it_is_allowed_or_does_not_ship(self):
        (self.project / "props/wood_normal.png").unlink()
        self.project.cook()
        missing = "props/crate.gltf.*: {}: .*wood_normal.png"
        self.assertRegex(self.project.run("pack", "-o", self.out, code=1).stderr, missing.format("error"))
        self.assertEqual(list(self.out.iterdir()), [])
        self.assertEqual(self.project.run("pack", "-o", self.out, "--root", "ui/heart.png").stderr, "")
        allowed = self.project.run("pack", "-o", self.out, "--allow-placeholders")
        self.assertRegex(allowed.stderr, missing.format("warning"))
        self.project.run("verify", self.out)

    def test_a_bad_setting_names_its_line(self):
        (self.project / "galley.toml").write_text("[pack]\ncompression = 'zip'")
        self.assertRegex(self.project.run("pack", "-o", self.out, code=2).stderr, 'galley.toml:2.*"zip"')

    def test_a_base_and_its_patches_equal_each_new_build(self):
        self.noise("sky.png", 1)
        self.noise("rock.png", 2)
        self.build("1")
        installed = shutil.copytree(self.out / "1", self.out / "installed")

        self.noise("sky.png", 3)
        (self.project / "ui/heart.png").unlink()
        self.build("2")
        report = self.project.json("patch", self.out / "1", self.out / "2", "-o", installed / "z.pak")
        self.assertEqual((report["changed"]["assets"], report["changed_by_tools"]["assets"], report["removed"]), (1, 0, 1))
        self.assertLess(report["size"], self.project.assets()["sky.png"]["size"] + 2048)
        self.assert_loads_as_cooked(installed)
        self.assertRegex(load_all(["ui/heart.png"], installed).hashes["ui/heart.png"], "^error")

        self.noise("new.png", 4)
        self.build("3")
        self.project.run("patch", self.out / "2", self.out / "3", "-o", installed / "a.pak")
        self.assert_loads_as_cooked(installed)
        self.assert_loads_as_cooked(self.out / "1", installed / "z.pak", installed / "a.pak")
        self.project.run("verify", installed)
        self.assertRegex(self.project.run("verify", self.out / "1", installed / "a.pak", code=1).stderr, "a.pak")

    def test_damage_is_named_and_the_other_assets_still_load(self):
        self.noise("sky.png", 1)
        self.build("paks")
        pak = self.out / "paks/main.pak"
        data = bytearray(pak.read_bytes())
        data[len(data) - 40_000] ^= 1  # Within the noise, which is most of the pak.
        pak.write_bytes(data)
        self.assertRegex(self.project.run("verify", pak, code=1).stderr, "sky.png")
        expected = hashes_of(self.project)
        loaded = load_all(expected, pak).hashes
        self.assertRegex(loaded.pop("sky.png"), "sky.png.*main.pak")
        self.assertLessEqual(loaded.items(), expected.items())
