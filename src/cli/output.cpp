#include "cli/output.h"

#include <fmt/core.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "platform/system.h"

namespace galley::cli {
namespace {

constexpr std::array<std::string_view, 3> kSeverityColours = {"36", "33", "31"};

void WriteLine(std::FILE* stream, const std::string& line) {
  std::fputs((line + '\n').c_str(), stream);
  std::fflush(stream);
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  for (const char c : text) {
    const bool is_control = static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
    printable += is_control ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  return printable;
}

void PrintLine(std::string_view line) {
  WriteLine(stdout, Printable(line));
}

void PrintErrorLine(std::string_view line) {
  WriteLine(stderr, Printable(line));
}

void PrintJson(const Json& json) {
  WriteLine(stdout, reports::Dump(json));
}

void PrintProperties(const Json& object) {
  const auto text = [](const Json& value) {
    return value.is_string() ? value.get<std::string>() : reports::Dump(value);
  };
  for (const auto& item : object.items()) {
    const Json& value = item.value();
    const bool is_list = value.is_array() && !value.empty() && !value.front().is_number();
    PrintLine(is_list ? item.key() + ':' : item.key() + ": " + text(value));
    if (!is_list) continue;
    for (const Json& element : value) PrintLine("  " + text(element));
  }
}

void PrintDiagnostic(const Diagnostic& diagnostic, Stream stream) {
  static const bool error_has_colour = TerminalWidth() && !EnvironmentVariable("NO_COLOR");
  const bool coloured = stream == Stream::kError && error_has_colour;
  std::FILE* file = stream == Stream::kError ? stderr : stdout;
  const auto index = static_cast<std::size_t>(diagnostic.severity);
  std::string place = diagnostic.path.empty() ? "galley" : Printable(diagnostic.path);
  if (diagnostic.line > 0) place += fmt::format(":{}", diagnostic.line);
  const std::string severity = coloured ? fmt::format("\x1b[1;{}m{}\x1b[0m", kSeverityColours[index],
                                                      reports::NameOf(diagnostic.severity))
                                        : std::string(reports::NameOf(diagnostic.severity));
  WriteLine(file, fmt::format("{}: {}: {}", place, severity, Printable(diagnostic.message)));
  if (!diagnostic.help.empty()) WriteLine(file, "  help: " + Printable(diagnostic.help));
}

ExitCode Fail(const CommonOptions& common, std::string_view path, const Error& error) {
  const Diagnostic diagnostic{Severity::kError, std::string(path), path.empty() ? 0 : error.line,
                              error.message, error.help};
  PrintDiagnostic(diagnostic);
  if (common.json) PrintJson({{"diagnostics", ToJson({&diagnostic, 1})}});
  return ExitCode::kFailed;
}

std::string SizeText(ByteSize size) {
  if (size.bytes < 1000) return fmt::format("{} B", size.bytes);
  double amount = static_cast<double>(size.bytes) / 1000;
  std::string_view units = "kMGT";
  for (; amount >= 999.95 && units.size() > 1; units.remove_prefix(1)) amount /= 1000;
  return fmt::format("{:.1f} {}B", amount, units.front());
}

std::string TimeText(std::chrono::duration<double> time) {
  const double seconds = time.count();
  if (seconds < 0.01) return fmt::format("{:.1f} ms", seconds * 1000);
  if (seconds < 1) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 100) return fmt::format("{:.1f} s", seconds);
  return fmt::format("{:.0f} min", seconds / 60);
}

std::string Counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace galley::cli
