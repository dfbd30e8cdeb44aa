// What a fuzzer runs. A fault is whatever ends the process: a sanitizer's report, or a broken `Require`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "galley/bytes.h"

namespace galley::fuzz {

struct Target {
  std::string name;
  /// Whether the reader took the input. It puts checksums right first, or few inputs would pass them.
  std::function<bool(ByteSpan)> run;
  /// It takes every one.
  std::function<std::vector<Bytes>()> seeds;
  bool is_runtime = false;  ///< A game runs it, so it must refuse every prefix of a seed.
};

std::vector<Target> SourceTargets();
std::vector<Target> SoundTagTargets();
std::vector<Target> ClassicModelTargets();
std::vector<Target> ContainerTargets();
std::vector<Target> BlockTileTargets();
std::vector<Target> CookedTargets();
std::vector<Target> MessageTargets();
std::vector<Target> TomlEditTargets();
std::vector<Target> PlacingTargets();

inline std::vector<Target> AllTargets() {
  std::vector<Target> all;
  for (const auto group :
       {SourceTargets, SoundTagTargets, ClassicModelTargets, ContainerTargets, BlockTileTargets,
        CookedTargets, MessageTargets, TomlEditTargets, PlacingTargets}) {
    for (Target& target : group()) all.push_back(std::move(target));
  }
  return all;
}

}  // namespace galley::fuzz
