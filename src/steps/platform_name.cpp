#include "steps/platform_name.h"

#include "base/text.h"
#include "base/try.h"
#include "galley/import_coordinator.h"
#include "steps/setting_text.h"

namespace galley {

PlatformName::PlatformName(Platform builtin) : text_(ToString(builtin)) {}

Result<PlatformName> PlatformName::Parse(std::string_view text) {
  constexpr std::size_t kLongest = 32;
  if (text.empty() || text.size() > kLongest ||
      text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string_view::npos)
    return Invalid(Quoted(ValidUtf8(text)) + " cannot be the name of a platform",
                   "use up to 32 of a-z, 0-9, _ and -");
  PlatformName name;
  name.text_ = text;
  return name;
}

Result<PlatformName> PlatformName::Of(const CoordinatorOptions& options) {
  return options.platform_name.empty() ? PlatformName(options.platform) : Parse(options.platform_name);
}

}  // namespace galley
