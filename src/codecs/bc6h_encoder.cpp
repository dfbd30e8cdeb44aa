// Unsigned BC6H, with one block in each lane.
//
// The format interpolates the bits of half floats, so lines are fitted to those, as in BC7. A block takes the
// finest mode whose deltas reach its endpoints. Modes differ from lane to lane, so the bits are laid out a
// block at a time.
#include <cstring>

#include "codecs/block_strip.h"
#include "codecs/dispatch.h"
#include "formats/blocks/bc6h_format.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/bc6h_encoder.cpp"
#include <hwy/foreach_target.h>

#include "codecs/bc7_fit-inl.h"
#include "codecs/bc7_partitions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

/// The decoder scales its 16-bit result by 31/64, and rounds down.
constexpr float kToWide = 64.0F / 31;

struct Effort {
  int partitions;
  int rounds;
};
constexpr std::array<Effort, 3> kEfforts = {{{1, 1}, {2, 2}, {6, 3}}};

struct Candidate {
  Floats mode;
  Floats partition;
  Floats codes[12];  ///< Whole endpoints, in the order of Bc6hRun::field.
  Floats indices[16];
  Floats error;
};

/// Pixels, less their block's mean, which keeps sums of squares within the precision of a float.
struct CenteredBlocks {
  Planes planes;
  Floats mean[3];
};

HWY_INLINE void Load(const BlockStrip (&strips)[2], std::size_t first, CenteredBlocks& blocks) {
  const Blocks words[2] = {LoadBlocks(strips[0], first), LoadBlocks(strips[1], first)};
  for (int c = 0; c < 3; ++c) {
    Floats sum = Splat(0);
    for (int i = 0; i < 16; ++i) {
      const Floats bits =
          ToFloats(hn::ShiftRightSame(words[c / 2].pixels[i], 16 * (c % 2)) & SplatWord(0xffff));
      blocks.planes.values[c][i] = (hn::Min(bits, Splat(0x7bff)) + Splat(0.5F)) * Splat(kToWide);
      sum += blocks.planes.values[c][i];
    }
    blocks.mean[c] = sum * Splat(1.0F / 16);
    for (Floats& value : blocks.planes.values[c]) value -= blocks.mean[c];
  }
  for (Floats& value : blocks.planes.values[3]) value = Splat(0);
}

/// Sets the candidate's mode and codes, and replaces `ends` with what those decode to.
template <int Subsets>
HWY_INLINE void ChooseMode(Floats (&ends)[6 * Subsets], Candidate& candidate) {
  const std::size_t begin = Subsets == 1 ? 0 : kFirstBc6hModeOfTwo;
  const std::size_t end = Subsets == 1 ? kFirstBc6hModeOfTwo : kBc6hModes.size();
  Floats step = Splat(1);
  candidate.mode = Splat(0);
  for (Floats& code : candidate.codes) code = Splat(0);
  for (std::size_t number = begin; number < end; ++number) {
    const Bc6hMode& mode = kBc6hModes[number];
    const auto levels = static_cast<float>(1 << mode.bits);
    Floats codes[6 * Subsets];
    Mask fits = hn::FirstN(kFloats, kLanes);
    for (std::size_t n = 0; n < 6 * Subsets; ++n) {
      codes[n] = Rounded(
          Clamped(ends[n] * Splat(levels / 65536) - Splat(mode.bits == 16 ? 0 : 0.5F), 0, levels - 1));
      const auto reach = static_cast<float>(1 << (mode.delta_bits[n % 3] - 1));
      if (n >= 3 && mode.HasDeltas())
        fits = hn::And(fits, hn::Abs(codes[n] - codes[n % 3] + Splat(0.5F)) < Splat(reach));
    }
    for (int n = 0; n < 6 * Subsets; ++n) candidate.codes[n] = Select(fits, codes[n], candidate.codes[n]);
    candidate.mode = Select(fits, Splat(static_cast<float>(number)), candidate.mode);
    step = Select(fits, Splat(65536 / levels), step);
  }
  // A code stands for the middle of its step, but the first and last stand for the ends of the range.
  for (int n = 0; n < 6 * Subsets; ++n) {
    const Floats start = candidate.codes[n] * step;
    const Floats middle = start + hn::IfThenElseZero(step > Splat(1), step * Splat(0.5F));
    ends[n] = Select(start == Splat(0), start, Select(start + step == Splat(65536), Splat(65535), middle));
  }
}

