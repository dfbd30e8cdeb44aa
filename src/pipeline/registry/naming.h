// How ids and names are made. A source's id is kept in its sidecar, but a sub-asset's id is worked out again
// by every cook, and games and other sources hold those. So how sub-assets get their ids can never change.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/config/sidecar.h"
#include "pipeline/registry/records.h"
#include "vfs/virtual_path.h"

namespace galley {

/// Returns the id for a source that has none. It comes from both the path and the bytes, so that two people
/// who add the same file agree, and two who add different files at one path do not. `attempt` counts from
/// zero, and passes over ids that are taken.
AssetId DeriveSourceId(AssetId id_namespace, const VirtualPath& path, const Hash& content,
                       std::uint32_t attempt = 0);

AssetId DeriveSubAssetId(AssetId source, const Kind& kind, std::string_view name);

/// The id of a draft's own asset, or of a variant of it, after any rename that the sidecar records.
AssetId IdOfDraft(AssetId source, const SidecarChoices& choices, const AssetDraft& draft,
                  std::string_view variant = {});

/// An asset's name within its source. Empty for the main asset.
std::string SubName(std::string_view origin, std::string_view variant);

/// `source_name`, or `<source_name>#<kind>/<sub-name>`.
std::string FullName(std::string_view source_name, const AssetRecord& asset);

/// As in `texture "wood"`, for messages.
std::string Describe(const Kind& kind, std::string_view sub_name);

}  // namespace galley
