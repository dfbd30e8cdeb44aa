// A module holds everything that the pipeline and its commands need for one kind of asset. galley's own kinds
// are modules too, so a studio's kind can do whatever they can. docs/embedding.md is the manual.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "galley/cooker.h"
#include "galley/importer.h"

namespace galley {

class Exporter;
struct LevelBakeInfo;

/// How the dashboard draws the assets of a kind.
struct KindLook {
  std::uint32_t color = 0x8d949c;  ///< An sRGB colour, as 0xRRGGBB.

  /// A line drawing on a square of 24 units, as the `d` attribute of an SVG path. If it is empty, the
  /// dashboard draws a plain file.
  std::string icon;
};

/// A module may be copied freely, since all the objects that it points to are stateless.
struct Module {
  /// The importers of the kind's source formats. There may be none, if other kinds' importers make its
  /// assets.
  std::vector<std::shared_ptr<const Importer>> importers;

  /// The cooker names the kind. It may be null in a module that only adds a source format to another kind.
  std::shared_ptr<const Cooker> cooker;

  /// Without an exporter, `galley export` writes the cooked bytes as they are. See galley/exporter.h.
  std::shared_ptr<const Exporter> exporter;

  /// The tasks that the importers and the cooker pass to `JobContext::RunInWorker`.
  std::vector<WorkerTask> worker_tasks;

  KindLook look;

  /// Set this if the kind is baked from levels, as a navmesh is. See galley/bake.h.
  std::shared_ptr<const LevelBakeInfo> bake;

  /// Set this for an importer that depends on which other modules there are, as the importer of levels
  /// depends on the bakes. `WithBuiltinModules` calls it, and adds the result to `importers`.
  std::function<std::shared_ptr<const Importer>(std::span<const Module> all)> make_importer;
};

/// Lets a program run the worker tasks of its own modules. The pipeline runs such a task by starting the
/// program again, so an editor calls this first in `main`, and returns at once if it gets an exit code. In
/// any other start of the program it returns nothing. `galley::Main` calls it for you.
std::optional<int> ServeIfStartedAsWorker(int argc, const char* const* argv, std::span<const Module> modules);

}  // namespace galley
