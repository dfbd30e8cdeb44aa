#include "kinds/mesh/fbx/keys.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/try.h"
#include "kinds/mesh/fbx/arrays.h"

namespace galley::mesh::fbx {
namespace {

// The flags of a key in FBX 7.
constexpr std::uint32_t kStepped = 0x2;
constexpr std::uint32_t kCubic = 0x8;
constexpr std::uint32_t kTakesNextValue = 0x100;  // Only a stepped key has this meaning for the bit.
constexpr std::uint32_t kTensionContinuityBias = 0x200;
constexpr std::uint32_t kGivenSlopes = 0x400;
constexpr std::uint32_t kFlatBesideEqualKey = 0x1000;
constexpr std::uint32_t kIgnoresSpacing = 0x2000;
constexpr std::uint32_t kNeverOvershoots = 0x4000;
constexpr std::uint32_t kWeightedOut = 0x1000000;
constexpr std::uint32_t kWeightedNextIn = 0x2000000;

/// A key as its file has it. It describes the span that follows it, so it holds the next key's tangent in.
struct StoredKey {
  double ticks = 0;
  double value = 0;
  std::uint32_t flags = 0;

  /// The slope out and the next slope in. An automatic key has a bias in place of each slope, and a TCB key
  /// has its tension, continuity and bias.
  std::array<double, 3> numbers{};
  double out_weight = Tangent().weight;
  double next_in_weight = Tangent().weight;
};

Error DamagedKeys() {
  return Invalid("a curve's keys are damaged or out of order", "export the model again");
}

/// Returns the bits of the four floats that each run of keys shares. The third holds two weights.
Result<std::vector<std::uint32_t>> ReadAttributeBits(const Record& record) {
  // A text file has each float's bits as an integer, except for the oldest files.
  if (record.syntax == Syntax::kText && record.values.find('.') == std::string_view::npos) {
    GALLEY_ASSIGN(const auto bits, Array<std::uint32_t>::Read(record));
    return std::vector(bits.Numbers().begin(), bits.Numbers().end());
  }
  GALLEY_ASSIGN(const auto floats, Array<float>::Read(record));
  std::vector<std::uint32_t> bits;
  for (const float number : floats.Numbers()) bits.push_back(std::bit_cast<std::uint32_t>(number));
  return bits;
}

Result<std::vector<StoredKey>> ReadKeyArrays(const Record& record) {
  GALLEY_ASSIGN(const auto ticks, Array<double>::Read(record.Child("KeyTime")));
  GALLEY_ASSIGN(const auto values, Array<double>::Read(record.Child("KeyValueFloat")));
  GALLEY_ASSIGN(const auto flags, Array<std::uint32_t>::Read(record.Child("KeyAttrFlags")));
  GALLEY_ASSIGN(const auto run_lengths, Array<std::uint32_t>::Read(record.Child("KeyAttrRefCount")));
  GALLEY_ASSIGN(const std::vector<std::uint32_t> bits, ReadAttributeBits(record.Child("KeyAttrDataFloat")));
  if (ticks.size() != values.size()) return DamagedKeys();
  std::vector<StoredKey> keys;
  keys.reserve(ticks.size());
  for (std::size_t run = 0; run < std::min({flags.size(), run_lengths.size(), bits.size() / 4}); ++run) {
    StoredKey key{.flags = flags[run]};
    for (std::size_t i = 0; i < key.numbers.size(); ++i)
      key.numbers[i] = std::bit_cast<float>(bits[run * 4 + i]);
    const std::uint32_t weights = bits[run * 4 + 2];
    if ((key.flags & kWeightedOut) != 0) key.out_weight = (weights & 0xffffU) / 9999.0;
    if ((key.flags & kWeightedNextIn) != 0) key.next_in_weight = (weights >> 16U) / 9999.0;
    keys.resize(std::min<std::uint64_t>(keys.size() + std::uint64_t{run_lengths[run]}, ticks.size()), key);
  }
  keys.resize(ticks.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i].ticks = ticks[i];
    keys[i].value = values[i];
  }
  return keys;
}

/// Reads what follows the 'U' of a cubic key of FBX 6: a letter for the kind of tangents and its numbers, and
/// then letters that say which tangents have weights, each with its numbers.
bool ReadCubicLetters(ValueCursor& values, std::int64_t key_version, StoredKey& key) {
  const char kind = values.Next().Letter();
  const auto is_one_of = [](char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  };
  if (!is_one_of(kind, "sbapqtd")) return false;
  key.flags = kCubic | (is_one_of(kind, "sb") ? kGivenSlopes
                        : kind == 't'         ? kTensionContinuityBias
                                              : kNeverOvershoots | kIgnoresSpacing);
  const std::size_t count = kind == 't' ? 3 : kind == 'd' ? 1 : kind == 'a' ? 0 : 2;
  for (std::size_t i = 0; i < count; ++i) key.numbers[i] = values.Next().Real();

  int weight_letters = kind == 't' || (key_version == 4003 && is_one_of(kind, "sb")) ? 0 : 1;
  if (kind == 'a' && key_version < 4005) weight_letters = 0;
  if (is_one_of(kind, "pq") && key_version >= 4005) weight_letters = 2;
  for (; weight_letters > 0; --weight_letters) {
    const char weighted = values.Next().Letter();
    if (!is_one_of(weighted, "ncarl")) return false;
    if (is_one_of(weighted, "ar")) key.out_weight = values.Next().Real();
    if (is_one_of(weighted, "al")) key.next_in_weight = values.Next().Real();
  }
  return true;
}

/// FBX 6 has one list for all keys: a time, a value, and letters for constant, linear or cubic.
Result<std::vector<StoredKey>> ReadKeyList(const Record& record) {
  const Record& version = record.Child("KeyVer");
  const std::int64_t key_version = version ? version.At(0).Integer() : 4005;
  std::vector<StoredKey> keys;
  ValueCursor values = record.Child("Key").Values();
  while (const Value ticks = values.Next()) {
    StoredKey& key = keys.emplace_back(StoredKey{ticks.Real(), values.Next().Real()});
    const char span = values.Next().Letter();
    if (span == 'C') {
      key.flags = kStepped | (key_version > 4003 && values.Next().Letter() == 'n' ? kTakesNextValue : 0);
    } else if (span != 'L' && (span != 'U' || !ReadCubicLetters(values, key_version, key))) {
      return DamagedKeys();
    }
  }
  return keys;
}

/// The straight lines from a key to its neighbours.
struct Chords {
  double time_before = 0;  ///< It is 0 for the first key, as the next is for the last.
  double time_after = 0;
  double before = 0;  ///< The slope from the previous key.
  double after = 0;

