// The policy of streaming: what an asset should read or shed next, and how that ranks.
#pragma once

#include <optional>

#include "runtime/records.h"

namespace galley::runtime {

/// Serves as `Rank::tier`, so the last of these is started first.
enum class TransferKind : std::uint8_t {
  kDetail,    ///< One more slice, ranked by priority for each byte.
  kOptional,  ///< The first slices of what may be skipped.
  kRequired,
  kShed,
};

struct TransferPlan {
  TransferKind kind = TransferKind::kDetail;
  Version* version = nullptr;
  std::uint32_t count = 0;  ///< How many slices the version has afterwards.
  Rank rank;

  ByteSize NewBytes() const {
    const ManifestAsset& asset = version->listing.asset;
    return {asset.SizeOfFirst(count).bytes - asset.SizeOfFirst(std::min(count, version->data.count)).bytes};
  }
};

std::optional<TransferPlan> PlanTransfer(const AssetEntry& entry);

/// What an asset can give up. It serves as `Rank::tier`, so detail is given up before any whole asset.
enum class VictimKind : std::uint8_t { kAsset, kDetail };

/// Ranks what the asset could give up, with the negative of its worth as the value. Returns nothing if the
/// asset has nothing to give.
std::optional<Rank> RankAsVictim(const AssetEntry& entry);

/// Returns whether a victim must give way to a transfer. Every victim gives way to a required one, which has
/// no `worth`. Otherwise `worth` is the transfer's priority for each byte, and only detail that is worth less
/// than half as much gives way.
bool GivesWay(const Rank& victim, std::optional<float> worth);

/// Returns whether the victims that give way could free `size` between them. To bound its time it looks at no
/// more than 256, and returns true if that was not enough to tell.
bool CanFree(const Pool& pool, ByteSize size, std::optional<float> worth);

}  // namespace galley::runtime
