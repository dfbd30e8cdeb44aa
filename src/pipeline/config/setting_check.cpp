#include "pipeline/config/setting_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/try.h"
#include "steps/accept_value.h"

namespace galley {
namespace {

bool Covers(const SettingSpec& spec, std::string_view name) {
  if (!spec.is_table) return name == spec.name;
  return name.starts_with(spec.name) && name.substr(spec.name.size()).starts_with('.');
}

Error UnknownTable(std::string_view table, std::span<const SettingSpec> specs,
                   std::vector<std::string> names) {
  for (const SettingSpec& spec : specs) {
    if (spec.is_table && std::ranges::count(names, spec.name) == 0) names.push_back(spec.name);
  }
  return Invalid(fmt::format(R"("{}" is not a platform or a table of settings; did you mean "{}"?)", table,
                             Nearest(table, names)),
                 fmt::format("the tables are {}; to add a platform, write [platforms.{}]",
                             fmt::join(names, ", "), table));
}

}  // namespace

Status CheckSetting(std::string_view name, const SettingValue& value, std::span<const SettingSpec> specs,
                    std::span<const std::string> platforms) {
  // Several steps may have a setting of this name. The one with the most choices gives the most helpful
  // message.
  std::optional<Error> refusal;
  std::size_t most_choices = 0;
  for (const SettingSpec& spec : specs) {
    if (spec.is_table && spec.name == name)
      refusal = Invalid(fmt::format("{0} must be a table, as in [settings.{0}]", spec.name));
    if (!Covers(spec, name)) continue;
    const Result<SettingValue> accepted = AcceptValue(spec, value);
    if (accepted) return {};
    if (!refusal || spec.choices.size() > most_choices) refusal = accepted.GetError();
    most_choices = std::max(most_choices, spec.choices.size());
  }
  if (refusal) return *refusal;
  if (std::ranges::count(platforms, name) > 0)
    return Invalid(fmt::format("{0} must be a table, as in [settings.{0}]", name));
  if (const std::size_t dot = name.find('.'); dot != std::string::npos)
    return UnknownTable(name.substr(0, dot), specs, {platforms.begin(), platforms.end()});
  std::vector<std::string> names;
  for (const SettingSpec& spec : specs) names.push_back(spec.name);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return Invalid(fmt::format(R"(unknown setting "{}"; did you mean "{}"?)", name, Nearest(name, names)),
                 fmt::format("the settings are {}", fmt::join(names, ", ")));
}

bool MayDifferBySubAsset(std::string_view name, const StepInfo& step) {
  return std::ranges::none_of(
      step.settings, [&](const SettingSpec& spec) { return spec.is_for_whole_source && Covers(spec, name); });
}

std::optional<SettingValue> ValueForStep(std::string_view name, const SettingValue& value,
                                         const StepInfo& step) {
  for (const SettingSpec& spec : step.settings) {
    if (!Covers(spec, name)) continue;
    if (Result<SettingValue> accepted = AcceptValue(spec, value)) return *std::move(accepted);
  }
  return std::nullopt;
}

Settings SettingsForStep(const Settings& settings, const StepInfo& step) {
  Settings selected;
  for (const auto& [name, value] : settings.values) {
    if (std::optional<SettingValue> accepted = ValueForStep(name, value, step))
      selected.Set(name, *std::move(accepted));
  }
  return selected;
}

}  // namespace galley
