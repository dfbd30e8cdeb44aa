#pragma once

#include <memory>
#include <vector>

#include "galley/cooker.h"
#include "galley/importer.h"
#include "steps/exporter.h"

namespace galley {

/// All the steps of one built-in kind.
struct KindModule {
  std::vector<std::unique_ptr<Importer>> importers;
  std::unique_ptr<Cooker> cooker;
  std::unique_ptr<Exporter> exporter;
};

}  // namespace galley
