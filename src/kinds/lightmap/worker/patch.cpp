#include "kinds/lightmap/worker/patch.h"

#include "geometry/trs.h"

namespace galley::bake {
namespace {

/// This distance is in texels, and is just over half of one's diagonal.
constexpr double kCoverReach = 0.75;

/// This distance is in metres. It keeps a sample out of the corner where a floor meets a wall.
constexpr double kEdgeMargin = 0.002;

constexpr int kSpreadRounds = 4;

/// Where in a texel direct light is sampled, so that a shadow's edge is not a staircase.
constexpr std::array<Vector, 4> kDirectSamples = {
    {{-0.125, -0.375}, {0.375, -0.125}, {0.125, 0.375}, {-0.375, 0.125}}};

}  // namespace

Patch::Patch(const TracedMesh& mesh, const TracedInstance& instance)
    : mesh_(mesh), instance_(instance), texels_(std::size_t{instance.side} * instance.side) {
  for (std::uint32_t triangle = 0; triangle < mesh.indices.size() / 3; ++triangle) Cover(triangle);
}

Triangle Patch::InTexels(std::uint32_t triangle) const {
  const auto corner = [&](std::size_t i) {
    const Float2& uv = mesh_.uvs[mesh_.indices[std::size_t{3} * triangle + i]];
    return Vector{uv[0], uv[1]} * instance_.side - Vector{0.5, 0.5};
  };
  return {corner(0), corner(1), corner(2)};
}

void Patch::Cover(std::uint32_t triangle) {
  if (NormalOf(TriangleAt(mesh_.positions, mesh_.indices, triangle)) == Vector{}) return;
  const Triangle corners = InTexels(triangle);
  const auto run = [&](double Vector::*axis) {
    const auto [low, high] = std::minmax({corners[0].*axis, corners[1].*axis, corners[2].*axis});
    return std::pair(static_cast<std::size_t>(std::max(std::ceil(low - kCoverReach), 0.0)),
                     static_cast<std::size_t>(std::clamp<double>(high + kCoverReach + 1, 0, instance_.side)));
  };
  const auto [left, right] = run(&Vector::x);
  const auto [top, bottom] = run(&Vector::y);
  for (std::size_t y = top; y < bottom; ++y) {
    for (std::size_t x = left; x < right; ++x) {
      const Vector centre{static_cast<double>(x), static_cast<double>(y)};
      const Vector away = PointOn(corners, NearestShares(corners, centre)) - centre;
      const auto gap = static_cast<float>(Dot(away, away));
      Texel& texel = texels_[y * instance_.side + x];
      if (gap <= kCoverReach * kCoverReach && (texel.state == State::kEmpty || gap < texel.gap))
        texel = {gap, triangle, State::kLit};
    }
  }
}

void Patch::LightRow(std::uint32_t y, const Lighting& lighting) {
  const Affine transform = FromRows(instance_.to_level);
  const Affine for_normals = transform.ForNormals();
  for (std::uint32_t x = 0; x < instance_.side; ++x) {
    Texel& texel = texels_[std::size_t{y} * instance_.side + x];
    if (texel.state == State::kEmpty) continue;
    const Triangle flat = InTexels(texel.triangle);
    const Triangle own = TriangleAt(mesh_.positions, mesh_.indices, texel.triangle);
    const Triangle normals = TriangleAt(mesh_.normals, mesh_.indices, texel.triangle);
    const Vector face = Normalized(for_normals.Direction(NormalOf(own)));
    const Vector middle = transform.Point(PointOn(own, Vector{1, 1, 1} * (1.0 / 3)));
    const auto point_at = [&](Vector offset) {
      const Vector shares = NearestShares(flat, Vector{1.0 * x, 1.0 * y} + offset);
      const Vector position = transform.Point(PointOn(own, shares));
      const Vector normal = Normalized(for_normals.Direction(PointOn(normals, shares)));
      const Vector inward = middle - position;
      return LiftedOff(position + Normalized(inward) * std::min(kEdgeMargin, Length(inward)), face,
                       Dot(normal, face) > 0 ? normal : face);
    };
    Dice dice(std::uint64_t{instance_.seed} << 32U | y << 16U | x);
    const SurfacePoint centre = point_at({});
    const Lighting::Gathered gathered = lighting.Indirect(centre, face, dice);
    Vector direct;
    for (const Vector offset : kDirectSamples)
      direct = direct + lighting.Direct(point_at(offset), dice) * (1.0 / kDirectSamples.size());
    texel = {texel.gap,
             texel.triangle,
             gathered.is_buried ? State::kBuried : State::kLit,
             Narrow(centre.normal),
             Narrow(direct),
             Narrow(gathered.light)};
  }
}

/// Those that are lit, and unless it is empty face as it does, itself among them.
void Patch::ForNeighbours(std::size_t index, const auto& visit) const {
  const std::size_t side = instance_.side;
  const Texel& own = texels_[index];
  for (std::size_t y = std::max<std::size_t>(index / side, 1) - 1; y < std::min(index / side + 2, side);
       ++y) {
    for (std::size_t x = std::max<std::size_t>(index % side, 1) - 1; x < std::min(index % side + 2, side);
         ++x) {
      const Texel& other = texels_[y * side + x];
      if (other.state == State::kLit &&
          (own.state == State::kEmpty || Dot(Widen(own.normal), Widen(other.normal)) > 0.8))
        visit(other);
    }
  }
}

void Patch::Smooth() {
  std::vector<Float3> smoothed(texels_.size());
  for (std::size_t i = 0; i < texels_.size(); ++i) {
    const Texel& own = texels_[i];
    smoothed[i] = own.indirect;
    if (own.state != State::kLit) continue;
    Vector sum;
    double count = 0;
    ForNeighbours(i, [&](const Texel& other) {
      // The next chart may be a parallel surface far away, so two gutters do not mix.
      if (&other != &own && own.gap > 0 && other.gap > 0 && other.triangle != own.triangle) return;
      sum = sum + Widen(other.indirect);
      ++count;
    });
    if (count > 0) smoothed[i] = Narrow(sum * (1 / count));
  }
  for (std::size_t i = 0; i < texels_.size(); ++i) texels_[i].indirect = smoothed[i];
}

bool Patch::Spread() {
  std::vector<std::pair<std::size_t, Texel>> filled;
  for (std::size_t i = 0; i < texels_.size(); ++i) {
    if (texels_[i].state == State::kLit) continue;
    Vector sum;
    double count = 0;
    Texel texel;
    ForNeighbours(i, [&](const Texel& other) {
      sum = sum + Widen(other.direct) + Widen(other.indirect);
      ++count;
      texel = other;
    });
    if (count == 0) continue;
    texel.direct = {};
    texel.indirect = Narrow(sum * (1 / count));
    filled.emplace_back(i, texel);
  }
  for (const auto& [index, texel] : filled) texels_[index] = texel;
  return !filled.empty();
}

void Patch::Finish(std::span<HalfPixel> page, std::size_t page_side) {
  Smooth();
  for (int round = 0; round < kSpreadRounds && Spread(); ++round) {
  }
  for (std::size_t i = 0; i < texels_.size(); ++i) {
    const Vector light = Widen(texels_[i].direct) + Widen(texels_[i].indirect);
    page[(instance_.y + i / instance_.side) * page_side + instance_.x + i % instance_.side] =
        ToHalves(Narrow(light, 1));
  }
}

}  // namespace galley::bake
