// A project of toy sources in a temporary folder, and the ways that a test works on it.
#pragma once

#include <functional>
#include <map>

#include "base/hash.h"
#include "pipeline/coordinator.h"
#include "pipeline/toy_kinds.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {

using Files = std::map<std::string, std::string>;
using Names = std::vector<std::string>;

struct PublishedAsset {
  AssetId id;
  std::string bytes;
  Names dependencies;
  Hash fingerprint;

  friend bool operator==(const PublishedAsset&, const PublishedAsset&) = default;
};

struct CookResults {
  Names imports;  ///< Sorted, as is what follows.
  Names cooks;
  Names diagnostics;  ///< As "path:line: message".
  ProjectCounts counts;
};

class ToyProject {
 public:
  explicit ToyProject(const Files& files = {});

  void Write(std::string_view path, std::string_view text) const { WriteText(folder / path, text); }
  std::string Read(std::string_view path) const { return ReadText(folder / path); }
  bool Has(std::string_view path) const { return std::filesystem::exists(folder / path); }
  void Remove(std::string_view path) const { std::filesystem::remove_all(folder / path); }
  void Move(std::string_view from, std::string_view to) const;

  std::unique_ptr<ImportCoordinator> Open();

  /// What `galley cook` does.
  CookResults Cook();

  /// What `galley new-id` does.
  void NewId(const std::string& source);

  /// The manifest on disk, by name.
  std::map<std::string, PublishedAsset> Published() const;

  /// Every file below `subfolder`, but for those of .galley and, from the top, GameData.
  Files Tree(std::string_view subfolder = "") const;

  /// The GameData of a first cook of the same sources and sidecars, in another folder.
  Files CleanCook() const;

  TempFolder folder;
  ToyBench bench;
  CoordinatorOptions options;
  CoordinatorInternals internals;
};

/// Keeps all that a coordinator says.
class Listener final : public ImportObserver {
 public:
  void OnFinished(const ImportEvent& event) override { events.push_back(event); }
  void OnProblem(const Diagnostic& problem) override { lines.push_back(problem.message); }
  void OnLog(std::string_view path, std::string_view line) override {
    lines.push_back(std::string(path) + ": " + std::string(line));
  }
  void OnProgress(std::string_view path, float fraction) override { progress[std::string(path)] = fraction; }

  /// Adds to `events`, for use without SetObserver.
  ImportCallback Callback() {
    return {[](void* self, const ImportEvent& event) { static_cast<Listener*>(self)->OnFinished(event); },
            this};
  }

  Names Paths() const {
    Names paths;
    for (const ImportEvent& event : events) paths.push_back(event.path);
    return paths;
  }

  std::vector<ImportEvent> events;
  Names lines;
  std::map<std::string, float> progress;
};

/// For a file that a watching coordinator may have just moved or removed.
std::string TextOrNothing(const std::filesystem::path& file);

/// Throws if `done` does not come true within a minute.
void TickUntil(ImportCoordinator& coordinator, const std::function<bool()>& done);
void TickUntilIdle(ImportCoordinator& coordinator);

}  // namespace galley::test
