#include "formats/audio/sound_layout.h"

#include <cassert>
#include <charconv>

#include "base/text.h"

namespace galley::sound_layout {

std::optional<AudioLoop> FittedLoop(std::optional<AudioLoop> loop, FrameIndex end) {
  if (!loop || loop->start >= std::min(loop->end, end)) return std::nullopt;
  return AudioLoop{loop->start, std::min(loop->end, end)};
}

std::optional<AudioLoop> LoopOfComments(std::span<const std::string_view> comments) {
  const auto number = [&](std::string_view wanted) -> std::optional<std::uint64_t> {
    for (const std::string_view comment : comments) {
      const std::size_t mark = comment.find('=');
      std::string name = AsciiLower(comment.substr(0, mark));
      std::erase(name, '_');
      if (mark == std::string_view::npos || name != wanted) continue;
      std::uint32_t value = 0;
      const auto read = std::from_chars(comment.data() + mark + 1, comment.data() + comment.size(), value);
      if (read.ec == std::errc() && read.ptr == comment.data() + comment.size()) return value;
    }
    return std::nullopt;
  };
  const auto start = number("loopstart");
  const auto length = number("looplength");
  if (!start) return std::nullopt;
  return AudioLoop{FrameIndex{*start},
                   FrameIndex{length ? *start + *length : number("loopend").value_or(UINT64_MAX)}};
}

std::vector<std::string> CommentsOf(std::optional<AudioLoop> loop) {
  if (!loop) return {};
  return {"LOOPSTART=" + std::to_string(Count(loop->start)),
          "LOOPLENGTH=" + std::to_string(Count(loop->end) - Count(loop->start))};
}

std::size_t WavChannelOf(std::size_t ogg_channel, std::size_t channels) {
  assert(ogg_channel < channels);
  constexpr std::array<std::string_view, kMostOrderedChannels + 1> kOrders = {
      "", "0", "01", "021", "0123", "02134", "021453", "0215643", "02167453"};
  return channels > kMostOrderedChannels ? ogg_channel
                                         : static_cast<std::size_t>(kOrders[channels][ogg_channel] - '0');
}

int AdpcmState::StepSize() const {
  assert(step >= 0 && step <= kLastAdpcmStep);
  // The table of the IMA's recommended practice.
  static constexpr std::array<std::int16_t, kLastAdpcmStep + 1> kSizes = {
      7,    8,     9,     10,    11,    12,    13,    14,    16,    17,    19,    21,    23,    25,   28,
      31,   34,    37,    41,    45,    50,    55,    60,    66,    73,    80,    88,    97,    107,  118,
      130,  143,   157,   173,   190,   209,   230,   253,   279,   307,   337,   371,   408,   449,  494,
      544,  598,   658,   724,   796,   876,   963,   1060,  1166,  1282,  1411,  1552,  1707,  1878, 2066,
      2272, 2499,  2749,  3024,  3327,  3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845, 8630,
      9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};
  return kSizes[static_cast<std::size_t>(step)];
}

AdpcmState AdpcmState::After(int code) const {
  const int size = StepSize();
  const int amount = code & 7;
  const int change =
      size / 8 + (amount >> 2) * size + (amount >> 1 & 1) * (size / 2) + (amount & 1) * (size / 4);
  return {std::clamp(code > 7 ? sample - change : sample + change, -32768, 32767),
          std::clamp(step + (amount < 4 ? -1 : 2 * amount - 6), 0, kLastAdpcmStep)};
}

}  // namespace galley::sound_layout
