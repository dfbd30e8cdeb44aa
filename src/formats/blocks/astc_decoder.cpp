#include "formats/blocks/astc_decoder.h"

#include <memory>

#include "base/byte_io.h"
#include "formats/blocks/astc_model.h"

namespace galley {
namespace {

/// Several rANS decoders, which take turns so that a CPU can work on several symbols at once.
class AstcSymbolReader {
 public:
  static constexpr AstcCoderRole kRole = AstcCoderRole::kDecoder;
  static constexpr std::size_t kStatesSize = sizeof(AstcCoderStates);

  /// No block reads more bytes than this, since no symbol reads more than one word.
  static constexpr std::size_t kMostBytesOfBlock = 128 * sizeof(std::uint32_t);

  explicit AstcSymbolReader(ByteSpan coded)
      : states_(LoadAt<AstcCoderStates>(coded, 0)), next_(&coded[kStatesSize]) {}

  std::uint32_t Slot() const { return states_[0] % kAstcSlotCount; }

  void Take(AstcSlots slots) {
    const std::uint64_t state = slots.count * (states_[0] >> kAstcSlotBits) + (Slot() - slots.start);
    std::uint32_t word = 0;
    std::memcpy(&word, next_, sizeof(word));
    // A mask takes the place of a branch, because states run low at random.
    const std::uint64_t is_low = 0 - std::uint64_t{state < kLeastAstcCoderState};
    next_ += is_low & sizeof(word);
    states_ = {states_[1], states_[2], state << (is_low & 32U) | (word & is_low)};
  }

  const std::uint8_t* Next() const { return next_; }

  /// Returns true if the states are those that an encoder starts with.
  bool IsEmpty() const { return states_ == kEmptyAstcCoderStates; }

 private:
  AstcCoderStates states_;  ///< The first has the next symbol.
  const std::uint8_t* next_;
};

}  // namespace

bool DecodeAstcTile(const TileLayout& tile, ByteSpan coded, std::span<std::uint8_t> out) {
  assert(IsAstc(tile.encoding) && out.size() == tile.Size());
  if (coded.size() < AstcSymbolReader::kStatesSize) return false;
  // With room after the words, one check for each block keeps the reader within bounds.
  Bytes padded(coded.size() + AstcSymbolReader::kMostBytesOfBlock);
  std::ranges::copy(coded, padded.begin());
  const std::uint8_t* const end = &padded[coded.size()];
  AstcSymbolReader reader(padded);
  const auto model = std::make_unique<AstcTileModel>(tile);
  for (std::size_t block = 0; block < tile.Count(); ++block) {
    AstcBlockPlan plan;
    if (!model->Code(reader, plan) || reader.Next() > end) return false;
    if (plan.source <= AstcSource::kAboveLines) {
      PackAstcBlock(plan.fields, plan.bytes);
    } else if (plan.source <= AstcSource::kFar) {
      const std::size_t distance = model->DistanceOf(plan);
      if (distance == 0 || distance > block) return false;
      plan.bytes = LoadAt<AstcBlockBytes>(out, (block - distance) * kAstcBlockSize);
    } else if (plan.source != AstcSource::kBytes) {
      PackSolidAstcBlock(LoadAt<std::array<std::uint16_t, 4>>(plan.bytes, 8),
                         plan.source == AstcSource::kSolidHdr, plan.bytes);
    }
    std::memcpy(&out[block * kAstcBlockSize], plan.bytes.data(), kAstcBlockSize);
    model->Advance(plan, plan.bytes);
  }
  return reader.Next() == end && reader.IsEmpty();
}

}  // namespace galley
