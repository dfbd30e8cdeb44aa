#include "pipeline/config/step_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/try.h"

namespace galley {
namespace {

template <typename Step>
Registered<Step> Described(std::shared_ptr<const Step> step) {
  StepInfo info = step->Info();
  const Hash identity = HashOfPacked(info.name, info.version, info.libraries);
  return {std::move(step), std::move(info), identity};
}

}  // namespace

template <typename Step>
void StepTable::Append(std::deque<Registered<Step>>& list, std::shared_ptr<const Step> step) {
  const Registered<Step>& added = list.emplace_back(Described(std::move(step)));
  identity_ = HashOfPacked(identity_, added.identity);
  specs_.insert(specs_.end(), added.info.settings.begin(), added.info.settings.end());
}

const Registered<Importer>& StepTable::AdoptCommand(std::unique_ptr<Importer> importer,
                                                    const JobLimits& limits) {
  Registered<Importer> command = Described<Importer>(std::move(importer));
  command.is_command = true;
  const Hash key = HashOfPacked(command.identity, limits.worker_time, limits.worker_memory);
  const std::lock_guard lock(adopted_mutex_);
  return commands_.try_emplace(key, std::move(command)).first->second;
}

bool StepTable::AdoptCooker(std::unique_ptr<Cooker> cooker) {
  Registered<Cooker> adopted = Described<Cooker>(std::move(cooker));
  const Kind kind(adopted.info.name);
  if (std::ranges::any_of(cookers_, [&](const auto& each) { return each.info.name == kind.Name(); }))
    return false;
  const std::lock_guard lock(adopted_mutex_);
  adopted_cookers_.try_emplace(kind, std::move(adopted));
  return true;
}

Status StepTable::Add(Module module) {
  if (std::ranges::count(module.importers, nullptr) > 0) return Invalid("the step to register is null");
  if (module.cooker) {
    const Kind kind(module.cooker->Info().name);
    if (CookerFor(kind) != nullptr)
      return Error{ErrorCode::kExists, "the kind \"" + kind.Name() + "\" already has a cooker"};
    Append(cookers_, std::move(module.cooker));
    exporters_[kind] = std::move(module.exporter);
    looks_[kind] = std::move(module.look);
  }
  for (auto& importer : module.importers) Append(importers_, std::move(importer));
  return {};
}

const Registered<Importer>* StepTable::ImporterFor(std::string_view extension) const {
  for (const auto& importer : importers_) {
    if (importer.step->CanImport(extension)) return &importer;
  }
  return nullptr;
}

const Registered<Importer>* StepTable::ImporterFor(const VirtualPath& path, const ProjectConfig& config,
                                                   LastExtension* last) const {
  for (const ProjectConfig::ImporterChoice& choice : config.importers) {
    if (path.Text() == kConfigFile ||
        std::ranges::none_of(choice.globs, [&](const Glob& glob) { return glob.Matches(path); }))
      continue;
    if (const Registered<Importer>* importer = ImporterNamed(choice.importer)) return importer;
  }
  for (const CommandConfig& command : config.commands) {
    if (command.Takes(path) && path.Text() != kConfigFile) return command.importer;
  }
  const std::string extension = path.Extension();
  if (last == nullptr) return ImporterFor(extension);
  if (last->extension != extension) *last = {extension, ImporterFor(extension)};
  return last->importer;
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

std::string StepTable::SetOf(const VirtualPath& source) const {
  for (const Registered<Cooker>& cooker : cookers_) {
    std::string name = cooker.step->SetOf(source.Text());
    if (!name.empty()) return name.append(1, '\0').append(cooker.info.name);
  }
  return {};
}

const Exporter* StepTable::ExporterFor(const Kind& kind) const {
  const auto found = exporters_.find(kind);
  return found != exporters_.end() ? found->second.get() : nullptr;
}

Status StepTable::Check(std::span<const SettingEntry> entries, const ProjectConfig& config) const {
  for (const SettingEntry& entry : entries) {
    const std::string_view name = config.SplitOffPlatform(entry.name).second;
    if (const Status checked = CheckSetting(name, entry.value, specs_, config.platform_names); !checked) {
      Error error = checked.GetError();
      error.line = entry.line;
      return error;
    }
  }
  return {};
}

Status StepTable::Check(const ProjectConfig& config) const {
  // A platform's table stands among settings, and in a rule beside `match`.
  for (const auto& [name, platform] : config.platforms) {
    if (name == "match" || std::ranges::count(specs_, name, &SettingSpec::name) > 0)
      return Error{ErrorCode::kInvalid,
                   "a platform cannot be called " + name + ", which is the name of a setting",
                   "choose another name", platform.line};
  }
  for (const ProjectConfig::Rule& rule : config.rules) GALLEY_TRY(Check(rule.written.settings, config));
  for (const ProjectConfig::ImporterChoice& choice : config.importers) GALLEY_TRY(Check(choice));
  return {};
}

Status StepTable::Check(const SidecarChoices& sidecar, const ProjectConfig& config) const {
  for (const WrittenRule& rule : sidecar.rules) GALLEY_TRY(Check(rule.settings, config));
  return Check(sidecar.settings, config);
}

}  // namespace galley
