"""The speed and error of each block encoder, on one core."""

import subprocess

from measure import CORPUS, PROGRAMS, show


def run(_scratch):
    if (CORPUS / "texbench").is_dir():
        subprocess.run([PROGRAMS / "bench-encoders", CORPUS / "texbench"], check=True)
    else:
        show("skipped", "needs the corpus: set GALLEY_CORPUS, or run bench-encoders on any folder of PNGs")
