// The policy of streaming: what an asset should read or shed next, and how that ranks.
#pragma once

#include <optional>

#include "runtime/records.h"

namespace galley::runtime {

/// As `Rank::tier`, so the last goes first.
enum class StepKind : std::uint8_t {
  kDetail,    ///< One more slice, ranked by priority for each byte.
  kOptional,  ///< The first slices of what may be skipped.
  kRequired,
  kShed,
};

struct StepPlan {
  StepKind kind = StepKind::kDetail;
  Version* version = nullptr;
  std::uint32_t count = 0;  ///< The slices that it has afterwards.
  Rank rank;

  ByteSize NewBytes() const {
    const ManifestAsset& asset = version->listing.asset;
    return {asset.SizeOfFirst(count).bytes - asset.SizeOfFirst(std::min(count, version->data.count)).bytes};
  }
};

std::optional<StepPlan> PlanStep(const Slot& slot);

/// As `Rank::tier`: detail goes before whole assets.
enum class Sacrifice : std::uint8_t { kAsset, kDetail };

/// Its value is the negative of what would be lost. Nothing if it has nothing to give.
std::optional<Rank> RankAsVictim(const Slot& slot);

/// Whether a victim would give way. With a `worth`, a priority for each byte, no whole asset does, and no
/// detail that is worth nearly as much.
bool GivesWay(const Rank& victim, std::optional<float> worth);

/// Whether those that give way have `size` between them. It stops counting at some hundreds, and then says
/// yes.
bool CanFree(const Pool& pool, ByteSize size, std::optional<float> worth);

}  // namespace galley::runtime
