"""A running game: its memory, and its reloads under `galley watch`."""

import contextlib
import queue
import subprocess
import sys
import threading
from pathlib import Path

from game import hashes_of, load_all
from project import CORPUS, GALLEY, SAMPLE_GAME, ProjectTest


class Runtime(ProjectTest):
    def test_ten_loads_and_unloads_of_a_whole_game_leave_nothing(self):
        if (CORPUS / "game").is_dir():
            project = self.copy_of(CORPUS / "game")
        else:
            print("no corpus, so the game is a generated one", file=sys.stderr)
            project = self.copy_of(SAMPLE_GAME)
            for index in range(300):
                project.paint(f"made/{index}.png", (index % 256, index // 2, 0), size=32 << index % 5)
        project.cook("--quality", "fast")
        paks = self.folder()
        project.run("pack", "-o", paks)
        expected = hashes_of(project)

        for mount in (project / "GameData/desktop", paks):
            loaded = load_all(expected, mount, rounds=10)
            self.assertEqual(loaded.hashes, expected)
            size = sum(asset["size"] for asset in project.assets().values())
            self.assertEqual([(each.loaded_bytes, each.assets_left, each.bytes_left) for each in loaded.rounds],
                             [(size, 0, 0)] * 10)
            # The heap may keep what one round needed, and nothing may add to that.
            most_early = max(each.resident_kib for each in loaded.rounds[:3])
            self.assertLess(loaded.rounds[-1].resident_kib, most_early + 2048 + size / 1024 / 4, loaded.rounds)

    @contextlib.contextmanager
    def running(self, *command):
        """Gives a function that waits for a line that starts with its argument."""
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            lines = queue.Queue()
            reader = threading.Thread(target=lambda: [lines.put(line) for line in process.stdout])
            reader.start()

            def await_lines(*starts):
                heard = []
                while not all(any(line.startswith(start) for line in heard) for start in starts):
                    heard.append(lines.get(timeout=60))
                return "".join(heard)

            try:
                yield await_lines
            finally:
                process.kill()
                reader.join()

    def test_the_example_game_follows_watch_and_outlives_a_failed_cook(self):
        project = self.copy_of(SAMPLE_GAME)
        wood = "props/wood_albedo.png"
        with self.running(GALLEY, "watch", project.root, "--json") as watch:
            watch('{"event":"ready"')
            with self.running(Path(GALLEY).with_name("game-loop"), "3600", project / "GameData/desktop") as game:
                game("crate: ready", f"{wood}: ready")
                project.paint(wood, "red", size=4)
                game(f"{wood}: reloaded, 4 pixels", "crate: dependency reloaded")

                (project / wood).write_text("not a picture")
                watch('{"event":"failed"')
                project.paint(wood, "blue", size=1024)
                self.assertNotIn("failed", game(f"{wood}: reloaded"))
                game(f"{wood}: detail changed, 1024 pixels")
                game(f"{wood}: detail changed, 128 pixels")
