#include "kinds/shader/hlsl_stage.h"

#include <array>

#include "base/text.h"
#include "kinds/shader/source_text.h"

namespace galley::shader {
namespace {

std::size_t PlaceOf(std::string_view word, std::string_view text) {
  return static_cast<std::size_t>(word.data() - text.data());
}

/// From the `{` of `struct name` to its `}`.
std::string_view MembersOf(std::string_view name, std::string_view text) {
  const std::vector<std::string_view> words = WordsIn(text);
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view rest = text.substr(PlaceOf(words[i], text));
    if (words[i - 1] == "struct" && words[i] == name) return rest.substr(0, rest.find('}'));
  }
  return {};
}

/// A vertex stage may also give out a COLOR.
std::optional<ShaderStage> StageThatWrites(std::string_view declarations) {
  const std::string lower = AsciiLower(declarations);
  std::optional<ShaderStage> stage;
  for (const std::string_view word : WordsIn(lower)) {
    const std::size_t before = PlaceOf(word, lower) > 0
                                   ? lower.find_last_not_of(" \t\n", PlaceOf(word, lower) - 1)
                                   : std::string::npos;
    if (before == std::string::npos || lower[before] != ':') continue;
    if (word == "sv_position" || word.starts_with("position")) return ShaderStage::kVertex;
    if (word.starts_with("sv_target") || word.starts_with("sv_depth") || word.starts_with("color"))
      stage = ShaderStage::kFragment;
  }
  return stage;
}

}  // namespace

std::optional<ShaderStage> GuessHlslStage(std::string_view text, std::string_view entry_point) {
  const std::optional<std::size_t> name = FindFunction(text, entry_point);
  if (!name) return std::nullopt;
  const std::size_t start = text.find_last_of(";}", *name) + 1;
  const std::string_view before = text.substr(start, *name - start);
  constexpr std::array<std::pair<std::string_view, ShaderStage>, 4> kAttributes = {
      {{"numthreads", ShaderStage::kCompute},
       {"maxvertexcount", ShaderStage::kGeometry},
       {"patchconstantfunc", ShaderStage::kTessControl},
       {"domain", ShaderStage::kTessEvaluation}}};
  const std::string attributes = AsciiLower(before.substr(std::min(before.size(), before.find('['))));
  for (const auto& [attribute, stage] : kAttributes) {
    if (FindFunction(attributes, attribute)) return stage;
  }

  const std::string_view signature = text.substr(*name, text.find('{', *name) - *name);
  std::string outputs(signature.substr(signature.rfind(')') + 1));
  if (const std::vector<std::string_view> words = WordsIn(before); !words.empty())
    outputs.append(" ").append(MembersOf(words.back(), text));
  const std::vector<std::string_view> words = WordsIn(signature);
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string_view rest = signature.substr(PlaceOf(words[i], signature));
    if (words[i] == "out")
      outputs.append(" ")
          .append(rest.substr(0, rest.find(',')))
          .append(" ")
          .append(MembersOf(words[i + 1], text));
  }
  return StageThatWrites(outputs);
}

}  // namespace galley::shader
