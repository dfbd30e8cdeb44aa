// The registered modules, importers and cookers, and the settings that they accept.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "galley/module.h"
#include "pipeline/config/project_config.h"
#include "pipeline/config/setting_check.h"

namespace galley {

template <typename Step>
struct Registered {
  std::shared_ptr<const Step> step;
  StepInfo info;
  Hash identity;  ///< A hash of the step's name, version and libraries, which is part of each job's key.
  bool is_command = false;
};

/// Filled before the first scan. Afterwards it only adopts steps, which is safe on any thread.
class StepTable {
 public:
  /// Fails, and adds nothing, if the module's kind already has a cooker.
  Status Add(Module module);

  /// The steps of galley.toml's commands come and go with that file, while jobs may be using them. So each is
  /// kept for good, and one that is adopted again is the same object.
  const Registered<Importer>& AdoptCommand(std::unique_ptr<Importer> importer, const JobLimits& limits);

  /// Returns false if a module already cooks that kind.
  bool AdoptCooker(std::unique_ptr<Cooker> cooker);

  /// Keeps the importer of the last extension, so that a pass over many files need not ask each importer
  /// about each file.
  struct LastExtension {
    std::optional<std::string> extension;
    const Registered<Importer>* importer = nullptr;
  };

  /// Each of these returns null if there is no such step.
  const Registered<Importer>* ImporterFor(std::string_view extension) const;
  const Registered<Importer>* ImporterFor(const VirtualPath& path, const ProjectConfig& config,
                                          LastExtension* last = nullptr) const;
  const Registered<Importer>* ImporterNamed(std::string_view name) const;
  const Registered<Cooker>* CookerFor(const Kind& kind) const;
  const Exporter* ExporterFor(const Kind& kind) const;

  /// Returns the first name that a cooker's `SetOf` gives, with that cooker's own, or nothing.
  std::string SetOf(const VirtualPath& source) const;

  /// Returns how the dashboard draws each kind that a module cooks.
  const std::map<Kind, KindLook>& Looks() const { return looks_; }

  /// These fail on the first setting that no step accepts, with its line and what would do. The first also
  /// checks the importers that galley.toml names, and the names of its platforms.
  Status Check(const ProjectConfig& config) const;
  Status Check(const SidecarChoices& sidecar, const ProjectConfig& config) const;

  /// Returns a hash that changes when any step's identity does.
  const Hash& Identity() const { return identity_; }

 private:
  template <typename Step>
  void Append(std::deque<Registered<Step>>& list, std::shared_ptr<const Step> step);

  Status Check(std::span<const SettingEntry> entries, const ProjectConfig& config) const;
  Status Check(const ProjectConfig::ImporterChoice& choice) const;

  std::deque<Registered<Importer>> importers_;
  std::deque<Registered<Cooker>> cookers_;
  std::map<Kind, std::shared_ptr<const Exporter>> exporters_;
  std::map<Kind, KindLook> looks_;
  std::vector<SettingSpec> specs_ = SpecsOf<CommandSettings>();
  Hash identity_;

  mutable std::mutex adopted_mutex_;
  std::map<Hash, Registered<Importer>> commands_;
  std::map<Kind, Registered<Cooker>> adopted_cookers_;
};

}  // namespace galley
