// Finds the best ASTC block for each block of a strip, with one block in each lane of a vector.
//
// ASTC has thousands of ways to spend a block's bits, and few of them can win. So each block is first
// sketched as one line in colour space, and then with two planes or with subsets where a rough error says
// that those may pay. A sketch predicts the error of all its options, and the best few become candidates. The
// candidates of the whole strip are sorted, so that those with one layout and grid fill vectors, and only
// they are fitted. A block whose fit is far worse than predicted, as thin text may be, is searched once more
// with a slower and surer prediction.
#pragma once

#include "codecs/astc/effort.h"
#include "codecs/astc/source.h"

namespace galley::astc {

/// All that a search needs for one size of block and one quality.
struct SearchTables {
  const PatternWalk& WalkOf(Layout layout) const { return walks[static_cast<std::size_t>(layout)]; }

  const Footprint& footprint;
  Effort effort;
  std::array<PatternWalk, kLayoutCount> walks;  ///< Only the layouts with subsets have any steps.
};

/// Writes the blocks with the given numbers to their places in `out`, which has room for the whole strip. A
/// block's bytes depend on its own texels and price alone.
void SearchBlocks(const Source& source, const SearchTables& tables, std::span<const std::uint32_t> blocks,
                  std::span<std::uint8_t> out);

}  // namespace galley::astc
