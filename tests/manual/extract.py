"""extract.py PAGE...: writes snippets.cpp and snippets.c, where each block of code is the body of a function."""

import re
import sys
from pathlib import Path

HEADS = {"cpp": '#include "surroundings.h"\n', "c": '#include "galley/galley_views.h"\nvoid Draw(const galley_mesh*);\n'}
FUNCTIONS = {"cpp": "namespace game {{ galley::Status Snippet{}() {{\n{}return {{}};\n}} }}\n", "c": "void Snippet{}(void) {{\n{}}}\n"}
INCLUDE = re.compile(r"^#include .*", re.MULTILINE)

for language, code in HEADS.items():
    for page in map(Path, sys.argv[1:]):
        text = page.read_text(encoding="utf-8")
        for block in re.finditer(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start(1)) + 1
            body = f'#line {line} "{page.as_posix()}"\n' + INCLUDE.sub("", block[1])
            code += "".join(include + "\n" for include in INCLUDE.findall(block[1])) + FUNCTIONS[language].format(len(code), body)
    Path(f"snippets.{language}").write_text(code, encoding="utf-8")
