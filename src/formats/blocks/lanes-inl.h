// Vectors of 32 lanes, each of which holds one block. The number is part of the format, so a vector is made
// of as many native ones as the instruction set needs.
//
// A pak must decode alike on every machine. So floats meet only operations that IEEE 754 defines to the bit,
// and no code makes a NaN or depends on a denormal.

inline constexpr int kParts = kTileLanes / native::kWidth;

#define GALLEY_EACH_PART(Type, value)                       \
  Type result;                                              \
  for (int p = 0; p < kParts; ++p) result.parts[p] = value; \
  return result

struct Floats {
  Floats() = default;
  /// A number stands for a vector of it, so that formulas read plainly.
  // NOLINTNEXTLINE(google-explicit-constructor)
  GALLEY_LANES_INLINE Floats(std::same_as<float> auto value) {
    for (native::F& part : parts) part = native::Splat(value);
  }
  native::F parts[kParts];
};

struct Ints {
  Ints() = default;
  /// A number stands for a vector of it, so that formulas read plainly.
  // NOLINTNEXTLINE(google-explicit-constructor)
  GALLEY_LANES_INLINE Ints(std::same_as<int> auto value) {
    for (native::I& part : parts) part = native::Splat(value);
  }
  native::I parts[kParts];
};

struct Mask {
  native::M parts[kParts];
};

