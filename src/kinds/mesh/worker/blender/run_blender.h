#pragma once

#include "kinds/mesh/worker/blender/stage.h"

namespace galley::blender {

struct Export {
  Bytes glb;
  std::vector<std::string> images;           ///< The staged names of the images that the materials use.
  std::vector<std::string> lost_shape_keys;  ///< The names of the objects that lost their shape keys.
  std::vector<std::string> warnings;  ///< These and the notes are in the form that blend_report.py describes.
  std::vector<std::string> notes;
  double unit = 1;  ///< The length of the scene's unit, in metres.

  /// Gives the warnings and notes, with one diagnostic for each cause.
  void ReportOmissions(JobContext& context) const;
};

/// Runs export.py on the staged source, working in `folder`. Fails if Blender is older than any staged file.
Result<Export> RunBlender(const Stage& stage, const DiskPath& folder, const Settings& settings);

}  // namespace galley::blender
