// The operations of native_portable-inl.h, in AVX-512.
namespace native {

inline constexpr int kWidth = 16;
using F = __m512;
using I = __m512i;
using M = __mmask16;

GALLEY_LANES_INLINE F Splat(float a) {
  return _mm512_set1_ps(a);
}
GALLEY_LANES_INLINE F Add(F a, F b) {
  return _mm512_add_ps(a, b);
}
GALLEY_LANES_INLINE F Subtract(F a, F b) {
  return _mm512_sub_ps(a, b);
}
GALLEY_LANES_INLINE F Multiply(F a, F b) {
  return _mm512_mul_ps(a, b);
}
GALLEY_LANES_INLINE F Divide(F a, F b) {
  return _mm512_div_ps(a, b);
}
GALLEY_LANES_INLINE F Min(F a, F b) {
  return _mm512_min_ps(a, b);
}
GALLEY_LANES_INLINE F Max(F a, F b) {
  return _mm512_max_ps(a, b);
}
GALLEY_LANES_INLINE F Sqrt(F a) {
  return _mm512_sqrt_ps(a);
}
GALLEY_LANES_INLINE I Truncate(F a) {
  return _mm512_cvttps_epi32(a);
}
GALLEY_LANES_INLINE F Convert(I a) {
  return _mm512_cvtepi32_ps(a);
}
GALLEY_LANES_INLINE I AsInts(F a) {
  return _mm512_castps_si512(a);
}
GALLEY_LANES_INLINE F AsFloats(I a) {
  return _mm512_castsi512_ps(a);
}

GALLEY_LANES_INLINE I Splat(std::int32_t a) {
  return _mm512_set1_epi32(a);
}
GALLEY_LANES_INLINE I Add(I a, I b) {
  return _mm512_add_epi32(a, b);
}
GALLEY_LANES_INLINE I Subtract(I a, I b) {
  return _mm512_sub_epi32(a, b);
}
GALLEY_LANES_INLINE I Multiply(I a, I b) {
  return _mm512_mullo_epi32(a, b);
}
GALLEY_LANES_INLINE I And(I a, I b) {
  return _mm512_and_si512(a, b);
}
GALLEY_LANES_INLINE I Or(I a, I b) {
  return _mm512_or_si512(a, b);
}
GALLEY_LANES_INLINE I Xor(I a, I b) {
  return _mm512_xor_si512(a, b);
}
GALLEY_LANES_INLINE I ShiftLeft(I a, I b) {
  return _mm512_sllv_epi32(a, b);
}
GALLEY_LANES_INLINE I ShiftRight(I a, I b) {
  return _mm512_srlv_epi32(a, b);
}

GALLEY_LANES_INLINE M Less(F a, F b) {
  return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
GALLEY_LANES_INLINE M Less(I a, I b) {
  return _mm512_cmplt_epi32_mask(a, b);
}
GALLEY_LANES_INLINE M Equal(I a, I b) {
  return _mm512_cmpeq_epi32_mask(a, b);
}
GALLEY_LANES_INLINE M Overlap(I a, I b) {
  return _mm512_test_epi32_mask(a, b);
}
GALLEY_LANES_INLINE M Both(M a, M b) {
  return _kand_mask16(a, b);
}
GALLEY_LANES_INLINE M Either(M a, M b) {
  return _kor_mask16(a, b);
}
GALLEY_LANES_INLINE M Not(M a) {
  return _knot_mask16(a);
}
GALLEY_LANES_INLINE std::uint32_t Bits(M a) {
  return a;
}
GALLEY_LANES_INLINE F Select(M mask, F yes, F no) {
  return _mm512_mask_blend_ps(mask, no, yes);
}
GALLEY_LANES_INLINE I Select(M mask, I yes, I no) {
  return _mm512_mask_blend_epi32(mask, no, yes);
}

GALLEY_LANES_INLINE M Below(I a, I b) {
  return _mm512_cmplt_epu32_mask(a, b);
}
GALLEY_LANES_INLINE M Without(M a, M b) {
  return _kandn_mask16(b, a);
}
GALLEY_LANES_INLINE F Floor(F a) {
  return _mm512_floor_ps(a);
}
GALLEY_LANES_INLINE I ShiftLeft(I a, int count) {
  return _mm512_slli_epi32(a, static_cast<unsigned>(count));
}
GALLEY_LANES_INLINE I ShiftRight(I a, int count) {
  return _mm512_srli_epi32(a, static_cast<unsigned>(count));
}
GALLEY_LANES_INLINE F ShiftIn(F before, F a) {
  return AsFloats(_mm512_alignr_epi32(AsInts(a), AsInts(before), 15));
}

GALLEY_LANES_INLINE I LookUp(const std::int32_t* table, I index) {
  return _mm512_permutex2var_epi32(_mm512_loadu_si512(table), index, _mm512_loadu_si512(table + 16));
}

template <int Size>
GALLEY_LANES_INLINE I Deal(M mask, const std::uint8_t*& items) {
  const I next = Size == 1
                     ? _mm512_cvtepu8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(items)))
                     : _mm512_cvtepu16_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(items)));
  items += Size * _mm_popcnt_u64(mask);
  return _mm512_maskz_expand_epi32(mask, next);
}

GALLEY_LANES_INLINE void Interleave(I a, I b, I c, I d, I (&out)[4]) {
  const I low[2] = {_mm512_unpacklo_epi32(a, b), _mm512_unpacklo_epi32(c, d)};
  const I high[2] = {_mm512_unpackhi_epi32(a, b), _mm512_unpackhi_epi32(c, d)};
  out[0] = _mm512_unpacklo_epi64(low[0], low[1]);
  out[1] = _mm512_unpackhi_epi64(low[0], low[1]);
  out[2] = _mm512_unpacklo_epi64(high[0], high[1]);
  out[3] = _mm512_unpackhi_epi64(high[0], high[1]);
}

}  // namespace native
