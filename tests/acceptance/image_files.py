"""Writes image files and ICC profiles from their specifications, in forms that Pillow cannot save."""

import io
import struct
import zlib

import numpy as np
from PIL import Image


def saved(image, kind, **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(file, kind, **options)
    return file.getvalue()


def png(pixels, **chunks):
    """A PNG of RGB with 8 or 16 bits."""
    rows = b"".join(b"\0" + row.astype(f">u{pixels.itemsize}").tobytes() for row in pixels)
    chunks = {"IHDR": struct.pack(">IIBB3x", pixels.shape[1], len(pixels), 8 * pixels.itemsize, 2), **chunks,
              "IDAT": zlib.compress(rows), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name.encode() + data + struct.pack(">I", zlib.crc32(name.encode() + data))
        for name, data in chunks.items())


def psd(planes, mode=3, resources=None, layer_count=0):
    """A PSD with no compression, whose depth is that of `planes`."""
    listed = b"".join(struct.pack(">4sH2xI", b"8BIM", number, len(data)) + data + bytes(len(data) % 2)
                      for number, data in (resources or {}).items())
    layers = struct.pack(">Ih", 2, layer_count) if layer_count else b""
    return (struct.pack(">4sH6xHIIHHII", b"8BPS", 1, *planes.shape, 8 * planes.itemsize, mode, 0, len(listed)) + listed
            + struct.pack(">I", len(layers)) + layers + b"\0\0"
            + planes.astype(planes.dtype.newbyteorder(">")).tobytes())


def tiff_segment(part, order, predictor):
    if predictor == 3:
        planes = part.astype(part.dtype.newbyteorder(">")).view(np.uint8).reshape(len(part), -1, part.itemsize)
        part = planes.transpose(0, 2, 1).reshape(len(part), -1, part.shape[2])
    if predictor > 1:
        part = np.diff(part, axis=1, prepend=np.zeros_like(part[:, :1]))
    return zlib.compress(part.astype(part.dtype.newbyteorder(order)).tobytes())


def tiff(pixels, tags=None, order="<", planar=False, tile=0, predictor=1, big=False):
    """A deflated TIFF of `pixels`, which are rows, columns and channels. Its strips have 5 rows."""
    height, width, channels = pixels.shape
    across, down = (tile, tile) if tile else (width, 5)
    whole = np.pad(pixels, ((0, -height % tile), (0, -width % tile), (0, 0))) if tile else pixels
    parts = [tiff_segment(np.ascontiguousarray(plane[y:y + down, x:x + across]), order, predictor)
             for plane in (np.dsplit(whole, channels) if planar else [whole])
             for y in range(0, height, down) for x in range(0, width, across)]
    sizes = [len(part) for part in parts]
    offsets = list(16 + np.cumsum([0] + sizes[:-1]))
    places = {322: [tile], 323: [tile], 324: offsets, 325: sizes} if tile else {273: offsets, 278: [down], 279: sizes}
    tags = {256: [width], 257: [height], 258: [8 * pixels.itemsize] * channels, 259: [8],
            262: [2 if channels > 2 else 1],
            277: [channels], 284: [1 + planar], 317: [predictor], 339: [" uif".index(pixels.dtype.kind)] * channels,
            **places, **(tags or {})}
    word, size = ("Q", 8) if big else ("I", 4)
    body, entries = b"".join(parts), b""
    for tag, values in sorted(tags.items()):
        kind, letter = (7, "B") if isinstance(values, bytes) else (4, "I") if max(values) > 65535 else (3, "H")
        data = struct.pack(f"{order}{len(values)}{letter}", *values)
        if len(data) > size:
            body, data = body + data, struct.pack(order + word, 16 + len(body))
        entries += struct.pack(f"{order}HH{word}", tag, kind, len(values)) + data.ljust(size, b"\0")
    start = struct.pack(f"{order}HHHQ", 43, 8, 0, 16 + len(body)) if big else struct.pack(f"{order}HI8x", 42, 16
                                                                                          + len(body))
    count = struct.pack(order + ("Q" if big else "H"), len(tags))
    return (b"II" if order == "<" else b"MM") + start + body + count + entries + bytes(size)


def dds(width, height, texels, named, mips=1, layers=1, cube=False, depth=0, alpha_mode=0):
    """`named` is a DXGI format, four letters, or the flags, bits and four masks of plain pixels."""
    more = b""
    if isinstance(named, int):
        named, more = b"DX10", struct.pack("<5I", named, 4 if depth else 3, 4 * cube, layers, alpha_mode)
    layout = struct.pack("<I4s20x", 4, named) if isinstance(named, bytes) else struct.pack("<I4x5I", *named)
    return (struct.pack("<4s7I44xI", b"DDS ", 124, 0x21007, height, width, 0, depth, mips, 32) + layout
            + struct.pack("<II12x", 0x1000, 0xFE00 if cube else 0x200000 if depth else 0) + more + texels)


def ktx2(width, height, levels, vulkan, layers=0, faces=1, scheme=0, transfer=0, primaries=1, **values):
    """`scheme` 2 stores each level in a zstd frame of one raw block, and 3 deflates it."""
    descriptor = struct.pack("<IIHH4B12x", 28, 0, 2, 24, 1, primaries, transfer, 0)
    entries = [f"{key}\0{value}\0".encode() for key, value in values.items()]
    listed = b"".join(struct.pack("<I", len(entry)) + entry + bytes(-len(entry) % 4) for entry in entries)
    start = 80 + 24 * len(levels)
    index, body = b"", descriptor + listed
    for level in levels:
        zstd = b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(level)) + (8 * len(level) + 1).to_bytes(3, "little")
        packed = {2: zstd + level, 3: zlib.compress(level)}.get(scheme, level)
        index, body = index + struct.pack("<3Q", start + len(body), len(packed), len(level)), body + packed
    return b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack(
        "<13I16x", vulkan, 1, width, height, 0, layers, faces, len(levels), scheme, start, 28, start + 28,
        len(listed)) + index + body


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def icc(model, connection=b"XYZ ", version=2, **tags):
    table, body = struct.pack(">I", len(tags)), b""
    for name, data in tags.items():
        table += struct.pack(">4sII", name.encode(), 132 + 12 * len(tags) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xB3x4s4s4s12x4s28x", 128 + len(table + body), version, b"scnr", model, connection, b"acsp")
    return (header + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + table + body


def parametric(form, *numbers):
    return struct.pack(">4s4xH2x", b"para", form) + fixed(*numbers)


def sampled(values):
    return struct.pack(">4s4xI", b"curv", len(values)) + np.round(np.asarray(values) * 65535).astype(">u2").tobytes()


SRGB_CURVE = parametric(3, 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
# Each row is a primary in CIE XYZ under D50.
SRGB = np.array([[0.43607, 0.22249, 0.01392], [0.38515, 0.71687, 0.09708], [0.14307, 0.06061, 0.7141]])
P3 = np.array([[0.51512, 0.2412, -0.00105], [0.29198, 0.69225, 0.04189], [0.1571, 0.06657, 0.78407]])


def matrix_profile(primaries, curve):
    columns = {f"{letter}XYZ": b"XYZ \0\0\0\0" + fixed(*primary) for letter, primary in zip("rgb", primaries)}
    return icc(b"RGB ", **columns, rTRC=curve, gTRC=curve, bTRC=curve)


def table_profile(channels, kind, points=5):
    """A profile whose table, of the type `kind`, takes RGB or CMYK to Lab."""
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, points)] * channels, indexing="ij"), -1).reshape(-1, channels)
    rgb = grid if channels == 3 else (1 - grid[:, :3]) * (1 - grid[:, 3:])
    lab = np.column_stack([rgb @ [0.3, 0.6, 0.1], (128 + rgb @ [50, -60, 10]) / 255, (128 + rgb @ [30, 30, -60]) / 255])
    head = struct.pack(">4s4xBB", kind, channels, 3)

    def numbers(values, size):
        return np.round(np.asarray(values) * (256 ** size - 1)).astype(f">u{size}").tobytes()

    if kind == b"mAB ":
        first, last = parametric(0, 1.2) * channels, sampled([0, 0.5, 1]).ljust(20, b"\0") * 3
        table = head + struct.pack(">2x5I", 32, 0, 0, 32 + len(last + first), 32 + len(last)) + last + first
        table += bytes([points] * channels).ljust(16, b"\0") + b"\2\0\0\0" + numbers(lab, 2)
    else:
        size, ramp = int(kind[3:]), np.linspace(0, 1, 256 if kind == b"mft1" else 9)
        table = head + bytes([points, 0]) + fixed(*np.eye(3).flat) + struct.pack(">HH", 9, 9) * (size - 1)
        table += numbers(ramp ** 1.2, size) * channels + numbers(lab * (1 if size == 1 else 65280 / 65535), size)
        table += numbers(ramp, size) * 3
    return icc(b"RGB " if channels == 3 else b"CMYK", b"Lab ", A2B0=table)
