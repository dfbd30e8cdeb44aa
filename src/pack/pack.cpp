#include "pack/pack.h"

#include <fmt/core.h>

#include <cassert>
#include <unordered_set>

#include "base/serial.h"
#include "formats/pak_names.h"
#include "pack/build_contents.h"
#include "pack/group_violations.h"
#include "pack/output_check.h"
#include "runtime/pak_files.h"

namespace galley {
namespace {

std::vector<StoredTile> TilesOf(const StoredContent& content) {
  std::vector<StoredTile> tiles;
  ChunkWalk walk(content);
  while (const PlacedChunk* placed = walk.Next()) {
    if (placed->place.rows > 1)
      tiles.push_back({placed->place,
                       {placed->chunk.stored_size},
                       placed->chunk.checksum ^ ChunkChecksum(placed->place, {})});
  }
  return tiles;
}

/// Divides a group's assets among as few parts as keep to `cap`. Equal bytes go into the first part that
/// needs them. Adds each asset to `report`.
Result<std::vector<PakRecipe>> FillParts(std::span<const ManifestAsset> assets, const Spool& spool,
                                         ByteSize headers, ByteSize cap, PackReport& report) {
  std::vector<PakRecipe> parts(1);
  std::unordered_set<Hash> stored;
  ByteSize size = headers;
  for (const ManifestAsset& asset : assets) {
    const bool stores = stored.insert(asset.output).second;
    SourcedContent bytes = spool.Find(asset.output);
    const ByteSize room = RoomFor(asset) + (stores ? RoomFor(bytes.content) : ByteSize{});
    if (headers + room > cap) {
      return Invalid(
          fmt::format("{} takes {} bytes, and a pak may have only {}", asset.name, room.bytes, cap.bytes),
          "raise max_size_mib under [pack] in galley.toml, or make the asset smaller");
    }
    if (size + room > cap) {
      parts.emplace_back();
      size = headers;
    }
    size += room;
    report.assets.push_back(stores
                                ? PackReport::Asset{asset, bytes.content.StoredSize(), TilesOf(bytes.content)}
                                : PackReport::Asset{asset});
    parts.back().assets.push_back(asset);
    if (stores) parts.back().contents.push_back(std::move(bytes));
  }
  return parts;
}

/// See `PakHeader::split`.
Hash SplitHash(const Hash& content, std::span<const PakRecipe> parts) {
  ByteWriter layout;
  layout.Write(content);
  for (const PakRecipe& part : parts) {
    layout.WriteVarint(part.assets.size());
    for (const ManifestAsset& asset : part.assets) layout.Write(asset.id);
  }
  return Hash::Of(layout.View());
}

/// Those of a group's outside references that `assets` make.
std::vector<PakOutsideReference> ReferencesMadeBy(std::span<const ManifestAsset> assets,
                                                  std::vector<PakOutsideReference> references) {
  std::unordered_set<AssetId> targets;
  for (const ManifestAsset& asset : assets) {
    for (const AssetId id : asset.dependencies.last(asset.on_demand_count)) targets.insert(id);
  }
  std::erase_if(references, [&](const PakOutsideReference& each) { return !targets.contains(each.id); });
  return references;
}

class BuildWriter {
 public:
  BuildWriter(BuildContents contents, const CookedAssets& cooked, const PackOptions& options, DiskPath folder,
              FolderUpdate& update, ThreadPool& pool)
      : contents_(std::move(contents)),
        cooked_(cooked),
        options_(options),
        folder_(std::move(folder)),
        update_(update),
        pool_(pool) {}

  /// The files are added in reverse, so that main.pak, without which there is no build, comes last.
  Result<PackReport> Run() {
    report_.build = contents_.build;
    for (auto group = options_.groups.rbegin(); group != options_.groups.rend(); ++group)
      GALLEY_TRY(WriteGroup(*group));
    std::ranges::reverse(report_.paks);
    GALLEY_TRY(RemoveRestOfOldBuild());
    GALLEY_TRY(update_.Commit());
    return std::move(report_);
  }

