// Writes a vector of fits as BC7 blocks. The lanes share a mode, so each field has one position.
#if defined(GALLEY_CODECS_BC7_PACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_PACK_INL_H
#undef GALLEY_CODECS_BC7_PACK_INL_H
#else
#define GALLEY_CODECS_BC7_PACK_INL_H
#endif

#include "codecs/bc7_fit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

/// 128 bits in each lane, filled from the lowest up.
class BitLanes {
 public:
  explicit BitLanes(int mode) : at_(mode + 1) {
    for (Words& word : words_) word = SplatWord(0);
    words_[0] = SplatWord(1U << mode);
  }

  HWY_INLINE void Put(Words value, int bits) {
    const int shift = at_ % 32;
    words_[at_ / 32] |= hn::ShiftLeftSame(value, shift);
    if (shift + bits > 32) words_[at_ / 32 + 1] |= hn::ShiftRightSame(value, 32 - shift);
    at_ += bits;
  }

  /// Writes 4 words for each lane, one block after another.
  HWY_INLINE void Store(std::uint32_t* out) const {
    hn::StoreInterleaved4(words_[0], words_[1], words_[2], words_[3], kWords, out);
  }

 private:
  Words words_[4];
  int at_;
};

/// An anchor's index has no top bit, so a line whose anchor is in its far half is turned round.
template <int Channels, int Subsets>
HWY_INLINE void OrientLines(const Partition<Subsets>& partition, int index_bits,
                            LineFit<Channels, Subsets>& fit) {
  const auto last = static_cast<float>((1 << index_bits) - 1);
  Floats mirrors[Subsets];
  for (int s = 0; s < Subsets; ++s) {
    Floats anchor = fit.indices[0];
    for (std::uint32_t i = 1; s > 0 && i < 16; ++i) {
      anchor = Select(Equal(partition.anchor[s], SplatWord(i)), fit.indices[i], anchor);
    }
    const Mask turn = anchor > Splat(last / 2);
    Endpoints<Channels> turned;
    for (int e = 0; e < 2; ++e) {
      turned.parity[e] = fit.endpoints[s].parity[1 - e];
      for (int c = 0; c < Channels; ++c) turned.codes[e][c] = fit.endpoints[s].codes[1 - e][c];
    }
    Replace(turn, turned, fit.endpoints[s]);
    mirrors[s] = hn::IfThenElseZero(turn, Splat(last));
  }
  for (int i = 0; i < 16; ++i) fit.indices[i] = hn::Abs(Pick(partition, i, mirrors) - fit.indices[i]);
}

template <int Channels, int Subsets>
HWY_INLINE void PutEndpoints(const LineFit<Channels, Subsets>& fit, const LineFormat& format,
                             BitLanes& bits) {
  const Floats second = Splat(static_cast<float>(1 << format.endpoint_bits));
  for (int c = 0; c < Channels; ++c) {
    for (const Endpoints<Channels>& ends : fit.endpoints) {
      bits.Put(ToWords(ends.codes[0][c] + ends.codes[1][c] * second), 2 * format.endpoint_bits);
    }
  }
  for (const Endpoints<Channels>& ends : fit.endpoints) {
    if (format.parity == ParityBits::kNone || format.parity == ParityBits::kOnes) break;
    bits.Put(ToWords(ends.parity[0]), 1);
    if (format.parity == ParityBits::kPerEndpoint) bits.Put(ToWords(ends.parity[1]), 1);
  }
}

template <int Subsets>
HWY_INLINE void PutIndices(const Partition<Subsets>& partition, const Floats* indices, int index_bits,
                           BitLanes& bits) {
  // Anchors are a bit short and differ by lane, so each half of the block has a length of its own.
  const auto full = static_cast<std::uint32_t>(index_bits);
  Words halves[2] = {SplatWord(0), SplatWord(0)};
  Words lengths[2] = {SplatWord(0), SplatWord(0)};
  for (std::uint32_t half = 0; half < 2; ++half) {
    for (std::uint32_t i = 8 * half; i < 8 * half + 8; ++i) {
      Words width = SplatWord(i == 0 ? full - 1 : full);
      for (int s = 1; s < Subsets; ++s) {
        width = Select(Equal(partition.anchor[s], SplatWord(i)), SplatWord(full - 1), width);
      }
      halves[half] |= ToWords(indices[i]) << lengths[half];
      lengths[half] += width;
    }
  }
  const int total = 16 * index_bits - Subsets;
  bits.Put(halves[0] | (halves[1] << lengths[0]), HWY_MIN(total, 32));
  if (total > 32) bits.Put(halves[1] >> (SplatWord(32) - lengths[0]), total - 32);
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
