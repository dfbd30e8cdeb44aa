// A .blend is exported by Blender, which galley-worker runs. The importer in this process only hands it over,
// and shares its identity with the real one so that job keys follow that.
#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley::mesh {

inline constexpr std::string_view kApplyModifiers = "apply_modifiers";
inline constexpr std::string_view kIncludeHidden = "include_hidden";

StepInfo BlenderStepInfo();
Tool BlenderTool();

std::unique_ptr<Importer> MakeBlenderProxy();

}  // namespace galley::mesh
