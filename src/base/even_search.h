#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace galley {

/// The first eight bytes as a number that sorts as they do.
inline std::uint64_t LeadingBits(const std::array<std::uint8_t, 16>& bytes) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 8; ++i) bits = bits << 8U | bytes[i];
  return bits;
}

/// The first row whose key is at least `key`, in fewer than 2^32 sorted rows. Keys that are hashes are spread
/// evenly, so this starts where `key` should be, and touches a few rows where a bisection would touch many.
template <typename Row>
std::size_t EvenLowerBound(std::span<const Row> rows, std::uint64_t key, const auto& key_of) {
  if (rows.empty()) return 0;
  const auto place_of = [&](std::uint64_t bits) {
    return static_cast<std::int64_t>((bits >> 32U) * rows.size() >> 32U);
  };
  const auto last = static_cast<std::int64_t>(rows.size()) - 1;
  std::int64_t guess = place_of(key);
  for (int i = 0; i < 2; ++i)
    guess = std::clamp<std::int64_t>(
        guess + place_of(key) - place_of(key_of(rows[static_cast<std::size_t>(guess)])), 0, last);

  auto low = static_cast<std::size_t>(guess);
  std::size_t high = low;
  for (std::size_t step = 1; low > 0 && key_of(rows[low - 1]) >= key; step *= 2) low -= std::min(step, low);
  for (std::size_t step = 1; high < rows.size() && key_of(rows[high]) < key; step *= 2)
    high += std::min(step, rows.size() - high);
  const std::span<const Row> near = rows.subspan(low, high - low);
  return low +
         static_cast<std::size_t>(std::partition_point(near.begin(), near.end(),
                                                       [&](const Row& row) { return key_of(row) < key; }) -
                                  near.begin());
}

/// The row whose `member`, an id or a hash, is `wanted`. Null if there is none.
template <typename Row, typename Key>
const Row* FindEven(std::span<const Row> rows, Key Row::*member, const Key& wanted) {
  const auto key_of = [&](const Row& row) { return LeadingBits((row.*member).bytes); };
  const std::uint64_t key = LeadingBits(wanted.bytes);
  for (std::size_t i = EvenLowerBound(rows, key, key_of); i < rows.size() && key_of(rows[i]) == key; ++i) {
    if (rows[i].*member == wanted) return &rows[i];
  }
  return nullptr;
}

}  // namespace galley