template <int Subsets>
HWY_INLINE Mask IsAnchor(const Partition<Subsets>& partition, int subset, int i) {
  return Equal(partition.anchor[subset], SplatWord(static_cast<std::uint32_t>(i)));
}

/// An anchor's index has no top bit. Deltas are from the first endpoint, so lines are turned before any is
/// chosen.
template <int Subsets>
HWY_INLINE void Orient(const Partition<Subsets>& partition, float last, Floats (&indices)[16]) {
  Floats mirrors[Subsets];
  for (int s = 0; s < Subsets; ++s) {
    Floats anchor = indices[0];
    for (int i = 1; s > 0 && i < 16; ++i) anchor = Select(IsAnchor(partition, s, i), indices[i], anchor);
    mirrors[s] = hn::IfThenElseZero(anchor > Splat(last / 2), Splat(last));
  }
  for (int i = 0; i < 16; ++i) indices[i] = hn::Abs(Pick(partition, i, mirrors) - indices[i]);
}

template <int Subsets>
HWY_INLINE void ChooseIndices(const CenteredBlocks& blocks, const Partition<Subsets>& partition, float last,
                              const Floats (&ends)[6 * Subsets], Candidate& candidate) {
  Floats starts[3][Subsets];
  Floats spans[3][Subsets];
  Floats scales[Subsets];
  for (int s = 0; s < Subsets; ++s) {
    Floats length = Splat(1e-3F);
    for (int c = 0; c < 3; ++c) {
      starts[c][s] = ends[6 * s + c] - blocks.mean[c];
      spans[c][s] = ends[6 * s + 3 + c] - ends[6 * s + c];
      length += spans[c][s] * spans[c][s];
    }
    scales[s] = Splat(last) / length;
  }
  candidate.error = Splat(0);
  for (int i = 0; i < 16; ++i) {
    Floats miss[3];
    Floats span[3];
    for (int c = 0; c < 3; ++c) {
      miss[c] = blocks.planes.values[c][i] - Pick(partition, i, starts[c]);
      span[c] = Pick(partition, i, spans[c]);
    }
    const Floats highest =
        i == 0 ? Splat((last - 1) / 2)
               : Select(IsAnchor(partition, Subsets - 1, i), Splat((last - 1) / 2), Splat(last));
    candidate.indices[i] =
        Rounded(hn::Min(hn::Max(Dot(miss, span) * Pick(partition, i, scales), Splat(0)), highest));
    for (int c = 0; c < 3; ++c) miss[c] -= span[c] * WeightOf(candidate.indices[i], last);
    candidate.error += Dot(miss, miss);
  }
}

HWY_INLINE void KeepBetter(const Candidate& trial, Candidate& best) {
  const Mask better = trial.error < best.error;
  best.mode = Select(better, trial.mode, best.mode);
  best.partition = Select(better, trial.partition, best.partition);
  for (int n = 0; n < 12; ++n) best.codes[n] = Select(better, trial.codes[n], best.codes[n]);
  for (int i = 0; i < 16; ++i) best.indices[i] = Select(better, trial.indices[i], best.indices[i]);
  best.error = hn::Min(trial.error, best.error);
}

