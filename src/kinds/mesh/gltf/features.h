#pragma once

#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {

/// Fails if the file needs a version or an extension that is not read.
Status CheckFeatures(const Json& root);

/// These extensions give a texture an image in another format than PNG, JPEG or WebP.
inline constexpr auto kOtherImageExtensions = std::to_array<std::string_view>(
    {"KHR_texture_basisu", "EXT_texture_astc", "EXT_texture_avif", "MSFT_texture_dds"});

/// A model is whole without these two sorts of extension, even if its file requires one.
bool IsLightExtension(std::string_view name);
bool IsExtensionWithoutLooks(std::string_view name);

bool UsesExtension(const Json& root, std::string_view name);

}  // namespace galley::mesh::gltf
