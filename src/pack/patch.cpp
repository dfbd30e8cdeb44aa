#include "pack/patch.h"

#include <cassert>
#include <deque>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "base/byte_io.h"
#include "formats/pak_names.h"
#include "pack/changed_chunks.h"
#include "pack/cooked_assets.h"
#include "pack/mounted_build.h"
#include "pack/output_check.h"
#include "pack/pak_writer.h"
#include "runtime/content_reader.h"
#include "runtime/pak_files.h"

namespace galley {
namespace {

bool IsVersion1Patch(const Layer& layer) {
  return layer.IsPatch() && layer.pak->IsVersion1();
}

/// A patch of version 1 does not say which group each of its assets is in.
bool MixesGroups(const Layer& layer, const LayerStack& build) {
  return IsVersion1Patch(layer) && std::ranges::any_of(build.Layers(), [](const Layer& each) {
           return !each.pak->Identity().IsMain();
         });
}

/// What every player of one group of the old build is sure to have. One player may have reached that build
/// through patches and another by a fresh install, so this only counts what the build itself uses, and not
/// bytes that merely remain in its older files.
class InstalledGroup {
 public:
  InstalledGroup(const LayerStack& build, const GroupContents& group) {
    for (const ManifestAsset& asset : group.assets) {
      if (MixesGroups(*build.Find(asset.id).value().layer, build)) continue;
      entries_.emplace(asset.id, VisibleHash(asset));
      users_.emplace(asset.output, &asset);
    }
  }

  bool HasEntry(const ManifestAsset& asset) const {
    const auto entry = entries_.find(asset.id);
    return entry != entries_.end() && entry->second == VisibleHash(asset);
  }

  bool HasVersionOf(AssetId id) const { return entries_.contains(id); }

  /// The bytes must also be cut into chunks that end where the asset's slices do.
  bool HasBytes(const ManifestAsset& asset) const {
    const auto [first, last] = users_.equal_range(asset.output);
    return std::any_of(first, last, [&](const auto& user) {
      return asset.slices.empty() || std::ranges::equal(BytesOf(user.second->slices), BytesOf(asset.slices));
    });
  }

 private:
  std::unordered_map<AssetId, Hash> entries_;
  std::unordered_multimap<Hash, const ManifestAsset*> users_;
};

struct NewContent {
  FoundContent found;  ///< Where the new build has it.
  SourcedContent shipped;
};

class UpdateWriter {
 public:
  struct Build {
    const LayerStack& stack;
    BuildContents contents;
  };

  UpdateWriter(Build old_build, Build new_build, DiskPath output)
      : old_(std::move(old_build)), new_(std::move(new_build)), output_(std::move(output)) {}

  Result<PatchReport> Run() {
    GALLEY_ASSIGN(const std::vector<PakRecipe> recipes, PlanPatches());
    for (const PakRecipe& recipe : recipes) GALLEY_TRY(CheckOutput(recipe.identity));
    GALLEY_ASSIGN(const auto update, FolderUpdate::Begin(output_.Parent(), kPakSuffix));
    // A game only uses the patches of the other groups once it has the one for main, so that is added last.
    for (auto recipe = recipes.rbegin(); recipe != recipes.rend(); ++recipe) {
      const DiskPath file = PathFor(recipe->identity.Group());
      GALLEY_ASSIGN(DraftFile * draft, update->Add(file.Name()));
      GALLEY_ASSIGN(const ByteSize size, WritePak(*recipe, *draft));
      report_.files.insert(report_.files.begin(), {file.Text(), std::string(recipe->identity.Group()), size});
      report_.size += size;
    }
    GALLEY_TRY(RemoveRestOfEarlierUpdate(*update));
    GALLEY_TRY(update->Commit());
    return std::move(report_);
  }

