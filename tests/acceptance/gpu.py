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
    37: (np.uint8, 1, 4, 1, [0, 1, 2, 15]), 97: (np.float16, 1, 8, 1, [0, 1, 2, 15]),
}
LINEAR_OF_SRGB = {43: 37, 132: 131, 138: 137, 146: 145, 148: 147, 152: 151, 158: 157, 166: 165}
TEXTURE_2D, RGBA, UNSIGNED_BYTE, FLOAT = 0x0DE1, 0x1908, 0x1401, 0x1406

GL = ctypes.CDLL("libOSMesa.so.8")
GL.OSMesaCreateContextExt.restype = ctypes.c_void_p
SCREEN = ctypes.create_string_buffer(4)
assert GL.OSMesaMakeCurrent(ctypes.c_void_p(GL.OSMesaCreateContextExt(RGBA, 0, 0, 0, None)), SCREEN, UNSIGNED_BYTE, 1, 1)


class Ktx2:
    def __init__(self, data):
        assert data[:12] == b"\xabKTX 20\xbb\r\n\x1a\n"
        (self.format, type_size, self.width, self.height, depth, self.layers, self.faces, self.mips, compression,
         descriptor, descriptor_size, values, values_size) = struct.unpack_from("<13I", data, 12)
        self.gl_format, self.side, self.block, model, channels = FORMATS[LINEAR_OF_SRGB.get(self.format, self.format)]
        self.slices = self.faces * max(self.layers, 1)
        assert (type_size, depth, compression) == (2 if self.format == 97 else 1, 0, 0)

        assert (descriptor, values) == (80 + 24 * self.mips, descriptor + descriptor_size)
        assert struct.unpack_from("<IIHH", data, descriptor) == (28 + 16 * len(channels), 0, 2, descriptor_size - 4)
        facts = data[descriptor + 12:descriptor + 21]
        assert (facts[0], facts[2]) == (model, 2 if self.format in LINEAR_OF_SRGB else 1)
        assert list(facts[4:]) == [self.side - 1, self.side - 1, 0, 0, self.block]
        bits = 8 * self.block // len(channels)
        for number, channel in enumerate(channels):
            offset, length, kind = struct.unpack_from("<HBB", data, descriptor + 28 + 16 * number)
            assert (offset, length + 1, kind & 15, kind >= 128) == (number * bits, bits, channel, self.format in (97, 143))

        self.levels, end = {}, values + values_size
        for mip in reversed(range(self.mips)):
            offset, size, plain_size = struct.unpack_from("<3Q", data, 80 + 24 * mip)
            blocks = math.prod(math.ceil(side / self.side) for side in self.size(mip))
            assert size == plain_size == blocks * self.block * self.slices and offset == end + -end % self.block
            self.levels[mip], end = data[offset:offset + size], offset + size
        assert end == len(data)

    def size(self, mip):
        return max(self.width >> mip, 1), max(self.height >> mip, 1)

    def decode(self, mip=0, index=0):
        """RGBA as it is stored: from 0 to 255, or as floats for a format of floats."""
        width, height = self.size(mip)
        size = len(self.levels[mip]) // self.slices
        data = self.levels[mip][index * size:(index + 1) * size]
        if self.side == 1:
            return np.frombuffer(data, self.gl_format).reshape(height, width, 4).astype(np.float32)
        GL.glCompressedTexImage2D(TEXTURE_2D, 0, self.gl_format, width, height, 0, size, data)
        pixels = np.empty((height, width, 4), np.float32)
        GL.glGetTexImage(TEXTURE_2D, 0, RGBA, FLOAT, pixels.ctypes.data_as(ctypes.c_void_p))
        assert GL.glGetError() == 0
        return pixels if self.format == 143 else np.round(pixels * 255)
