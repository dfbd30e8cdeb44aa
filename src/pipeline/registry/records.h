// What the pipeline remembers of jobs and sources. Changing any of these needs a new kRecordVersion.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "formats/manifest_layout.h"
#include "galley/job.h"
#include "steps/input_limits.h"
#include "steps/packing.h"

namespace galley {

/// Part of every job key, and the registry's schema version.
inline constexpr std::uint32_t kRecordVersion = 11;

/// A digest of what a result was made from. The result is current while the present state gives the same one.
enum class StateDigest : std::uint64_t {
  kNone,  ///< Nothing was made from it.
};

/// The same for a state that changes seldom, in half the memory. Every source's entry has two.
enum class ShortDigest : std::uint32_t { kNone };

inline ShortDigest ToShortDigest(const Hash& hash) {
  return ShortDigest{static_cast<std::uint32_t>(hash.Short()) | 1U};
}

/// A file that an import asked for, whether or not it was there.
struct RecordedRead {
  std::string path;  ///< The path as the importer wrote it, which is relative to the source.
  PathSearch search = PathSearch::kRelative;
  bool is_glob = false;
  Hash answer;  ///< A hash of all that the importer learned by asking.
};

/// Another source's asset whose product a cook read.
struct ProductRead {
  AssetId id;
  Hash answer;
};

/// An ImportedAsset whose product is in the store, or is the source itself.
struct AssetDraft {
  Kind kind;
  std::string name;
  Hash product;
  ByteSize cook_memory;
  std::vector<Reference> references;
};

/// Neither result holds a path or an id, so both can be shared between sources, checkouts and machines.
struct ImportResult {
  std::vector<AssetDraft> assets;  ///< The main asset first.
  std::vector<Diagnostic> diagnostics;
  InputNeeds needs;
};

/// What a cook gave to `CookContext::Settle`.
struct SettledSetting {
  std::string name;
  SettingValue value;
  std::string reason;
};

struct CookResult {
  Hash output;
  ByteSize size;
  std::vector<Diagnostic> diagnostics;
  std::vector<ManifestSlice> slices;
  Bytes summary;
  InputNeeds needs;
  std::optional<Hash> extras;  ///< The job's `DigestOfExtras`, if it asked for them.
  std::vector<SettledSetting> settled;

  bool HoldsWith(Platform platform, const Settings& spare_settings) const;
};

/// A cook job's own key holds neither the platform nor its spare settings, which are its "extras", so that
/// jobs which differ only in those share a result. If the job asks for either, this text is stored under that
/// key, and the result is stored under `KeyWithExtras`.
inline constexpr std::string_view kAsksForExtras = "asks for its extras";

inline Hash DigestOfExtras(Platform platform, const Settings& spare_settings) {
  return HashOfPacked(platform, spare_settings);
}

inline bool CookResult::HoldsWith(Platform platform, const Settings& spare_settings) const {
  return !extras || *extras == DigestOfExtras(platform, spare_settings);
}

inline Hash KeyWithExtras(const Hash& job_key, const Hash& extras) {
  return HashOfPacked(job_key, extras);
}

/// Returns the key that a cook's result is stored under.
inline Hash KeyOfResult(const Hash& job_key, const CookResult& result) {
  return result.extras ? KeyWithExtras(job_key, *result.extras) : job_key;
}

/// What went into a job besides files. Kept so that a later run can say what changed.
struct JobRecipe {
  std::string step;
  std::uint32_t version = 0;
  std::string libraries;
  Settings settings;
  Hash key;
};

inline JobRecipe RecipeOf(const StepInfo& step, Settings settings, const Hash& key) {
  return {step.name, step.version, step.libraries, std::move(settings), key};
}

struct AssetRecord {
  AssetId id;
  Kind kind;
  std::string origin;   ///< The name of its draft.
  std::string variant;  ///< Empty unless a request made it beside the draft's own asset.
  std::vector<Settings> serves;
  std::string reason;
  Hash product;
  JobRecipe job;
  CookResult cooked;
  std::vector<AssetId> dependencies;
  std::uint32_t on_demand_count = 0;  ///< How many of the last dependencies load on demand.
  InputsDigest inputs{};
  Settings spare_settings;

  /// Returns the job's settings, with those that the cook settled in place of the plan's.
  Settings SettledSettings() const {
    Settings settings = job.settings;
    for (const SettledSetting& each : cooked.settled) settings.Set(each.name, each.value);
    return settings;
  }
};

/// A source's assets as the manifest has them: the last version that cooked.
struct LiveVersion {
  std::string name;  ///< Empty means the source's path.
  std::vector<AssetName> aliases;
  Hash content;
  std::uint32_t importer_version = 0;
  std::vector<AssetRecord> assets;  ///< The main asset first.
};

/// The last time that a job ran, or the store stood in for one.
struct CookHistory {
  std::vector<std::string> reasons;
  std::chrono::sys_seconds when;
  std::chrono::microseconds job_time{};
  bool from_cache = false;
};

struct SourceRecord {
  // The latest attempt, whether or not it succeeded.
  std::string path;
  Hash content;
  JobRecipe import_job;              ///< Its key is zero if the import failed.
  bool importer_is_command = false;  ///< The importer came from galley.toml, and not from the program.
  std::vector<RecordedRead> reads;
  std::vector<ProductRead> product_reads;
  std::optional<Hash> links;  ///< What its references and names came to, if it got that far.
  std::vector<Diagnostic> diagnostics;
  CookHistory history;
  ShortDigest set = ShortDigest::kNone;  ///< The entry's `set` at that time.

  ImportResult import;  ///< The latest that succeeded, so that a broken file keeps making its requests.
  LiveVersion live;
};

void Fields(auto& visit, Is<RecordedRead> auto& read) {
  visit(read.path, read.search, read.is_glob, read.answer);
}

void Fields(auto& visit, Is<AssetDraft> auto& draft) {
  visit(draft.kind, draft.name, draft.product, draft.cook_memory, draft.references);
}

void Fields(auto& visit, Is<ImportResult> auto& result) {
  visit(result.assets, result.diagnostics, result.needs);
}

void Fields(auto& visit, Is<SettledSetting> auto& setting) {
  visit(setting.name, setting.value, setting.reason);
}

void Fields(auto& visit, Is<CookResult> auto& result) {
  visit(result.output, result.size, result.diagnostics, result.slices, result.summary, result.needs,
        result.extras, result.settled);
}

void Fields(auto& visit, Is<JobRecipe> auto& job) {
  visit(job.step, job.version, job.libraries, job.settings, job.key);
}

void Fields(auto& visit, Is<AssetRecord> auto& asset) {
  visit(asset.id, asset.kind, asset.origin, asset.variant, asset.serves, asset.reason, asset.product,
        asset.job, asset.cooked, asset.dependencies, asset.on_demand_count, asset.inputs,
        asset.spare_settings);
}

void Fields(auto& visit, Is<LiveVersion> auto& live) {
  visit(live.name, live.aliases, live.content, live.importer_version, live.assets);
}

void Fields(auto& visit, Is<CookHistory> auto& history) {
  visit(history.reasons, history.when, history.job_time, history.from_cache);
}

void Fields(auto& visit, Is<SourceRecord> auto& record) {
  visit(record.path, record.content, record.import_job, record.importer_is_command, record.reads,
        record.product_reads, record.links, record.diagnostics, record.history, record.set, record.import,
        record.live);
}

}  // namespace galley
