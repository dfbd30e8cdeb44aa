// The operations that an instruction set must supply, here as plain loops for a compiler to vectorise. This
// file defines their results, which every other target must match to the bit.
namespace native {

/// The lanes in one vector of floats (F), of integers (I) or of truths (M).
inline constexpr int kWidth = 32;
using F = std::array<float, kWidth>;
using I = std::array<std::uint32_t, kWidth>;
using M = I;

#define GALLEY_EACH_LANE(Type, value)                         \
  Type result;                                                \
  for (std::size_t i = 0; i < kWidth; ++i) result[i] = value; \
  return result

inline F Splat(float a) {
  GALLEY_EACH_LANE(F, a);
}
inline F Add(const F& a, const F& b) {
  GALLEY_EACH_LANE(F, a[i] + b[i]);
}
inline F Subtract(const F& a, const F& b) {
  GALLEY_EACH_LANE(F, a[i] - b[i]);
}
inline F Multiply(const F& a, const F& b) {
  GALLEY_EACH_LANE(F, a[i] * b[i]);
}
inline F Divide(const F& a, const F& b) {
  GALLEY_EACH_LANE(F, a[i] / b[i]);
}
inline F Min(const F& a, const F& b) {
  GALLEY_EACH_LANE(F, a[i] < b[i] ? a[i] : b[i]);
}
inline F Max(const F& a, const F& b) {
  GALLEY_EACH_LANE(F, a[i] > b[i] ? a[i] : b[i]);
}
inline F Sqrt(const F& a) {
  GALLEY_EACH_LANE(F, std::sqrt(a[i]));
}

/// Rounds towards zero. Each value must fit a signed integer.
inline I Truncate(const F& a) {
  GALLEY_EACH_LANE(I, static_cast<std::uint32_t>(static_cast<std::int32_t>(a[i])));
}
inline F Convert(const I& a) {
  GALLEY_EACH_LANE(F, static_cast<float>(static_cast<std::int32_t>(a[i])));
}
inline I AsInts(const F& a) {
  return std::bit_cast<I>(a);
}
inline F AsFloats(const I& a) {
  return std::bit_cast<F>(a);
}

inline I Splat(std::int32_t a) {
  GALLEY_EACH_LANE(I, static_cast<std::uint32_t>(a));
}
inline I Add(const I& a, const I& b) {
  GALLEY_EACH_LANE(I, a[i] + b[i]);
}
inline I Subtract(const I& a, const I& b) {
  GALLEY_EACH_LANE(I, a[i] - b[i]);
}
inline I Multiply(const I& a, const I& b) {
  GALLEY_EACH_LANE(I, a[i] * b[i]);
}
inline I And(const I& a, const I& b) {
  GALLEY_EACH_LANE(I, a[i] & b[i]);
}
inline I Or(const I& a, const I& b) {
  GALLEY_EACH_LANE(I, a[i] | b[i]);
}
inline I Xor(const I& a, const I& b) {
  GALLEY_EACH_LANE(I, a[i] ^ b[i]);
}

/// Both shifts fill with zeros, and give zero for a count that is negative or 32 or more.
inline I ShiftLeft(const I& a, const I& b) {
  GALLEY_EACH_LANE(I, b[i] < 32 ? a[i] << b[i] : 0);
}
inline I ShiftRight(const I& a, const I& b) {
  GALLEY_EACH_LANE(I, b[i] < 32 ? a[i] >> b[i] : 0);
}

inline M Less(const F& a, const F& b) {
  GALLEY_EACH_LANE(M, a[i] < b[i] ? ~0U : 0);
}
inline M Less(const I& a, const I& b) {
  GALLEY_EACH_LANE(M, static_cast<std::int32_t>(a[i]) < static_cast<std::int32_t>(b[i]) ? ~0U : 0);
}
inline M Equal(const I& a, const I& b) {
  GALLEY_EACH_LANE(M, a[i] == b[i] ? ~0U : 0);
}
inline M Overlap(const I& a, const I& b) {
  GALLEY_EACH_LANE(M, (a[i] & b[i]) != 0 ? ~0U : 0);
}
inline M Both(const M& a, const M& b) {
  return And(a, b);
}
inline M Either(const M& a, const M& b) {
  return Or(a, b);
}
inline M Not(const M& a) {
  GALLEY_EACH_LANE(M, ~a[i]);
}
inline I Select(const M& mask, const I& yes, const I& no) {
  GALLEY_EACH_LANE(I, (mask[i] & yes[i]) | (~mask[i] & no[i]));
}
inline F Select(const M& mask, const F& yes, const F& no) {
  return AsFloats(Select(mask, AsInts(yes), AsInts(no)));
}

/// Compares as unsigned numbers.
inline M Below(const I& a, const I& b) {
  GALLEY_EACH_LANE(M, a[i] < b[i] ? ~0U : 0);
}
inline M Without(const M& a, const M& b) {
  GALLEY_EACH_LANE(M, a[i] & ~b[i]);
}

/// Each value must be from 0 to 2^24.
inline F Floor(const F& a) {
  return Convert(Truncate(a));
}

/// These take a count from 0 to 31.
inline I ShiftLeft(const I& a, int count) {
  GALLEY_EACH_LANE(I, a[i] << count);
}
inline I ShiftRight(const I& a, int count) {
  GALLEY_EACH_LANE(I, a[i] >> count);
}

/// Moves each value to the next lane. The first lane takes the last value of `before`.
inline F ShiftIn(const F& before, const F& a) {
  F result;
  result[0] = before.back();
  std::copy(a.begin(), a.end() - 1, result.begin() + 1);
  return result;
}

/// `table` has 32 entries, and only the low five bits of an index count.
inline I LookUp(const std::int32_t* table, const I& index) {
  GALLEY_EACH_LANE(I, static_cast<std::uint32_t>(table[index[i] % 32]));
}

#undef GALLEY_EACH_LANE

/// Returns one bit for each lane.
inline std::uint32_t Bits(const M& a) {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < kWidth; ++i) bits |= (a[i] & 1U) << i;
  return bits;
}

/// Gives each chosen lane in turn the next item of `Size` bytes, and the other lanes zero. It may read an
/// item for every lane, and 16 bytes at least.
template <int Size>
I Deal(const M& mask, const std::uint8_t*& items) {
  I result;
  for (std::size_t i = 0; i < kWidth; ++i) {
    result[i] = mask[i] & (items[0] + (Size == 1 ? 0 : 256U * items[1]));
    items += mask[i] & Size;
  }
  return result;
}

/// Puts each lane's four words side by side. Those of lane `i` start at word `i / 4 * 4` of `out[i % 4]`.
inline void Interleave(const I& a, const I& b, const I& c, const I& d, I (&out)[4]) {
  for (std::size_t i = 0; i < kWidth; ++i)
    std::ranges::copy(std::array{a[i], b[i], c[i], d[i]}, &out[i % 4][i / 4 * 4]);
}

}  // namespace native
