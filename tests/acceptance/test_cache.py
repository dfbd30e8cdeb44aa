"""The shared cache in a folder and on nginx."""

import os
import signal
import subprocess
import unittest

from PIL import Image
from project import GALLEY, Project
from servers import NGINX, Nginx, free_port, wait_until
from team import TeamTest


def objects(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


class InAFolder(TeamTest):
    def setUp(self):
        self.cache = self.folder() / "team cache"
        self.url = self.cache.as_uri()

    def test_a_second_checkout_cooks_nothing_slow_and_damage_is_mended(self):
        self.assert_shares(self.url)
        self.assert_mends(self.url, objects(self.cache))

    def test_blobs_that_are_cut_swapped_swollen_or_gone_are_misses(self):
        first = Project(self.folder())
        for number in range(5):
            Image.effect_noise((256, 256), 20 + number).save(first / f"{number}.png")
        first.cook("--cache", self.url)
        cut, swapped, swollen, gone, sound = objects(self.cache / "blobs")
        cut.write_bytes(cut.read_bytes()[:-1])
        swapped.write_bytes(sound.read_bytes())
        os.truncate(swollen, 1 << 36)
        gone.unlink()
        for jobs in ({"texture": 4}, {}):
            second = self.copy_of(first.root)
            self.assertEqual(second.cook("--cache", self.url)["jobs"], jobs)
            self.assertEqual(second.digests("GameData"), first.digests("GameData"))

    def test_the_flag_wins_over_the_environment_and_that_over_galley_toml(self):
        project, caches = self.sample_art(), self.folder()
        project.write("galley.toml", '[cache]\nurl = "../by-file"\n')
        env = {"GALLEY_CACHE": str(caches / "by-variable")}
        for flags, variables in (((), {}), ((), env), (("--cache", caches / "by-flag"), env)):
            self.assertEqual(len(list(caches.iterdir())), 1 if flags else 0)
            project.paint("ui/heart.png", (len(flags), len(variables), 0))
            self.assertGreater(project.cook(*flags, env=variables)["cache"]["given"], 0)
        self.assertTrue((project / "../by-file").is_dir() and (caches / "by-flag").is_dir())
        self.assertNotIn("cache", project.cook("--cache", "off", env=env))

    def test_a_wrong_mode_is_refused_only_where_a_cache_would_be_used_with_it(self):
        project, wrong = self.sample_art(), 'the cache\'s mode cannot be "rw"'
        project.write("galley.toml", '[cache]\nmode = "rw"\n')
        self.assertIn(f"warning: {wrong}", project.run("cook", "--strict").stderr)
        self.assertIn("ui/heart.png", project.assets())
        self.assertIn(f"error: {wrong}", project.run("cook", "--cache", self.url, code=2).stderr)
        self.assertFalse(self.cache.exists())
        self.assertGreater(project.cook("--cache", self.url, "--cache-mode", "read-write")["cache"]["given"], 0)

        project.write("galley.toml", f'[cache]\nmode = "rw"\nurl = "{self.url}"\n')
        self.assertIn(f"error: {wrong}", project.run("cook", code=2).stderr)
        self.assertIn(f"warning: {wrong}", project.run("cook", "--cache", "off").stderr)

    def test_read_only_takes_and_gives_nothing_and_says_when_there_is_no_folder(self):
        self.cook(self.url, "--cache-mode", "read-only", "--strict", warning="is not there")
        self.assertFalse(self.cache.exists())
        self.sample_art().cook("--cache", self.url)
        before = objects(self.cache)
        jobs = self.cook(self.url, env={"GALLEY_CACHE_MODE": "read-only"})["jobs"]
        self.assertEqual(("audio" in jobs, objects(self.cache)), (True, before))

    def test_a_wrong_path_is_not_made_and_every_command_that_cooks_says_so(self):
        wrong = self.cache / "unmounted" / "galley"
        self.cook(wrong, warning="is not there")
        project, outside = self.sample_art(), Project(self.folder())
        project.cook()
        outside.paint("new.png", "red")
        for command in (("reimport", "ui/heart.png"), ("import", outside / "new.png")):
            self.assertRegex(*self.warnings(project.json(*command, env={"GALLEY_CACHE": str(wrong)})), "is not there")
        self.assertFalse(self.cache.exists())
        self.assertGreater(self.cook(f"{self.cache}/")["cache"]["given"], 0)

    def test_watch_follows_a_change_of_cache(self):
        project = Project(self.folder())
        project.write("galley.toml", f'cache.url = "{self.url}"')
        watch = self.enterContext(subprocess.Popen([GALLEY, "watch", project.root], stdout=subprocess.PIPE, text=True))
        self.addCleanup(watch.kill)
        next(line for line in watch.stdout if line.startswith("Watching"))
        other, colours = self.folder(), iter(range(1 << 24))
        project.write("galley.toml", f'cache.url = "{other}"')
        wait_until(lambda: objects(other) or project.paint("a.png", next(colours)), "the new cache was not used")
        self.assertIsNone(watch.poll())

    def test_a_folder_that_cannot_be_written_costs_one_warning(self):
        self.cache.write_text("a file is in the way")
        self.cook(self.url, warning="cannot be (read|written)")

    def test_two_machines_may_write_the_same_keys_at_once(self):
        projects = [self.checkout() for _ in range(3)]
        for project, cook in [(project, self.start_cook(project, "--cache", self.url)) for project in projects]:
            self.check(project, *cook.communicate(timeout=300))
        self.assert_has_it_all(self.url)

    def test_an_import_that_was_taken_still_serves_another_platform_and_an_edit(self):
        self.cook(self.url)
        project = self.checkout()
        project.cook("--cache", self.url)
        project.cook("--cache", self.url, "--platform", "mobile")
        project.write("props/barrel.mtl", (project / "props/barrel.mtl").read_text().replace("0.2 0.2", "0.9 0.1"))
        project.cook("--cache", self.url)
        project.cook("--cache", self.url, "--platform", "mobile")
        clean = self.copy_of(project.root)
        clean.cook()
        clean.cook("--platform", "mobile")
        self.assertEqual(project.digests("GameData"), clean.digests("GameData"))

    def test_a_bad_address_is_refused_and_not_repeated(self):
        for url in ("https://me:hunter2@host/cache", "https://host/cache?key=hunter2", "ftp://hunter2", "s3://a:hunter2@bucket",
                    "me:hunter2@host/cache", "~/hunter2"):
            result = self.checkout().run("cook", "--cache", url, code=2)
            self.assertNotIn("hunter2", result.stderr)
            self.assertIn("the cache's URL", result.stderr)
        self.assertIn("needs a shared cache", self.checkout().run("cook", "--farm", "nomad", code=2).stderr)


@unittest.skipUnless(NGINX, "nginx is not installed")
class OnNginx(TeamTest):
    def nginx(self, *lines, **options):
        return self.enterContext(Nginx(self.folder(), *lines, **options))

    def test_a_second_checkout_cooks_nothing_slow_and_damage_is_mended(self):
        server = self.nginx()
        self.assert_shares(server.url)
        self.assert_mends(server.url, objects(server.files))

    def test_it_asks_only_for_what_is_not_here_and_is_worth_asking_for(self):
        server, first = self.nginx(), Project(self.folder())
        first.paint("small.png", "red")
        Image.effect_noise((512, 512), 50).save(first / "large.png")
        first.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        for number in range(50):
            first.write(f"{number}.asset", f"number = {number}")
            first.write(f"{number}.material", f"roughness = 0.{number}")
        first.cook("--cache", server.url)
        server.take_requests()
        second = self.copy_of(first.root)
        self.assertEqual(second.cook("--cache", server.url)["jobs"], {"config": 50, "material": 46})
        # Two textures; and the model's import, its mesh and its material. Only the large texture has a blob.
        self.assertEqual(sorted(f"{method} {status} {path.split('/')[2]}" for method, status, path, _ in server.take_requests()),
                         ["GET 200 blobs"] + ["GET 200 records"] * 5)
        (second / "GameData/desktop/assets.manifest").unlink()
        second.run("mv", "small.png", "moved.png")
        second.cook("--cache", server.url)
        # Only the spot check is left, which asks for the first bytes of a few objects.
        requests = [f"{method} {status}" for method, status, *_ in server.take_requests()]
        self.assertEqual(set(requests), {"GET 206"})
        self.assertLessEqual(len(requests), 8)

    def test_a_hundred_look_ups_are_in_flight_while_the_one_thread_is_free(self):
        server, project = self.nginx(delay=0.5), Project(self.folder())
        for number in range(200):
            project.paint(f"{number}.png", (number, 0, 0))
        self.assertEqual(self.warnings(project.cook("--cache", server.url, "--cache-mode", "read-only", "-j1")), [])
        self.assertGreaterEqual(len({connection for *_, connection in server.take_requests()}), 100)

    def test_a_token_is_sent_and_a_wrong_one_costs_one_warning(self):
        server = self.nginx('if ($http_authorization != "Bearer open-sesame") { return 401; }')
        self.cook(server.url, env={"GALLEY_CACHE_TOKEN": "shut-sesame"}, warning=r"refuses downloads \(HTTP 401\)")
        self.assert_shares(server.url, {"GALLEY_CACHE_TOKEN": "open-sesame\n"})
        self.assertIn("line break", self.checkout().run("cook", "--cache", server.url, env={"GALLEY_CACHE_TOKEN": "a\r\nX-More: b"}, code=2).stderr)

    def test_entries_that_the_server_fails_on_are_misses_and_are_sent_again(self):
        server = self.nginx('set $asked "$request_method $uri"; if ($asked ~ "GET .*/blobs/") { return 503; }')
        self.cook(server.url)
        counts = self.cook(server.url)["cache"]
        self.assertGreater(min(counts["taken"], counts["given"]), 0)

    def test_a_login_page_costs_one_warning(self):
        self.cook(self.nginx('return 200 "<html>Sign in</html>";').url, warning="answers with a web page")

    def test_tls_is_verified(self):
        server = self.nginx(tls=True)
        self.cook(server.url, warning="is not trusted")
        self.assertEqual(server.take_requests(), [])
        self.assert_shares(server.url, {"GALLEY_CACHE_CA": str(server.certificate)})

    def test_one_that_is_down_or_dies_costs_one_warning(self):
        self.cook(f"http://127.0.0.1:{free_port()}", warning="cannot be reached")
        self.assert_survives_its_death(self.nginx())

    def test_one_that_is_full_is_still_read(self):
        self.sample_art().cook("--cache", (filled := self.nginx()).url)
        full = self.nginx("if ($request_method = PUT) { return 507; }", files=filled.files)
        self.assertGreater(self.cook(full.url, warning="is full")["cache"]["taken"], 3)

    def test_a_passing_fault_is_tried_three_times(self):
        server, project = self.nginx("return 503;"), Project(self.folder())
        project.paint("a.png", "red")
        self.assertRegex(self.warnings(project.cook("--cache", server.url, "--cache-mode", "read-only"))[0], "HTTP 503")
        self.assertEqual([method for method, *_ in server.take_requests()], ["GET"] * 3)

    def test_one_that_hangs_is_given_up_and_does_not_hold_up_ctrl_c(self):
        server, project = self.nginx(delay=3600), self.sample_art()
        project.write("galley.toml", "cache.timeout_seconds = 3600")
        cook = self.start_cook(project, "--cache", server.url)
        wait_until(lambda: len(os.listdir(f"/proc/{server.process.pid}/fd")) > 9, "it never asked")
        cook.send_signal(signal.SIGINT)
        self.assertEqual(cook.wait(60), 1)
        project.write("galley.toml", "cache.timeout_seconds = 1")
        self.assertRegex(self.warnings(project.cook("--cache", server.url))[0], "is too slow")
        self.assert_equals_clean_cook(project)
