#pragma once

#include <cstdint>
#include <string>

namespace galley {

enum class Severity : std::uint8_t {
  kNote,  ///< Nothing is wrong, but the fact is worth knowing. A summary counts notes with the same message.
  kWarning,  ///< The file cooked, but the result may not be what was meant.
  kError,    ///< The file did not cook.
};

/// A message for the person who owns a file.
struct Diagnostic {
  Severity severity = Severity::kError;
  std::string path;        ///< The file that the message is about, relative to the project's folder.
  std::uint32_t line = 0;  ///< The line that is to blame, counted from 1, or else 0.
  std::string message;     ///< Says what happened and why.
  std::string help;        ///< Says what to do about it. It may be empty.

  friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

}  // namespace galley
