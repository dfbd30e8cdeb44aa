#include "dashboard/size_tree.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "base/stable_map.h"

namespace galley::dashboard {
namespace {

constexpr std::uint64_t kSmallestShare = 1500;  // A box is drawn if it is one part in this many of the map.
constexpr int kDeepestFolder = 4;

using Shipped = std::span<const IndexedAsset* const>;
using KindSizes = std::map<std::string_view, std::uint64_t>;

KindSizes SizesByKind(Shipped assets) {
  KindSizes sizes;
  for (const IndexedAsset* asset : assets) sizes[asset->kind.Name()] += asset->size.bytes;
  return sizes;
}

std::string_view LargestKind(const KindSizes& sizes) {
  const auto largest = std::ranges::max_element(sizes, {}, &KindSizes::value_type::second);
  return largest == sizes.end() ? std::string_view() : largest->first;
}

/// A folder or a source.
struct Branch {
  std::string_view path;
  bool is_folder = false;
  Shipped assets;
  std::uint64_t size = 0;
};

/// What lies directly in a folder. `assets` are in order of path, and the first `prefix_size` bytes of each
/// path are the folder's.
std::vector<Branch> BranchesOf(Shipped assets, std::size_t prefix_size) {
  std::vector<Branch> branches;
  for (std::size_t at = 0; at < assets.size(); ++at) {
    const std::string_view path = assets[at]->source->path;
    const std::string_view own = path.substr(0, path.find('/', prefix_size));
    if (branches.empty() || branches.back().path != own) branches.push_back({own, own != path});
    Branch& branch = branches.back();
    branch.assets = assets.subspan(at - branch.assets.size(), branch.assets.size() + 1);
    branch.size += assets[at]->size.bytes;
  }
  std::stable_sort(branches.begin(), branches.end(),
                   [](const Branch& a, const Branch& b) { return a.size > b.size; });
  return branches;
}

reports::Json DescribeBranches(Shipped assets, std::size_t prefix_size, std::uint64_t smallest, int depth) {
  reports::Json children = reports::Json::array();
  std::size_t rest_count = 0;
  std::uint64_t rest_size = 0;
  KindSizes rest_kinds;
  for (const Branch& branch : BranchesOf(assets, prefix_size)) {
    if (branch.size < smallest) {
      ++rest_count;
      rest_size += branch.size;
      for (const IndexedAsset* asset : branch.assets) rest_kinds[asset->kind.Name()] += asset->size.bytes;
      continue;
    }
    reports::Json child = {{"type", branch.is_folder ? "folder" : "source"},
                           {"path", branch.path},
                           {"size", branch.size},
                           {"kind", LargestKind(SizesByKind(branch.assets))}};
    if (branch.is_folder && depth < kDeepestFolder)
      child["children"] = DescribeBranches(branch.assets, branch.path.size() + 1, smallest, depth + 1);
    children.push_back(std::move(child));
  }
  if (rest_size > 0)
    children.push_back(
        {{"type", "rest"}, {"count", rest_count}, {"size", rest_size}, {"kind", LargestKind(rest_kinds)}});
  return children;
}

}  // namespace

reports::Json DescribeSizes(const AssetIndex& index, std::string_view folder) {
  const std::string prefix = folder.empty() ? "" : std::string(folder) + '/';
  StableMap<Hash, bool> counted;
  counted.Reserve(index.AssetCount());
  std::vector<const IndexedAsset*> shipped;
  std::uint64_t size = 0;
  for (const auto& [path, source] : index.GetSources()) {
    for (const IndexedAsset& asset : source.assets) {
      if (!source.HasCooked() || !counted.FindOrAdd(asset.output).second || !path.starts_with(prefix))
        continue;
      shipped.push_back(&asset);
      size += asset.size.bytes;
    }
  }
  return {{"size", size},
          {"kinds", SizesByKind(shipped)},
          {"children",
           DescribeBranches(shipped, prefix.size(), std::max<std::uint64_t>(size / kSmallestShare, 1), 1)}};
}

}  // namespace galley::dashboard
