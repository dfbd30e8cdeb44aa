"""`galley cook --trace`."""

import json
from collections import Counter

from project import SAMPLE_GAME, ProjectTest


class Trace(ProjectTest):
    def test_it_has_a_span_for_each_job_and_each_threads_spans_nest(self):
        project = self.copy_of(SAMPLE_GAME)
        project.paint('say "ü".png', "red")
        file = self.folder() / "new/trace.json"
        report = project.cook("--trace", file, "-j", "2")
        spans = [event for event in json.loads(file.read_text())["traceEvents"] if event["ph"] == "X"]
        counts = Counter(span["cat"] for span in spans)
        self.assertEqual(counts["cook mesh"], report["jobs"]["mesh"])
        self.assertEqual((counts["scan"], counts["finish"]), (1, 1))
        self.assertIn('cook texture: say "ü".png', [span["name"] for span in spans])

        open_until = {}
        for span in spans:
            ends = open_until.setdefault(span["tid"], [])
            while ends and ends[-1] <= span["ts"]:
                ends.pop()
            ends.append(span["ts"] + span["dur"])
            self.assertEqual(ends[-1], min(ends), span)
        self.assertGreater(len(open_until), 2)

    def test_a_file_that_cannot_be_written_is_an_error_after_the_cook(self):
        project = self.sample_art()
        self.assertIn("galley.toml", project.run("cook", "--trace", project / "galley.toml/x", code=1).stderr)
        self.assertEqual(project.cook()["cooked"], 0)
