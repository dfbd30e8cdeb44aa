"""A shared cache that fails for a while ends up with every result all the same."""

import os
import random
import shutil
import signal
import subprocess
import time

from PIL import Image
from project import GALLEY, Project
from servers import FaultyCache, s3_error, wait_until
from team import TeamTest

# A cook waits for a silent cache for a fifth of this, which a busy machine must not be able to use up.
PATIENT = "cache.timeout_seconds = 100"
SPOT_CHECK_SIZE = 8


def first(count, method, answer):
    """A fault for the first `count` requests that have this method."""
    left = iter(range(count))
    return lambda asked, _: answer if asked == method and next(left, None) is not None else None


def for_a_second(method, answer):
    """A fault for every request of this method, from the first one until a second later."""
    starts = []

    def fault(asked, _):
        if asked != method:
            return None
        starts.append(time.monotonic())
        return answer if starts[-1] < starts[0] + 1 else None
    return fault


def every(method, answer):
    return lambda asked, _: answer if method in (asked, "ANY") else None


class FaultTest(TeamTest):
    def setUp(self):
        self.cache = self.enterContext(FaultyCache())

    def art(self, textures=6):
        """Has results of each shape: cooks within their record, a cook with a blob, and an import with a side file."""
        project = Project(self.folder())
        project.write("galley.toml", PATIENT)
        for number in range(textures):
            project.paint(f"{number}.png", (number % 256, number // 256, 0))
        Image.frombytes("RGB", (256, 256), random.Random(1).randbytes(256 * 256 * 3)).save(project / "large.png")
        project.write("a.obj", "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        project.write("a.mtl", "newmtl red\nKd 1 0 0\n")
        return project

    def cook_on_s3(self, project, *flags):
        return project.cook("--cache", self.cache.s3_url, *flags, env=self.cache.env)

    def jobs_of_a_new_checkout(self, project, url=None):
        report = self.copy_of(project.root).cook("--cache", url or self.cache.url, "--cache-mode", "read-only")
        return report["jobs"]

    def assert_is_whole(self, project, url=None):
        self.cache.mend()
        self.assertEqual(self.jobs_of_a_new_checkout(project, url), {})

    def count(self, method):
        return sum(asked == method for asked, *_ in self.cache.take_requests())


class Retries(FaultTest):
    def assert_rides_out(self, fault, textures=6):
        self.cache.objects.clear()
        self.cache.fault, project = fault, self.art(textures)
        self.assertEqual(self.warnings(self.cook_on_s3(project)), [])
        self.assert_is_whole(project)

    def test_one_request_timeout_loses_no_upload(self):
        self.assert_rides_out(first(1, "PUT", s3_error(400, "RequestTimeout")))

    def test_a_second_of_slow_down_loses_no_upload(self):
        self.assert_rides_out(for_a_second("PUT", s3_error(503, "SlowDown")), textures=150)

    def test_a_second_of_overload_on_a_plain_server_loses_no_upload(self):
        for status in (429, 503):
            with self.subTest(status):
                self.assert_rides_out(for_a_second("PUT", (status, b"", {})))

    def test_a_second_of_slow_down_loses_no_download(self):
        project = self.art(textures=150)
        self.cook_on_s3(project)
        self.cache.fault = for_a_second("GET", s3_error(503, "SlowDown"))
        report = self.cook_on_s3(self.copy_of(project.root))
        self.assertEqual((report["jobs"], self.warnings(report)), ({}, []))

    def test_a_server_that_fails_at_random_gets_everything(self):
        chance, answers = random.Random(2), (s3_error(500, "InternalError"), s3_error(400, "RequestTimeout"))
        failures = {}

        def fault(method, path):
            # No object fails more than twice, so chance cannot use up the retries of the last request.
            failures[path] = failures.get(path, 0) + (fails := method == "PUT" and chance.random() < 0.4)
            return chance.choice((*answers, FaultyCache.DROP)) if fails and failures[path] <= 2 else None
        self.assert_rides_out(fault, textures=40)

    def test_a_retry_waits_as_long_as_the_server_asks(self):
        for headers in ({"Retry-After": 1}, {"x-amz-retry-after": 1000}):
            with self.subTest(headers):
                self.cache.take_requests()
                self.assert_rides_out(first(1, "PUT", (503, b"", headers)))
                puts = [(path, when) for method, path, when in self.cache.take_requests() if method == "PUT"]
                refused, again = (when for path, when in puts if path == puts[0][0])
                self.assertGreaterEqual(again - refused, 1)

    def test_a_wait_longer_than_the_timeout_defers_the_uploads(self):
        self.cache.fault, project = every("PUT", (429, b"", {"Retry-After": 3600})), self.art()
        self.assertRegex(*self.warnings(self.cook_on_s3(project)), r"asks for fewer requests \(HTTP 429\)")
        puts = [path for method, path, _ in self.cache.take_requests() if method == "PUT"]
        self.assertEqual(len(puts), len(set(puts)))
        self.cache.mend()
        self.cook_on_s3(project)
        self.assert_is_whole(project)

    def test_an_object_that_minio_finds_damaged_is_replaced_at_once(self):
        project = self.art()
        self.cook_on_s3(project)
        damaged = s3_error(503, "SlowDownRead", headers={"Retry-After": 3600})
        self.cache.fault = lambda method, path: damaged if method == "GET" and "/blobs/" in path else None
        report = self.cook_on_s3(self.copy_of(project.root))
        self.assertEqual((report["jobs"], report["cache"]["given"], self.warnings(report)), ({"texture": 1}, 1, []))

    def test_an_object_that_always_fails_holds_up_no_other(self):
        project = self.art()
        self.cache.fault = lambda method, path: (500, b"", {}) if method == "PUT" and "/blobs/" in path else None
        self.assertRegex(*self.warnings(report := self.cook_on_s3(project)), r"fails \(HTTP 500\)")
        self.assertEqual(self.jobs_of_a_new_checkout(project), {"texture": 1})
        self.assertEqual(report["cache"]["deferred"], 1)


class Causes(FaultTest):
    def assert_says(self, answer, message, advice, env=None):
        self.cache.fault, project = every("ANY", answer), self.art(textures=0)
        url, env = (self.cache.url, env) if env else (self.cache.s3_url, self.cache.env)
        result = project.run("cook", "--cache", url, env=env)
        self.assertEqual(result.stderr.count("warning:"), 1, result.stderr)
        self.assertIn(message, result.stderr)
        self.assertIn(advice, result.stderr)
        kept = b"".join(file.read_bytes() for file in project.root.rglob("*") if file.is_file())
        for secret in (value for name, value in env.items() if "TOKEN" in name or "SECRET" in name):
            self.assertNotIn(secret.encode(), kept + (result.stdout + result.stderr).encode())

    def test_a_wrong_region_is_named_with_the_right_one(self):
        for answer in (s3_error(301, "PermanentRedirect", headers={"x-amz-bucket-region": "eu-west-3"}),
                       s3_error(400, "AuthorizationHeaderMalformed", "<Region>eu-west-3</Region>")):
            self.assert_says(answer, "is in the region eu-west-3, not us-east-1", "set AWS_REGION to eu-west-3")

    def test_an_expired_token_is_named_and_not_repeated(self):
        self.assert_says(s3_error(400, "ExpiredToken", "<Token-0>the-session-token</Token-0>"),
                         "the session token has expired", "AWS_SESSION_TOKEN")
        challenge = {"WWW-Authenticate": 'Bearer error="invalid_token", error_description="old-token has expired"'}
        self.assert_says((401, b"", challenge), "the token has expired", "GALLEY_CACHE_TOKEN",
                         {"GALLEY_CACHE_TOKEN": "old-token"})


class LaterCooks(FaultTest):
    def assert_fills(self, project, url=None):
        """A cook in which nothing has changed makes the cache whole."""
        self.cache.mend()
        report = project.cook("--cache", url) if url else self.cook_on_s3(project)
        self.assertEqual((report["unchanged"], self.warnings(report)), (report["sources"], []))
        self.assert_is_whole(project, url)
        self.assertEqual(report["cache"]["deferred"], 0)
        return report

    def test_a_cache_that_was_down_or_refused_uploads_is_filled(self):
        for fault in (every("ANY", FaultyCache.DROP), every("PUT", s3_error(400, "ExpiredToken")),
                      every("PUT", (413, b"", {}))):
            self.cache.objects.clear()
            self.cache.fault, project = fault, self.art()
            self.assertEqual(len(self.warnings(self.cook_on_s3(project))), 1)
            self.assert_fills(project)

    def test_a_new_cache_is_filled_and_so_is_each_of_two(self):
        project = self.art(textures=300)
        project.cook()
        self.assert_fills(project)
        self.assert_fills(project, self.folder().as_uri())

    def test_the_whole_sample_game_is_offered(self):
        project = self.checkout()
        project.cook()
        project.cook("--cache", self.cache.url)
        self.assert_has_it_all(self.cache.url)

    def test_what_was_cooked_without_the_cache_is_all_that_is_sent(self):
        project = self.art()
        self.cook_on_s3(project)
        project.paint("0.png", "blue")
        project.cook("--cache", "off")
        self.cache.take_requests()
        self.assertEqual(self.assert_fills(project)["cache"]["given"], 1)
        self.assertEqual(self.count("PUT"), 1)

    def test_what_the_cache_has_is_not_sent_again_after_an_outage(self):
        self.cook_on_s3(self.art())
        self.cache.fault, project = every("ANY", FaultyCache.DROP), self.art()
        self.assertGreater(self.cook_on_s3(project)["cache"]["deferred"], 0)
        self.cache.take_requests()
        self.assert_fills(project)
        self.assertEqual(self.count("PUT"), 0)

    def test_entries_that_a_lifecycle_rule_deleted_are_put_back(self):
        project = self.art(textures=60)
        self.cook_on_s3(project)
        oldest = list(self.cache.objects)[:40]
        for path in oldest:
            del self.cache.objects[path]
        self.assert_fills(project)
        self.assertLessEqual(set(oldest), set(self.cache.objects))

    def test_a_folder_that_was_emptied_or_lost_only_its_blobs_is_filled(self):
        project, folder = Project(self.folder()), self.folder() / "cache"
        shutil.copy(self.art() / "large.png", project.root)
        project.write("galley.toml", PATIENT)
        project.cook("--cache", folder)
        for deleted in (folder, folder / "blobs"):
            shutil.rmtree(deleted)
            self.assert_fills(project, folder)

    def test_a_cook_that_was_killed_or_interrupted_leaves_no_hole(self):
        for ending in (signal.SIGKILL, signal.SIGINT):
            self.cache.objects.clear()
            self.cache.fault, project = every("PUT", FaultyCache.HANG), self.art()
            cook = self.start_cook(project, "--cache", self.cache.s3_url, env=self.cache.env)
            wait_until(lambda: len(list(project.root.glob("*.meta"))) == 8, "it never finished cooking")
            cook.send_signal(ending)
            cook.wait(60)
            self.cache.mend()
            self.cook_on_s3(project)
            self.assert_is_whole(project)

    def test_a_damaged_ledger_and_a_lost_blob_in_the_store_leave_no_hole(self):
        self.cache.fault, project = every("PUT", (403, b"", {})), self.art()
        self.cook_on_s3(project)
        (ledger,) = (project / ".galley/caches").iterdir()
        ledger.write_bytes(ledger.read_bytes()[:-9])
        shutil.rmtree(project / ".galley/store/blobs")
        self.assert_fills(project)

    def test_a_result_that_is_no_longer_published_is_still_sent(self):
        self.cache.fault, project = every("PUT", (403, b"", {})), self.art()
        self.cook_on_s3(project)
        earlier = self.copy_of(project.root)
        project.paint("0.png", "blue")
        self.cache.mend()
        self.cook_on_s3(project)
        self.assert_is_whole(earlier)

    def test_a_deferred_reimport_still_replaces_its_entry(self):
        project = self.art()
        self.cook_on_s3(project)
        self.cache.fault = every("PUT", (403, b"", {}))
        project.run("reimport", "0.png", env={**self.cache.env, "GALLEY_CACHE": self.cache.s3_url})
        self.cache.take_requests()
        self.assert_fills(project)
        self.assertEqual(self.count("PUT"), 1)

    def test_a_cook_with_nothing_owed_makes_only_a_spot_check(self):
        project = self.art(textures=100)
        self.cook_on_s3(project)
        for checkout in (project, self.copy_of(project.root)):
            self.cook_on_s3(checkout)
            self.cache.take_requests()
            self.cook_on_s3(checkout)
            self.assertEqual([method for method, *_ in self.cache.take_requests()], ["GET"] * SPOT_CHECK_SIZE)

    def test_read_only_offers_nothing(self):
        project = self.art()
        project.cook()
        self.cook_on_s3(project, "--cache-mode", "read-only")
        self.assertEqual(self.cache.take_requests(), [])

    def test_a_cache_that_hangs_does_not_stall_a_cook_that_has_nothing_to_cook(self):
        project = self.art(textures=40)
        self.cook_on_s3(project)
        project.write("galley.toml", "cache.timeout_seconds = 1")
        self.cache.fault = every("ANY", FaultyCache.HANG)
        self.assertEqual(self.warnings(self.cook_on_s3(project)), [])
        # It remembers that the cache is silent, and so does not wait for it again.
        project.write("galley.toml", "cache.timeout_seconds = 3600")
        self.assertEqual(self.warnings(self.cook_on_s3(project)), [])
        project.write("galley.toml", "cache.timeout_seconds = 1")
        project.paint("0.png", "blue")
        project.cook("--cache", "off")
        self.assertRegex(*self.warnings(self.cook_on_s3(project)), "is too slow")
        project.write("galley.toml", PATIENT)
        self.assert_fills(project)


class Watching(FaultTest):
    def start_watch(self, project):
        watch = self.enterContext(subprocess.Popen(
            [GALLEY, "watch", project.root, "--cache", self.cache.s3_url], text=True, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, env={**os.environ, **self.cache.env}))
        self.addCleanup(watch.kill)
        next(line for line in watch.stdout if line.startswith("Watching"))
        return watch

    def test_a_save_during_an_outage_is_sent_once_that_is_over(self):
        project = self.art()
        self.cook_on_s3(project)
        watch, count = self.start_watch(project), len(self.cache.objects)
        self.cache.fault = every("ANY", FaultyCache.DROP)
        project.paint("0.png", "blue")
        next(line for line in watch.stdout if line.startswith("cooked 0.png"))
        self.cache.mend()
        wait_until(lambda: len(self.cache.objects) > count, "the save was never sent", 30)
        self.assert_is_whole(project)

    def test_a_new_cache_is_filled_in_the_background(self):
        project = self.art()
        project.cook()
        self.start_watch(project)
        wait_until(lambda: not self.jobs_of_a_new_checkout(project), "the cache was never filled", 30)
        self.assert_is_whole(project)

    def test_what_a_watch_could_not_send_is_sent_by_the_next_cook(self):
        self.cache.fault, project = every("PUT", (403, b"", {})), self.art()
        watch = self.start_watch(project)
        watch.send_signal(signal.SIGINT)
        self.assertEqual(watch.wait(60), 0)
        self.cache.mend()
        self.cook_on_s3(project)
        self.assert_is_whole(project)
