#include <cassert>

#include "runtime/reports.h"

namespace galley::runtime {
namespace {

std::string NameOfId(AssetId id, const LayerStack& mounted) {
  const std::optional<ListedAsset> listed = mounted.Find(id);
  return listed ? std::string(listed->asset.name) : id.ToString();
}

Error InCycle(const std::string& name) {
  return Invalid(name + ": its references form a cycle", "mount builds that belong together");
}

Error ExplainCulprit(const Fault& fault, const LayerStack& mounted) {
  const std::string name = NameOfId(fault.culprit, mounted);
  switch (fault.cause) {
    case Fault::Cause::kUnlisted:
      return UnknownAsset(fault.culprit, mounted);
    case Fault::Cause::kCycle:
      return InCycle(name);
    case Fault::Cause::kTablesFull:
      return TablesFull(name);
    case Fault::Cause::kTooBig:
      return Invalid(name + " is larger than its pool's whole budget",
                     "raise the budget, or stream it instead of loading it whole");
    case Fault::Cause::kNoRoomToReload:
      return {ErrorCode::kBusy, name + ": its pool has no room for the new version beside the old",
              "raise the budget"};
    case Fault::Cause::kError:
      return *fault.error;
    default:
      return {ErrorCode::kBusy, name + " is optional, and its pool has no room for it"};
  }
}

std::string HolderOf(const Request& request) {
  if (request.owner != nullptr) return "a lease of " + std::string(request.owner->name.data());
  return std::to_string(request.references) + (request.references == 1 ? " handle from " : " handles from ") +
         request.site.file + (request.site.line > 0 ? ':' + std::to_string(request.site.line) : "");
}

}  // namespace

std::string NameOf(const AssetEntry& entry, const LayerStack& mounted) {
  return entry.Newest() != nullptr ? std::string(entry.Newest()->listing.asset.name)
                                   : NameOfId(entry.id, mounted);
}

Error UnknownAsset(const AssetKey& key, const LayerStack& mounted) {
  if (const auto group = key.is_id ? mounted.FindAbsentGroup(key.id) : std::nullopt) {
    return {ErrorCode::kNotInstalled,
            "the asset " + key.id.ToString() + " is in the group " + std::string(*group) +
                ", which is not installed",
            "install and mount that group's paks, then ask again"};
  }
  return NotFound(
      key.is_id           ? "no asset has the id " + key.id.ToString()
      : !key.text.empty() ? "no asset is called \"" + std::string(key.text) + '"'
                          : "no asset has the name whose hash is " + std::to_string(key.name.hash),
      mounted.Layers().empty() ? "nothing is mounted: call Mount first"
                               : "`galley list` shows what there is; `pack --root` ships only some of it");
}

Error DamagedCookedFile(const ManifestAsset& asset) {
  return Invalid("its cooked file " + asset.output.ToString() + " is damaged", "cook the project again");
}

Error WrongKind(const ManifestAsset& asset, std::string_view kind) {
  return Invalid(std::string(asset.name) + " is of kind " + std::string(asset.kind) + ", not " +
                 std::string(kind));
}

Error TablesFull(std::string_view name) {
  return {ErrorCode::kBusy, std::string(name) + ": too many assets, references or requests are live",
          "raise RuntimeOptions::max_assets"};
}

Error Stalled(const AssetEntry& entry, const std::deque<Pool>& pools, const LayerStack& mounted) {
  const std::string name = NameOf(entry, mounted);
  for (const Pool& pool : pools) {
    if (pool.waiting.Top() == nullptr || pool.waiting.Top()->member->demand.priority != Demand::kUrgent)
      continue;
    return {ErrorCode::kBusy,
            name + ": there is no room for " + NameOf(*pool.waiting.Top()->member, mounted) + ", with " +
                std::to_string(pool.usage.used.bytes) + " of its pool's " +
                std::to_string(pool.usage.budget.bytes) + " bytes in use",
            "stream it, so that Update can make room; or release assets and call CollectAll"};
  }
  return InCycle(name);
}

Error Explain(const AssetEntry& entry, const LayerStack& mounted) {
  assert(entry.fault);
  const Error error = ExplainCulprit(entry.fault, mounted);
  return entry.fault.culprit == entry.id ? error : Within(NameOf(entry, mounted), error);
}

std::string ReportLeaks(const Table<Request>& requests, const LayerStack& mounted) {
  std::vector<std::string> lines;
  for (std::uint32_t index = 0; index < requests.Reach(); ++index) {
    const Request* request = requests.At(index);
    if (request == nullptr) continue;
    std::string& line = lines.emplace_back(NameOf(*request->entry, mounted) + ": " + HolderOf(*request));
    if (const Version* live = request->entry->live) {
      line += "; " + std::to_string(live->listing.asset.SizeOfFirst(live->data.count).bytes) + " bytes";
      if (live->linked > 0)
        line += ", and " + std::to_string(live->linked) + (live->linked == 1 ? " reference" : " references");
    }
  }
  std::ranges::sort(lines);
  std::string report;
  for (const std::string& line : lines) report += line + '\n';
  return report;
}

}  // namespace galley::runtime
