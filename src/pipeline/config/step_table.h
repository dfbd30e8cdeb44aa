// The registered importers and cookers, and the settings that they accept.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "galley/cooker.h"
#include "galley/importer.h"
#include "pipeline/config/project_config.h"
#include "pipeline/config/setting_check.h"

namespace galley {

template <typename Step>
struct Registered {
  std::unique_ptr<Step> step;
  StepInfo info;
  Hash identity;  ///< Of its name, version and libraries: its part of a job's key.
  bool is_command = false;
};

inline SettingSpec ArgumentsSpec() {
  return {.name = std::string(kArgumentsSetting), .type = SettingType::kTextList};
}

/// Filled before the first scan. Afterwards it only adopts steps, which is safe on any thread.
class StepTable {
 public:
  void Add(std::unique_ptr<Importer> importer);
  Status Add(std::unique_ptr<Cooker> cooker);

  /// The steps of galley.toml's commands come and go with that file, while jobs may be using them. So each is
  /// kept for good, and one that is adopted again is the same object.
  const Registered<Importer>& AdoptCommand(std::unique_ptr<Importer> importer, const JobLimits& limits);

  /// False if a cooker that was added has that kind.
  bool AdoptCooker(std::unique_ptr<Cooker> cooker);

  /// Null if there is none.
  const Registered<Importer>* ImporterFor(std::string_view extension) const;
  const Registered<Importer>* ImporterFor(const VirtualPath& path, const ProjectConfig& config) const;
  const Registered<Importer>* ImporterNamed(std::string_view name) const;
  const Registered<Cooker>* CookerFor(const Kind& kind) const;

  /// Fails on the first entry that no step accepts, with its line and what would do.
  Status Check(std::span<const SettingEntry> entries) const;

  Status Check(const ProjectConfig::ImporterChoice& choice) const;

  /// Changes when any step's identity does.
  const Hash& Identity() const { return identity_; }

 private:
  template <typename Step>
  void Append(std::deque<Registered<Step>>& list, std::unique_ptr<Step> step);

  std::deque<Registered<Importer>> importers_;
  std::deque<Registered<Cooker>> cookers_;
  std::vector<SettingSpec> specs_ = {ArgumentsSpec()};
  Hash identity_;

  mutable std::mutex adopted_mutex_;
  std::map<Hash, Registered<Importer>> commands_;
  std::map<Kind, Registered<Cooker>> adopted_cookers_;
};

}  // namespace galley
