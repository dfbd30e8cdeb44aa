// Which pixels belong to which subset, when each lane has a partition of its own.
#if defined(GALLEY_CODECS_BC7_SUBSETS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_SUBSETS_INL_H
#undef GALLEY_CODECS_BC7_SUBSETS_INL_H
#else
#define GALLEY_CODECS_BC7_SUBSETS_INL_H
#endif

#include "codecs/lanes-inl.h"
#include "formats/blocks/bc7_format.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

/// `members[0]` is unset: the first subset has the pixels that no other has.
template <int Subsets>
struct Partition {
  Mask members[Subsets][16];
  Words anchor[Subsets];
};

template <int Subsets>
HWY_INLINE void LookUpPartition(Words number, Partition<Subsets>& partition) {
  partition.anchor[0] = SplatWord(0);
  for (int s = 1; s < Subsets; ++s) {
    const Words entry = hn::BitCast(
        kWords, hn::GatherIndex(kInts, SubsetTable(Subsets, s).data(), hn::BitCast(kInts, number)));
    partition.anchor[s] = hn::ShiftRight<16>(entry);
    for (int i = 0; i < 16; ++i) {
      partition.members[s][i] = hn::RebindMask(kFloats, hn::TestBit(entry, SplatWord(1U << i)));
    }
  }
}

/// The value of the subset that pixel `i` is in.
template <int Subsets, typename Vector>
HWY_INLINE Vector Pick(const Partition<Subsets>& partition, int i, const Vector (&values)[Subsets]) {
  Vector picked = values[0];
  for (int s = 1; s < Subsets; ++s) picked = Select(partition.members[s][i], values[s], picked);
  return picked;
}

/// Adds to the sum of the subset that pixel `i` is in. Until Separate, the first sum covers every pixel.
template <int Subsets>
HWY_INLINE void Accumulate(const Partition<Subsets>& partition, int i, Floats value,
                           Floats (&sums)[Subsets]) {
  sums[0] += value;
  for (int s = 1; s < Subsets; ++s) sums[s] = Select(partition.members[s][i], sums[s] + value, sums[s]);
}

template <int Subsets>
HWY_INLINE void Separate(Floats (&sums)[Subsets]) {
  for (int s = 1; s < Subsets; ++s) sums[0] -= sums[s];
}

template <int Subsets>
HWY_INLINE void Clear(Floats (&sums)[Subsets]) {
  for (Floats& sum : sums) sum = Splat(0);
}

template <int Subsets>
HWY_INLINE Mask IsMember(const Partition<Subsets>& partition, int subset, int i) {
  if (subset > 0) return partition.members[subset][i];
  Mask others = hn::FirstN(kFloats, 0);
  for (int s = 1; s < Subsets; ++s) others = hn::Or(others, partition.members[s][i]);
  return hn::Not(others);
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
