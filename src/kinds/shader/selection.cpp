#include "kinds/shader/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace galley::shader {
namespace {

/// Beyond this many, combinations are not gone through to see how few the rules leave.
constexpr std::uint64_t kMostCombinations = std::uint64_t{1} << 20U;

struct Choice {
  std::string_view keyword;
  std::vector<std::string> values;
};

std::vector<std::string> ValuesOf(const VariantTable& table, std::uint32_t keyword) {
  std::vector<std::string> values;
  for (std::uint32_t digit = 0; digit < table.ValueCount(keyword); ++digit)
    values.emplace_back(table.Value(keyword, digit));
  return values;
}

/// With `*` as the values of the first table that has the keyword.
std::vector<Choice> ChoicesOf(std::string_view selector, std::span<const VariantTable> tables) {
  std::vector<Choice> choices;
  ForEachKeyword(selector, [&](std::string_view name, std::string_view values) {
    Choice& choice = choices.emplace_back(Choice{name});
    for (const VariantTable& table : tables) {
      const std::optional<std::uint32_t> keyword = table.FindKeyword(name);
      if (keyword && values == "*" && choice.values.empty()) choice.values = ValuesOf(table, *keyword);
    }
    if (choice.values.empty())
      ForEachPiece(values, '|', [&](std::string_view value) { choice.values.emplace_back(value); });
  });
  return choices;
}

Status CheckChoice(const Choice& choice, std::span<const VariantTable> tables) {
  std::vector<std::string> names;
  for (const VariantTable& table : tables) {
    for (std::uint32_t keyword = 0; keyword < table.KeywordCount(); ++keyword) {
      names.emplace_back(table.Name(keyword));
      if (names.back() != choice.keyword) continue;
      for (const std::string& value : choice.values.empty() ? std::vector<std::string>{""} : choice.values) {
        if (table.FindValue(keyword, value)) continue;
        return Invalid(fmt::format(R"(the keyword {} cannot be "{}")", choice.keyword, value),
                       fmt::format("it takes {}", fmt::join(ValuesOf(table, keyword), ", ")));
      }
    }
  }
  if (std::ranges::count(names, choice.keyword) > 0) return {};
  if (names.empty())
    return Invalid(fmt::format(R"(unknown keyword "{}")", choice.keyword),
                   "no shader here has a #pragma variant");
  return Invalid(fmt::format(R"(unknown keyword "{}"; did you mean "{}"?)", choice.keyword,
                             Nearest(choice.keyword, names)),
                 fmt::format("the keywords are {}", fmt::join(names, ", ")));
}

/// Such as "FOG 2 x LIGHTS 4 = 8".
std::string Multiplication(std::span<const Choice> choices, double& product) {
  std::vector<std::string> factors;
  product = 1;
  for (const Choice& choice : choices) {
    factors.push_back(fmt::format("{} {}", choice.keyword, choice.values.size()));
    product *= static_cast<double>(choice.values.size());
  }
  return fmt::format("{} = {:.0f}", fmt::join(factors, " x "), product);
}

Result<std::vector<std::string>> CombinationsOf(std::span<const Choice> choices) {
  double product = 0;
  const std::string multiplication = Multiplication(choices, product);
  if (product > kMostCombinations)
    return Invalid("too many variants are asked for: " + multiplication, "list fewer values");
  std::vector<std::string> combinations = {""};
  for (const Choice& choice : choices) {
    std::vector<std::string> longer;
    for (const std::string& start : combinations) {
      for (const std::string& value : choice.values)
        longer.push_back(fmt::format("{}{}{}={}", start, start.empty() ? "" : ",", choice.keyword, value));
    }
    combinations = std::move(longer);
  }
  return combinations;
}

/// `count` is how many would be cooked, if that is known.
Error TooMany(const VariantTable& table, const ShaderSettings& settings, std::optional<std::size_t> count) {
  std::vector<Choice> choices;
  for (std::uint32_t keyword = 0; keyword < table.KeywordCount(); ++keyword)
    choices.push_back({table.Name(keyword), ValuesOf(table, keyword)});
  double product = 0;
  std::string sum = Multiplication(choices, product);
  if (count && *count != table.Combinations())
    sum += fmt::format(", of which {} {}", *count, settings.used ? "are used" : "remain after the rules");
  return Invalid(fmt::format("has more variants than the cap of {}: {}", settings.max_variants, sum),
                 fmt::format("add #pragma variant_exclude or variant_collapse, {}or raise max_variants",
                             settings.used ? "" : R"(set shader_variants = "used", )"));
}

}  // namespace

std::vector<VariantTable> TablesOf(std::span<const CanonicalShader> shaders) {
  std::vector<VariantTable> tables;
  tables.reserve(shaders.size());
  for (const CanonicalShader& each : shaders) tables.emplace_back(each.variants);
  return tables;
}

Result<std::vector<VariantKey>> SelectVariants(const VariantTable& table, const ShaderSettings& settings) {
  std::set<VariantKey> keys = {VariantKey::kDefault};
  const auto add = [&](VariantKey key) {
    key = table.Collapsed(key);
    if (!table.IsExcluded(key)) keys.insert(key);
  };
  if (!settings.used) {
    if (table.Combinations() > kMostCombinations) return TooMany(table, settings, std::nullopt);
    for (std::uint64_t key = 0; key < table.Combinations(); ++key) add(VariantKey{key});
  }
  // What is wrong with a selector is the error of the file that it comes from.
  for (const std::string& selector : settings.used.value_or(TextList())) {
    std::vector<Choice> choices = ChoicesOf(selector, {&table, 1});
    std::erase_if(choices, [&](const Choice& choice) { return !table.FindKeyword(choice.keyword); });
    const Result<std::vector<std::string>> combinations = CombinationsOf(choices);
    for (std::size_t i = 0; combinations && i < combinations->size(); ++i)
      add(table.KeyOf((*combinations)[i]).value_or(VariantKey::kDefault));
  }
  if (keys.size() > settings.max_variants) return TooMany(table, settings, keys.size());
  return std::vector(keys.begin(), keys.end());
}

Result<std::vector<std::string>> ExpandSelector(std::string_view selector,
                                                std::span<const VariantTable> tables) {
  const std::vector<Choice> choices = ChoicesOf(selector, tables);
  for (const Choice& choice : choices) GALLEY_TRY(CheckChoice(choice, tables));
  GALLEY_ASSIGN(std::vector<std::string> combinations, CombinationsOf(choices));
  std::erase_if(combinations, [&](const std::string& keywords) {
    return std::ranges::any_of(tables, [&](const VariantTable& table) {
      return table.IsExcluded(table.Collapsed(table.KeyOf(keywords).value()));
    });
  });
  if (!combinations.empty()) return combinations;
  return Invalid(fmt::format("the variant {} is excluded", selector),
                 "choose other values, or change the shader's #pragma variant_exclude");
}

std::string TextOf(const VariantTable& table, VariantKey key) {
  std::string text;
  for (std::uint32_t keyword = 0; keyword < table.KeywordCount(); ++keyword)
    text += fmt::format("{}{}={}", keyword > 0 ? "," : "", table.Name(keyword),
                        table.Value(keyword, table.Digit(key, keyword)));
  return text;
}

}  // namespace galley::shader
