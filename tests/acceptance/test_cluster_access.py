"""The farm on a Nomad that has access control and TLS turned on."""

import json
import signal
import tempfile
import unittest
from pathlib import Path

from project import GALLEY, Project
from servers import NGINX, NOMAD, ROOT, Nginx, NomadAgent, wait_until
from team import TeamTest

POLICY = (ROOT / "deploy/galley.policy.hcl").read_text()
REQUIRED = ("dispatch-job", "list-jobs", "deregister-job")


def policy_without(*capabilities):
    lines = [line for line in POLICY.splitlines() if line.strip().strip('",') not in capabilities]
    assert len(lines) == len(POLICY.splitlines()) - len(capabilities)
    return "\n".join(lines)


@unittest.skipUnless(NGINX and NOMAD, "Nomad is not installed")
class FarmTest(TeamTest):
    """One server and one client serve all the tests of a class."""

    acl = tls = False

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.cache = cls.enterClassContext(Nginx(folder, 'if ($http_authorization != "Bearer sesame") { return 401; }'))
        cls.nomad = cls.enterClassContext(NomadAgent(folder, "server", acl=cls.acl, tls=cls.tls))
        cls.enterClassContext(NomadAgent(folder, "one", cls.nomad, acl=cls.acl))
        cls.nomad.command("var", "put", "nomad/jobs/galley", "GALLEY_CACHE_TOKEN=sesame")
        cls.colours = iter(range(1 << 24))

    def setUp(self):
        self.nomad.register(GALLEY, self.cache.url)

    def register_script(self, script):
        program = self.folder() / "galley"
        program.write_text("#!/bin/sh\n" + script)
        program.chmod(0o755)
        self.nomad.register(program, self.cache.url)

    def start(self, **variables):
        """Starts to cook one texture that the cache has never seen."""
        self.project = Project(self.folder())
        self.project.paint("a.png", next(self.colours))
        self.env = {**self.nomad.env, "GALLEY_CACHE_TOKEN": "sesame", **variables}
        return self.start_cook(self.project, "--cache", self.cache.url, "--farm", "nomad", env=self.env)

    def farm_cook(self, **variables):
        output, errors = self.start(**variables).communicate(timeout=300)
        self.assert_equals_clean_cook(self.project)
        self.assertNotIn(self.env.get("NOMAD_TOKEN") or "no token", output + errors)
        return {**json.loads(output), "errors": errors}

    def batches(self):
        return {job["ID"]: job for job in self.nomad.get("jobs") if job["ID"] != "galley"}

    def assert_runs_there(self, **variables):
        report = self.farm_cook(**variables)
        self.assertEqual((report["farm"]["workers"], self.warnings(report)), ({"one": 1}, []), report["errors"])
        return report

    def assert_dispatches_nothing(self, **variables):
        """Returns the one warning, and all that was printed."""
        before = set(self.batches())
        report = self.farm_cook(**variables)
        self.assertEqual(set(self.batches()), before)
        (warning,) = self.warnings(report)
        return warning, report["errors"]


