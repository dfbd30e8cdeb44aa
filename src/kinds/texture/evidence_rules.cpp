// The weaker a hint is, the more the pixels must show. The thresholds lie between what the pictures of games
// and of texture libraries give for each answer.
#include "kinds/texture/evidence_rules.h"

#include <cstdlib>

namespace galley {
namespace {

/// True if `part` is at least that many percent of a `whole` that is not zero.
bool HasShare(std::uint32_t part, std::uint32_t whole, std::uint32_t percent) {
  return whole > 0 && part * 100 >= whole * percent;
}

class PixelJudge {
 public:
  PixelJudge(const PixelCounts& counts, UsageHint hint, const ImageHeader& header)
      : counts_(counts),
        vectors_(HasShare(counts.negative, counts.samples, 1) ? counts.signed_vectors : counts.vectors),
        hint_(hint),
        header_(header),
        colorful_(counts.samples - counts.gray.back()) {}

  /// Returns what the pixels say of the hint. The usage is empty if they do not bear it out.
  UsageFinding TestHint() const {
    using enum MapKind;
    if (hint_.kind == kUnknown || hint_.kind == kColor) return {{}, "its pixels look like a picture"};
    if (hint_.kind == kNormal || hint_.kind == kObjectNormal) return TestNormal();
    if (hint_.kind == kLut) return TestLut();
    UsageFinding finding = IsGray() ? TestGray() : TestColorful();
    finding.is_exact = finding.usage && hint_.kind == kNoise && HasShare(counts_.grainy, counts_.samples, 50);
    return finding;
  }

  /// Returns what the pixels show beyond doubt, whatever the name is.
  std::optional<UsageFinding> Recognize() const {
    if (IsColorCube())
      return UsageFinding{TextureUsage::kData, "its pixels are the slices of a colour cube", true};
    if (hint_.kind == MapKind::kObjectNormal || IsSprite()) return std::nullopt;
    if (vectors_.level == counts_.samples) return UsageFinding{TextureUsage::kNormal, kOutward};
    // Pale blue is a unit vector too, so the vectors must also lean to every side.
    const std::uint32_t samples = vectors_.samples;
    if (samples < 32 || !HasShare(vectors_.nearly_unit, samples, 90) || !HasShare(vectors_.unit, samples, 50))
      return std::nullopt;
    const bool is_varied = Straddles(0, 1) && Straddles(1, 1) && HasShare(vectors_.off_diagonal, samples, 1);
    const bool is_unit = HasShare(vectors_.unit, samples, 95);
    const bool is_spread = is_unit && is_varied && Straddles(0, 10) && Straddles(1, 10);
    // Few vectors of a steep map are upright. It differs from a map in object space in that none face inward,
    // whereas a map that is mostly upright may have a few that a bad bake has turned.
    const bool is_upright = HasShare(vectors_.upright, samples, 70);
    if (is_varied && IsCentered(26) && (is_spread || is_upright) &&
        !HasShare(vectors_.negative[2], samples, is_upright ? 3 : 1))
      return UsageFinding{TextureUsage::kNormal, kOutward};
    if (is_spread && LacksZ()) return UsageFinding{TextureUsage::kNormal, kXAndY};
    if (is_spread || (is_unit && PointsAllRound())) return UsageFinding{TextureUsage::kData, kAllRound};
    return std::nullopt;
  }

  /// As a colour, such a picture would lose levels or values for good. As data it loses nothing.
  std::optional<UsageFinding> FindPreciseData() const {
    if (HasShare(counts_.negative, counts_.samples, 5))
      return UsageFinding{TextureUsage::kData, "its pixels have values below zero"};
    const bool is_gray = counts_.exactly_gray == counts_.samples && counts_.opaque == counts_.samples;
    const bool is_precise = counts_.deep > 0 || (header_.samples == SampleType::kFloat && !IsFlat());
    // Radiance files hold nothing but light.
    if (is_gray && is_precise && header_.format != "HDR")
      return UsageFinding{TextureUsage::kData, "its pixels are gray, with more levels than 8 bits hold"};
    return std::nullopt;
  }

