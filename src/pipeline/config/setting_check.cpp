#include "pipeline/config/setting_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/try.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

Result<SettingValue> AcceptText(const SettingSpec& spec, const SettingValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text != nullptr &&
      (spec.choices.empty() || std::count(spec.choices.begin(), spec.choices.end(), *text) > 0))
    return value;
  if (spec.choices.empty()) return Invalid(spec.name + " must be a string in quotes");
  const std::string nearest =
      text != nullptr ? fmt::format("; did you mean \"{}\"?", Nearest(*text, spec.choices)) : "";
  return Invalid(fmt::format("{} cannot be {}{}", spec.name, ToString(value), nearest),
                 fmt::format("it takes \"{}\"", fmt::join(spec.choices, "\", \"")));
}

/// One string is a list of one.
Result<SettingValue> AcceptList(const SettingSpec& spec, const SettingValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  const auto* list = std::get_if<TextList>(&value);
  if (text == nullptr && list == nullptr) return Invalid(spec.name + " must be a list of strings in quotes");
  TextList items = list != nullptr ? *list : TextList{*text};
  for (const std::string& item : items) GALLEY_TRY(AcceptText(spec, item));
  return SettingValue(std::move(items));
}

Result<SettingValue> AcceptNumber(const SettingSpec& spec, const SettingValue& value) {
  const auto* integer = std::get_if<std::int64_t>(&value);
  const auto* real = std::get_if<double>(&value);
  const bool whole = spec.type == SettingType::kInteger;
  if (integer == nullptr && (whole || real == nullptr)) {
    return Invalid(fmt::format("{} must be a {}number, without quotes", spec.name, whole ? "whole " : ""));
  }
  const double number = integer != nullptr ? static_cast<double>(*integer) : *real;
  if (number >= spec.min && number <= spec.max) return whole ? value : SettingValue(number);
  return Invalid(fmt::format("{} cannot be {}", spec.name, ToString(value)),
                 fmt::format("it goes from {} to {}", spec.min, spec.max));
}

/// The value as the step gets it: a whole number becomes a real one where that is the setting's type.
Result<SettingValue> Accept(const SettingSpec& spec, const SettingValue& value) {
  if (spec.type == SettingType::kText) return AcceptText(spec, value);
  if (spec.type == SettingType::kTextList) return AcceptList(spec, value);
  if (spec.type != SettingType::kBool) return AcceptNumber(spec, value);
  if (std::holds_alternative<bool>(value)) return value;
  return Invalid(spec.name + " must be true or false, without quotes");
}

bool Covers(const SettingSpec& spec, std::string_view name) {
  return spec.is_table ? name.starts_with(spec.name + '.') : name == spec.name;
}

Error UnknownTable(std::string_view table, std::span<const SettingSpec> specs) {
  std::vector<std::string> names = {"desktop", "mobile"};
  for (const SettingSpec& spec : specs) {
    if (spec.is_table && std::ranges::count(names, spec.name) == 0) names.push_back(spec.name);
  }
  return Invalid(fmt::format(R"("{}" is not a platform or a table of settings; did you mean "{}"?)", table,
                             Nearest(table, names)),
                 fmt::format("the tables are {}", fmt::join(names, ", ")));
}

}  // namespace

Status CheckSetting(const SettingEntry& entry, std::span<const SettingSpec> specs) {
  std::optional<Error> refusal;
  for (const SettingSpec& spec : specs) {
    if (spec.is_table && spec.name == entry.name)
      refusal = Invalid(fmt::format("{0} must be a table, as in [settings.{0}]", spec.name));
    if (!Covers(spec, entry.name)) continue;
    const Result<SettingValue> accepted = Accept(spec, entry.value);
    if (accepted) return {};
    if (!refusal) refusal = accepted.GetError();
  }
  if (refusal) return *refusal;
  if (const std::size_t dot = entry.name.find('.'); dot != std::string::npos)
    return UnknownTable(entry.name.substr(0, dot), specs);
  std::vector<std::string> names;
  for (const SettingSpec& spec : specs) names.push_back(spec.name);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return Invalid(
      fmt::format(R"(unknown setting "{}"; did you mean "{}"?)", entry.name, Nearest(entry.name, names)),
      fmt::format("the settings are {}", fmt::join(names, ", ")));
}

Settings SettingsForStep(const Settings& settings, const StepInfo& step) {
  Settings selected;
  for (const SettingSpec& spec : step.settings) {
    for (auto each = settings.values.lower_bound(spec.name);
         each != settings.values.end() && each->first.starts_with(spec.name); ++each) {
      if (!Covers(spec, each->first)) continue;
      if (Result<SettingValue> accepted = Accept(spec, each->second))
        selected.Set(each->first, *std::move(accepted));
    }
  }
  return selected;
}

}  // namespace galley
