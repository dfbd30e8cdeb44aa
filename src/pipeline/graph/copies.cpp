#include "pipeline/graph/copies.h"

#include <set>

#include "pipeline/files/path_resolver.h"
#include "pipeline/jobs/reads.h"

namespace galley {
namespace {

/// Leaves out the source's names, which two sources cannot share, and the lines that the settings stand on.
Hash DigestOfChoices(const SourceEntry& entry) {
  const SidecarChoices choices = entry.Choices();
  Packer packer;
  const auto add = [&](const std::vector<SettingEntry>& entries) {
    packer(entries.size());
    for (const SettingEntry& setting : entries) packer(setting.name, setting.value);
  };
  add(choices.settings);
  for (const WrittenRule& rule : choices.rules) {
    packer(rule.patterns);
    add(rule.settings);
  }
  packer(choices.renames, choices.error.has_value());
  return Hash::Of(packer.Writer().Take());
}

class CopyCheck {
 public:
  explicit CopyCheck(Project& project) : project_(project) {}

  bool Run(const SourceEntry& first, const SourceRecord& record, const SourceEntry& second) {
    if (!Compare(first, record, second)) return false;
    while (!pending_.empty()) {
      const auto [one, other] = pending_.back();
      pending_.pop_back();
      if (!Compare(*one, *project_.registry.ShareRecord(*one), *other)) return false;
    }
    return true;
  }

 private:
  /// Compares two sources and the files that they read. The sources that they refer to are left in
  /// `pending_`.
  bool Compare(const SourceEntry& first, const SourceRecord& record, const SourceEntry& second) {
    const auto has_recorded_bytes = [&](const SourceEntry& source) {
      const Result<Hash> content = project_.files.Content(*source.path);
      return content && *content == record.content;
    };
    if (record.import_job.key.IsZero() || !has_recorded_bytes(first) || !has_recorded_bytes(second) ||
        first.importer != second.importer || DigestOfChoices(first) != DigestOfChoices(second))
      return false;
    for (const RecordedRead& read : record.reads) {
      if (PresentAnswer(project_.files, *first.path, read, AsOf::kLastScan) !=
          PresentAnswer(project_.files, *second.path, read, AsOf::kLastScan))
        return false;
    }
    for (const AssetDraft& draft : record.import.assets) {
      for (const Reference& reference : draft.references) {
        SourceEntry* one = TargetOf(first, reference);
        SourceEntry* other = TargetOf(second, reference);
        if (one == other) continue;
        if (one == nullptr || other == nullptr) return false;
        if (seen_.emplace(one, other).second) pending_.emplace_back(one, other);
      }
    }
    return true;
  }

  /// Returns null unless the reference is a path that leads to a source.
  SourceEntry* TargetOf(const SourceEntry& source, const Reference& reference) const {
    if (reference.path.empty()) return nullptr;
    const Result<ResolvedPath> file =
        ResolvePath(project_.files, *source.path, reference.path, reference.search);
    return file ? project_.registry.FindSource(file->path) : nullptr;
  }

  using Pair = std::pair<SourceEntry*, SourceEntry*>;

  Project& project_;
  std::set<Pair> seen_;
  std::vector<Pair> pending_;
};

}  // namespace

bool AreCopies(Project& project, const SourceEntry& first, const SourceRecord& record,
               const SourceEntry& second) {
  project.AssertLocked();
  return CopyCheck(project).Run(first, record, second);
}

}  // namespace galley
