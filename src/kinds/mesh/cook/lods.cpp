#include "kinds/mesh/cook/lods.h"

#include <map>
#include <set>

#include "kinds/mesh/simplify/simplifier.h"

namespace galley::mesh {
namespace {

/// A mesh this small costs no more to draw than a simpler one.
constexpr double kFewestTriangles = 32;

/// A level's measured error tends to be above what the simplifier expected. A part that is simplified to go
/// with an artist's level gets only one try, so it aims at this share of the error that is allowed.
constexpr double kAimedShare = 0.7;

/// A level's error is seldom more than this many times what the simplifier expected a step before.
constexpr double kMostSurprise = 4;

/// The number of steps in the second half of the way from one level to the next.
constexpr int kLateSteps = 3;

std::size_t TrianglesAt(double count) {
  return static_cast<std::size_t>(count);
}

JoinedSurfaces Joined(std::span<const PackedSurface> surfaces, std::span<const PackedSurface> more = {}) {
  JoinedSurfaces joined;
  joined.Add(surfaces);
  joined.Add(more);
  return joined;
}

/// Simplifies `count` triangles to `ratio` of them. A collapse cannot be undone, so near `most_error` each
/// step is measured, and the last one within it is the level. A level that does not get half way is not worth
/// its memory.
std::optional<Level> NextLevel(Simplifier& simplifier, double count, double ratio, double most_error) {
  const double target = count * ratio;
  const double half_way = (count + target) / 2;
  std::optional<Level> level;
  for (int steps_left = kLateSteps; steps_left >= 0; --steps_left) {
    const auto is_far_from_limit = [&] { return simplifier.LeastError() * kMostSurprise < most_error; };
    // Each stop takes a large mesh some time, and its next level brings no surprise.
    if (steps_left > 0 && count >= kLargeLevel && is_far_from_limit()) continue;
    const std::size_t goal = TrianglesAt(target + (half_way - target) * steps_left / kLateSteps);
    const std::size_t left = simplifier.Reduce(goal, most_error);
    if (left == 0 || left > TrianglesAt(half_way)) break;
    const bool is_last = steps_left == 0 || left > goal;
    if (!is_last && is_far_from_limit()) continue;
    Level step = simplifier.Present();
    if (step.error > most_error) break;
    level = std::move(step);
    if (is_last) break;
  }
  return level;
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
    std::optional<Level> level = NextLevel(simplifier, count, settings.ratio, most_error);
    if (!level) break;
    count = static_cast<double>(level->TriangleCount());
    levels.push_back(*std::move(level));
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
