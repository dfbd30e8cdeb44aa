#include "formats/astc/endpoints.h"

namespace galley {

AstcLine LineOf(AstcEndpointMode mode, const std::uint8_t* values) {
  assert(!IsHdr(mode));
  using Pair = std::array<int, 2>;
  const auto pair = [&](int first) {
    const int base = BaseOf(values[first], values[first + 1]);
    return HasOffsets(mode) ? Pair{base, base + OffsetOf(values[first + 1])}
                            : Pair{values[first], values[first + 1]};
  };
  std::array<Pair, 4> channels{};
  channels[3] = HasAlpha(mode) ? pair(ValueCountOf(mode) - 2) : Pair{255, 255};
  if (mode == AstcEndpointMode::kGrayOffset) {
    const int low = values[0] >> 2 | (values[1] & 192);
    channels[0] = channels[1] = channels[2] = {low, low + (values[1] & 63)};
  } else if (IsGray(mode)) {
    channels[0] = channels[1] = channels[2] = pair(0);
  } else if (HasScale(mode)) {
    for (std::size_t i = 0; i < 3; ++i) channels[i] = {values[i] * values[3] >> 8, values[i]};
  } else {
    for (std::size_t i = 0; i < 3; ++i) channels[i] = pair(2 * static_cast<int>(i));
  }
  const bool is_contracted = IsContracted(mode, values);
  AstcLine line;
  for (std::size_t end = 0; end < 2; ++end) {
    for (std::size_t i = 0; i < 4; ++i) {
      const int value =
          is_contracted && i < 2 ? (channels[i][end] + channels[2][end]) >> 1 : channels[i][end];
      line[is_contracted ? 1 - end : end][i] = static_cast<std::int16_t>(std::clamp(value, 0, 255));
    }
  }
  return line;
}

AstcLines LinesOf(const AstcBlock& block) {
  constexpr AstcLine kStandIn = {{{0, 0, 0, 255}, {255, 255, 255, 255}}};
  AstcLines lines{};
  const std::uint8_t* values = block.endpoints.data();
  for (std::size_t subset = 0; subset < block.subsets; ++subset) {
    const AstcEndpointMode mode = block.endpoint_modes[subset];
    lines[subset] = IsHdr(mode) ? kStandIn : LineOf(mode, values);
    values += ValueCountOf(mode);
  }
  return lines;
}

}  // namespace galley
