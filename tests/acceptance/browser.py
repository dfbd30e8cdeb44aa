"""Headless Chromium, through as much of the WebDriver protocol as the dashboard's test and benchmark need."""

import base64
import contextlib
import http.client
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
DRIVER = shutil.which("chromedriver")
KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "End": "\ue010", "Right": "\ue014", "Tab": "\ue004"}
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server"]


class Browser:
    def __init__(self, port):
        self.port = port
        self.session = ""

    def call(self, method, path, body=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request(method, f"/session{self.session}{path}", None if body is None else json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, f"{path}: {value['message']}"
        return value

    def devtools(self, command, **parameters):
        return self.call("POST", "/goog/cdp/execute", {"cmd": command, "params": parameters})

    def open(self, url):
        self.call("POST", "/url", {"url": url})

    def run(self, script, *arguments):
        """`script` is the body of a function. If that returns a promise, this waits for it."""
        return self.call("POST", "/execute/sync", {"script": script, "args": arguments})

    def texts(self, selector):
        """Of the elements that are on show."""
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".filter((node) => node.checkVisibility()).map((node) => node.textContent)", selector)

    def until(self, look, is_done=bool):
        deadline = time.monotonic() + 60
        while not is_done(seen := look()):
            assert time.monotonic() < deadline, f"the page still gives {seen!r}"
            time.sleep(0.05)
        return seen

    def expect(self, selector, text=""):
        """Waits for such an element to have `text` in it, and gives all of its text."""
        texts = self.until(lambda: self.texts(selector), lambda texts: any(text in each for each in texts))
        return next(each for each in texts if text in each)

    def expect_none(self, selector):
        self.until(lambda: self.texts(selector), lambda texts: not texts)

    def act(self, device, actions):
        self.call("POST", "/actions", {"actions": [{"type": device, "id": device, "actions": actions}]})

    def click(self, selector, text=""):
        x, y = self.until(lambda: self.run("""
            const node = [...document.querySelectorAll(arguments[0])].find((each) => each.textContent.includes(arguments[1]));
            if (!node?.checkVisibility()) return null;
            node.scrollIntoView({block: "nearest"});
            const box = node.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + Math.min(box.height / 2, 10)].map(Math.round);""", selector, text))
        self.act("pointer", [{"type": "pointerMove", "x": x, "y": y},
                             {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def press(self, *keys):
        """Each is a character, or a name in KEYS."""
        self.act("key", [{"type": way, "value": KEYS.get(key, key)} for key in keys for way in ("keyDown", "keyUp")])

    def resize(self, width, height):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self):
        return base64.b64decode(self.call("GET", "/screenshot"))

    def errors(self):
        """What the console has had since the last call, other than requests that failed."""
        return [entry["message"] for entry in self.call("POST", "/se/log", {"type": "browser"})
                if entry["level"] == "SEVERE" and entry["source"] != "network"]


@contextlib.contextmanager
def chromium():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, \
            open(Path(folder) / "driver.log", "w", encoding="utf-8") as log, \
            subprocess.Popen([DRIVER, "--port=0"], stdout=log, stderr=log) as driver:
        try:
            while not (started := re.search(r"successfully on port (\d+)", Path(log.name).read_text(encoding="utf-8"))):
                assert driver.poll() is None, Path(log.name).read_text(encoding="utf-8")
                time.sleep(0.05)
            browser = Browser(int(started[1]))
            # Chromium's sandbox does not start as root.
            flags = [*FLAGS, f"--user-data-dir={folder}/profile", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
            wanted = {"goog:chromeOptions": {"binary": CHROMIUM, "args": flags}, "goog:loggingPrefs": {"browser": "ALL"},
                      "timeouts": {"script": 240_000}}
            browser.session = "/" + browser.call("POST", "", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
            try:
                browser.resize(1440, 900)
                yield browser
            finally:
                browser.call("DELETE", "")
        finally:
            driver.terminate()
