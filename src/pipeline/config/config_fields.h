// The sorts of key that galley.toml has besides those of steps/key_fields.h.
#pragma once

#include <chrono>

#include "galley/bytes.h"
#include "pipeline/config/glob.h"
#include "steps/key_fields.h"

namespace galley {

class ConfigFields : public KeyFields {
 public:
  using Base = ConfigFields;
  using KeyFields::KeyFields;

  friend bool operator==(const ConfigFields&, const ConfigFields&) = default;

 protected:
  static constexpr Range kPositive{1, INT32_MAX};

  std::chrono::seconds Seconds(std::string_view name, std::int64_t fallback, std::string_view help) const {
    return Integer<std::chrono::seconds>(name, fallback, kPositive, help);
  }

  /// Declares text that the schema restricts with the JSON Schema `keywords`. Whoever uses it must check it.
  std::string TextWithSchema(std::string_view name, std::string_view fallback, std::string_view keywords,
                             std::string_view help) const {
    std::string text = Text(name, fallback, help);
    if (Reader() != nullptr) Reader()->AddSchema(keywords);
    return text;
  }

  /// Declares a size that is written in mebibytes.
  ByteSize Size(std::string_view name, std::int64_t fallback, std::string_view help) const {
    return Mebibytes(Integer<std::uint64_t>(name, fallback, kPositive, help));
  }

  /// Declares a list of globs, and returns them as they are written.
  TextList GlobTexts(std::string_view name, Unset unset, std::string_view help) const {
    TextList patterns = List(name, unset, help);
    for (const std::string& pattern : patterns) {
      if (const Status plain = CheckGlob(pattern); !plain)
        Refuse(name, plain.GetError().message, plain.GetError().help);
    }
    return patterns;
  }

  std::vector<Glob> Globs(std::string_view name, Unset unset, std::string_view help) const {
    const TextList patterns = GlobTexts(name, unset, help);
    return {patterns.begin(), patterns.end()};
  }
};

}  // namespace galley
