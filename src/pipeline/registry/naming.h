// How ids and names are made. Sidecars and games hold the results, so none of this can ever change.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/config/sidecar.h"
#include "pipeline/registry/records.h"
#include "vfs/virtual_path.h"

namespace galley {

/// `attempt` counts from zero, and steps past ids that are taken.
AssetId DeriveSourceId(AssetId id_namespace, const VirtualPath& path, std::uint32_t attempt);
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
