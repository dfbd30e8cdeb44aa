// What the viewer prints.
#pragma once

#include <map>
#include <set>

#include "galley/asset_handle.h"
#include "view/app/options.h"

namespace galley::view {

/// Each as a person reads it.
using Problems = std::set<std::string>;

std::string TextOf(const Error& error);
void PrintProblem(const std::string& text);

class Report {
 public:
  explicit Report(const Options& options) : options_(options) {}

  /// Prints those that are new, and says so when there are none left. Returns whether anything changed.
  bool SetProblems(const Problems& problems);

  void Wrote(const std::map<AssetId, AssetHandle>& held) const;

 private:
  const Options& options_;
  Problems problems_;
};

}  // namespace galley::view
