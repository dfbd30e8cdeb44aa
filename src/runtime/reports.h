// The runtime's words: errors, and the leak report.
#pragma once

#include <deque>

#include "runtime/records.h"

namespace galley::runtime {

std::string NameOf(const Slot& slot, const LayerStack& mounted);

Error UnknownAsset(const AssetKey& key, const LayerStack& mounted);
Error DamagedCookedFile(const ManifestAsset& asset);
Error WrongKind(const ManifestAsset& asset, std::string_view kind);
Error TablesFull(std::string_view name);

/// Short enough not to allocate, since a frame may ask for them.
inline Error StaleHandle() {
  return {ErrorCode::kNotFound, "stale handle"};
}
inline Error NotReady() {
  return {ErrorCode::kBusy, "not ready"};
}

/// For an asset that is still loading when nothing more can happen.
Error Stalled(const Slot& slot, const std::deque<Pool>& pools, const LayerStack& mounted);

/// The slot has a fault.
Error Explain(const Slot& slot, const LayerStack& mounted);

std::string ReportLeaks(const Table<Ticket>& tickets, const LayerStack& mounted);

}  // namespace galley::runtime
