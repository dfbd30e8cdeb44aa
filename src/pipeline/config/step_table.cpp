#include "pipeline/config/step_table.h"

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

Status CheckEntry(const SettingEntry& entry, std::span<const SettingSpec> specs) {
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

template <typename Step>
Registered<Step> Described(std::unique_ptr<Step> step) {
  StepInfo info = step->Info();
  const Hash identity = HashOfPacked(info.name, info.version, info.libraries);
  return {std::move(step), std::move(info), identity};
}

}  // namespace

template <typename Step>
void StepTable::Append(std::deque<Registered<Step>>& list, std::unique_ptr<Step> step) {
  const Registered<Step>& added = list.emplace_back(Described(std::move(step)));
  identity_ = HashOfPacked(identity_, added.identity);
  specs_.insert(specs_.end(), added.info.settings.begin(), added.info.settings.end());
}

const Registered<Importer>& StepTable::AdoptCommand(std::unique_ptr<Importer> importer,
                                                    const JobLimits& limits) {
  Registered<Importer> command = Described(std::move(importer));
  command.is_command = true;
  const Hash key = HashOfPacked(command.identity, limits.worker_time, limits.worker_memory);
  const std::lock_guard lock(adopted_mutex_);
  return commands_.try_emplace(key, std::move(command)).first->second;
}

bool StepTable::AdoptCooker(std::unique_ptr<Cooker> cooker) {
  Registered<Cooker> adopted = Described(std::move(cooker));
  const Kind kind(adopted.info.name);
  if (std::ranges::any_of(cookers_, [&](const auto& each) { return each.info.name == kind.Name(); }))
    return false;
  const std::lock_guard lock(adopted_mutex_);
  adopted_cookers_.try_emplace(kind, std::move(adopted));
  return true;
}

void StepTable::Add(std::unique_ptr<Importer> importer) {
  Append(importers_, std::move(importer));
}

Status StepTable::Add(std::unique_ptr<Cooker> cooker) {
  const Kind kind(cooker->Info().name);
  if (CookerFor(kind) != nullptr)
    return Error{ErrorCode::kExists, "the kind \"" + kind.Name() + "\" already has a cooker"};
  Append(cookers_, std::move(cooker));
  return {};
}

const Registered<Importer>* StepTable::ImporterFor(std::string_view extension) const {
  for (const auto& importer : importers_) {
    if (importer.step->CanImport(extension)) return &importer;
  }
  return nullptr;
}

const Registered<Importer>* StepTable::ImporterFor(const VirtualPath& path,
                                                   const ProjectConfig& config) const {
  for (const ProjectConfig::ImporterChoice& choice : config.importers) {
    if (path.Text() == kConfigFile ||
        std::ranges::none_of(choice.globs, [&](const Glob& glob) { return glob.Matches(path); }))
      continue;
    if (const Registered<Importer>* importer = ImporterNamed(choice.importer)) return importer;
  }
  for (const CommandConfig& command : config.commands) {
    if (command.Takes(path) && path.Text() != kConfigFile) return command.importer;
  }
  return ImporterFor(path.Extension());
}

const Registered<Importer>* StepTable::ImporterNamed(std::string_view name) const {
  for (const auto& importer : importers_) {
    if (importer.info.name == name) return &importer;
  }
  return nullptr;
}

Status StepTable::Check(const ProjectConfig::ImporterChoice& choice) const {
  std::vector<std::string> names;
  for (const auto& importer : importers_) names.push_back(importer.info.name);
  if (std::ranges::count(names, choice.importer) > 0) return {};
  return Error{ErrorCode::kInvalid,
               fmt::format(R"(there is no importer "{}"; did you mean "{}"?)", choice.importer,
                           Nearest(choice.importer, names)),
               fmt::format("the importers are {}", fmt::join(names, ", ")), choice.line};
}

const Registered<Cooker>* StepTable::CookerFor(const Kind& kind) const {
  for (const auto& cooker : cookers_) {
    if (cooker.info.name == kind.Name()) return &cooker;
  }
  const std::lock_guard lock(adopted_mutex_);
  const auto adopted = adopted_cookers_.find(kind);
  return adopted != adopted_cookers_.end() ? &adopted->second : nullptr;
}

Status StepTable::Check(std::span<const SettingEntry> entries) const {
  for (const SettingEntry& entry : entries) {
    if (const Status checked = CheckEntry(entry, specs_); !checked) {
      Error error = checked.GetError();
      error.line = entry.line;
      return error;
    }
  }
  return {};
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
