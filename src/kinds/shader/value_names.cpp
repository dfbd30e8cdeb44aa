#include "kinds/shader/value_names.h"

#include <fmt/core.h>

namespace galley::shader {
namespace {

bool IsValueName(std::string_view value) {
  return IsIdentifier(value) && value.front() >= 'A' && value.front() <= 'Z';
}

Status CheckValues(const VariantTable& table, std::uint32_t keyword, bool is_compared) {
  for (std::uint32_t digit = 0; digit < table.ValueCount(keyword); ++digit) {
    const std::string_view value = table.Value(keyword, digit);
    if (IsValueName(value) != IsValueName(table.Value(keyword, 0)))
      return Invalid(fmt::format("{} mixes names with other values", table.Name(keyword)),
                     "make them all numbers, or all names with a capital first");
    if (is_compared && IsIdentifier(value) && !IsValueName(value))
      return Invalid(
          fmt::format("an #if tests {}, whose value {} it would take for 0", table.Name(keyword), value),
          "start each value with a capital, and they are numbered");
  }
  return {};
}

}  // namespace

std::string MacroOf(const VariantTable& table, std::uint32_t keyword, std::uint32_t digit) {
  const std::string_view value = table.Value(keyword, digit);
  return IsValueName(value) ? std::to_string(digit) : std::string(value);
}

void ValueNames::Take(const Directive& directive) {
  const std::vector<std::string_view> words = WordsIn(directive.rest);
  const bool is_definition = directive.name == "define" && !words.empty();
  if (!is_definition && directive.name != "if" && directive.name != "elif") return;
  Words& used = is_definition ? bodies_[std::string(words.front())] : in_conditions_;
  for (const std::string_view word : std::span(words).subspan(is_definition ? 1 : 0)) {
    used.emplace(word);
    in_directives_.emplace(word);
  }
}

ValueNames::Words ValueNames::Compared() const {
  Words compared;
  for (std::vector<std::string> pending(in_conditions_.begin(), in_conditions_.end()); !pending.empty();) {
    const auto [word, is_new] = compared.insert(std::move(pending.back()));
    pending.pop_back();
    if (const auto body = bodies_.find(*word); is_new && body != bodies_.end())
      pending.insert(pending.end(), body->second.begin(), body->second.end());
  }
  return compared;
}

Result<std::string> ValueNames::Macros(const VariantTable& table) const {
  const Words compared = Compared();
  std::string macros;
  std::map<std::string_view, std::uint32_t> bare;
  for (std::uint32_t keyword = 0; keyword < table.KeywordCount(); ++keyword) {
    GALLEY_TRY(CheckValues(table, keyword, compared.contains(table.Name(keyword))));
    for (std::uint32_t digit = 0; digit < table.ValueCount(keyword) && IsValueName(table.Value(keyword, 0));
         ++digit) {
      const std::string_view value = table.Value(keyword, digit);
      const std::string full = fmt::format("{}_{}", table.Name(keyword), value);
      macros += fmt::format("#define {} {}\n", full, digit);
      if (!in_directives_.contains(value)) continue;
      const auto [known, is_new] = bare.emplace(value, digit);
      if (known->second != digit || bodies_.contains(value) || table.FindKeyword(value))
        return Invalid(
            fmt::format("{} is a value of {}, and also means something else", value, table.Name(keyword)),
            fmt::format("write {} for the value, or rename it", full));
      if (is_new) macros += fmt::format("#define {} {}\n", value, digit);
    }
  }
  return macros;
}

}  // namespace galley::shader
