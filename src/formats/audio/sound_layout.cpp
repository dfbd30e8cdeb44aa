#include "formats/audio/sound_layout.h"

#include <cassert>
#include <charconv>

#include "base/text.h"

namespace galley::sound_layout {
namespace {

struct LoopTag {
  std::string_view name;
  std::size_t value;  ///< 0 for the loop's start, 1 for its length and 2 for its end.
};

constexpr std::array<LoopTag, 5> kLoopTags = {
    {{"loopstart", 0}, {"loopbegin", 0}, {"looppoint", 0}, {"looplength", 1}, {"loopend", 2}}};

/// Returns a tag's name as kLoopTags would spell it.
std::string PlainTagName(std::string_view name) {
  std::string plain = AsciiLower(name);
  std::erase_if(plain, [](char each) { return each == '_' || each == '-' || each == ' '; });
  return plain;
}

std::string_view WithoutBlanks(std::string_view text) {
  constexpr std::string_view kBlanks(" \t\r\n\0", 5);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::optional<std::uint64_t> NumberOfDigits(std::string_view text) {
  std::uint32_t number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc() || read.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

bool IsClockTime(std::string_view text) {
  return text.find_first_of(":.") != std::string_view::npos;
}

/// Reads a number of frames, or a time of the form [[hours:]minutes:]seconds[.fraction], which is rounded to
/// the nearest frame.
std::optional<std::uint64_t> FramesOfText(std::string_view text, std::uint32_t sample_rate) {
  constexpr std::uint64_t kBillion = 1'000'000'000;
  if (!IsClockTime(text)) return NumberOfDigits(text);
  const std::size_t point = std::min(text.find('.'), text.size());
  std::string fraction(text.substr(std::min(point + 1, text.size())));
  if (fraction.find_first_not_of("0123456789") != std::string::npos || std::ranges::count(text, ':') > 2)
    return std::nullopt;
  std::uint64_t seconds = 0;
  for (std::size_t at = 0; at < point + (point > 0 || fraction.empty() ? 1 : 0);) {
    const std::size_t colon = std::min(text.find(':', at), point);
    const std::optional<std::uint64_t> part = NumberOfDigits(text.substr(at, colon - at));
    if (!part) return std::nullopt;
    seconds = seconds * 60 + *part;
    at = colon + 1;
  }
  if (seconds > INT32_MAX) return std::nullopt;
  fraction.resize(9, '0');
  return seconds * sample_rate +
         (NumberOfDigits(fraction).value_or(0) * sample_rate + kBillion / 2) / kBillion;
}

}  // namespace

std::optional<AudioLoop> FittedLoop(std::optional<AudioLoop> loop, FrameIndex end) {
  if (!loop || loop->start >= std::min(loop->end, end)) return std::nullopt;
  return AudioLoop{loop->start, std::min(loop->end, end)};
}

bool IsLoopTag(std::string_view name) {
  return std::ranges::count(kLoopTags, PlainTagName(name), &LoopTag::name) > 0;
}

LoopComments ReadLoopComments(std::span<const std::string_view> comments, std::uint32_t sample_rate) {
  LoopComments result;
  std::array<std::optional<std::uint64_t>, 3> values;
  const auto& [start, length, end] = values;
  std::string_view end_comment;
  bool is_start_unreadable = false;
  for (const std::string_view comment : comments) {
    const std::size_t mark = comment.find('=');
    const std::string name = PlainTagName(comment.substr(0, mark));
    if (mark == std::string_view::npos || !name.starts_with("loop")) continue;
    const auto known = std::ranges::find(kLoopTags, name, &LoopTag::name);
    const std::string_view text = WithoutBlanks(comment.substr(mark + 1));
    const std::optional<std::uint64_t> frames =
        known != kLoopTags.end() ? FramesOfText(text, sample_rate) : std::nullopt;
    if (!frames || values[known->value].value_or(*frames) != *frames) {
      is_start_unreadable |= known != kLoopTags.end() && known->value == 0;
      result.unused.push_back(comment);
      continue;
    }
    // Some programs write a length or an end of zero for a loop that runs to the end of the sound.
    if (*frames > 0 || known->value == 0) values[known->value] = frames;
    if (name == "loopend") end_comment = comment;
    result.has_clock_time |= IsClockTime(text);
  }
  if (!start && (is_start_unreadable || (!length && !end))) return result;
  const std::uint64_t first = start.value_or(0);
  const std::uint64_t after = length ? first + *length : end.value_or(Count(kEndOfSound));
  result.loop = {FrameIndex{first}, FrameIndex{after}};
  if (end && std::max(*end, after) - std::min(*end, after) > 1) result.unused.push_back(end_comment);
  return result;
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
