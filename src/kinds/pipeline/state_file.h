#pragma once

#include "kinds/pipeline/canonical.h"
#include "steps/toml_file.h"

namespace galley::pipeline_kind {

/// Reads all of a `.pipeline` but its stages, which `pipeline` has already, and its variants.
Status ReadFixedState(const toml::table& root, CanonicalPipeline& pipeline);

/// Those of `[[key]]`, or the one of `[key]`.
Result<std::vector<const toml::table*>> TablesAt(const toml::table& table, std::string_view key);

}  // namespace galley::pipeline_kind
