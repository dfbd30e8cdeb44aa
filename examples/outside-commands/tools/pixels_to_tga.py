"""Converts pixel art that is written as text. The first line names a palette, and each letter below is a pixel."""

import struct
import sys
from pathlib import Path

source, output, depfile = map(Path, sys.argv[1:])
palette_name, *rows = source.read_text(encoding="utf-8-sig").splitlines()
palette_file = source.parent / palette_name

# First of all, so that galley tries again when a missing or broken palette is mended.
depfile.write_text(f"{palette_file}\n", encoding="utf-8")
if not palette_file.is_file():
    sys.exit(f'{source}:1: error: there is no palette "{palette_name}"\nhelp: put it beside this file')
palette = {line[0]: bytes.fromhex(line[2:]) for line in palette_file.read_text(encoding="utf-8-sig").splitlines()}

pixels = bytearray()
for number, row in enumerate(rows, start=2):
    if len(row) != len(rows[0]):
        sys.exit(f"{source}:{number}: error: this row is not as long as the first\nhelp: fill it out with dots")
    for letter in row:
        if letter not in palette:
            sys.exit(f'{source}:{number}: error: "{letter}" is not in the palette\nhelp: add it to {palette_name}')
        red, green, blue, alpha = palette[letter]
        pixels += bytes((blue, green, red, alpha))

TRUE_COLOUR, TOP_DOWN_WITH_ALPHA = 2, 0x28
output.write_bytes(struct.pack("<2xB9xHHBB", TRUE_COLOUR, len(rows[0]), len(rows), 32, TOP_DOWN_WITH_ALPHA) + pixels)
