// galley.toml. docs/settings.md is its manual.
#pragma once

#include <array>
#include <chrono>
#include <string_view>
#include <vector>

#include "base/project_names.h"
#include "base/serial.h"
#include "pipeline/config/command_config.h"
#include "pipeline/config/glob.h"
#include "pipeline/config/glob_index.h"
#include "pipeline/config/pack_config.h"
#include "pipeline/config/setting_entry.h"
#include "steps/input_limits.h"

namespace galley {

/// The keys of [limits] besides those of `kLimitSpecs`.
inline constexpr std::array kOtherLimitKeys = {"file_mib",          "job_seconds", "worker_seconds",
                                               "worker_memory_mib", "store_mib",   "zip_mib"};

struct JobLimits {
  InputLimits inputs;
  std::chrono::seconds job_time{21600};
  std::chrono::seconds worker_time{300};  ///< With no progress.
  ByteSize worker_memory = Mebibytes(8192);

  /// `subject` is what ran for longer than `worker_time`.
  Error PastWorkerTime(std::string_view subject) const;

  bool operator==(const JobLimits&) const = default;
};

void Fields(auto& visit, Is<JobLimits> auto& limits) {
  visit(limits.inputs, limits.job_time, limits.worker_time, limits.worker_memory);
}

/// The tables [cache] and [farm]. docs/teams.md is their manual.
struct TeamConfig {
  std::string cache_url;
  std::string cache_mode;
  std::chrono::seconds cache_timeout{5};
  std::string farm_job = "galley";
  std::uint32_t farm_workers = 0;  ///< Zero to ask the scheduler.
  std::chrono::seconds farm_queue_time{60};
  std::chrono::seconds farm_batch_time{1800};
};

struct ProjectConfig {
  struct Rule {
    std::vector<Glob> globs;  ///< None means every source.
    std::vector<SettingEntry> settings;
  };

  struct ImporterChoice {
    std::string importer;
    std::vector<Glob> globs;
    std::uint32_t line = 0;
  };

  AssetId id_namespace;
  std::vector<ImporterChoice> importers;  ///< For files whatever their extension.
  std::vector<CommandConfig> commands;    ///< The first that takes a file has it.
  std::vector<Glob> ignore;
  GlobIndex ignore_index;
  std::vector<Rule> rules;  ///< Later ones win.
  GlobIndex rule_index;     ///< The globs of `rules`, each under the number of its rule.
  JobLimits job_limits;
  ByteSize store_limit = Mebibytes(10240);
  ByteSize zip_limit = Mebibytes(16384);
  ByteSize file_limit = Mebibytes(4096);
  PackConfig pack;
  TeamConfig team;

  /// Setting names and values are checked later, against the registered steps.
  static Result<ProjectConfig> Parse(std::string_view text);

  bool Ignores(const VirtualPath& path) const;
  Settings SettingsFor(const VirtualPath& source, Platform platform) const;
};

}  // namespace galley
