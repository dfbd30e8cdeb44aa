#include "kinds/shader/worker/compiler_log.h"

#include <algorithm>
#include <charconv>

#include "base/pieces.h"
#include "steps/ignored_file.h"

namespace galley::shader {
namespace {

/// Takes `prefix` off `text`, if it is there.
bool Skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<std::uint32_t> TakeNumber(std::string_view& text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

/// Parses a line such as "2:14: 'x' : undeclared identifier", or "2(14): error at column 3".
CompilerMessage MessageOf(std::string_view line, const CanonicalShader& shader) {
  CompilerMessage message;
  std::string_view rest = line;
  const std::optional<std::uint32_t> file = TakeNumber(rest);
  const std::optional<std::uint32_t> number =
      Skip(rest, ":") || Skip(rest, "(") ? TakeNumber(rest) : std::nullopt;
  if (file && number && *file < shader.files.size() && (Skip(rest, ":") || Skip(rest, "):"))) {
    message.place = {FileIndex{*file}, *number};
    line = rest;
  }
  while (Skip(line, " ") || Skip(line, "'' :")) {
  }
  message.text = line;
  return message;
}

bool SaysNothing(std::string_view text) {
  constexpr std::array<std::string_view, 4> kEndings = {"compilation terminated", "No code generated.",
                                                        "HLSL parsing failed.", "missing #endif"};
  return text.empty() ||
         std::ranges::any_of(kEndings, [&](std::string_view ending) { return text.ends_with(ending); });
}

std::string HelpFor(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kHelp = {{
      {"`ignore` in galley.toml", kIgnoredFolderHelp},
      {"includes itself", "add #pragma once to it"},
      {"for header name", "put the file there, correct the path, or add its folder to include_paths"},
      {"#version",
       "start the file with #version 450. If it is not for Vulkan, ship it as it is, with raw under "
       "[importers] in galley.toml"},
      {"non-opaque uniforms outside a block",
       "Vulkan has no loose uniforms: put it in a block, as in layout(binding = 0) uniform Frame { ... };"},
      {"requires location", "add layout(location = N) before it"},
      {"layout(binding=X)", "add layout(set = 0, binding = N) before it"},
      {"ntry point", "name the function main, or for HLSL set entry_point"},
  }};
  for (const auto& [sign, help] : kHelp) {
    if (text.find(sign) != std::string_view::npos) return std::string(help);
  }
  return {};
}

}  // namespace

void ReadLog(std::string_view log, const CanonicalShader& shader, Compiled& compiled) {
  ForEachPiece(log, '\n', [&](std::string_view line) {
    const bool is_warning = Skip(line, "WARNING: ");
    if (!is_warning && !Skip(line, "ERROR: ") && !Skip(line, "INTERNAL ERROR: ") &&
        !Skip(line, "UNIMPLEMENTED: ") && line.find("): error") == std::string_view::npos)
      return;
    CompilerMessage message = MessageOf(line, shader);
    message.help = HelpFor(message.text);
    if (const std::size_t tail = message.text.find(" for header name: "); tail != std::string::npos)
      message.text.erase(tail);
    // To glslang, HLSL with no entry point is only a warning.
    const bool is_error = !is_warning || message.text.find("Entry point not found") != std::string::npos;
    // The optimiser goes on to do what this asks for.
    if (message.text.find("need to transform to legalize") != std::string::npos) return;
    if (!is_error) return compiled.warnings.push_back(std::move(message));
    if (compiled.errors.empty() || !SaysNothing(message.text)) compiled.errors.push_back(std::move(message));
  });
  // Some logs begin with the summary.
  if (compiled.errors.size() > 1 && SaysNothing(compiled.errors.front().text))
    compiled.errors.erase(compiled.errors.begin());
}

std::vector<SourcePlace> CompactLines(std::string& text, const CanonicalShader& shader) {
  std::vector<SourcePlace> places;
  std::string kept;
  SourcePlace next{.line = 1};
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ')));
    if (Skip(line, "#line ")) {
      next.line = TakeNumber(line).value_or(0);
      const std::optional<std::uint32_t> file = Skip(line, " \"") ? TakeNumber(line) : std::nullopt;
      if (file && *file < shader.files.size()) next.file = FileIndex{*file};
      continue;
    }
    if (!line.empty()) {
      kept.append(line).push_back('\n');
      places.push_back(next);
    }
    ++next.line;
  }
  text = std::move(kept);
  return places;
}

}  // namespace galley::shader
