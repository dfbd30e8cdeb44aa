// A cooker's description of the GPU blocks in its cooked bytes. `galley pack` compresses such blocks with a
// codec of their own, and cuts them into square tiles, so that a patch ships only the tiles that changed.
#pragma once

#include <cstdint>

#include "galley/bytes.h"

namespace galley {

/// The block formats that the pak codec has a model of. Paks store these numbers.
enum class BlockEncoding : std::uint8_t {
  kOther,  ///< Any other blocks of one size, such as those of ETC2.
  kBc1,
  kBc3,
  kBc4,
  kBc5,
  kBc6h,  ///< The unsigned form.
  kBc7,
  kAstc4x4,  ///< Each ASTC encoding takes both LDR and HDR blocks.
  kAstc5x5,
  kAstc6x6,
  kAstc8x8,
};

/// What the values in blocks stand for, which decides how much an error in them shows.
enum class BlockContent : std::uint8_t {
  kFixed,  ///< The cooker has no setting `rdo` for these blocks, so `galley pack` does not say what that
           ///< would save.
  kColor,
  kNormals,
  kData,
};

/// The blocks of one image, which lie row after row with no gaps.
struct BlockGrid {
  ByteSize start;  ///< Where the first block is, counted from the start of the cooked bytes.
  BlockEncoding encoding = BlockEncoding::kOther;
  std::uint32_t block_size = 16;  ///< The bytes of one block: 8 or 16.
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  BlockContent content = BlockContent::kFixed;
};

}  // namespace galley
