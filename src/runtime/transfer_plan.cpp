#include "runtime/transfer_plan.h"

namespace galley::runtime {
namespace {

/// The slices that fit this come in one read.
constexpr ByteSize kFirstRead = {std::uint64_t{32} * 1024};

/// Detail is taken from one asset for another only for this much gain, so that the two do not trade it for
/// ever.
constexpr float kLeastGain = 2;

/// All but the `missing` finest, and at least one.
std::uint32_t SlicesWithout(const ManifestAsset& asset, std::uint32_t missing) {
  return asset.SliceCount() - std::min(missing, asset.SliceCount() - 1);
}

float ValueOfSlice(const AssetEntry& entry, std::uint32_t slice) {
  const ManifestAsset& asset = entry.live->listing.asset;
  return entry.demand.priority /
         static_cast<float>(asset.SizeOfFirst(slice + 1).bytes - asset.SizeOfFirst(slice).bytes);
}

}  // namespace

std::optional<TransferPlan> PlanTransfer(const AssetEntry& entry) {
  Version* version = entry.Newest();
  const Demand& demand = entry.demand;
  if (version == nullptr || entry.transfer != nullptr || entry.fault || !demand.IsWanted())
    return std::nullopt;
  const ManifestAsset& asset = version->listing.asset;
  const std::uint32_t has = version->data.count;
  const std::uint32_t wanted = SlicesWithout(asset, demand.finest);
  const auto plan = [&](TransferKind kind, std::uint32_t count, float value) {
    return TransferPlan{kind, version, count, {static_cast<int>(kind), value, -entry.arrival}};
  };

  const TransferKind first_kind = demand.is_required ? TransferKind::kRequired : TransferKind::kOptional;
  if (has == 0) {
    std::uint32_t count = demand.is_whole ? wanted : 1;
    while (count < wanted && asset.SizeOfFirst(count + 1) <= kFirstRead) ++count;
    // A reload comes at the detail of what it replaces.
    if (const Version* live = entry.live; live != nullptr && !demand.is_whole)
      count = std::min(wanted, SlicesWithout(asset, live->listing.asset.SliceCount() - live->data.count));
    return plan(first_kind, count, demand.priority);
  }
  if (version != entry.live || has == wanted) return std::nullopt;
  if (has > wanted) return plan(TransferKind::kShed, wanted, 0);
  if (demand.is_whole) return plan(first_kind, wanted, demand.priority);
  if (asset.SizeOfFirst(has + 1) > entry.pool->SoftLimit()) return std::nullopt;
  return plan(TransferKind::kDetail, has + 1, ValueOfSlice(entry, has));
}

std::optional<Rank> RankAsVictim(const AssetEntry& entry) {
  const Demand& demand = entry.demand;
  if (entry.live == nullptr || entry.next != nullptr || entry.transfer != nullptr || !demand.IsWanted())
    return std::nullopt;
  const std::uint32_t has = entry.live->data.count;
  if (has > 1 && !demand.is_whole && !entry.fault)
    return Rank{static_cast<int>(VictimKind::kDetail), -ValueOfSlice(entry, has - 1), entry.arrival};
  if (!demand.is_required) return Rank{static_cast<int>(VictimKind::kAsset), -demand.priority, entry.arrival};
  return std::nullopt;
}

bool GivesWay(const Rank& victim, std::optional<float> worth) {
  return !worth ||
         (victim.tier == static_cast<int>(VictimKind::kDetail) && -victim.value < *worth / kLeastGain);
}

bool CanFree(const Pool& pool, ByteSize size, std::optional<float> worth) {
  int visits_left = 256;
  ByteSize found;
  pool.victims.Walk([&](const auto& victim) {
    if (found >= size || visits_left == 0 || !GivesWay(victim.rank, worth)) return false;
    --visits_left;
    const AssetEntry& entry = *victim.member;
    std::uint32_t kept = entry.live->data.count;
    while (kept > 1 && (!worth || ValueOfSlice(entry, kept - 1) < *worth / kLeastGain)) --kept;
    if (!worth && !entry.demand.is_required) kept = 0;
    const ManifestAsset& asset = entry.live->listing.asset;
    found += {asset.SizeOfFirst(entry.live->data.count).bytes - asset.SizeOfFirst(kept).bytes};
    return true;
  });
  return found >= size || visits_left == 0;
}

}  // namespace galley::runtime