GALLEY_LANES_INLINE Floats operator+(const Floats& a, const Floats& b) {
  GALLEY_EACH_PART(Floats, native::Add(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Floats operator-(const Floats& a, const Floats& b) {
  GALLEY_EACH_PART(Floats, native::Subtract(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Floats operator*(const Floats& a, const Floats& b) {
  GALLEY_EACH_PART(Floats, native::Multiply(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Floats operator/(const Floats& a, const Floats& b) {
  GALLEY_EACH_PART(Floats, native::Divide(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Floats Min(const Floats& a, const Floats& b) {
  GALLEY_EACH_PART(Floats, native::Min(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Floats Max(const Floats& a, const Floats& b) {
  GALLEY_EACH_PART(Floats, native::Max(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Floats Sqrt(const Floats& a) {
  GALLEY_EACH_PART(Floats, native::Sqrt(a.parts[p]));
}
GALLEY_LANES_INLINE Ints ToInts(const Floats& a) {
  GALLEY_EACH_PART(Ints, native::Truncate(a.parts[p]));
}
GALLEY_LANES_INLINE Floats ToFloats(const Ints& a) {
  GALLEY_EACH_PART(Floats, native::Convert(a.parts[p]));
}
GALLEY_LANES_INLINE Ints AsInts(const Floats& a) {
  GALLEY_EACH_PART(Ints, native::AsInts(a.parts[p]));
}
GALLEY_LANES_INLINE Floats AsFloats(const Ints& a) {
  GALLEY_EACH_PART(Floats, native::AsFloats(a.parts[p]));
}
GALLEY_LANES_INLINE Ints operator+(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Ints, native::Add(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Ints operator-(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Ints, native::Subtract(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Ints operator*(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Ints, native::Multiply(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Ints operator&(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Ints, native::And(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Ints operator|(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Ints, native::Or(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Ints operator^(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Ints, native::Xor(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Ints operator<<(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Ints, native::ShiftLeft(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Ints operator>>(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Ints, native::ShiftRight(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Mask operator<(const Floats& a, const Floats& b) {
  GALLEY_EACH_PART(Mask, native::Less(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Mask operator<(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Mask, native::Less(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Mask Equal(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Mask, native::Equal(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Mask Overlap(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Mask, native::Overlap(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Mask operator&(const Mask& a, const Mask& b) {
  GALLEY_EACH_PART(Mask, native::Both(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Mask operator|(const Mask& a, const Mask& b) {
  GALLEY_EACH_PART(Mask, native::Either(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Mask operator!(const Mask& a) {
  GALLEY_EACH_PART(Mask, native::Not(a.parts[p]));
}
GALLEY_LANES_INLINE Floats Select(const Mask& a, const Floats& b, const Floats& c) {
  GALLEY_EACH_PART(Floats, native::Select(a.parts[p], b.parts[p], c.parts[p]));
}
GALLEY_LANES_INLINE Ints Select(const Mask& a, const Ints& b, const Ints& c) {
  GALLEY_EACH_PART(Ints, native::Select(a.parts[p], b.parts[p], c.parts[p]));
}
GALLEY_LANES_INLINE Mask Below(const Ints& a, const Ints& b) {
  GALLEY_EACH_PART(Mask, native::Below(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Mask Without(const Mask& a, const Mask& b) {
  GALLEY_EACH_PART(Mask, native::Without(a.parts[p], b.parts[p]));
}
GALLEY_LANES_INLINE Floats Floor(const Floats& a) {
  GALLEY_EACH_PART(Floats, native::Floor(a.parts[p]));
}
GALLEY_LANES_INLINE Ints operator<<(const Ints& a, int count) {
  GALLEY_EACH_PART(Ints, native::ShiftLeft(a.parts[p], count));
}
GALLEY_LANES_INLINE Ints operator>>(const Ints& a, int count) {
  GALLEY_EACH_PART(Ints, native::ShiftRight(a.parts[p], count));
}
GALLEY_LANES_INLINE Ints LookUp(const std::int32_t* table, const Ints& index) {
  GALLEY_EACH_PART(Ints, native::LookUp(table, index.parts[p]));
}
GALLEY_LANES_INLINE Floats ShiftIn(float first, const Floats& a) {
  GALLEY_EACH_PART(Floats, native::ShiftIn(p == 0 ? native::Splat(first) : a.parts[p - 1], a.parts[p]));
}
template <int Size>
GALLEY_LANES_INLINE Ints Deal(const Mask& mask, const std::uint8_t*& items) {
  GALLEY_EACH_PART(Ints, native::Deal<Size>(mask.parts[p], items));
}

#undef GALLEY_EACH_PART

/// Returns one bit for each lane.
GALLEY_LANES_INLINE std::uint32_t Bits(const Mask& mask) {
  std::uint32_t bits = 0;
  for (int p = 0; p < kParts; ++p) bits |= native::Bits(mask.parts[p]) << (p * native::kWidth);
  return bits;
}

GALLEY_LANES_INLINE bool Any(const Mask& mask) {
  native::M any = mask.parts[0];
  for (int p = 1; p < kParts; ++p) any = native::Either(any, mask.parts[p]);
  return native::Bits(any) != 0;
}

GALLEY_LANES_INLINE Mask AllLanes(bool truth) {
  return Equal(1, truth ? 1 : 0);
}

GALLEY_LANES_INLINE Mask Select(const Mask& mask, const Mask& yes, const Mask& no) {
  return (mask & yes) | Without(no, mask);
}

GALLEY_LANES_INLINE Floats Abs(const Floats& a) {
  return AsFloats(AsInts(a) & INT32_MAX);
}

/// Returns `a`, negated where `sign` is negative.
GALLEY_LANES_INLINE Floats TimesSign(const Floats& a, const Floats& sign) {
  return AsFloats(AsInts(a) ^ (AsInts(sign) & INT32_MIN));
}

GALLEY_LANES_INLINE Floats Clamp(const Floats& a, const Floats& low, const Floats& high) {
  return Min(Max(a, low), high);
}

/// Rounds values within four million of zero to whole numbers. Adding the constant leaves no bits for a
/// fraction.
GALLEY_LANES_INLINE Floats Round(const Floats& a) {
  return (a + 12582912.0F) - 12582912.0F;
}

/// Returns 1 / `a` within 13%, and exactly for a power of two, by negating the exponent. `a` must be
/// positive.
GALLEY_LANES_INLINE Floats RoughInverse(const Floats& a) {
  return AsFloats(Ints(0x7f000000) - AsInts(a));
}

/// Returns 1 / sqrt(`a`) within 4%, by halving and negating the exponent.
GALLEY_LANES_INLINE Floats RoughInverseRoot(const Floats& a) {
  return AsFloats(Ints(0x5f376000) - (AsInts(a) >> 1));
}

/// Returns `from` moved towards `to` by `share` of the way.
GALLEY_LANES_INLINE Floats Blend(const Floats& from, const Floats& to, const Floats& share) {
  return from + (to - from) * share;
}

/// A vector's lanes as numbers that scalar code can reach.
template <typename T>
struct alignas(64) LaneArray {
  T& operator[](int lane) { return values[lane]; }
  const T& operator[](int lane) const { return values[lane]; }
  T values[kTileLanes];
};

/// Each native vector is copied by itself, which lets a compiler keep it in a register.
template <typename T>
GALLEY_LANES_INLINE auto LoadLanes(const T* values) {
  std::conditional_t<std::is_same_v<T, float>, Floats, Ints> lanes;
  for (int p = 0; p < kParts; ++p)
    std::memcpy(&lanes.parts[p], values + p * native::kWidth, sizeof(native::F));
  return lanes;
}

template <typename Lanes, typename T>
GALLEY_LANES_INLINE void StoreLanes(const Lanes& lanes, T* values) {
  for (int p = 0; p < kParts; ++p)
    std::memcpy(values + p * native::kWidth, &lanes.parts[p], sizeof(native::F));
}

template <typename T>
GALLEY_LANES_INLINE auto Load(const LaneArray<T>& array) {
  return LoadLanes(array.values);
}

template <typename Lanes>
GALLEY_LANES_INLINE auto Spill(const Lanes& lanes) {
  LaneArray<std::conditional_t<std::is_same_v<Lanes, Floats>, float, std::int32_t>> array;
  StoreLanes(lanes, array.values);
  return array;
}

GALLEY_LANES_INLINE float LastLane(const Floats& a) {
  float value;
  std::memcpy(&value, reinterpret_cast<const char*>(&a) + sizeof(a) - sizeof(value), sizeof(value));
  return value;
}

inline constexpr auto kLaneNumbers = [] {
  std::array<std::int32_t, kTileLanes> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

GALLEY_LANES_INLINE Ints LaneNumbers() {
  return LoadLanes(kLaneNumbers.data());
}
