"""Every name that the programs give to CLI11 is one that its current releases accept.

CLI11 checks a name as the program starts, and each release is stricter than the last. A name that it refuses ends
every run of the program. The names are taken from --help, so that the rules are applied whichever release is installed.
"""

import re
import subprocess
import unittest
from pathlib import Path

from project import GALLEY

VIEWER = Path(GALLEY).with_name("galley-view")

# CLI11 2.7 allows more than this, but no space, `=`, `:` or `{`, and only one letter after a single dash.
WORD = r"[A-Za-z0-9_][A-Za-z0-9_.-]*"


def help_of(*command):
    return subprocess.run([*command, "--help"], capture_output=True, text=True, timeout=60, check=True).stdout


def entries(text, heading):
    """The first column of each line under a heading of the help."""
    section = re.search(rf"^{heading}:\n(.*?)(\n\n(?! )|\Z)", text, re.M | re.S | re.I)
    lines = re.findall(r"^ {2,10}(\S.*)", section[1], re.M) if section else []
    return [re.sub(", +", ",", line).split("  ")[0] for line in lines]


class ArgumentNames(unittest.TestCase):
    def check(self, *command):
        text = help_of(*command)
        positionals = [re.split(r" (?:TEXT|UINT)", entry)[0] for entry in entries(text, "Positionals")]
        options = [name for entry in entries(text, "Options") for name in re.findall(r"(?:^|,)(-[^ ,]*)", entry)]
        self.assertIn("--help", options)
        for name in positionals:
            self.assertRegex(name, f"^{WORD}$")
        for name in options:
            self.assertRegex(name, f"^(-[A-Za-z0-9]|--{WORD})$")
        # A positional argument may not have an option's name either.
        bare = [name.lstrip("-") for name in positionals + options]
        self.assertCountEqual(bare, set(bare))

    def test_galley(self):
        self.check(GALLEY)
        commands = [entry.split()[0] for entry in entries(help_of(GALLEY), "Subcommands")]
        self.assertIn("cook", commands)
        for command in commands:
            with self.subTest(command):
                self.assertRegex(command, f"^{WORD}$")
                self.check(GALLEY, command)

    @unittest.skipUnless(VIEWER.exists(), "galley-view was not built")
    def test_the_viewer(self):
        self.check(VIEWER)
