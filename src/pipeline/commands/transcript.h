// What a command printed, as diagnostics.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "galley/diagnostic.h"

namespace galley {

struct Transcript {
  /// From lines such as "error: ..." and "file:3: warning: ...", each with any "help: ..." that follows.
  /// Only one about `source` has a line; another file's place stays in its message.
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> other_lines;
};

Transcript ParseTranscript(std::string_view output, std::string_view source);

}  // namespace galley
