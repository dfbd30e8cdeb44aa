#include "cli/pak_folder.h"

#include "platform/files.h"

namespace galley::cli {
namespace {

Result<Layer> OpenPak(const DiskPath& path) {
  GALLEY_ASSIGN(auto mapping, MapFile(path));
  return PakLayer(path.Text(), std::move(mapping));
}

}  // namespace

std::vector<Error> AddPaks(const std::string& path, LayerStack& stack) {
  const auto listing = ListFolder(DiskPath(path));
  if (!listing) {
    const Status added = stack.AddFile(OpenPak(DiskPath(path)));
    return added ? std::vector<Error>() : std::vector{added.GetError()};
  }
  std::vector<Result<Layer>> paks;
  for (const std::string& name : PakNames(**listing)) paks.push_back(OpenPak(DiskPath(path) / name));
  if (paks.empty()) return {NotFound(path + " has no .pak file", "`galley pack -o DIR` writes them")};
  return stack.AddFolder(std::move(paks));
}

}  // namespace galley::cli
