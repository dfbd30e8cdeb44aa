#include "kinds/shader/stage.h"

#include <algorithm>

#include "base/text.h"
#include "kinds/shader/settings.h"
#include "kinds/shader/source_text.h"

namespace galley::shader {
namespace {

using StageSpellings = std::array<std::string_view, kStageNames.size()>;

constexpr StageSpellings kExtensions = {"vert", "tesc", "tese",  "geom",  "frag",  "comp", "task",
                                        "mesh", "rgen", "rahit", "rchit", "rmiss", "rint", "rcall"};
constexpr StageSpellings kDirect3dNames = {"vs", "hs", "ds", "gs", "ps", "cs"};
constexpr StageSpellings kOtherNames = {"", "tesscontrol", "tesseval", "", "fs"};

std::optional<ShaderStage> FindStage(const auto& spellings, std::string_view word) {
  for (std::size_t stage = 0; stage < spellings.size(); ++stage) {
    if (!word.empty() && word == spellings[stage]) return static_cast<ShaderStage>(stage);
  }
  return std::nullopt;
}

/// Takes the last part off `name`.
std::string TakeExtension(std::string_view& name) {
  const std::size_t dot = name.find_last_of("./");
  if (dot == std::string_view::npos || name[dot] == '/') return {};
  return AsciiLower(std::exchange(name, name.substr(0, dot)).substr(dot + 1));
}

}  // namespace

std::optional<ShaderStage> StageOfExtension(std::string_view extension) {
  return FindStage(kExtensions, extension);
}

std::optional<ShaderStage> ParseStage(std::string_view word) {
  for (const StageSpellings* spellings : {&kExtensions, &kDirect3dNames, &kOtherNames}) {
    if (const std::optional<ShaderStage> stage = FindStage(*spellings, word)) return stage;
  }
  return FindStage(kStageNames, word);
}

std::optional<ShaderStage> StageOfFileName(std::string_view path) {
  const std::optional<ShaderStage> stage = StageOfExtension(TakeExtension(path));
  return stage ? stage : ParseStage(TakeExtension(path));
}

std::optional<Include> TestForInclude(std::string_view file_name, ByteSpan content,
                                      const Settings& settings) {
  std::string_view stem = file_name;
  const std::string extension = TakeExtension(stem);
  const bool has_stage_name = StageOfFileName(file_name).has_value();
  // Their imports say what is wrong with these.
  const std::string_view raw = AsText(content);
  if (extension == "spv" ||
      (has_stage_name && (raw.empty() || LooksLikeUtf16(raw) || raw.starts_with("version https://"))))
    return std::nullopt;

  const std::string text = CleanText(raw);
  for (const Directive& directive : DirectivesIn(text)) {
    if (directive.name == "version" ||
        (directive.name == "pragma" && directive.rest.starts_with("shader_stage")))
      return std::nullopt;
  }
  const bool has_entry =
      FindFunction(text, ReadSettings<EntryPointSetting>(settings).name.value_or("main")).has_value();
  if (extension != "hlsl") return has_entry && has_stage_name ? std::nullopt : std::optional(Include());
  if (has_entry || has_stage_name) return std::nullopt;
  const std::string lower = AsciiLower(text);
  if (lower.find("sv_target") == std::string::npos && lower.find("numthreads") == std::string::npos)
    return Include();
  return Include{
      "a .hlsl file with no function main is taken for an include",
      R"(to cook it, set entry_point in its sidecar; for each of several stages, add a file such as x.ps.hlsl that includes it)"};
}

}  // namespace galley::shader
