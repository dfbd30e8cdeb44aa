"""Reads KTX2 from its specification, and decodes its blocks with Mesa, as an independent check on galley."""

import ctypes
import math
import struct

import numpy as np

# By VkFormat: the OpenGL format, block side, block bytes, colour model and channel ids.
FORMATS = {
    131: (0x83F0, 4, 8, 128, [0]), 137: (0x83F3, 4, 16, 130, [15, 0]), 139: (0x8DBB, 4, 8, 131, [0]),
    141: (0x8DBD, 4, 16, 132, [0, 1]), 143: (0x8E8F, 4, 16, 133, [0]), 145: (0x8E8C, 4, 16, 134, [0]),
    147: (0x9274, 4, 8, 161, [2]), 151: (0x9278, 4, 16, 161, [15, 2]), 155: (0x9272, 4, 16, 161, [0, 1]),
    157: (0x93B0, 4, 16, 162, [0]), 165: (0x93B4, 6, 16, 162, [0]),
    161: (0x93B2, 5, 16, 162, [0]), 171: (0x93B7, 8, 16, 162, [0]),
    1000066000: (0x93B0, 4, 16, 162, [0]), 1000066004: (0x93B4, 6, 16, 162, [0]),
    153: (0x9270, 4, 8, 161, [0]),
    37: (0x8058, 1, 4, 1, [0, 1, 2, 15]), 97: (0x881A, 1, 8, 1, [0, 1, 2, 15]), 9: (0x8229, 1, 1, 1, [0]),
    16: (0x822B, 1, 2, 1, [0, 1]), 70: (0x822A, 1, 2, 1, [0]), 77: (0x822C, 1, 4, 1, [0, 1]),
    91: (0x805B, 1, 8, 1, [0, 1, 2, 15]), 100: (0x822E, 1, 4, 1, [0]), 109: (0x8814, 1, 16, 1, [0, 1, 2, 15]),
    123: (0x8C3D, 1, 4, 1, [0, 0, 1, 1, 2, 2]),
}
# For each format of plain pixels: OpenGL's layout and type, and the size of that type.
PLAIN = {37: (0x1908, 0x1401, 1), 97: (0x1908, 0x140B, 2), 9: (0x1903, 0x1401, 1), 16: (0x8227, 0x1401, 1),
         70: (0x1903, 0x1403, 2), 77: (0x8227, 0x1403, 2), 91: (0x1908, 0x1403, 2), 100: (0x1903, 0x1406, 4),
         109: (0x1908, 0x1406, 4), 123: (0x1907, 0x8C3E, 4)}
FLOATS = (97, 100, 109, 123, 143, 1000066000, 1000066004)
LINEAR_OF_SRGB = {43: 37, 132: 131, 138: 137, 146: 145, 148: 147, 152: 151, 158: 157, 166: 165,
                  162: 161, 172: 171}
TEXTURE_2D, RGBA, UNSIGNED_BYTE, FLOAT, UNPACK_ALIGNMENT = 0x0DE1, 0x1908, 0x1401, 0x1406, 0x0CF5

GL = ctypes.CDLL("libOSMesa.so.8")
GL.OSMesaCreateContextExt.restype = ctypes.c_void_p
SCREEN = ctypes.create_string_buffer(4)
assert GL.OSMesaMakeCurrent(ctypes.c_void_p(GL.OSMesaCreateContextExt(RGBA, 0, 0, 0, None)), SCREEN, UNSIGNED_BYTE, 1, 1)


class Ktx2:
    def __init__(self, data):
        assert data[:12] == b"\xabKTX 20\xbb\r\n\x1a\n"
        (self.format, type_size, self.width, self.height, self.depth, self.layers, self.faces, self.mips, compression,
         descriptor, descriptor_size, values, values_size) = struct.unpack_from("<13I", data, 12)
        self.gl_format, self.side, self.block, model, channels = FORMATS[LINEAR_OF_SRGB.get(self.format, self.format)]
        self.slices = self.faces * max(self.layers, self.depth, 1)
        self.plain = PLAIN.get(LINEAR_OF_SRGB.get(self.format, self.format))
        assert (type_size, compression) == (self.plain[2] if self.plain else 1, 0)

        assert (descriptor, values) == (80 + 24 * self.mips, descriptor + descriptor_size)
        assert struct.unpack_from("<IIHH", data, descriptor) == (28 + 16 * len(channels), 0, 2, descriptor_size - 4)
        facts = data[descriptor + 12:descriptor + 21]
        assert (facts[0], facts[2]) == (model, 2 if self.format in LINEAR_OF_SRGB else 1)
        assert list(facts[4:]) == [self.side - 1, self.side - 1, 0, 0, self.block]
        bits = 8 * self.block // len(channels)
        for number, channel in enumerate(channels):
            offset, length, kind = struct.unpack_from("<HBB", data, descriptor + 28 + 16 * number)
            if self.format == 123:
                assert (offset, length + 1, kind) == ((27, 5, 32 + channel) if number % 2 else (9 * channel, 9, channel))
            else:
                assert (offset, length + 1, kind & 15, kind >= 128) == (number * bits, bits, channel, self.format in FLOATS)

        self.levels, end = {}, values + values_size
        for mip in reversed(range(self.mips)):
            offset, size, plain_size = struct.unpack_from("<3Q", data, 80 + 24 * mip)
            blocks = math.prod(math.ceil(side / self.side) for side in self.size(mip))
            assert size == plain_size == blocks * self.block * self.slices and offset == end + -end % max(self.block, 4)
            self.levels[mip], end = data[offset:offset + size], offset + size
        assert end == len(data)

    def size(self, mip):
        return max(self.width >> mip, 1), max(self.height >> mip, 1)

    def decode(self, mip=0, index=0):
        """RGBA as it is stored: from 0 to 255, to 65535 for 16 bits, or as floats for a format of floats."""
        width, height = self.size(mip)
        size = len(self.levels[mip]) // self.slices
        data = self.levels[mip][index * size:(index + 1) * size]
        if self.plain:
            GL.glPixelStorei(UNPACK_ALIGNMENT, 1)
            GL.glTexImage2D(TEXTURE_2D, 0, self.gl_format, width, height, 0, *self.plain[:2], data)
        else:
            GL.glCompressedTexImage2D(TEXTURE_2D, 0, self.gl_format, width, height, 0, size, data)
        pixels = np.empty((height, width, 4), np.float32)
        GL.glGetTexImage(TEXTURE_2D, 0, RGBA, FLOAT, pixels.ctypes.data_as(ctypes.c_void_p))
        assert GL.glGetError() == 0
        return pixels if self.format in FLOATS else np.round(pixels * (65535 if self.format in (70, 77, 91) else 255))
