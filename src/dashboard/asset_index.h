// The dashboard's own copy of what it lists, so that a search holds no lock that the cook needs. It is filled
// one source at a time, and only while a page asks. For one thread at a time.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "pipeline/query/project_view.h"

namespace galley::dashboard {

struct IndexedSource;

/// An asset, or the stand-in of a source that has none, which has no kind.
struct IndexedAsset {
  const IndexedSource* source = nullptr;
  AssetId id;
  std::string name;
  std::string search_text;  ///< Its name and its source's path, folded.
  Kind kind;
  Hash output;
  ByteSize size;
  bool has_preview = false;
  bool is_colour = false;  ///< A texture that can stand for whatever uses it.
  std::vector<AssetId> dependencies;
};

enum class Health : std::uint8_t { kFine, kWaiting, kWarned, kFailed };

struct IndexedSource {
  std::string_view path;
  Health health = Health::kWaiting;
  std::vector<IndexedAsset> assets;     ///< The main one first. Never empty.
  std::vector<Diagnostic> diagnostics;  ///< Errors and warnings.
  std::chrono::sys_seconds cooked_at;
  std::chrono::microseconds job_time{};  ///< Zero if the store stood in for its jobs.

  bool HasCooked() const { return !assets.front().kind.Name().empty(); }
};

class AssetIndex {
 public:
  using Sources = std::map<std::string, IndexedSource, std::less<>>;

  explicit AssetIndex(const ProjectView& project) : project_(project) {}

  /// Reads the sources in `touched` again, and the first time all of them. What `time` does not suffice for
  /// is left for the next call.
  void Update(std::set<std::string> touched, std::chrono::milliseconds time);

  /// How many sources are left.
  std::size_t Backlog() const { return touched_.size() + unread_.size(); }

  /// Moves on whenever anything here changes, which ends every pointer into it.
  std::uint64_t Revision() const { return revision_; }

  const Sources& GetSources() const { return sources_; }
  const IndexedAsset* Find(AssetId id) const;
  std::size_t AssetCount() const { return by_id_.size(); }

  /// The paths of the sources with errors, or with only warnings.
  const std::set<std::string_view>& Failed() const { return failed_; }
  const std::set<std::string_view>& Warned() const { return warned_; }

  /// Returns the total size of the cooked files. Identical assets share one file.
  ByteSize ShippedSize() const { return shipped_size_; }

 private:
  void ListSources();
  void DoubtFailures();
  void Read(const std::string& path);
  void Remove(const std::string& path);

  const ProjectView& project_;
  Sources sources_;
  std::unordered_map<AssetId, const IndexedAsset*> by_id_;
  std::unordered_map<Hash, std::uint32_t> output_users_;
  std::set<std::string_view> failed_;
  std::set<std::string_view> warned_;
  ByteSize shipped_size_;
  std::set<std::string> touched_;
  std::vector<std::string> unread_;  ///< Taken from the back.
  std::uint64_t revision_ = 0;
};

}  // namespace galley::dashboard