 private:
  /// The patch for main comes first.
  Result<std::vector<PakRecipe>> PlanPatches() {
    std::vector<PakRecipe> recipes;
    GALLEY_ASSIGN(recipes.emplace_back(), PlanMainPatch());
    for (const auto& [name, group] : new_.contents.groups) {
      const auto before = old_.contents.groups.find(name);
      if (before == old_.contents.groups.end()) {
        report_.new_groups.push_back(name);
      } else if (name != kMainGroup && before->second.content != group.content) {
        GALLEY_ASSIGN(recipes.emplace_back(), PlanGroupPatch(name));
      }
    }
    for (const auto& [name, group] : old_.contents.groups) {
      if (!new_.contents.groups.contains(name)) report_.removed_groups.push_back(name);
      for (const ManifestAsset& asset : group.assets) {
        const std::optional<ListedAsset> now = new_.stack.Find(asset.id);
        report_.removed += now ? 0 : 1;
        if (now && name != kMainGroup && now->layer->pak->Identity().IsMain() && !asset.source.empty())
          report_.moved_to_main[name].emplace_back(now->asset.name);
      }
    }
    return recipes;
  }

  Result<PakRecipe> PlanMainPatch() {
    GALLEY_ASSIGN(PakRecipe recipe, PlanGroupPatch(std::string(kMainGroup)));
    recipe.identity.base = old_.contents.build;
    recipe.identity.state = new_.contents.build;
    recipe.groups = new_.contents.Records();
    for (PakGroupRecord& record : recipe.groups) {
      const auto before = old_.contents.groups.find(record.name.Text());
      if (before != old_.contents.groups.end()) record.base_content = before->second.content;
    }
    return recipe;
  }

  Result<PakRecipe> PlanGroupPatch(const std::string& name) {
    const GroupContents& before = old_.contents.groups.at(name);
    const GroupContents& after = new_.contents.groups.at(name);
    PakRecipe recipe{
        .identity = {.state = after.content, .base = before.content, .group = PakGroupName::Of(name)},
        .outside_references = after.outside_references};
    const InstalledGroup installed(old_.stack, before);
    std::unordered_set<AssetId> remaining;
    std::unordered_set<Hash> stored;
    std::vector<NewContent> contents;
    for (const ManifestAsset& asset : after.assets) {
      remaining.insert(asset.id);
      if (installed.HasEntry(asset)) continue;
      recipe.assets.push_back(asset);
      ByteSize size;
      if (!installed.HasBytes(asset) && stored.insert(asset.output).second) {
        GALLEY_ASSIGN(contents.emplace_back(), ContentToShip(asset, installed));
        size = contents.back().shipped.content.StoredSize();
      }
      Count(asset, size);
    }
    for (const ManifestAsset& asset : before.assets) {
      if (!remaining.contains(asset.id)) recipe.removals.push_back(asset.id);
    }

    // The bytes keep the new build's load order.
    std::ranges::stable_sort(contents, {}, [](const NewContent& each) {
      const FoundContent& found = each.found;
      return std::tuple(found.layer, found.content.chunks.empty() ? 0 : found.content.chunks.front().offset);
    });
    for (NewContent& each : contents) recipe.contents.push_back(std::move(each.shipped));
    return recipe;
  }

  /// Checks the asset's bytes in the new build, and leaves out the chunks that its installed version has.
  Result<NewContent> ContentToShip(const ManifestAsset& asset, const InstalledGroup& installed) {
    const ListedAsset listed = new_.stack.Find(asset.id).value();
    const std::optional<FoundContent> found = new_.stack.FindContent(listed);
    if (found && found->content.Inherits())
      return Unsupported(
          found->layer->path + ": a patch holds only the changed parts of " + std::string(asset.name),
          "give the new build as `galley pack` wrote it, without patches");
    const Result<Bytes> bytes =
        found && found->content.Fits(asset) ? runtime::ReadContent(new_.stack, *found) : DamagedChunk();
    if (!found || !bytes)
      return Within((found ? found->layer : listed.layer)->path + ": " + std::string(asset.name),
                    bytes.GetError());
    NewContent content = {*found, {found->content, runtime::ReaderOf(*found->layer), found->layer->path}};
    if (const std::optional<OldVersion> old =
            installed.HasVersionOf(asset.id) ? ReadOldVersion(asset.id) : std::nullopt)
      content.shipped = changes_.emplace_back(content.shipped, *bytes, SliceEndsOf(asset), *old).Content();
    return content;
  }

