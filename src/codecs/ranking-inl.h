// Keeps each lane's few most promising ways to encode its block.
#if defined(GALLEY_CODECS_RANKING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_RANKING_INL_H
#undef GALLEY_CODECS_RANKING_INL_H
#else
#define GALLEY_CODECS_RANKING_INL_H
#endif

#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

inline constexpr float kNever = 1e30F;

/// The least few predicted errors. A key is a positive float with its variant in the lowest bits, so
/// comparing floats sorts both. `Variants` is a power of two.
template <int MostRanks, std::uint32_t Variants>
class BasicRanking {
 public:
  /// Only errors below `limit` are ranked. A rank that none has reached has the error `limit`.
  explicit BasicRanking(int ranks, Floats limit = Splat(kNever)) : ranks_(ranks) {
    for (int rank = 0; rank < ranks; ++rank) keys_[rank] = limit;
  }

  HWY_INLINE static Floats KeyOf(Floats error, std::uint32_t variant) {
    return hn::BitCast(kFloats,
                       hn::OrAnd(SplatWord(variant), hn::BitCast(kWords, error), SplatWord(~(Variants - 1))));
  }

  HWY_INLINE void Offer(Floats error, std::uint32_t variant) { OfferKey(KeyOf(error, variant)); }

  HWY_INLINE void OfferKey(Floats key) {
    for (int rank = 0; rank < ranks_; ++rank) {
      const Floats kept = keys_[rank];
      keys_[rank] = hn::Min(kept, key);
      key = hn::Max(kept, key);
    }
  }

  /// Returns true if no lane would rank an offer with this error or a greater one.
  HWY_INLINE bool RejectsAll(Floats error) const {
    return hn::AllFalse(kFloats, KeyOf(error, 0) < keys_[ranks_ - 1]);
  }

  HWY_INLINE Floats Error(int rank) const { return keys_[rank]; }
  HWY_INLINE Words Variant(int rank) const {
    return hn::BitCast(kWords, keys_[rank]) & SplatWord(Variants - 1);
  }

 private:
  Floats keys_[MostRanks];
  int ranks_;
};

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
