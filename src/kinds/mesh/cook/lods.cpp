#include "kinds/mesh/cook/lods.h"

#include <map>
#include <set>

#include "kinds/mesh/simplify/simplifier.h"

namespace galley::mesh {
namespace {

/// A mesh this small costs no more to draw than a simpler one.
constexpr double kFewestTriangles = 32;

/// A level's measured error tends to be above what the simplifier expected, so it aims at this share.
TUNE(kAimedShare, 0.7);

std::size_t TrianglesAt(double count) {
  return static_cast<std::size_t>(count);
}

JoinedSurfaces Joined(std::span<const PackedSurface> surfaces, std::span<const PackedSurface> more = {}) {
  JoinedSurfaces joined;
  joined.Add(surfaces);
  joined.Add(more);
  return joined;
}

PackedSurface StandInFor(const PackedSurface& surface, const VertexLayout& layout) {
  return {.source = surface.source,
          .indices = {0, 0, 0},
          .vertices = Bytes(surface.vertices.begin(), surface.vertices.begin() + layout.whole_size),
          .positions = {surface.positions.front()}};
}

}  // namespace

std::vector<Level> GenerateLevels(const Level& full, const CanonicalMesh& mesh, const VertexLayout& layout,
                                  const LodSettings& settings, const Threads& threads) {
  std::vector<Level> levels;
  auto count = static_cast<double>(full.TriangleCount());
  const auto wants_another = [&] {
    return levels.size() + 1 < settings.most_levels && count * settings.ratio >= kFewestTriangles &&
           !threads.IsCancelled();
  };
  if (!wants_another()) return levels;
  const double most_error = settings.most_error * LongestSideOf(full.surfaces);
  Simplifier simplifier(full.surfaces, mesh, layout, settings.locks_borders, threads);
  while (wants_another()) {
    const auto left =
        static_cast<double>(simplifier.Reduce(TrianglesAt(count * settings.ratio), most_error * kAimedShare));
    // A level that does not get half way to its target is not worth its memory.
    if (left == 0 || left > count * (1 + settings.ratio) / 2) break;
    Level level = simplifier.Present();
    if (level.error > most_error) break;
    levels.push_back(std::move(level));
    count = left;
  }
  return levels;
}

void CompleteAuthoredLevels(std::span<Level> levels, const CanonicalMesh& mesh, const VertexLayout& layout,
                            const LodSettings& settings, const Threads& threads) {
  Level others;
  for (const PackedSurface& surface : levels[0].surfaces) {
    if (!std::ranges::binary_search(mesh.authored_parts, mesh.surfaces[surface.source].part))
      others.surfaces.push_back(surface);
  }
  std::optional<Simplifier> simplifier;
  if (!others.surfaces.empty())
    simplifier.emplace(others.surfaces, mesh, layout, settings.locks_borders, threads);

  const JoinedSurfaces full = Joined(levels[0].surfaces);
  const double size = LongestSideOf(levels[0].surfaces);
  const auto error_of = [&](const JoinedSurfaces& level, double at_least) {
    return level.indices.empty() ? std::max(size, at_least) : DistanceBetween(full, level, at_least, threads);
  };
  for (std::size_t i = 1; i < levels.size() && !threads.IsCancelled(); ++i) {
    Level& level = levels[i];
    double error = error_of(Joined(level.surfaces, others.surfaces), levels[i - 1].error);
    if (simplifier) {
      // The other parts may stray as far as the artist let these stray.
      simplifier->Reduce(TrianglesAt(kFewestTriangles),
                         std::min(error, settings.most_error * size) * kAimedShare);
      Level simplified = simplifier->Present();
      std::ranges::move(simplified.surfaces, std::back_inserter(level.surfaces));
      error = error_of(Joined(level.surfaces), std::max<double>(error, simplified.error));
    }
    level.error = ErrorAsFloat(error);
  }
}

void MatchRanges(std::span<Level> levels, const CanonicalMesh& mesh, const VertexLayout& layout) {
  using Pair = std::pair<std::uint32_t, std::uint32_t>;
  const auto pair_of = [&](const PackedSurface& surface) {
    return Pair(mesh.surfaces[surface.source].material_slot, mesh.surfaces[surface.source].part);
  };
  std::map<Pair, PackedSurface> stand_ins;
  for (const Level& level : levels) {
    for (const PackedSurface& surface : level.surfaces) {
      if (!stand_ins.contains(pair_of(surface)))
        stand_ins.emplace(pair_of(surface), StandInFor(surface, layout));
    }
  }
  for (Level& level : levels) {
    std::set<Pair> present;
    for (const PackedSurface& surface : level.surfaces) present.insert(pair_of(surface));
    for (const auto& [pair, stand_in] : stand_ins) {
      if (!present.contains(pair)) level.surfaces.push_back(stand_in);
    }
    std::ranges::stable_sort(level.surfaces, {}, pair_of);
  }
}

}  // namespace galley::mesh
