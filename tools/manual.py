#!/usr/bin/env python3
"""Checks the generated parts of the manual against the program and its source, or with --fix rewrites them.

A generated part follows a comment on a line of its own:

  <!-- keys: SCHEMA PATH [- PATH]... -->   the keys at PATH in `galley schema SCHEMA`, less those at the other paths
  <!-- code: FILE TEXT -->                 the declaration in FILE whose first line starts with TEXT

The check also fails if a setting or key is in no table.
"""

import argparse
import difflib
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TABLE = re.compile(r"^(<!-- keys: (.*) -->\n)(?:\|.*\n)*", re.MULTILINE)
CODE = re.compile(r"^(<!-- code: (\S+) (.*) -->\n)(?:```c\+\+\n(?:(?!```).*\n)*```\n)?", re.MULTILINE)
LARGEST_COUNT = 2**31 - 1
TYPE_NAMES = {"boolean": "`true` `false`", "string": "text", "integer": "a whole number", "number": "a number",
              "object": "a table", "array": "a list"}

Schema = dict[str, Any]


def number_text(number: float) -> str:
    return f"{number:,.0f}" if number == int(number) and abs(number) >= 1e5 else f"{number:.8g}"


def values_taken(key: Schema) -> str:
    """Says in a few words which values a key takes."""
    if "allOf" in key:
        return "a UUID" if key["allOf"][0]["$ref"].endswith("/uuid") else "a table"
    if "anyOf" in key:
        item = key["anyOf"][0]
        if key.get("type") == "array":
            return "a list"
        return "a list of " + values_taken(item) if "enum" in item else "text, or a list"
    if "enum" in key:
        return " ".join(f"`{word}`" for word in key["enum"])
    if isinstance(key["type"], list):
        return " or ".join(TYPE_NAMES[name] for name in key["type"])
    if "minimum" in key and key["minimum"] == key["maximum"]:
        return number_text(key["minimum"])
    if "minimum" in key:
        unbounded = key["maximum"] == LARGEST_COUNT
        return number_text(key["minimum"]) + (" or more" if unbounded else " to " + number_text(key["maximum"]))
    if key["type"] == "array" and key.get("items", {}).get("type") == "number":
        return " or ".join(dict.fromkeys(map(str, (key["minItems"], key["maxItems"])))) + " numbers"
    if key["type"] == "array" and "items" in key:
        return "tables"
    return TYPE_NAMES[key["type"]]


def default_of(key: Schema) -> str:
    default = key.get("default")
    if default is None:
        return str(key.get("defaultText", ""))
    if isinstance(default, (int, float)) and not isinstance(default, bool):
        return number_text(default)
    return "none" if default == [] else f"`{json.dumps(default)}`"


class Manual:
    def __init__(self, galley: str) -> None:
        self.schemas = {name: json.loads(subprocess.check_output([galley, "schema", name]))
                        for name in ("project", "sidecar", "level")}
        self.shown: list[tuple[str, Schema]] = []

    def keys_at(self, schema: str, path: str) -> Schema:
        table = self.schemas[schema]
        for name in filter(None, path.split("/")):
            table = table[name]
        return dict(table.get("items", table)["properties"])

    def table(self, match: re.Match[str]) -> str:
        schema, path, *left_out = match[2].replace(" - ", " ").split()
        keys = self.keys_at(schema, path)
        for other in left_out:
            keys = {name: key for name, key in keys.items() if self.keys_at(schema, other).get(name) != key}
        self.shown += keys.items()
        is_of_settings = re.match(r"definitions/(cooker|importer|commands)", path)
        rows = [f"| `{name}` | {values_taken(key)} | {default_of(key)} | {key['description']} |\n"
                for name, key in keys.items()]
        heading = f"| {'setting' if is_of_settings else 'key'} | takes | default | meaning |\n|---|---|---|---|\n"
        return match[1] + heading + "".join(rows)

    def undocumented(self) -> list[str]:
        """Returns the names of the settings and keys that no table has shown."""
        definitions = self.schemas["project"]["definitions"]
        tables = [*self.schemas.values(), definitions["platforms"]["additionalProperties"],
                  *(table for name, table in definitions.items() if "." in name or name == "commands")]
        missing = []
        while tables:
            for name, key in tables.pop().get("properties", {}).items():
                tables.append(key.get("items", key))
                if (name, key) not in self.shown:
                    missing.append(name)
        return sorted(set(missing))


def quote(match: re.Match[str]) -> str:
    source = (ROOT / match[2]).read_text(encoding="utf-8")
    declaration = re.search(rf"^(?:///.*\n)*{re.escape(match[3])}(?:.*;\n|.*\n(?:.*\n)*?}};?\n)", source, re.MULTILINE)
    if declaration is None:
        sys.exit(f"{match[2]} has no declaration that starts with: {match[3]}")
    return f"{match[1]}```c++\n{declaration[0]}```\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("galley", help="the program whose schemas are used")
    parser.add_argument("--fix", action="store_true", help="rewrite the pages")
    options = parser.parse_args()
    manual = Manual(options.galley)
    is_outdated = False
    for page in sorted((ROOT / "docs").glob("*.md")):
        text = page.read_text(encoding="utf-8")
        wanted = CODE.sub(quote, TABLE.sub(manual.table, text))
        if wanted != text and options.fix:
            page.write_text(wanted, encoding="utf-8")
        elif wanted != text:
            is_outdated = True
            print(f"docs/{page.name} is out of date. To rewrite it, run tools/manual.py --fix {options.galley}")
            print(*difflib.unified_diff(text.splitlines(), wanted.splitlines(), n=0, lineterm=""), sep="\n")
    if missing := manual.undocumented():
        print("No table of the manual has these keys:", ", ".join(missing))
    return int(is_outdated or bool(missing))


if __name__ == "__main__":
    sys.exit(main())
