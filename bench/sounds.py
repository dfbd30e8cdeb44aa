"""The memory and time of a cold cook of a 30-minute WAV."""

import shutil
import subprocess
import time
import wave
from pathlib import Path

import numpy as np
from measure import GALLEY, show

RATE = 44100
MINUTES = 30


def write_music(file: Path) -> None:
    """Writes 16-bit stereo: a plucked note every quarter of a second, over a little noise."""
    random = np.random.default_rng(1)
    seconds = np.arange(RATE // 4)[:, None] / RATE
    with wave.open(str(file), "wb") as sound:
        sound.setparams((2, 2, RATE, 0, "NONE", ""))
        for _ in range(MINUTES * 60 * 4):
            note = np.sin(2 * np.pi * random.uniform(80, 2000, 2) * seconds + 1) * np.exp(-12 * seconds)
            sound.writeframesraw((16000 * note + random.normal(0, 300, note.shape)).astype("<i2").tobytes())


def peaks_mb(process: int) -> dict[int, float]:
    """The peak resident memory so far of a process and of each of its descendants."""
    try:
        status = Path(f"/proc/{process}/status").read_text()
        children = [int(child) for file in Path(f"/proc/{process}/task").glob("*/children")
                    for child in file.read_text().split()]
        peaks = {process: int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6}
    except (OSError, IndexError):
        return {}  # It has just ended.
    for child in children:
        peaks |= peaks_mb(child)
    return peaks


def cold_cook(project: Path, settings: str) -> str:
    for folder in (".galley", "GameData"):
        shutil.rmtree(project / folder, ignore_errors=True)
    (project / "galley.toml").write_text(f"[settings]\n{settings}\n")
    peaks: dict[int, float] = {}
    start = time.perf_counter()
    with subprocess.Popen([GALLEY, "cook", project], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as cook:
        while cook.poll() is None:
            peaks |= peaks_mb(cook.pid)
            time.sleep(0.01)
    if cook.returncode != 0:
        raise RuntimeError(f"the cook ended with {cook.returncode}")
    wall = time.perf_counter() - start
    return f"{wall:8.1f} s wall {max(peaks.values()):6.0f} MB in one process {sum(peaks.values()):6.0f} MB in all"


def run(scratch: Path) -> None:
    write_music(scratch / "music.wav")
    show("30 minutes, default settings", cold_cook(scratch, "") + " (target: under 200)")
    show("looped, resampled, at -23 LUFS", cold_cook(scratch, "loop = true\nsample_rate = 48000\nloudness = -23"))
