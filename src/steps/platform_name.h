#pragma once

#include <string>
#include <string_view>

#include "galley/result.h"
#include "galley/settings.h"

namespace galley {

struct CoordinatorOptions;

/// Names what a project is cooked for: "desktop", "mobile", or a platform that its galley.toml defines. The
/// name is always safe to use as part of a file's name.
class PlatformName {
 public:
  static constexpr std::string_view kPattern = "^[a-z0-9_-]{1,32}$";

  // NOLINTNEXTLINE(google-explicit-constructor): a built-in platform is a name too.
  PlatformName(Platform builtin = Platform::kDesktop);

  /// Checks only the spelling. Whether a project has such a platform is known once its galley.toml is read.
  static Result<PlatformName> Parse(std::string_view text);

  /// Returns the platform that the options ask for.
  static Result<PlatformName> Of(const CoordinatorOptions& options);

  const std::string& Text() const { return text_; }

  friend bool operator==(const PlatformName&, const PlatformName&) = default;

 private:
  std::string text_;
};

inline std::string_view ToString(const PlatformName& name) {
  return name.Text();
}

}  // namespace galley