  bool IsAtAnEnd() const { return time_before == 0 || time_after == 0; }
};

Chords ChordsAt(std::span<const Key> keys, std::size_t index) {
  const Key& key = keys[index];
  const Key& previous = keys[index > 0 ? index - 1 : index];
  const Key& next = keys[std::min(index + 1, keys.size() - 1)];
  Chords chords{key.time - previous.time, next.time - key.time};
  if (chords.time_before > 0) chords.before = (key.value - previous.value) / chords.time_before;
  if (chords.time_after > 0) chords.after = (next.value - key.value) / chords.time_after;
  return chords;
}

/// Returns the slope that Autodesk's programs give an automatic tangent. `bias` is in percent, and leans the
/// slope towards the chord after the key, or if it is negative towards the one before.
double AutomaticSlope(const Key& key, const Chords& chords, std::uint32_t flags, double bias) {
  const bool has_equal_neighbour =
      (chords.time_before > 0 && chords.before == 0) || (chords.time_after > 0 && chords.after == 0);
  if ((flags & kFlatBesideEqualKey) != 0 && has_equal_neighbour) return 0;
  const double time = chords.time_before + chords.time_after;
  if (time == 0) return 0;
  double slope = (chords.before * chords.time_before + chords.after * chords.time_after) / time;
  if ((flags & kIgnoresSpacing) == 0) {
    // Weighing each chord by the other's time as much as by its own leaves their plain mean.
    if (!chords.IsAtAnEnd()) slope = (chords.before + chords.after) / 2;
    const double lean = std::abs(bias) / 100;
    const double gap = chords.IsAtAnEnd() ? 0 : (bias > 0 ? chords.after : chords.before) - slope;
    // Past 500 percent a term is added that does not depend on the keys.
    const double excess = std::max(lean - 5, 0.0);
    slope += gap * lean + std::copysign(40 * excess * excess, std::abs(gap) > 1e-5 ? gap : bias);
  }
  if ((flags & kNeverOvershoots) == 0) return slope;
  const double sign = slope < 0 ? -1 : 1;
  const auto steepest = [&](double chord, double weight) {
    return weight > 0 ? std::max(sign * chord / weight, 0.0) : 0;
  };
  return sign * std::min({sign * slope, steepest(chords.before, key.in.weight),
                          steepest(chords.after, key.out.weight)});
}

/// Kochanek and Bartels's tangents.
void SetTcbSlopes(Key& key, const Chords& chords, const std::array<double, 3>& numbers) {
  const auto [tension, continuity, bias] = numbers;
  const double scale = (1 - tension) / (chords.IsAtAnEnd() ? 1 : 2);
  const double before = scale * (1 + bias) * chords.before;
  const double after = scale * (1 - bias) * chords.after;
  key.in.slope = before * (1 - continuity) + after * (1 + continuity);
  key.out.slope = before * (1 + continuity) + after * (1 - continuity);
}

void SetTangents(std::span<const StoredKey> stored, std::span<Key> keys) {
  const auto tangent = [](double slope, double weight) {
    return Tangent{std::isfinite(slope) ? slope : 0, weight > 0 ? std::min(weight, 1.0) : 0};
  };
  for (std::size_t i = 0; i < keys.size(); ++i) {
    Key& key = keys[i];
    const StoredKey& given = stored[i];
    const Chords chords = ChordsAt(keys, i);
    Tangent next_in;
    if (key.span == KeySpan::kLinear) key.out = next_in = {chords.after};
    if (key.span == KeySpan::kCubic && (given.flags & kTensionContinuityBias) != 0) {
      SetTcbSlopes(key, chords, given.numbers);
    } else if (key.span == KeySpan::kCubic) {
      key.out = tangent(given.numbers[0], given.out_weight);
      next_in = tangent(given.numbers[1], given.next_in_weight);
      if ((given.flags & kGivenSlopes) == 0) {
        key.in.slope = AutomaticSlope(key, chords, given.flags, -key.in.slope);
        key.out.slope = AutomaticSlope(key, chords, given.flags, key.out.slope);
      }
    }
    if (i + 1 < keys.size()) keys[i + 1].in = next_in;
  }
}

KeySpan SpanOf(std::uint32_t flags) {
  if ((flags & kStepped) != 0) return (flags & kTakesNextValue) != 0 ? KeySpan::kEarlyStep : KeySpan::kStep;
  return (flags & kCubic) != 0 ? KeySpan::kCubic : KeySpan::kLinear;
}

}  // namespace

Result<std::vector<Key>> ReadKeys(const Record& record, double ticks_per_second) {
  GALLEY_ASSIGN(const std::vector<StoredKey> stored,
                record.name == "Channel" ? ReadKeyList(record) : ReadKeyArrays(record));
  std::vector<Key> keys;
  keys.reserve(stored.size());
  for (const StoredKey& key : stored) {
    if (!std::isfinite(key.ticks) || !std::isfinite(key.value))
      return Invalid("a key is NaN or infinite", "delete the broken key, then export again");
    keys.push_back({key.ticks / ticks_per_second, key.value, SpanOf(key.flags)});
  }
  if (!std::ranges::is_sorted(keys, {}, &Key::time)) return DamagedKeys();
  SetTangents(stored, keys);
  return keys;
}

}  // namespace galley::mesh::fbx
