"""What must hold of a shared cache of any kind."""

import json
import os
import subprocess

from project import CORPUS, GALLEY, SAMPLE_GAME, ProjectTest
from servers import wait_until

SLOW_KINDS = {"texture", "environment", "audio", "shader", "shader_variant", "navmesh", "navmesh_tile", "bvh", "lightmap", "lightmap_trace", "tile_grid"}


class TeamTest(ProjectTest):
    sources = [SAMPLE_GAME]
    clean_cooks = {}

    def checkout(self):
        project = self.copy_of(self.sources[0])
        for more in self.sources[1:]:
            self.copy_of(more).root.rename(project / more.name)
        return project

    def assert_correct(self, project):
        if (key := tuple(self.sources)) not in self.clean_cooks:
            (clean := self.checkout()).cook()
            self.clean_cooks[key] = clean.digests("GameData")
        self.assertEqual(project.digests("GameData"), self.clean_cooks[key])

    @staticmethod
    def warnings(report):
        """Those that are of no file."""
        return [each["message"] for each in report["diagnostics"] if not each["path"]]

    def cook(self, url, *flags, env=None, warning=None):
        """A new checkout, which must come out right, with just that warning."""
        project = self.checkout()
        result = project.run("cook", "--json", "--cache", url, *flags, env=env)
        return self.check(project, result.stdout, result.stderr, env, warning)

    def check(self, project, output, errors, env=None, warning=None):
        self.assert_correct(project)
        report = {**json.loads(output), "errors": errors}
        self.assertEqual(len(self.warnings(report)), 1 if warning else 0, errors)
        self.assertEqual(errors.count("galley: warning:"), 1 if warning else 0, errors)
        self.assertRegex("".join(self.warnings(report)), warning or "^$")
        for name, secret in (env or {}).items():
            if "TOKEN" in name or "SECRET" in name:
                kept = b"".join(file.read_bytes() for file in project.root.rglob("*") if file.is_file())
                self.assertNotIn(secret.strip().encode(), kept + (output + errors).encode())
        return report

    def start_cook(self, project, *flags, env=None):
        cook = self.enterContext(subprocess.Popen([GALLEY, "cook", project.root, "--json", *flags], text=True,
                                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE, env={**os.environ, **(env or {})}))
        self.addCleanup(cook.kill)
        return cook

    def assert_shares(self, url, env=None):
        self.assertLessEqual({"texture", "audio", "shader", "lightmap"}, set(self.cook(url, env=env)["jobs"]))
        self.assert_has_it_all(url, env)

    def assert_has_it_all(self, url, env=None):
        report = self.cook(url, env=env)
        self.assertEqual((SLOW_KINDS & set(report["jobs"]), report["cache"]["given"]), (set(), 0))

    def assert_survives_its_death(self, server, env=None):
        project = self.checkout()
        cook = self.start_cook(project, "--cache", server.url, "-j1", env=env)
        wait_until(lambda: any(server.files.glob("*/records/*/*")), "nothing was shared")
        server.kill()
        self.check(project, *cook.communicate(timeout=300), env, "cannot be reached")
        self.assertEqual(cook.returncode, 0)

    def assert_mends(self, url, files, env=None):
        """Flips a byte at another place in each of `files`."""
        for number, file in enumerate(sorted(files)):
            data = bytearray(file.read_bytes())
            data[-1 - number * 37 % len(data)] ^= 0x10
            file.write_bytes(data)
        self.assertIn("texture", self.cook(url, env=env)["jobs"])
        self.assert_has_it_all(url, env)


class LargeTeamTest(TeamTest):
    """With the corpus's game, where there is one. That has no levels or shaders, which the sample adds."""

    sources = [SAMPLE_GAME, CORPUS / "game"] if CORPUS.is_dir() else [SAMPLE_GAME]
