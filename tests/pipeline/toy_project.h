// A project of toy sources in a temporary folder, and the ways that a test works on it.
#pragma once

#include <functional>
#include <map>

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

  /// The manifest on disk, by name.
  std::map<std::string, PublishedAsset> Published() const;

  /// Every file below `subfolder`, but for those of .galley and, from the top, GameData.
  Files Tree(std::string_view subfolder = "") const;

  /// The GameData of a first cook of the same sources and sidecars, in another folder.
  Files CleanCook() const;

  TempFolder folder;
  ToyBench bench;
  CoordinatorOptions options;
};

/// Throws if `done` does not come true within a minute.
void TickUntil(ImportCoordinator& coordinator, const std::function<bool()>& done);
void TickUntilIdle(ImportCoordinator& coordinator);

}  // namespace galley::test
