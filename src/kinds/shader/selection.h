// Which variants are meant. A selector is text such as "FOG=1,LIGHTS=2|4,SKINNED=*": it stands for every
// combination of the values that it lists, with the default for any other keyword.
#pragma once

#include <span>

#include "formats/shader/variant_table.h"
#include "kinds/shader/settings.h"

namespace galley::shader {

/// They refer to `shaders`.
std::vector<VariantTable> TablesOf(std::span<const CanonicalShader> shaders);

/// The keys to cook, rising. More than the cap is an error.
Result<std::vector<VariantKey>> SelectVariants(const VariantTable& table, const ShaderSettings& settings);

/// The combinations of a selector over the shaders that share it, each as "FOG=1,LIGHTS=2". Those that a rule
/// excludes are left out. It is an error if that leaves none, or if a keyword or a value is unknown.
Result<std::vector<std::string>> ExpandSelector(std::string_view selector,
                                                std::span<const VariantTable> tables);

/// As "FOG=1,LIGHTS=2", with every keyword.
std::string TextOf(const VariantTable& table, VariantKey key);

}  // namespace galley::shader