class WithAccessControl(FarmTest):
    acl = True

    def token(self, policy, *flags):
        return self.nomad.make_token(f"policy{next(self.colours)}", policy, *flags)

    def test_the_shipped_policy_is_enough_to_cook(self):
        self.assertNotIn("lacks", self.assert_runs_there(NOMAD_TOKEN=self.token(POLICY))["errors"])

    def test_the_shipped_policy_is_enough_to_stop_batches(self):
        self.register_script("exec sleep 3600")
        before = set(self.batches())
        cook = self.start(NOMAD_TOKEN=self.token(POLICY))
        wait_until(lambda: any(each["ClientStatus"] == "running" and each["JobID"] not in before
                               for each in self.nomad.get("allocations")), "nothing ran")
        cook.send_signal(signal.SIGINT)
        self.assertEqual(cook.wait(60), 1)
        self.assertEqual([job["Stop"] for name, job in self.batches().items() if name not in before], [True])

    def test_nothing_is_dispatched_without_a_required_capability_and_only_that_one_is_named(self):
        for missing in REQUIRED:
            with self.subTest(missing):
                warning, errors = self.assert_dispatches_nothing(NOMAD_TOKEN=self.token(policy_without(missing)))
                self.assertEqual([each for each in REQUIRED if each in warning], [missing])
                self.assertIn("galley.policy.hcl", errors)

    def test_a_token_that_may_only_dispatch_is_told_all_that_it_lacks(self):
        token = self.token('namespace "default" { capabilities = ["dispatch-job"] }')
        self.assertRegex(self.assert_dispatches_nothing(NOMAD_TOKEN=token)[0], "lacks list-jobs .*, deregister-job")

    def test_a_token_of_another_namespace_is_told_which_one_is_used(self):
        token = self.token(POLICY.replace('namespace "default"', 'namespace "farm"'))
        self.assertIn('namespace "default", lacks dispatch-job', self.assert_dispatches_nothing(NOMAD_TOKEN=token)[0])

    def test_submit_job_serves_in_place_of_deregister_job(self):
        self.assert_runs_there(NOMAD_TOKEN=self.token(POLICY.replace('"deregister-job",', '"submit-job",')))

    def test_a_missing_an_unknown_and_an_expired_token_are_told_apart(self):
        self.assertIn("NOMAD_TOKEN is not set", self.assert_dispatches_nothing(NOMAD_TOKEN="")[0])
        unknown = "01234567-89ab-cdef-0123-456789abcdef"
        self.assertIn("does not know the token", self.assert_dispatches_nothing(NOMAD_TOKEN=unknown)[0])
        expiring = self.token(POLICY, "-ttl", "1s")
        wait_until(lambda: self.nomad.is_denied(expiring), "the token never expired")
        self.assertIn("has expired", self.assert_dispatches_nothing(NOMAD_TOKEN=expiring)[0])

    def test_without_the_lesser_capabilities_it_cooks_and_says_what_it_cannot_do(self):
        errors = self.assert_runs_there(NOMAD_TOKEN=self.token(policy_without("read-job")))["errors"]
        self.assertIn("lacks read-job", errors)
        errors = self.assert_runs_there(NOMAD_TOKEN=self.token(POLICY.replace('policy = "read"', 'policy = "deny"')))
        self.assertRegex(errors["errors"], "lacks node:read .* 8 workers are assumed")

    def test_a_failed_batch_is_quoted_only_with_read_logs(self):
        self.register_script("echo 'the disk is on fire' >&2; exit 3")
        for policy, said in ((POLICY, "the disk is on fire"), (policy_without("read-logs"), "lacks read-logs")):
            cook = self.start(NOMAD_TOKEN=self.token(policy))
            self.assertIn(said, next(line for line in cook.stderr if "failed on one" in line))
            cook.send_signal(signal.SIGINT)
            cook.wait(60)


class WithTls(FarmTest):
    tls = True

    def test_the_certificate_may_name_the_server_and_not_its_address(self):
        self.assert_runs_there()

    def test_no_name_or_another_name_is_not_trusted(self):
        for name in ("", "client.global.nomad"):
            warning, errors = self.assert_dispatches_nothing(NOMAD_TLS_SERVER_NAME=name)
            self.assertIn(f"Nomad at {self.nomad.env['NOMAD_ADDR']} is not trusted", warning)
            self.assertIn("NOMAD_TLS_SERVER_NAME", errors)

    def test_the_name_does_not_excuse_an_unknown_authority(self):
        self.assertIn("is not trusted", self.assert_dispatches_nothing(NOMAD_CACERT="")[0])

    def test_a_name_that_is_no_host_is_refused(self):
        cook = self.start(NOMAD_TLS_SERVER_NAME="https://server.global.nomad")
        self.assertIn("NOMAD_TLS_SERVER_NAME is not a host name", cook.communicate(timeout=60)[1])
        self.assertEqual(cook.returncode, 2)
