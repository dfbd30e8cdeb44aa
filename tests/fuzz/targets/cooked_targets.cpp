// A target for each cooked format.
#include "fuzz/targets/seeds.h"
#include "fuzz/targets/target.h"
#include "fuzz/targets/walks.h"

namespace galley::fuzz {
namespace {

constexpr std::array<std::pair<std::string_view, bool (*)(ByteSpan)>, 13> kWholeKinds = {{
    {"atlas", WalkAtlas},
    {"material", WalkMaterial},
    {"shader", WalkShader},
    {"pipeline", WalkPipeline},
    {"skeleton", WalkSkeleton},
    {"animation", WalkClip},
    {"config", WalkConfig},
    {"level", WalkLevel},
    {"navmesh", WalkNavMesh},
    {"bvh", WalkBvh},
    {"lightmap", WalkLightmap},
    {"tile_grid", WalkTileGrid},
    {"audio", WalkSound},
}};

/// Also as a stream has it midway: the start alone, with nothing after it in memory.
bool WalkInSlices(bool (*walk)(const SlicedBytes&), ByteSpan bytes) {
  const Bytes head(bytes.begin(), bytes.end() - static_cast<std::ptrdiff_t>(bytes.size() / 3));
  SlicedBytes partial(ByteSize{bytes.size()});
  partial.Append(head);
  walk(partial);
  return walk(SlicedBytes(bytes));
}

std::vector<Bytes> TextureSeeds() {
  std::vector<Bytes> seeds = CookedSeeds("texture");
  for (Bytes& environment : CookedSeeds("environment")) seeds.push_back(std::move(environment));
  return seeds;
}

}  // namespace

std::optional<bool> WalkCooked(std::string_view kind, const SlicedBytes& bytes) {
  if (kind == "texture" || kind == "environment") return WalkTexture(bytes);
  if (kind == "mesh") return WalkMesh(bytes);
  if (kind == "collision") return WalkCollision(bytes.Head());
  for (const auto& [name, walk] : kWholeKinds) {
    if (name == kind) return walk(bytes.Head());
  }
  return std::nullopt;
}

std::vector<Target> CookedTargets() {
  std::vector<Target> targets = {
      {"texture", [](ByteSpan bytes) { return WalkInSlices(WalkTexture, bytes); }, TextureSeeds, true},
      {"mesh", [](ByteSpan bytes) { return WalkInSlices(WalkMesh, bytes); },
       [] { return CookedSeeds("mesh"); }, true},
      {"collision", WalkCollision, [] { return FilesIn("seeds/collision"); }, true}};
  for (const auto& [kind, walk] : kWholeKinds)
    targets.push_back({std::string(kind), walk, [name = kind] { return CookedSeeds(name); }, true});
  return targets;
}

}  // namespace galley::fuzz