 private:
  Status WriteGroup(const PakGroup& group) {
    const auto found = contents_.groups.find(group.name);
    if (found == contents_.groups.end()) return {};
    const GroupContents& held = found->second;
    GALLEY_ASSIGN(auto scratch, update_.MakeScratchFile());
    GALLEY_ASSIGN(const Spool spool,
                  Spool::Fill(held.assets, group.compression, cooked_, std::move(scratch), pool_));
    const bool is_main = group.name == kMainGroup;
    const ByteSize headers = RoomForHeaders(is_main ? contents_.groups.size() - 1 : 0);
    GALLEY_ASSIGN(std::vector<PakRecipe> parts,
                  FillParts(held.assets, spool, headers, options_.size_cap, report_));

    const Hash split = SplitHash(held.content, parts);
    const auto part_count = static_cast<std::uint32_t>(parts.size());
    for (std::uint32_t part = part_count; part-- > 0;) {
      PakRecipe& recipe = parts[part];
      const bool starts_build = is_main && part == 0;
      recipe.identity = {.state = starts_build ? contents_.build : held.content,
                         .group = PakGroupName::Of(group.name),
                         .part = part,
                         .part_count = part_count};
      recipe.split = split;
      if (starts_build) recipe.groups = contents_.Records();
      recipe.outside_references = ReferencesMadeBy(recipe.assets, held.outside_references);
      GALLEY_TRY(WritePart(recipe));
    }
    return {};
  }

  Status WritePart(const PakRecipe& recipe) {
    const std::string name = PakFileName(recipe.identity.Group(), recipe.identity.part);
    GALLEY_TRY(CheckMayReplace(folder_ / name, recipe.identity));
    GALLEY_ASSIGN(DraftFile * file, update_.Add(name));
    GALLEY_ASSIGN(const ByteSize size, WritePak(recipe, *file));
    report_.paks.push_back({name, recipe.assets.size(), size});
    return {};
  }

  /// Removes the paks that `pack` wrote for the build that is being replaced, and that the new one lacks.
  Status RemoveRestOfOldBuild() {
    GALLEY_ASSIGN(const auto listing, ListFolder(folder_));
    const Result<Layer> old_main = runtime::OpenPak(folder_ / PakFileName(kMainGroup, 0));
    for (const std::string& name : PakNames(*listing)) {
      if (std::ranges::count(report_.paks, name, &PackReport::Pak::name) > 0) continue;
      const Result<Layer> old = runtime::OpenPak(folder_ / name);
      if (old_main && old && WasWrittenWith(*old, name, *old_main)) {
        update_.Remove(name);
      } else {
        report_.other_paks.push_back(name);
      }
    }
    return {};
  }

  bool WasWrittenWith(const Layer& pak, const std::string& name, const Layer& main) const {
    const PakIdentity& identity = pak.pak->Identity();
    if (pak.IsPatch() || name != PakFileName(identity.Group(), identity.part) ||
        !CheckMayReplace(folder_ / name, identity))
      return false;
    const std::array<MainChain, 1> build = {{{main}}};
    return !main.IsPatch() && MatchPaks(build, std::span(&pak, 1)).unused.empty();
  }

  const BuildContents contents_;
  const CookedAssets& cooked_;
  const PackOptions& options_;
  const DiskPath folder_;
  FolderUpdate& update_;
  ThreadPool& pool_;
  PackReport report_;
};

}  // namespace

Result<PackReport> PackAssets(std::span<const ShippedAsset> shipped, const CookedAssets& cooked,
                              const PackOptions& options, const DiskPath& folder, ThreadPool& pool) {
  assert(options.groups[kMainGroupIndex].name == kMainGroup);
  assert(FindGroupViolations(shipped, options).empty());
  std::vector<GroupedAsset> assets;
  for (const ShippedAsset& each : shipped) assets.push_back({each.asset, options.groups[each.group].name});
  GALLEY_ASSIGN(const auto update, FolderUpdate::Begin(folder, kPakSuffix));
  return BuildWriter(DescribeBuild(assets), cooked, options, folder, *update, pool).Run();
}

}  // namespace galley