template <int Subsets>
HWY_NOINLINE void Fit(const CenteredBlocks& blocks, Words partition_number, int rounds, Candidate& best) {
  constexpr int kIndexBits = Subsets == 1 ? 4 : 3;
  constexpr float kLast = (1 << kIndexBits) - 1;
  Partition<Subsets> partition;
  LookUpPartition(partition_number, partition);
  FitInput<3, Subsets> input{blocks.planes.values, partition};
  Candidate trial;
  trial.partition = ToFloats(partition_number);
  PlaceAlongAxes(input, trial.indices);
  for (Floats& index : trial.indices) index = Rounded(Clamped(index * Splat(kLast), 0, kLast));
  Orient(partition, kLast, trial.indices);

  for (int round = 0; round < rounds; ++round) {
    IdealLine<3> lines[Subsets];
    SolveLines(input, kIndexBits, trial.indices, lines);
    Floats ends[6 * Subsets];
    for (int n = 0; n < 6 * Subsets; ++n)
      ends[n] = Clamped(lines[n / 6].ends[n / 3 % 2][n % 3] + blocks.mean[n % 3], 0, 65535);
    ChooseMode<Subsets>(ends, trial);
    ChooseIndices(blocks, partition, kLast, ends, trial);
    KeepBetter(trial, best);
  }
}

void Pack(const Candidate& candidate, std::size_t count, std::uint8_t* out) {
  HWY_ALIGN std::uint32_t modes[kLanes];
  HWY_ALIGN std::uint32_t partitions[kLanes];
  HWY_ALIGN std::uint32_t codes[12][kLanes];
  HWY_ALIGN std::uint32_t indices[16][kLanes];
  hn::Store(ToWords(candidate.mode), kWords, modes);
  hn::Store(ToWords(candidate.partition), kWords, partitions);
  for (int n = 0; n < 12; ++n) hn::Store(ToWords(candidate.codes[n]), kWords, codes[n]);
  for (int i = 0; i < 16; ++i) hn::Store(ToWords(candidate.indices[i]), kWords, indices[i]);

  for (std::size_t lane = 0; lane < count; ++lane) {
    const Bc6hMode& mode = kBc6hModes[modes[lane]];
    std::uint64_t words[2] = {mode.code, 0};
    int at = mode.CodeBits();
    const auto put = [&](std::uint64_t value, int bits) {
      words[at / 64] |= value << (at % 64);
      if (at < 64 && at + bits > 64) words[1] |= value >> (64 - at);
      at += bits;
    };
    for (const Bc6hRun& run : mode.Runs()) {
      const std::uint32_t base = run.field >= 3 && mode.HasDeltas() ? codes[run.field % 3][lane] : 0;
      put((codes[run.field][lane] - base) >> run.low & ((1U << run.count) - 1), run.count);
    }
    const bool is_split = mode.Subsets() == 2;
    if (is_split) put(partitions[lane], 5);
    const int anchor = is_split ? kSecondOfTwo[partitions[lane]] >> 16 : 0;
    for (int i = 0; i < 16; ++i) put(indices[i][lane], (is_split ? 3 : 4) - (i == 0 || i == anchor ? 1 : 0));
    std::memcpy(out + 16 * lane, words, 16);
  }
}

void EncodeBc6h(const BlockStrip (&strips)[2], Quality quality, std::span<std::uint8_t> out) {
  const Effort effort = kEfforts[static_cast<std::size_t>(quality)];
  for (std::size_t first = 0; first < strips[0].count; first += kLanes) {
    CenteredBlocks blocks;
    Load(strips, first, blocks);
    Candidate best{};
    best.error = Splat(kNever);
    Fit<1>(blocks, SplatWord(0), effort.rounds, best);

    Ranking ranking(effort.partitions);
    Ranking unused(0);
    RankPartitions<2, 32>(blocks.planes, ranking, unused);
    for (int rank = 0; rank < effort.partitions; ++rank)
      Fit<2>(blocks, ranking.Variant(rank), effort.rounds, best);
    Pack(best, HWY_MIN(kLanes, strips[0].count - first), &out[16 * first]);
  }
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {

void EncodeBc6hStrip(const BlockStrip (&strips)[2], Quality quality, std::span<std::uint8_t> out) {
  GALLEY_DISPATCH(EncodeBc6h)(strips, quality, out);
}

}  // namespace galley
#endif
