// bench-load PAKS ASSET...
//
// Loads each asset as a game would, on one thread, and prints the seconds that they take together. Each
// counts with the best of several loads.
#include <algorithm>
#include <chrono>
#include <iostream>

#include "galley/asset_manager.h"

int main(int count, char** arguments) {
  constexpr int kLoads = 9;
  if (count < 3) return 2;
  galley::AssetManager assets({.grace = {}, .threads = 0});
  if (!assets.Mount(arguments[1])) return 1;
  std::chrono::duration<double> total{};
  for (const char* name : std::span(arguments + 2, arguments + count)) {
    auto best = std::chrono::steady_clock::duration::max();
    for (int load = 0; load < kLoads; ++load) {
      const auto start = std::chrono::steady_clock::now();
      if (!assets.Load(galley::AssetName::Of(name))) return 1;
      best = std::min(best, std::chrono::steady_clock::now() - start);
      assets.CollectAll();
      if (assets.Stats().memory.bytes != 0) return 1;
    }
    total += best;
  }
  std::cout << total.count() << '\n';
}
