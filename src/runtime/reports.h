// Writes the runtime's error messages and its leak report.
#pragma once

#include <deque>

#include "runtime/records.h"

namespace galley::runtime {

std::string NameOf(const AssetEntry& entry, const LayerStack& mounted);

Error UnknownAsset(const AssetKey& key, const LayerStack& mounted);
Error DamagedCookedFile(const ManifestAsset& asset);
Error WrongKind(const ManifestAsset& asset, std::string_view kind);
Error TablesFull(std::string_view name);

/// These messages are short enough not to allocate, because a game may get them every frame.
inline Error StaleHandle() {
  return {ErrorCode::kNotFound, "stale handle"};
}
inline Error NotReady() {
  return {ErrorCode::kBusy, "not ready"};
}

/// Returns the error for an asset that is still loading although no more progress is possible.
Error Stalled(const AssetEntry& entry, const std::deque<Pool>& pools, const LayerStack& mounted);

/// Returns the error for an entry's fault. The entry must have one.
Error Explain(const AssetEntry& entry, const LayerStack& mounted);

std::string ReportLeaks(const Table<Request>& requests, const LayerStack& mounted);

}  // namespace galley::runtime
