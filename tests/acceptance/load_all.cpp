// load-all ROUNDS MOUNT...: loads and unloads the assets that standard input names, as a game would. Prints a
// line for each asset in the first round, and one for each round.
#include <fstream>
#include <iostream>
#include <thread>

#include "base/hash.h"
#include "galley/asset_manager.h"

namespace galley {
namespace {

/// The asset's hash, as `galley list` gives it.
std::string Describe(const Result<AssetHandle>& asset) {
  if (!asset) return "error: " + asset.GetError().message;
  if (const auto error = asset->GetError()) return "error: " + error->message;
  const Result<SlicedBytes> sliced = asset->Data();
  if (!sliced) return "error: " + sliced.GetError().message;
  Bytes bytes;
  for (std::uint32_t level = kMaxSlices; level-- > 0;) {
    const std::optional<SliceInfo> slice = asset->Detail({level});
    const ByteSpan part = slice ? sliced->At(bytes.size(), slice->end.bytes - bytes.size()) : ByteSpan();
    bytes.insert(bytes.end(), part.begin(), part.end());
  }
  return Hash::Of(bytes).ToString();
}

long ResidentKib() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmRSS:") continue;
  long kib = 0;
  status >> kib;
  return kib;
}

void UpdateUntilIdle(AssetManager& assets) {
  do {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    assets.Update();
  } while (assets.Stats().is_busy);
}

void Run(int rounds, std::span<char*> mounts) {
  std::vector<std::string> names;
  for (std::string name; std::getline(std::cin, name);) names.push_back(name);
  AssetManager assets({.grace = {}});
  for (const char* path : mounts) {
    if (const Status mounted = assets.Mount(path); !mounted)
      std::cout << "mount\t" << mounted.GetError().message << '\n';
  }
  for (int round = 0; round < rounds; ++round) {
    std::vector<Result<AssetHandle>> held;
    held.reserve(names.size());
    for (const std::string& name : names) held.push_back(assets.RequestStream(AssetName::Of(name)));
    UpdateUntilIdle(assets);
    for (std::size_t i = 0; round == 0 && i < names.size(); ++i)
      std::cout << "asset\t" << names[i] << '\t' << Describe(held[i]) << '\n';
    const ByteSize loaded = assets.Stats().memory;

    held.clear();
    UpdateUntilIdle(assets);
    const RuntimeStats left = assets.Stats();
    std::cout << "round\t" << loaded.bytes << '\t' << left.assets << '\t' << left.memory.bytes << '\t'
              << ResidentKib() << '\n';
  }
}

}  // namespace
}  // namespace galley

int main(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (argc < 3) return 2;
  galley::Run(static_cast<int>(std::strtol(arguments[1], nullptr, 10)), arguments.subspan(2));
}
