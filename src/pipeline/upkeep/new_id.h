// What `galley new-id` does.
#pragma once

#include "pipeline/query/inspection.h"

namespace galley {

struct IdChange {
  AssetId old_id;  ///< What the sidecar held. Nil if it held none.
  AssetId new_id;
  std::optional<VirtualPath> holder;   ///< Another source whose sidecar has the old id.
  std::vector<VirtualPath> referrers;  ///< The sources that referred to the old id at their last cook.
};

/// Writes a fresh id in the source's sidecar, as text, and waits for the disk. The id comes from the old id,
/// the path and the content, so two people who settle the same clash in the same way agree.
Result<IdChange> GiveFreshId(const Inspection& inspection, const VirtualPath& path);

}  // namespace galley