  /// Returns nothing if the old build is damaged there. The asset then ships whole.
  std::optional<OldVersion> ReadOldVersion(AssetId id) const {
    const ListedAsset listed = old_.stack.Find(id).value();
    const std::optional<FoundContent> found = old_.stack.FindContent(listed);
    Result<Bytes> bytes = found ? runtime::ReadContent(old_.stack, *found) : DamagedChunk();
    if (!bytes) return std::nullopt;
    return OldVersion{listed.asset.output, *std::move(bytes), SliceEndsOf(listed.asset)};
  }

  void Count(const ManifestAsset& asset, ByteSize size) {
    const std::optional<ListedAsset> before = old_.stack.Find(asset.id);
    const auto count = [&](PatchReport::Share& share) { share = {share.assets + 1, share.size + size}; };
    count(before ? report_.changed : report_.added);
    if (before && before->asset.inputs == asset.inputs && before->asset.output != asset.output)
      count(report_.by_tools);
  }

  DiskPath PathFor(std::string_view group) const { return DiskPath(PatchFileName(output_.Text(), group)); }

  Status CheckOutput(const PakIdentity& identity) const {
    const DiskPath file = PathFor(identity.Group());
    const Result<DiskPath> real = RealPath(file);
    for (const LayerStack* build : {&old_.stack, &new_.stack}) {
      for (const Layer& layer : build->Layers()) {
        if (const Result<DiskPath> input = RealPath(DiskPath(layer.path)); real && input && *real == *input)
          return Invalid(file.Text() + " is part of a build that the patch is made from",
                         "give -o another name");
      }
    }
    return CheckMayReplace(file, identity);
  }

  /// An earlier run with the same output may have written patches for groups that now have none.
  Status RemoveRestOfEarlierUpdate(FolderUpdate& update) const {
    GALLEY_ASSIGN(const auto listing, ListFolder(output_.Parent()));
    const std::string_view stem = output_.Name().substr(0, output_.Name().size() - kPakSuffix.size());
    for (const std::string& name : PakNames(*listing)) {
      if (!name.starts_with(stem)) continue;
      const Result<Layer> earlier = runtime::OpenPak(output_.Parent() / name);
      if (!earlier || !earlier->IsPatch()) continue;
      const PakIdentity& identity = earlier->pak->Identity();
      if (name == PathFor(identity.Group()).Name() && CheckOutput(identity) &&
          std::ranges::count(report_.files, identity.Group(), &PatchReport::File::group) == 0)
        update.Remove(name);
    }
    return {};
  }

  const Build old_;
  const Build new_;
  const DiskPath output_;
  std::deque<ChangedChunks> changes_;  ///< The recipes point into these.
  PatchReport report_;
};

}  // namespace

Result<PatchReport> WritePatches(const LayerStack& old_build, const LayerStack& new_build,
                                 const DiskPath& output) {
  assert(output.Name().ends_with(kPakSuffix));
  for (const Layer& layer : new_build.Layers()) {
    if (MixesGroups(layer, new_build))
      return Unsupported(
          layer.path + ": a patch of format version 1 does not say which group its assets are in",
          "give the new build as `galley pack` wrote it, without patches");
  }
  GALLEY_ASSIGN(BuildContents old_contents, DescribeMountedBuild(old_build));
  GALLEY_ASSIGN(BuildContents new_contents, DescribeMountedBuild(new_build));
  return UpdateWriter({old_build, std::move(old_contents)}, {new_build, std::move(new_contents)}, output)
      .Run();
}

}  // namespace galley
