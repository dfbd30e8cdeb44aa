"""Writes the report that run_blender.cpp reads. It is report.txt, with a word and a text on each line:

  image    the file of an image that an exported material has
  shapes   an object that lost its shape keys
  unit     the scene's, in metres
  warning  a message, its help and a name, with tabs between them. Names with the same message are listed together
  note     the same, for something that most likely does not show
  machine  what this installation of Blender lacks
  error    why the export failed
"""

import os
import sys
from typing import NamedTuple

FOLDER, *OPTIONS = sys.argv[sys.argv.index("--") + 1:]


def report(word: str, text: object) -> None:
    with open(os.path.join(FOLDER, "report.txt"), "a", encoding="utf-8", errors="replace", newline="\n") as file:
        print(word, " ".join(str(text).splitlines()), file=file)


class Omission(NamedTuple):
    """One reason why things in the file do not reach the game as they are."""

    weight: str  # "warning" or "note"
    message: str
    help: str

    def add(self, *names: str) -> None:
        """Records that this applies to one thing, which `names` give from the outside in."""
        report(self.weight, "\t".join((self.message, self.help, ": ".join(names))))