 private:
  static constexpr std::string_view kOutward = "its pixels are unit vectors that face outward";
  static constexpr std::string_view kXAndY = "its pixels are the X and Y of unit vectors";
  static constexpr std::string_view kAllRound = "its pixels are unit vectors in object space";

  bool IsWeak() const { return hint_.strength == HintStrength::kWeak; }
  bool IsSprite() const { return HasShare(counts_.cut_out, counts_.samples, 3); }
  int RangeOf(std::size_t channel) const { return counts_.most[channel] - counts_.least[channel]; }
  bool IsFlat() const { return std::max({RangeOf(0), RangeOf(1), RangeOf(2)}) <= 4; }

  bool IsGray() const {
    if (IsWeak()) {
      // BC1 and BC3 give green one bit more than red and blue, which tints most grays a little.
      const bool may_be_tinted =
          hint_.kind == MapKind::kHeight || header_.format == "DDS" || header_.format == "KTX2";
      return HasShare(counts_.gray[may_be_tinted ? 1 : 0], counts_.samples, 98) && colorful_ == 0;
    }
    const bool allows_tint = hint_.kind == MapKind::kHeight ||
                             (hint_.strength == HintStrength::kConfirmed && hint_.kind != MapKind::kSpecular);
    return HasShare(counts_.gray[allows_tint ? 2 : 1], counts_.samples, 98);
  }

  /// True if the mean of X and that of Y are within `limit` 255ths of zero.
  bool IsCentered(std::int64_t limit) const {
    return std::max(std::abs(vectors_.sum[0]), std::abs(vectors_.sum[1])) <= limit * vectors_.samples;
  }

  bool Straddles(std::size_t axis, std::uint32_t percent) const {
    return HasShare(std::min(vectors_.positive[axis], vectors_.negative[axis]), vectors_.samples, percent);
  }

  /// Baking and filters leave some vectors of a real map facing inward.
  bool FacesOutward() const { return !HasShare(vectors_.negative[2], vectors_.samples, 12); }

  /// The normals of a terrain all point up, so one axis may keep its sign.
  bool PointsAllRound() const {
    return !FacesOutward() && Straddles(2, 5) && (Straddles(0, 5) || Straddles(1, 5));
  }

  bool IsColorCube() const {
    std::array<int, 3> rises{};
    for (std::size_t c = 0; c < 3; ++c) {
      const auto& [low, high] = counts_.cube[c];
      if (low.samples == 0 || high.samples == 0) return false;
      rises[c] = static_cast<int>(high.sum / high.samples) - static_cast<int>(low.sum / low.samples);
    }
    // An identity table rises by 128. Green runs up or down, as the engine's rows do.
    if (std::min({rises[0], std::abs(rises[1]), rises[2]}) >= 40) return true;
    // A Hald CLUT has red and blue where a square grid of slices has them. Its green repeats every few rows,
    // which the samples are too far apart to follow, so the other two must rise by more.
    return header_.size.width == header_.size.height && std::min(rises[0], rises[2]) >= 80 &&
           HasShare(counts_.smooth, counts_.samples, 60);
  }

  /// Maps that were painted, blended or scaled are not of unit length, but still lean to no side as a whole.
  bool LooksLikeTangentNormals() const {
    if (!FacesOutward() || (IsShaded() && !IsCentered(8))) return false;
    if (HasShare(vectors_.unit, vectors_.samples, 90)) return true;
    const bool is_varied = Straddles(0, 1) && Straddles(1, 1);
    const bool is_nearly_unit = HasShare(vectors_.nearly_unit, vectors_.samples, 75);
    if (is_nearly_unit && IsCentered(90) && (is_varied || !IsWeak())) return true;
    // The vectors of a very rough surface are seldom upright.
    if (IsCentered(8) && (Straddles(0, 25) || Straddles(1, 25)) && HasSeparateChannels(15)) return true;
    if (!HasShare(vectors_.upright, vectors_.samples, 50) || IsGray()) return false;
    return (IsCentered(20) && (is_nearly_unit || is_varied || !IsWeak())) ||
           (IsCentered(64) && is_varied && HasSeparateChannels(25));
  }

