"""Cooks lines of "portrait: words". Each becomes a reference slot and a length, both 16 bits, and then its UTF-8."""

import struct
import sys
from pathlib import Path

source, output, references = map(Path, sys.argv[1:])
slots = {}
cooked = bytearray()
for number, line in enumerate(source.read_text(encoding="utf-8-sig").splitlines(), start=1):
    portrait, colon, words = line.partition(": ")
    if not colon:
        sys.exit(f"{source}:{number}: error: nobody says this line\nhelp: start it with a picture and a colon")
    text = words.encode()
    cooked += struct.pack("<HH", slots.setdefault(portrait, len(slots)), len(text)) + text

output.write_bytes(cooked)
references.write_text("".join(f"{portrait}\n" for portrait in slots), encoding="utf-8")
