// What a picture's path and the other maps of its set suggest, before anyone has seen its pixels.
#pragma once

#include <span>

#include "galley/job.h"
#include "kinds/texture/usage_names.h"

namespace galley {

/// How much the pixels must add before a hint is believed.
enum class HintStrength : std::uint8_t {
  kWeak,       ///< The word has other meanings.
  kFirm,       ///< The word has no other meaning.
  kConfirmed,  ///< The colour or normal map of the same material is beside it.
};

/// All that a cook learns of a picture's path. A rename that keeps it the same cooks nothing.
struct UsageHint {
  MapKind kind = MapKind::kUnknown;
  HintStrength strength = HintStrength::kWeak;

  /// Returns the usage that the pixels will probably bear out, or nothing for an ordinary picture.
  std::optional<TextureUsage> LikelyUsage() const;

  /// True if the picture's data may be rounded to 8 bits.
  bool IsShading() const;

  /// The hint travels in a hidden setting. A job without it has its usage decided already.
  void AddTo(Settings& settings) const;
  static std::optional<UsageHint> In(const Settings& settings);
};

inline constexpr std::string_view kUsageHintSetting = "usage_hint";

struct ExplainedHint {
  UsageHint hint;
  std::string reason;  ///< A phrase such as `its name ends in "AO"`.
};

/// `set` has the paths of the other files in the set of the picture, whose name is `stem`.
ExplainedHint HintOfName(std::string_view stem, std::span<const std::string> set);

/// Also goes by the names of the two folders above the picture, such as "luts", if its own says nothing.
ExplainedHint HintOfPath(std::string_view path, std::span<const std::string> set);

}  // namespace galley
