"""Runs `galley watch` on `self.project`."""

import json
import queue
import signal
import subprocess
import threading

from project import GALLEY, ProjectTest


class WatchTest(ProjectTest):
    def start(self, *flags, program=GALLEY, folder=None):
        self.watch = self.enterContext(subprocess.Popen([program, "watch", folder or self.project.root, "--json", *flags],
                                                        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.addCleanup(self.watch.kill)
        self.events = queue.Queue()
        threading.Thread(target=lambda: [self.events.put(json.loads(line)) for line in self.watch.stdout],
                         daemon=True).start()
        self.assertEqual(self.events.get(timeout=60), {"event": "ready"})

    def expect(self, *events):
        heard = [self.events.get(timeout=60) for _ in events]
        self.assertCountEqual([f"{each['event']} {each['path']}" for each in heard], events)

    def stop(self):
        self.watch.send_signal(signal.SIGINT)
        self.assertEqual(self.watch.wait(60), 0)
        self.assert_equals_clean_cook(self.project)
