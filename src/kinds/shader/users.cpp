#include "kinds/shader/users.h"

#include <fmt/format.h>

#include "base/try.h"
#include "kinds/shader/settings.h"
#include "kinds/shader/source_text.h"

namespace galley::shader {
namespace {

Result<std::string> ReadValue(const toml::node& node, std::string_view keyword, Values values) {
  if (const auto* flag = node.as_boolean()) return std::string(flag->get() ? "1" : "0");
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  const std::string text = node.value_or(std::string());
  if (!text.empty() && text.find_first_of(values == Values::kOne ? ",|= *" : ",|= ") == std::string::npos)
    return text;
  return galley::ErrorAt(
      node,
      fmt::format("the keyword {} needs {}", keyword,
                  values == Values::kOne ? "one value" : R"(a value, a list of values, or "*")"),
      "a value is a whole number, true, false, or a word in quotes");
}

}  // namespace

Result<std::string> ReadSelector(const toml::table& table, Values values) {
  std::vector<std::string> choices;
  for (const auto& [key, node] : table) {
    if (!IsIdentifier(key.str()))
      return galley::ErrorAt(node, fmt::format(R"("{}" cannot be a keyword)", key.str()));
    const toml::array* list = values == Values::kSeveral ? node.as_array() : nullptr;
    std::vector<std::string> listed(list != nullptr ? std::max<std::size_t>(list->size(), 1) : 1);
    for (std::size_t i = 0; i < listed.size(); ++i) {
      GALLEY_ASSIGN(listed[i],
                    ReadValue(list != nullptr && !list->empty() ? (*list)[i] : node, key.str(), values));
    }
    choices.push_back(fmt::format("{}={}", key.str(), fmt::join(listed, "|")));
  }
  return fmt::format("{}", fmt::join(choices, ","));
}

Result<Reference> ReadShaderReference(const toml::node& node, const TextList& selectors) {
  if (!node.is_string())
    return galley::ErrorAt(node, "a shader must be named by a string in quotes",
                           "write a path, or asset: and an id");
  Result<Reference> reference = Reference::Parse(Kind(ShaderView::kKind), node.as_string()->get());
  if (!reference) return galley::ErrorAt(node, reference.GetError().message, reference.GetError().help);
  reference->line = node.source().begin.line;
  reference->request.Set(kRequestedVariants, selectors);
  return reference;
}

Result<std::vector<CanonicalShader>> ReadShaderInputs(const CookContext& context, std::size_t first,
                                                      std::size_t count) {
  const std::span<const CookInput> inputs = context.Inputs();
  std::vector<CanonicalShader> shaders(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<std::size_t> input =
        inputs.empty() ? std::nullopt : inputs.front().slots.at(first + i);
    if (!input)
      return Invalid("a shader that it names does not cook", "mend that shader; its own error says how");
    GALLEY_ASSIGN(shaders[i], UnpackShader(inputs[*input].product));
  }
  return shaders;
}

}  // namespace galley::shader
