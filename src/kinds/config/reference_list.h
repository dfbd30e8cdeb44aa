#pragma once

#include <array>
#include <map>
#include <tuple>

#include "galley/importer.h"

namespace galley {

/// One asset's references, each once however often it is written. All are added before any slot is asked for.
class ReferenceList {
 public:
  /// A repeat keeps the first line, and any request.
  void Add(const Reference& reference);

  /// In the order of their uses, and within each as they were first added.
  std::uint32_t SlotOf(const Reference& reference) const;
  std::vector<Reference> Take();

 private:
  using Target = std::tuple<ReferenceUse, Kind, AssetId, PathSearch, std::string, std::string>;

  static Target TargetOf(const Reference& reference);

  std::map<Target, std::uint32_t> places_;  ///< Among those of its use.
  std::array<std::vector<Reference>, 3> by_use_;
};

}  // namespace galley