  /// A blue of zero also reads as a Z of -1, so a gentle map of this kind would pass for one in object space.
  bool LacksZ() const {
    return counts_.most[2] == 0 && HasShare(vectors_.in_disc, vectors_.samples, 95) && IsCentered(26);
  }

  bool LooksLikeObjectNormals() const {
    if ((IsWeak() && IsSprite()) || IsShaded()) return false;
    if (HasShare(vectors_.nearly_unit, vectors_.samples, 75) && PointsAllRound()) return true;
    const bool is_doubtful = hint_.kind == MapKind::kObjectNormal ? !IsCentered(26) : !FacesOutward();
    return is_doubtful && HasShare(vectors_.unit, vectors_.samples, 85) && !IsFlat();
  }

  UsageFinding TestNormal() const {
    if (LacksZ()) return {TextureUsage::kNormal, kXAndY};
    if (LooksLikeObjectNormals()) return {TextureUsage::kData, kAllRound};
    if (LooksLikeTangentNormals()) return {TextureUsage::kNormal, kOutward};
    // A height map, or normals whose X is in the alpha, must stay as they are.
    if (!IsWeak() && !IsSprite() &&
        ((IsGray() && !IsFlat()) || (HasSeparateChannels(25) && IsMostly(counts_.pinned))))
      return {TextureUsage::kData, "its pixels are other values than unit vectors"};
    // So must an X and a Y that share a file with other values, or whose Z lossy compression has spoiled.
    const std::uint32_t leaning = IsWeak() ? 20 : 10;
    const bool has_x_and_y =
        IsCentered(IsWeak() ? 8 : 26) && Straddles(0, leaning) && Straddles(1, leaning) && !IsShaded();
    const bool has_x_in_alpha = std::max(RangeOf(0), RangeOf(2)) <= 8 && Straddles(1, 5) &&
                                !HasShare(counts_.opaque, counts_.samples, 10);
    if (!IsSprite() && (has_x_and_y || has_x_in_alpha))
      return {TextureUsage::kData, "its pixels hold an X and a Y, but are not unit vectors"};
    return {{}, "its pixels are not unit vectors that face outward"};
  }

  UsageFinding TestLut() const {
    const Extent size = header_.size;
    const bool is_strip =
        std::min(size.width, size.height) <= 4 || (CubeSideOf(size) > 0 && size.width != size.height);
    const bool is_smooth =
        HasShare(counts_.smooth, counts_.samples, CubeSideOf(size) > 0 ? 60 : 80) && !IsFlat();
    if (is_strip) return {TextureUsage::kData, "it has the shape of a look-up table", true};
    if (is_smooth && !IsSprite()) return {TextureUsage::kData, "its pixels are smooth ramps", true};
    if (!IsWeak() && (IsGray() || HasSeparateChannels(25)))
      return {TextureUsage::kData, "its pixels look like a table of values", true};
    return {{}, "its pixels look like a picture"};
  }

  UsageFinding TestGray() const {
    if (IsWeak() && IsSprite() && hint_.kind != MapKind::kMask)
      return {{}, "its pixels are a shape on a clear background"};
    if (IsWeak() && (hint_.kind == MapKind::kPacked || hint_.kind == MapKind::kFlow))
      return {{}, "its pixels are gray, which such a map is not"};
    // The weights of one layer are mostly black and white, unlike a picture of packed snow or of a control.
    if (IsWeak() && hint_.kind == MapKind::kWeights &&
        HasShare(counts_.midtones, counts_.samples - counts_.cut_out, 60))
      return {{}, "its pixels are shaded like a gray picture"};
    return {TextureUsage::kData, "its pixels are gray"};
  }

  bool HasEdges() const { return counts_.edges >= 12; }

  /// True if fewer than `percent` of the edges change all channels together.
  bool HasSeparateChannels(std::uint32_t percent) const {
    return HasEdges() && !HasShare(counts_.coupled_edges, counts_.edges, percent);
  }

