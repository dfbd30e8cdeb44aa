// The operations of native_portable-inl.h, in AVX2.
namespace native {

inline constexpr int kWidth = 8;
using F = __m256;
using I = __m256i;
using M = __m256i;

GALLEY_LANES_INLINE F Splat(float a) {
  return _mm256_set1_ps(a);
}
GALLEY_LANES_INLINE F Add(F a, F b) {
  return _mm256_add_ps(a, b);
}
GALLEY_LANES_INLINE F Subtract(F a, F b) {
  return _mm256_sub_ps(a, b);
}
GALLEY_LANES_INLINE F Multiply(F a, F b) {
  return _mm256_mul_ps(a, b);
}
GALLEY_LANES_INLINE F Divide(F a, F b) {
  return _mm256_div_ps(a, b);
}
GALLEY_LANES_INLINE F Min(F a, F b) {
  return _mm256_min_ps(a, b);
}
GALLEY_LANES_INLINE F Max(F a, F b) {
  return _mm256_max_ps(a, b);
}
GALLEY_LANES_INLINE F Sqrt(F a) {
  return _mm256_sqrt_ps(a);
}
GALLEY_LANES_INLINE I Truncate(F a) {
  return _mm256_cvttps_epi32(a);
}
GALLEY_LANES_INLINE F Convert(I a) {
  return _mm256_cvtepi32_ps(a);
}
GALLEY_LANES_INLINE I AsInts(F a) {
  return _mm256_castps_si256(a);
}
GALLEY_LANES_INLINE F AsFloats(I a) {
  return _mm256_castsi256_ps(a);
}

GALLEY_LANES_INLINE I Splat(std::int32_t a) {
  return _mm256_set1_epi32(a);
}
GALLEY_LANES_INLINE I Add(I a, I b) {
  return _mm256_add_epi32(a, b);
}
GALLEY_LANES_INLINE I Subtract(I a, I b) {
  return _mm256_sub_epi32(a, b);
}
GALLEY_LANES_INLINE I Multiply(I a, I b) {
  return _mm256_mullo_epi32(a, b);
}
GALLEY_LANES_INLINE I And(I a, I b) {
  return _mm256_and_si256(a, b);
}
GALLEY_LANES_INLINE I Or(I a, I b) {
  return _mm256_or_si256(a, b);
}
GALLEY_LANES_INLINE I Xor(I a, I b) {
  return _mm256_xor_si256(a, b);
}
GALLEY_LANES_INLINE I ShiftLeft(I a, I b) {
  return _mm256_sllv_epi32(a, b);
}
GALLEY_LANES_INLINE I ShiftRight(I a, I b) {
  return _mm256_srlv_epi32(a, b);
}

GALLEY_LANES_INLINE M Less(F a, F b) {
  return AsInts(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}
GALLEY_LANES_INLINE M Less(I a, I b) {
  return _mm256_cmpgt_epi32(b, a);
}
GALLEY_LANES_INLINE M Equal(I a, I b) {
  return _mm256_cmpeq_epi32(a, b);
}
GALLEY_LANES_INLINE M Both(M a, M b) {
  return And(a, b);
}
GALLEY_LANES_INLINE M Either(M a, M b) {
  return Or(a, b);
}
GALLEY_LANES_INLINE M Not(M a) {
  return Xor(a, Splat(-1));
}
GALLEY_LANES_INLINE M Overlap(I a, I b) {
  return Not(Equal(And(a, b), Splat(0)));
}
GALLEY_LANES_INLINE std::uint32_t Bits(M a) {
  return static_cast<std::uint32_t>(_mm256_movemask_ps(AsFloats(a)));
}
GALLEY_LANES_INLINE F Select(M mask, F yes, F no) {
  return _mm256_blendv_ps(no, yes, AsFloats(mask));
}
GALLEY_LANES_INLINE I Select(M mask, I yes, I no) {
  return AsInts(Select(mask, AsFloats(yes), AsFloats(no)));
}

GALLEY_LANES_INLINE M Below(I a, I b) {
  return Not(Equal(_mm256_max_epu32(a, b), a));
}
GALLEY_LANES_INLINE M Without(M a, M b) {
  return _mm256_andnot_si256(b, a);
}
GALLEY_LANES_INLINE F Floor(F a) {
  return _mm256_floor_ps(a);
}
GALLEY_LANES_INLINE I ShiftLeft(I a, int count) {
  return _mm256_slli_epi32(a, count);
}
GALLEY_LANES_INLINE I ShiftRight(I a, int count) {
  return _mm256_srli_epi32(a, count);
}

GALLEY_LANES_INLINE F ShiftIn(F before, F a) {
  return _mm256_permutevar8x32_ps(_mm256_blend_ps(a, before, 0x80),
                                  _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
}

GALLEY_LANES_INLINE I LookUp(const std::int32_t* table, I index) {
  I eighths[4];
  for (int i = 0; i < 4; ++i)
    eighths[i] =
        _mm256_permutevar8x32_epi32(_mm256_loadu_si256(reinterpret_cast<const I*>(table) + i), index);
  const M is_odd = ShiftLeft(index, 28);
  return Select(ShiftLeft(index, 27), Select(is_odd, eighths[3], eighths[2]),
                Select(is_odd, eighths[1], eighths[0]));
}

/// For each mask, a byte for each lane that counts the chosen lanes before it.
inline constexpr auto kPlacesByMask = [] {
  std::array<std::uint64_t, 256> places{};
  for (unsigned mask = 0; mask < 256; ++mask) {
    for (unsigned lane = 0; lane < 8; ++lane)
      places[mask] |= static_cast<std::uint64_t>(std::popcount(mask & ((1U << lane) - 1))) << 8 * lane;
  }
  return places;
}();

template <int Size>
GALLEY_LANES_INLINE I Deal(M mask, const std::uint8_t*& items) {
  const std::uint32_t bits = Bits(mask);
  const I places =
      _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(&kPlacesByMask[bits])));
  const __m128i next = _mm_loadu_si128(reinterpret_cast<const __m128i*>(items));
  items += Size * _mm_popcnt_u64(bits);
  return And(mask, _mm256_permutevar8x32_epi32(
                       Size == 1 ? _mm256_cvtepu8_epi32(next) : _mm256_cvtepu16_epi32(next), places));
}

GALLEY_LANES_INLINE void Interleave(I a, I b, I c, I d, I (&out)[4]) {
  const I low[2] = {_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)};
  const I high[2] = {_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)};
  out[0] = _mm256_unpacklo_epi64(low[0], low[1]);
  out[1] = _mm256_unpackhi_epi64(low[0], low[1]);
  out[2] = _mm256_unpacklo_epi64(high[0], high[1]);
  out[3] = _mm256_unpackhi_epi64(high[0], high[1]);
}

}  // namespace native
