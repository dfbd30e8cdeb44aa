#include "pipeline/commands/transcript.h"

#include <charconv>
#include <optional>

#include "base/text.h"

namespace galley {
namespace {

/// Takes the line from "source:3", "source:3:14" or "source(3)". False for another file's place.
bool TakePlace(std::string_view place, std::string_view source, Diagnostic& diagnostic) {
  if (place.starts_with("./")) place.remove_prefix(2);
  if (!place.starts_with(source)) return false;
  place.remove_prefix(source.size());
  if (place.empty()) return true;
  return (place.front() == ':' || place.front() == '(') &&
         std::from_chars(place.data() + 1, place.data() + place.size(), diagnostic.line).ec == std::errc();
}

std::optional<Diagnostic> AsDiagnostic(std::string_view line, std::string_view source) {
  const std::string lower = ": " + AsciiLower(line);
  const std::size_t error = lower.find(": error: ");
  const std::size_t mark = std::min(error, lower.find(": warning: "));
  if (mark == std::string::npos) return std::nullopt;
  Diagnostic diagnostic{.severity = mark == error ? Severity::kError : Severity::kWarning,
                        .message = std::string(line.substr(lower.find(": ", mark + 2)))};
  if (mark >= 2 && !TakePlace(line.substr(0, mark - 2), source, diagnostic))
    diagnostic.message.insert(0, line.substr(0, mark));
  return diagnostic;
}

}  // namespace

Transcript ParseTranscript(std::string_view output, std::string_view source) {
  constexpr std::string_view kHelp = "help: ";
  Transcript transcript;
  const std::string text = ValidUtf8(output);
  for (const std::string_view line : TrimmedLines(text)) {
    if (line.starts_with(kHelp) && !transcript.diagnostics.empty()) {
      transcript.diagnostics.back().help = line.substr(kHelp.size());
    } else if (std::optional<Diagnostic> diagnostic = AsDiagnostic(line, source)) {
      transcript.diagnostics.push_back(*std::move(diagnostic));
    } else if (!line.empty()) {
      transcript.other_lines.emplace_back(line);
    }
  }
  return transcript;
}

}  // namespace galley