  /// Many blues and browns are unit vectors, but shading moves their channels together, which turning a
  /// vector does not.
  bool IsShaded() const { return HasEdges() && !HasSeparateChannels(60); }

  /// True if `count` takes in most of the samples that are not gray.
  bool IsMostly(std::uint32_t count) const { return HasShare(count, colorful_, 70); }

  /// True if the values are typical of the hinted kind of map, where edges may be too few to tell.
  bool HasTypicalValues() const {
    if (hint_.kind == MapKind::kFlow) {
      return HasShare(vectors_.in_disc, vectors_.samples, 75) &&
             (RangeOf(2) <= 12 || IsMostly(counts_.blue_pinned)) && IsCentered(IsWeak() ? 100 : 255);
    }
    if (hint_.kind == MapKind::kPacked && IsWeak())
      return IsMostly(counts_.blue_pinned) && HasShare(counts_.red_high, colorful_, 50);
    return IsMostly(IsWeak() ? counts_.pure : counts_.pinned) || IsMostly(counts_.weights);
  }

  bool HoldsSeparateMaps() const {
    using enum MapKind;
    if (hint_.kind == kSpecular || (IsSprite() && IsWeak())) return false;
    if (hint_.kind == kShading || hint_.kind == kHeight)
      return !IsWeak() && HasSeparateChannels(25) &&
             (HasTypicalValues() || header_.samples == SampleType::kFloat);
    // Weights trade places between channels, whereas a splat of blood or paint has one colour.
    const int trading = (RangeOf(0) > 128 ? 1 : 0) + (RangeOf(1) > 128 ? 1 : 0) + (RangeOf(2) > 128 ? 1 : 0);
    if (hint_.kind == kWeights && IsWeak() && trading < 2) return false;
    const bool is_mask = hint_.kind == kMask || hint_.kind == kWeights;
    // The channels of a real map may be one pattern at different strengths, and so change together.
    const bool may_be_coupled = IsWeak() ? is_mask && IsMostly(counts_.pure) && !IsFlat()
                                         : !IsSprite() || hint_.strength == HintStrength::kConfirmed;
    if (may_be_coupled && HasShare(counts_.pinned, colorful_, 90)) return true;
    const bool is_typical = HasTypicalValues();
    if (hint_.strength == HintStrength::kConfirmed)
      return !HasEdges() || HasSeparateChannels(is_typical ? 90 : 70);
    if (hint_.strength == HintStrength::kFirm)
      return is_typical ? !HasEdges() || HasSeparateChannels(60) : HasSeparateChannels(40);
    if (is_typical) return HasSeparateChannels(45);
    // Flat drawings have few edges, and their channels are as separate as those of any map.
    return (is_mask || hint_.kind == kNoise) && HasSeparateChannels(25) &&
           HasShare(counts_.edges, counts_.samples, 40);
  }

  UsageFinding TestColorful() const {
    if (HoldsSeparateMaps()) return {TextureUsage::kData, "its channels hold separate values"};
    return {{}, "its pixels look like a picture in colour"};
  }

  const PixelCounts& counts_;
  const VectorCounts& vectors_;
  UsageHint hint_;
  const ImageHeader& header_;
  std::uint32_t colorful_;  ///< How many samples are not gray.
};

}  // namespace

UsageFinding JudgePixels(const PixelCounts& counts, UsageHint hint, const ImageHeader& header,
                         bool has_chosen_format) {
  const PixelJudge judge(counts, hint, header);
  const UsageFinding tested = judge.TestHint();
  // A bump map may hold normals. Packed values and flow may look like them by chance, and must not be
  // changed.
  const bool may_be_other = !tested.usage || hint.kind == MapKind::kHeight;
  if (const std::optional<UsageFinding> recognized = may_be_other ? judge.Recognize() : std::nullopt)
    return *recognized;
  const bool is_named_color = hint.kind == MapKind::kColor && hint.strength != HintStrength::kWeak;
  if (tested.usage || is_named_color || has_chosen_format) return tested;
  return judge.FindPreciseData().value_or(tested);
}

}  // namespace galley
