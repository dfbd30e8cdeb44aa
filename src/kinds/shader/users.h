// For the kinds that name shaders and keywords: materials and pipelines.
#pragma once

#include "galley/cooker.h"
#include "galley/importer.h"
#include "kinds/shader/canonical.h"
#include "steps/toml_file.h"

namespace galley::shader {

enum class Values : std::uint8_t { kOne, kSeveral };

/// From a table such as `{ FOG = 1, LIGHTS = [2, 4], SKINNED = "*" }`. See selection.h.
Result<std::string> ReadSelector(const toml::table& table, Values values);

/// To the shader that `node` names. Where it cooks only what is used, these selectors count.
Result<Reference> ReadShaderReference(const toml::node& node, const TextList& selectors);

/// The shaders in `count` reference slots from `first`, for a cooker that has them among its `input_kinds`.
Result<std::vector<CanonicalShader>> ReadShaderInputs(const CookContext& context, std::size_t first,
                                                      std::size_t count);

}  // namespace galley::shader
