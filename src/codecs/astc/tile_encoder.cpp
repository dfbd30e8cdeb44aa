#include "codecs/astc/tile_encoder.h"

#include <memory>

#include "codecs/astc/tile_plan.h"
#include "codecs/tile_sources.h"

namespace galley {
namespace {

/// Keeps the symbols until the tile ends, because rANS writes them from the last to the first.
class AstcSymbolWriter {
 public:
  static constexpr AstcCoderRole kRole = AstcCoderRole::kEncoder;

  explicit AstcSymbolWriter(std::size_t likely_count) { symbols_.reserve(likely_count); }

  void Take(AstcSlots slots) {
    assert(slots.count > 0 && slots.start + slots.count <= kAstcSlotCount);
    symbols_.push_back(slots);
  }

  void WriteTo(ByteWriter& out) const {
    AstcCoderStates states = kEmptyAstcCoderStates;
    std::vector<std::uint32_t> words;
    for (std::size_t i = symbols_.size(); i-- > 0;) {
      const AstcSlots slots = symbols_[i];
      std::uint64_t& state = states[i % states.size()];
      if (state >= (kLeastAstcCoderState >> kAstcSlotBits << 32U) * slots.count) {
        words.push_back(static_cast<std::uint32_t>(state));
        state >>= 32U;
      }
      state = (state / slots.count << kAstcSlotBits) + state % slots.count + slots.start;
    }
    std::ranges::reverse(words);
    out.Write(states);
    out.Append(BytesOf(words));
  }

 private:
  std::vector<AstcSlots> symbols_;
};

}  // namespace

void EncodeAstcTile(const TileLayout& tile, ByteSpan blocks, ByteWriter& out) {
  assert(IsAstc(tile.encoding) && blocks.size() == tile.Size());
  const std::vector<std::uint16_t> repeats = FindRepeats(tile, blocks, kAstcBlockSize);
  const auto model = std::make_unique<AstcTileModel>(tile);
  AstcSymbolWriter writer(tile.Count() * kMostAstcWeights);
  for (std::size_t block = 0; block < tile.Count(); ++block) {
    const auto bytes = LoadAt<AstcBlockBytes>(blocks, block * kAstcBlockSize);
    AstcBlockPlan plan = PlanAstcBlock(*model, bytes, repeats[block]);
    [[maybe_unused]] const bool is_legal = model->Code(writer, plan);
    assert(is_legal);
    model->Advance(plan, bytes);
  }
  writer.WriteTo(out);
}

}  // namespace galley
