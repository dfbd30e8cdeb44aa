#include "steps/accept_value.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/try.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

Result<SettingValue> AcceptText(const SettingDeclaration& setting, const SettingValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text != nullptr && (setting.choices.empty() || std::ranges::count(setting.choices, *text) > 0))
    return value;
  if (setting.choices.empty()) return Invalid(fmt::format("{} must be a string in quotes", setting.name));
  const std::vector<std::string> choices = setting.ToSpec().choices;
  const std::string nearest =
      text != nullptr ? fmt::format("; did you mean \"{}\"?", Nearest(*text, choices)) : "";
  return Invalid(fmt::format("{} cannot be {}{}", setting.name, ToString(value), nearest),
                 fmt::format("it takes \"{}\"", fmt::join(choices, "\", \"")));
}

Result<SettingValue> AcceptList(const SettingDeclaration& setting, const SettingValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  const auto* list = std::get_if<TextList>(&value);
  if (text == nullptr && list == nullptr)
    return Invalid(fmt::format("{} must be a list of strings in quotes", setting.name));
  TextList items = list != nullptr ? *list : TextList{*text};
  for (const std::string& item : items) GALLEY_TRY(AcceptText(setting, item));
  return SettingValue(std::move(items));
}

Result<SettingValue> AcceptNumber(const SettingDeclaration& setting, const SettingValue& value) {
  const auto* integer = std::get_if<std::int64_t>(&value);
  const auto* real = std::get_if<double>(&value);
  const bool is_whole = setting.type == SettingType::kInteger;
  if (integer == nullptr && (is_whole || real == nullptr))
    return Invalid(fmt::format("{} must be a {}number{}", setting.name, is_whole ? "whole " : "",
                               std::holds_alternative<std::string>(value) ? ", without quotes" : ""));
  const double number = integer != nullptr ? static_cast<double>(*integer) : *real;
  if (number >= setting.range.min && number <= setting.range.max)
    return is_whole ? value : SettingValue(number);
  return Invalid(fmt::format("{} cannot be {}", setting.name, ToString(value)),
                 fmt::format("it goes from {} to {}", setting.range.min, setting.range.max));
}

}  // namespace

Result<SettingValue> AcceptValue(const SettingDeclaration& setting, const SettingValue& value) {
  switch (setting.type) {
    case SettingType::kText:
      return AcceptText(setting, value);
    case SettingType::kTextList:
      return AcceptList(setting, value);
    case SettingType::kInteger:
    case SettingType::kNumber:
      return AcceptNumber(setting, value);
    case SettingType::kScalar:
      if (!std::holds_alternative<TextList>(value)) return value;
      return Invalid(
          fmt::format("{} must be one string, number, true or false, and not a list", setting.name));
    case SettingType::kBool:
      break;
  }
  if (std::holds_alternative<bool>(value)) return value;
  return Invalid(fmt::format("{} must be true or false, without quotes", setting.name));
}

Result<SettingValue> AcceptValue(const SettingSpec& spec, const SettingValue& value) {
  const std::vector<std::string_view> choices(spec.choices.begin(), spec.choices.end());
  return AcceptValue(
      SettingDeclaration{
          .name = spec.name, .type = spec.type, .range = {spec.min, spec.max}, .choices = choices},
      value);
}

}  // namespace galley
