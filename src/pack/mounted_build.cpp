#include "pack/mounted_build.h"

#include <cassert>

#include "formats/pak_names.h"

namespace galley {

Result<BuildContents> DescribeMountedBuild(const LayerStack& stack) {
  constexpr const char* kHelp =
      "put every group of one build in the folder, and no other pak but its patches";
  assert(stack.Builds().size() <= 1);
  if (stack.Builds().empty()) {
    assert(!stack.Layers().empty() || !stack.Unused().empty());
    const std::string& pak =
        stack.Layers().empty() ? stack.Unused().front().path : stack.Layers().front().path;
    return NotFound(pak + ": there is no main.pak beside it", kHelp);
  }

  std::vector<ManifestAsset> assets;
  std::vector<GroupedAsset> grouped;
  for (const auto& [asset, layer] : stack.Assets()) {
    assets.push_back(asset);
    grouped.push_back({asset, layer->pak->Identity().Group()});
  }
  // A patch of version 1 may hide every asset of a group's pak. The group's owners still have that pak.
  std::vector<std::string_view> hidden_groups;
  for (const Layer& layer : stack.Layers()) {
    if (stack.Builds().front().back().pak->IsVersion1())
      hidden_groups.push_back(layer.pak->Identity().Group());
  }
  BuildContents contents = DescribeBuild(grouped, hidden_groups);

  const Layer& newest = stack.Builds().front().back();
  for (const PakGroupRecord& record : newest.pak->Groups()) {
    if (!contents.groups.contains(record.name.Text()))
      return NotFound(newest.path + ": its build has the group " + std::string(record.name.Text()) +
                          ", but " + PakFileName(record.name.Text(), 0) + " is not beside it",
                      kHelp);
  }
  const Hash& build = newest.pak->Identity().state;
  if (contents.build != build && VisibleHash(assets) != build)
    return Invalid(newest.path + ": the paks beside it are not all of its build, or not only", kHelp);
  contents.build = build;
  return contents;
}

}  // namespace galley
