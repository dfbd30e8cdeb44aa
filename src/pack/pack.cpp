#include "pack/pack.h"

#include <fmt/core.h>

#include <unordered_set>

#include "formats/layer_stack.h"
#include "pack/pak_writer.h"

namespace galley {
namespace {

/// The group that stores each content: the main one, if several need it.
using Holders = std::unordered_map<Hash, std::size_t>;

Holders ChooseHolders(std::span<const ShippedAsset> shipped) {
  Holders holders;
  for (const auto& [asset, group] : shipped) {
    if (const auto [holder, is_new] = holders.emplace(asset.output, group); holder->second != group)
      holder->second = 0;
  }
  return holders;
}

std::vector<SpoolItem> ItemsOf(std::span<const ShippedAsset> shipped, const Holders& holders,
                               const PackOptions& options) {
  std::vector<SpoolItem> items;
  std::unordered_map<Hash, std::size_t> places;
  for (const ShippedAsset& each : shipped) {
    const auto [place, is_new] = places.emplace(each.asset.output, items.size());
    if (is_new) items.push_back({&each.asset, {}, options.groups[holders.at(each.asset.output)].compression});
    for (const ManifestSlice& slice : each.asset.slices) items[place->second].cuts.push_back(slice.info.end);
  }
  return items;
}

Result<std::vector<PakRecipe>> FillParts(std::size_t group, std::span<const ShippedAsset> shipped,
                                         const Holders& holders, const Spool& spool, ByteSize cap) {
  std::vector<PakRecipe> parts(1);
  std::unordered_set<Hash> stored;
  ByteSize size = RoomForHeaders();
  for (const ShippedAsset& each : shipped) {
    const bool lists = each.group == group;
    const bool stores = holders.at(each.asset.output) == group && stored.insert(each.asset.output).second;
    if (!lists && !stores) continue;
    const StoredContent content = spool.Find(each.asset.output);
    const ByteSize room =
        (lists ? RoomFor(each.asset) : ByteSize{}) + (stores ? RoomFor(content) : ByteSize{});
    if (RoomForHeaders() + room > cap) {
      return Invalid(fmt::format("{} takes {} bytes, and a pak may have only {}", each.asset.name, room.bytes,
                                 cap.bytes),
                     "raise max_size_mib under [pack] in galley.toml, or make the asset smaller");
    }
    if (size + room > cap) {
      parts.emplace_back();
      size = RoomForHeaders();
    }
    size += room;
    if (lists) parts.back().assets.push_back(each.asset);
    if (stores) parts.back().contents.push_back(content);
  }
  if (group > 0 && parts.front().assets.empty()) parts.clear();
  return parts;
}

/// By name. Nothing for a file that is no pak.
std::vector<std::pair<std::string, std::optional<PakIdentity>>> PaksIn(const Mount& folder) {
  std::vector<std::pair<std::string, std::optional<PakIdentity>>> paks;
  const auto listing = folder.List({});
  for (const std::string& name : listing ? PakNames(**listing) : std::vector<std::string>()) {
    const auto mapping = folder.Map(VirtualPath::Trusted(name));
    const Result<PakView> pak = mapping ? PakView::Open((*mapping)->View()) : mapping.GetError();
    paks.emplace_back(name, pak ? std::optional(pak->Identity()) : std::nullopt);
  }
  return paks;
}

/// Puts the new paks in place, and removes those of the build that they replace.
Status ReplaceBuild(Mount& out, std::span<const std::unique_ptr<FileWriter>> files, PackReport& report) {
  const auto before = PaksIn(out);
  Hash old_build;
  for (const auto& [name, identity] : before) {
    if (identity && name == PakFileName(kMainGroup, 0)) old_build = identity->build;
  }
  for (const auto& file : files) GALLEY_TRY(file->Commit());
  for (const auto& [name, identity] : before) {
    if (std::ranges::count(report.paks, name, &PackReport::Pak::name) > 0) continue;
    if (identity && !identity->IsPatch() && identity->build == old_build) {
      GALLEY_TRY(out.Remove(VirtualPath::Trusted(name)));
    } else {
      report.other_paks.push_back(name);
    }
  }
  return {};
}

}  // namespace

Result<PackReport> PackAssets(const OverlaidManifest& manifest, const Mount& game_data,
                              const PackOptions& options, Mount& out, ThreadPool& pool) {
  GALLEY_ASSIGN(const std::vector<ShippedAsset> shipped, SelectAssets(manifest, options));
  const Holders holders = ChooseHolders(shipped);
  GALLEY_ASSIGN(auto spool_file, out.BeginWrite(VirtualPath::Trusted("spool")));
  GALLEY_ASSIGN(const Spool spool,
                Spool::Fill(ItemsOf(shipped, holders, options), game_data, std::move(spool_file), pool));

  PackReport report;
  std::vector<ManifestAsset> assets;
  std::unordered_set<Hash> counted;
  for (const ShippedAsset& each : shipped) {
    assets.push_back(each.asset);
    report.assets.push_back({each.asset, counted.insert(each.asset.output).second
                                             ? spool.Find(each.asset.output).StoredSize()
                                             : ByteSize{}});
  }
  report.build = BuildHash(assets);

  std::vector<std::unique_ptr<FileWriter>> files;
  for (std::size_t group = 0; group < options.groups.size(); ++group) {
    GALLEY_ASSIGN(std::vector<PakRecipe> parts, FillParts(group, shipped, holders, spool, options.size_cap));
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
      PakIdentity& identity = parts[part].identity;
      identity = {
          .build = report.build, .part = part, .part_count = static_cast<std::uint32_t>(parts.size())};
      options.groups[group].name.copy(identity.group.data(), identity.group.size());
      const std::string name = PakFileName(identity.Group(), part);
      GALLEY_ASSIGN(files.emplace_back(), out.BeginWrite(VirtualPath::Trusted(name)));
      GALLEY_ASSIGN(const ByteSize size, WritePak(parts[part], *files.back()));
      report.paks.push_back({name, parts[part].assets.size(), size});
    }
  }
  GALLEY_TRY(ReplaceBuild(out, files, report));
  return report;
}

}  // namespace galley
