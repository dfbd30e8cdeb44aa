"""`galley watch --ui`, for the tests with a browser and without."""

import contextlib
import http.client
import json
import signal
import subprocess
import time
import urllib.parse

from project import GALLEY, ProjectTest

HOSTILE_NAMES = ["<img src=x onerror=alert(1)>.png", "\"'><script>alert(1)<.png", "a&b=c#d?e%41+f.png",
                 "__proto__/constructor.png", "gnp.\u202eexe.png", "two\nlines.png", "caf\u00e9 \U0001f3a8.png"]


class Dashboard:
    def __init__(self, process):
        self.process = process
        event = json.loads(process.stdout.readline())
        assert event["event"] == "ui", event
        self.url = event["url"]
        self.port = urllib.parse.urlsplit(self.url).port

    def request(self, path, method="GET", headers=None):
        """The response, with its bytes as `body`."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            response.body = response.read()
        return response

    def fetch(self, route, **parameters):
        return self.request(f"/api/{route}?{urllib.parse.urlencode(parameters)}")

    def get(self, route, **parameters):
        response = self.fetch(route, **parameters)
        assert response.status == 200, response.body
        return json.loads(response.body)

    def reimport(self, source, headers=None):
        headers = {"X-Galley-Token": self.get("state")["token"]} if headers is None else headers
        return self.request(f"/api/reimport?{urllib.parse.urlencode({'source': source})}", "POST", headers)

    def until(self, is_done=lambda state: True):
        """Polls, as the page does, until nothing cooks and `is_done` holds."""
        deadline = time.monotonic() + 60
        while True:
            state = self.get("state")
            if state["session"] and not state["batch"] and not state["backlog"] and is_done(state):
                return state
            assert time.monotonic() < deadline, state
            time.sleep(0.02)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(60) == 0


class DashboardTest(ProjectTest):
    def launch(self, *arguments, env=None):
        process = self.enterContext(subprocess.Popen([GALLEY, "watch", "--json", *arguments], env=env,
                                                     stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.addCleanup(process.kill)
        return Dashboard(process)

    def serve(self, project, port=0):
        ui = self.launch(project.root, "--ui", str(port))
        self.assertEqual(json.loads(ui.process.stdout.readline()), {"event": "ready"})
        ui.until()
        return ui
