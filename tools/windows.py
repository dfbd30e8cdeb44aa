#!/usr/bin/env python3
"""Checks as much of galley for Windows as Debian can, after the preset `release` is built.

platform  builds src/platform and its tests with mingw-w64, and runs them under Wine
sources   compiles the rest of src/ and examples/, and checks that each name of galley's that is used is defined
"""

import concurrent.futures
import json
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "mingw"
TARGET = "x86_64-w64-mingw32"
COMPILER = f"{TARGET}-g++-posix"
DEFINITIONS = ["-DNOMINMAX", "-DNOGDI", "-DWIN32_LEAN_AND_MEAN", "-D_WIN32_WINNT=0x0A00"]  # As cmake/toolchain.cmake.
SYSTEM_HEADERS = Path("/usr/include")
LINUX_PACKAGES = ["libc6-dev", "libcrypt-dev", "libnsl-dev", "libtirpc-dev", "liburing-dev", "linux-libc-dev"]


def output_of(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def build_platform():
    folder = BUILD / "platform"
    if not (folder / "build.ninja").exists():
        output_of("cmake", "-S", ROOT / "tests/windows", "-B", folder, "-G", "Ninja", "--toolchain",
                  ROOT / "tests/windows/mingw.cmake", "-DCMAKE_UNITY_BUILD=ON", "-DGALLEY_WARNINGS_AS_ERRORS=ON")
    subprocess.run(["cmake", "--build", folder, "--parallel", str(os.cpu_count())], check=True)
    return folder


def check_platform():
    tests = build_platform() / "bin" / "platform_test.exe"
    # The overrides keep Wine from fetching Mono and Gecko, adding to the desktop's menus, and debugging a crash.
    environment = os.environ | {"WINEPREFIX": str(BUILD / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8", "DISPLAY": "",
                                "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="}
    try:
        return subprocess.run([ROOT / "tools/isolated.sh", "wine", tests], env=environment, stdin=subprocess.DEVNULL,
                              timeout=600, check=False).returncode == 0
    finally:
        subprocess.run(["wineserver", "--kill"], env=environment, check=False)


def link_library_headers():
    """Returns a folder with the libraries' headers, which serve any system, and none of Linux's own."""
    folder = BUILD / "include"
    folder.mkdir(parents=True, exist_ok=True)
    listed = subprocess.run(["dpkg-query", "--listfiles", *LINUX_PACKAGES], capture_output=True, text=True, check=False)
    of_linux = {Path(line) for line in listed.stdout.splitlines()}
    for place in (SYSTEM_HEADERS, SYSTEM_HEADERS / output_of("c++", "-print-multiarch").strip()):
        for entry in place.iterdir():
            if entry not in of_linux and entry.name != "c++" and not (folder / entry.name).is_symlink():
                (folder / entry.name).symlink_to(entry)
    return folder


def compile_for_windows(entry, headers):
    """Returns the object file, and what the compiler says if it fails."""
    words = shlex.split(entry["command"])
    start = next(at for at, word in enumerate(words) if word.startswith(("-D", "-I")))
    flags = [word.replace(f"{SYSTEM_HEADERS}/", f"{headers}/") for word in words[start : words.index("-MD")]
             if not re.fullmatch(r"-O.|-fPIC|-DGALLEY_HAS_\w+|-DCPPHTTPLIB_\w+", word)]
    output = BUILD / "objects" / entry["output"]
    output.parent.mkdir(parents=True, exist_ok=True)
    compiler = f"{TARGET}-gcc-posix" if entry["file"].endswith(".c") else COMPILER
    # -Wpedantic refuses the GNU extensions that MSVC lacks.
    run = subprocess.run(["ccache", compiler, *flags, *DEFINITIONS, "-idirafter", headers, "-Wpedantic", "-Wa,-mbig-obj",
                          "-c", entry["file"], "-o", output], cwd=entry["directory"], capture_output=True, text=True,
                         env=os.environ | {"CCACHE_BASEDIR": str(ROOT), "CCACHE_NOHASHDIR": "1"}, check=False)
    return output, "" if run.returncode == 0 else run.stderr or f"{entry['file']}: the compiler ended with {run.returncode}\n"


def undefined_names(objects):
    """As when a macro of windows.h renames a function in one file and not in another."""
    symbols = [line.split()[:2] for line in output_of(f"{TARGET}-nm", "--portability", "--extern-only", *objects).splitlines()]
    used = {symbol[0] for symbol in symbols if symbol[1:] == ["U"] and re.match(r"_Z[A-Z]*6galley|galley_", symbol[0])}
    return sorted(used - {symbol[0] for symbol in symbols if symbol[1:] != ["U"]})


def check_sources():
    headers = link_library_headers()
    entries = [entry for entry in json.loads(output_of("ninja", "-C", ROOT / "build/release", "-t", "compdb"))
               if re.fullmatch(r"(src/(?!platform/)|examples/).*\.o", entry["output"])]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        objects, failures = zip(*pool.map(lambda entry: compile_for_windows(entry, headers), entries))
    if any(failures):
        print("".join(failures), end="")
        return False
    missing = undefined_names([*objects, build_platform() / "platform" / "libgalley_platform.a"])
    if missing:
        print("Used on Windows, but not defined:", output_of("c++filt", *missing), sep="\n", end="")
    return not missing


def main():
    checks = {"platform": check_platform, "sources": check_sources}
    names = sys.argv[1:] or list(checks)
    if not set(names) <= set(checks):
        sys.exit(__doc__)
    failed = False
    for name in names:
        start = time.monotonic()
        passed = checks[name]()
        print(f"windows {name}: {'passed' if passed else 'FAILED'} in {time.monotonic() - start:.0f} s", flush=True)
        failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
