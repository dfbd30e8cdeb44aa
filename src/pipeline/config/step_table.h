// The registered importers and cookers, and the settings that they accept.
#pragma once

#include <deque>
#include <memory>
#include <span>

#include "galley/cooker.h"
#include "galley/importer.h"
#include "pipeline/config/project_config.h"

namespace galley {

template <typename Step>
struct Registered {
  std::unique_ptr<Step> step;
  StepInfo info;
  Hash identity;  ///< Of its name, version and libraries: its part of a job's key.
};

/// Filled before the first scan, and only read afterwards.
class StepTable {
 public:
  void Add(std::unique_ptr<Importer> importer);
  Status Add(std::unique_ptr<Cooker> cooker);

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
  std::vector<SettingSpec> specs_;
  Hash identity_;
};

/// Those of `settings` that `step` declares and accepts, so that no other reaches its job's key.
Settings SettingsForStep(const Settings& settings, const StepInfo& step);

}  // namespace galley
