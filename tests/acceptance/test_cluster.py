"""A real game through nginx, MinIO and Nomad."""

import shutil
import signal
import struct
import unittest

from project import CORPUS, GALLEY
from servers import MINIO, NGINX, NOMAD, Minio, Nginx, free_port, nomad_cluster, wait_until
from team import LargeTeamTest, TeamTest
from test_studio_modules import LEVEL, STUDIO, StudioProject


@unittest.skipUnless(NGINX, "nginx is not installed")
class OnNginx(LargeTeamTest):
    def test_a_second_checkout_cooks_nothing_slow(self):
        self.assert_shares(self.enterContext(Nginx(self.folder(), delay=0.02)).url)


@unittest.skipUnless(MINIO, "MinIO is not installed")
class OnS3(LargeTeamTest):
    def setUp(self):
        self.server = self.enterContext(Minio(self.folder()))

    @unittest.skipUnless(CORPUS.is_dir(), "only the corpus has results that MinIO keeps in files of their own")
    def test_a_second_checkout_cooks_nothing_slow_and_damage_is_mended(self):
        self.assert_shares(self.server.url, self.server.env)
        self.assert_mends(self.server.url, self.server.files.glob("galley/blobs/*/*/*/part.1"), self.server.env)

    def test_wrong_credentials_or_a_wrong_bucket_cost_one_warning(self):
        self.cook(self.server.url, env={**self.server.env, "AWS_SECRET_ACCESS_KEY": "another/secret"}, warning="403 SignatureDoesNotMatch")
        self.cook("s3://nowhere", env=self.server.env, warning="404 NoSuchBucket")

    def test_a_wrong_region_and_a_wrong_session_token_are_named(self):
        server = self.enterContext(Minio(self.folder(), region="eu-west-3"))
        self.cook(server.url, env=server.env, warning="is in the region eu-west-3, not us-east-1")
        env = {**server.env, "AWS_REGION": "eu-west-3", "AWS_SESSION_TOKEN": "a-stale-token"}
        self.cook(server.url, env=env, warning="says that the session token is not valid")

    def test_a_cook_with_nothing_changed_fills_a_new_bucket(self):
        project = self.checkout()
        project.cook()
        self.assertGreater(project.cook("--cache", self.server.url, env=self.server.env)["cache"]["given"], 0)
        self.assert_has_it_all(self.server.url, self.server.env)
        shutil.rmtree(project / ".galley/caches")
        report = project.cook("--cache", self.server.url, env=self.server.env)
        self.assertEqual((report["cache"]["given"], self.warnings(report)), (0, []))

    def test_a_server_that_dies_costs_one_warning(self):
        self.assert_survives_its_death(self.server, self.server.env)


class Cluster:
    def setUp(self):
        self.cache = self.enterContext(Nginx(self.folder(), 'if ($http_authorization != "Bearer open=se same") { return 401; }'))
        self.nomad, self.clients = self.enterContext(nomad_cluster(self.folder()))
        self.env = {**self.nomad.env, "GALLEY_CACHE_TOKEN": "open=se same"}

    def register(self, galley=GALLEY):
        self.nomad.command("var", "put", "-force", "nomad/jobs/galley", "GALLEY_CACHE_TOKEN=open=se same")
        self.nomad.register(galley, self.cache.url)

    def start(self):
        self.project = self.checkout()
        return self.start_cook(self.project, "--cache", self.cache.url, "--farm", "nomad", env=self.env)

    def tries(self, node, status):
        return [each for each in self.nomad.get("allocations") if each["NodeName"] == node and each["ClientStatus"] == status]

    def assert_nothing_runs(self):
        wait_until(lambda: all(job["Status"] == "dead" or job["Stop"] for job in self.nomad.get("jobs?prefix=galley/")), "tasks were left", 10)


