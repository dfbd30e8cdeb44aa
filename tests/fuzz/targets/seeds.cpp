#include "fuzz/targets/seeds.h"

#include <set>

#include "formats/manifest.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::fuzz {

std::filesystem::path Frozen(std::string_view path, int number) {
  return test::TestsFolder() / "frozen" / std::to_string(number) / path;
}

std::vector<Bytes> FilesIn(const std::filesystem::path& folder) {
  std::error_code absent;
  const std::filesystem::directory_iterator listing(test::TestsFolder() / "fuzz" / folder, absent);
  std::vector<Bytes> files;
  for (const auto& file : std::set<std::filesystem::path>(begin(listing), end(listing)))
    files.push_back(test::ReadBytes(file));
  return files;
}

std::vector<Bytes> CookedSeeds(std::string_view kind) {
  std::set<Hash> seen;
  std::vector<Bytes> seeds;
  for (const std::filesystem::path& folder :
       {Frozen("cooked/desktop"), Frozen("cooked/mobile"), Frozen("cooked/desktop", 3)}) {
    const Bytes file = test::ReadBytes(folder / kManifestFile);
    const ManifestView manifest = test::Ok(ManifestView::Open(file));
    for (std::size_t row = 0; row < manifest.Count(); ++row) {
      const ManifestAsset asset = manifest.At(row);
      if (asset.kind == kind && seen.insert(asset.output).second)
        seeds.push_back(test::ReadBytes(folder / asset.output.ToString()));
    }
  }
  return seeds;
}

}  // namespace galley::fuzz
