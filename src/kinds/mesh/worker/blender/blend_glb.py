"""Reads and writes the GLB that the exporter made."""

from __future__ import annotations

import json
import struct
from typing import Any


def read_glb(path: str) -> tuple[dict[str, Any], bytearray]:
    """Returns the JSON and the buffer."""
    with open(path, "rb") as file:
        (text_size,) = struct.unpack("<12xI4x", file.read(20))
        gltf = json.loads(file.read(text_size))
        file.read(8)
        return gltf, bytearray(file.read())


def write_glb(path: str, gltf: dict[str, Any], buffer: bytearray) -> None:
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    buffer_header = struct.pack("<I4s", len(buffer), b"BIN\0") if buffer else b""
    size = 20 + len(text) + len(buffer_header) + len(buffer)
    with open(path, "wb") as file:
        file.write(struct.pack("<4s3I4s", b"glTF", 2, size, len(text), b"JSON") + text + buffer_header)
        file.write(buffer)