@unittest.skipUnless(NGINX and NOMAD, "Nomad is not installed")
class OnNomad(Cluster, LargeTeamTest):
    def test_a_farm_cook_equals_a_local_one_with_work_done_on_both_clients(self):
        self.register()
        report = self.cook(self.cache.url, "--farm", "nomad", env=self.env)
        workers = report["farm"]["workers"]
        self.assertEqual(sorted(workers), ["one", "two"])
        self.assertGreater(min(workers.values()), 0)
        self.assertGreater(sum(workers.values()), 10 * report["farm"]["given_back"])
        self.assertGreaterEqual(sum(workers.values()), report["jobs"]["texture"])
        self.assertRegex(report["errors"], r"farm: batch \d+: two did \d+ of \d+ jobs")
        self.assert_has_it_all(self.cache.url, self.env)

    @unittest.skipUnless(CORPUS.is_dir(), "only the corpus keeps both clients busy for long enough")
    def test_also_when_a_client_is_killed_midway(self):
        self.register()
        cook = self.start()
        wait_until(lambda: self.tries("two", "complete") and self.tries("two", "running"), "the second client never had a second batch", 300)
        self.clients[1].kill()
        report = self.check(self.project, *cook.communicate(timeout=600), self.env)
        self.assertEqual(sorted(report["farm"]["workers"]), ["one", "two"])
        self.assertGreater(sum(report["farm"]["workers"].values()), 10 * report["farm"]["given_back"])
        self.assert_nothing_runs()


@unittest.skipUnless(NGINX and NOMAD, "Nomad is not installed")
class StudioKindsOnNomad(Cluster, TeamTest):
    """The program of examples/custom-importer dispatches the jobs of its own kinds."""

    COLOURS = [f"{number:06x}" for number in range(40_000)]

    def farm_cook(self):
        """The palette is large enough for its import to be sent, and that import runs a worker task."""
        project = StudioProject(self.folder())
        project.write("all.palette", "".join(f"#{colour}\n" for colour in self.COLOURS))
        project.write("all.palette.meta", "[settings]\nopacity = 128\n")
        project.write("town.level", LEVEL.replace("[bvh]\n", ""))
        report = project.cook("--cache", self.cache.url, "--farm", "nomad", env=self.env)
        self.assertEqual(project.cooked("all.palette").hex(), "".join(f"{colour}80" for colour in self.COLOURS))
        self.assertEqual(struct.unpack("<4f", project.cooked("town.level#skyline/baked")), (0, 3.5, 3.5, 0))
        return report

    def test_workers_with_the_studios_program_import_cook_and_bake_its_kinds(self):
        self.register(STUDIO)
        report = self.farm_cook()
        self.assertEqual((self.warnings(report), report["farm"]["given_back"]), ([], 0))
        self.assertEqual(sum(report["farm"]["workers"].values()), 3)

    def test_workers_with_the_plain_galley_refuse_and_the_cook_finishes_here(self):
        self.register(GALLEY)
        report = self.farm_cook()
        self.assertRegex("".join(self.warnings(report)), "has a worker that is galley .*, so the rest is cooked here")
        self.assertEqual((report["farm"]["workers"], report["farm"]["given_back"]), ({}, 3))


@unittest.skipUnless(NGINX and NOMAD, "Nomad is not installed")
class WhenNomadCannot(Cluster, TeamTest):
    def stand_in(self, script):
        program = self.folder() / "galley"
        program.write_text("#!/bin/sh\n" + script)
        program.chmod(0o755)
        return program

    def test_the_cook_finishes_here_and_says_why(self):
        def cook(warning, env=self.env):
            self.cache.url += "2"
            return self.cook(self.cache.url, "--farm", "nomad", env=env, warning=warning)

        cook("cannot be reached", {**self.env, "NOMAD_ADDR": f"http://127.0.0.1:{free_port()}"})
        cook("not found")
        self.register(self.stand_in("echo 'the disk is on fire' >&2; exit 3"))
        self.assertRegex(cook("fails batch after batch")["errors"], r"farm: batch \d failed on (one|two): the disk is on fire")
        self.assert_nothing_runs()

    def test_ctrl_c_stops_its_tasks(self):
        self.register(self.stand_in("exec sleep 3600"))
        cook = self.start()
        wait_until(lambda: self.tries("one", "running"), "nothing ran")
        cook.send_signal(signal.SIGINT)
        self.assertEqual(cook.wait(60), 1)
        self.assert_nothing_runs()
        wait_until(lambda: not self.tries("one", "running"), "a task still runs")
