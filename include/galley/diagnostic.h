#pragma once

#include <cstdint>
#include <string>

namespace galley {

enum class Severity : std::uint8_t {
  kNote,  ///< Worth knowing, often true of many assets. A summary counts those with the same message.
  kWarning,
  kError,
};

/// Something to tell the person who owns a file.
struct Diagnostic {
  Severity severity = Severity::kError;
  std::string path;        ///< Relative to the project.
  std::uint32_t line = 0;  ///< Counted from 1. Zero when no line is to blame.
  std::string message;
  std::string help;  ///< What to do about it. May be empty.

  friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

}  // namespace galley
