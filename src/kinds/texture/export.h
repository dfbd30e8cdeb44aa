// From a cooked texture to files that other programs open.
#pragma once

#include <cstdint>
#include <string_view>

#include "codecs/image.h"
#include "galley/texture_view.h"

namespace galley {

/// A `png` of one mip, or a `dds` or `ktx2` of that mip and all smaller ones.
Result<Bytes> ExportTexture(ByteSpan ktx2, std::string_view extension, std::uint32_t mip);

/// One mip as a person expects to see it: BC4 is gray, and a BC5 normal map has its Z again.
Image DecodeMip(const TextureView& texture, std::uint32_t mip, bool is_normal_map);

Bytes WriteDds(const TextureView& texture, std::uint32_t first_mip);

}  // namespace galley
