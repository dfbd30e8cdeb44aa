// Product edges: a cook that reads the canonical data of what its asset refers to. See
// `StepInfo::input_kinds`.
#pragma once

#include <span>

#include "pipeline/registry/records.h"
#include "vfs/virtual_path.h"

namespace galley {

struct Project;
struct SourceEntry;
struct SourceLinks;

/// A CookInput that has not been loaded.
struct PlannedInput {
  Kind kind;
  Hash product;
  std::vector<std::optional<std::size_t>> slots;
  VirtualPath source;
  bool product_is_source = false;
};

/// Returns a digest of all that another source's cook can learn from `asset`.
Hash ProductAnswer(const AssetRecord& asset);

bool ReadsProducts(const Project& project, const ImportResult& import);

/// For each of the record's drafts: itself and then what its cook reads, or nothing if that reads no other.
/// Sets `record.product_reads`. `links` must have no error.
std::vector<std::vector<PlannedInput>> PlanInputs(Project& project, const SourceEntry& entry,
                                                  SourceRecord& record, const SourceLinks& links);

/// Of all that a cook can learn from them.
Hash DigestOf(std::span<const PlannedInput> inputs);

/// What to call the first asset that is no longer as it was read. Nothing if all are.
std::optional<std::string> FindChangedProduct(Project& project, std::span<const ProductRead> reads);

}  // namespace galley
