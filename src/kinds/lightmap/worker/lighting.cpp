#include "kinds/lightmap/worker/lighting.h"

#include <numbers>

namespace galley::bake {
namespace {

/// A light that gives less than this is not worth a ray.
constexpr double kFaintestLight = 1e-5;

/// Steps of this share of a whole spread evenly, however many there are.
constexpr double kGoldenTurn = std::numbers::phi - 1;

double Strength(Vector light) {
  return light.x + light.y + light.z;
}

/// A point of the unit circle, `turns` of the way round, by a series: std::sin differs between machines.
Vector OnCircle(double turns) {
  const double half = (turns - 0.5) * std::numbers::pi;
  const double square = half * half;
  const double sine =
      half *
      (1 - square * (1.0 / 6) *
               (1 - square * (1.0 / 20) *
                        (1 - square * (1.0 / 42) * (1 - square * (1.0 / 72) * (1 - square * (1.0 / 110))))));
  const double cosine = std::sqrt(std::max(1 - sine * sine, 0.0));
  return {1 - 2 * sine * sine, 2 * sine * cosine, 0};
}

/// Evenly spread over the unit disc that stands on `axis`, for evenly spread shares.
Vector OnDisc(Vector axis, double outward, double turns) {
  const Vector across = AnyPerpendicular(axis);
  const Vector point = OnCircle(turns) * std::sqrt(outward);
  return across * point.x + Cross(axis, across) * point.y;
}

/// Each direction is as likely as its cosine.
Vector Scattered(Vector normal, double outward, double turns) {
  return OnDisc(normal, outward, turns) + normal * std::sqrt(1 - outward);
}

}  // namespace

double Dice::Roll() {
  std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 32U) * 0xd6e8feb86659fd93U;
  bits = (bits ^ bits >> 32U) * 0xd6e8feb86659fd93U;
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

Lighting::Lighting(const TraceJob& job, const RayScene& scene) : job_(job), scene_(scene) {
  for (const LevelLight& light : job.lights) {
    if (light.type == LightType::kSky) sky_ = sky_ + Widen(light.color) * light.intensity;
    if (light.type != LightType::kSky) lamps_.emplace_back(light);
  }
}

bool Lighting::Sees(const SurfacePoint& point, const LevelLight& light, Dice& dice) const {
  const bool is_sun = light.type == LightType::kSun;
  Vector toward = is_sun ? Widen(light.direction) * -1 : Widen(light.position) - point.position;
  if (light.radius > 0) {
    const double outward = dice.Roll();
    toward = toward + OnDisc(Normalized(toward), outward, dice.Roll()) *
                          (light.radius * (is_sun ? std::numbers::pi / 180 : 1));
  }
  return is_sun ? !scene_.IsBlocked(point.position, Normalized(toward), HUGE_VAL) : Reaches(point, toward);
}

/// Whether nothing lies between the point and the place that is `toward` from it.
bool Lighting::Reaches(const SurfacePoint& point, Vector toward) const {
  // A lamp is often put right on a wall.
  const double distance = Length(toward) - 1e-3;
  return distance <= 0 || !scene_.IsBlocked(point.position, Normalized(toward), distance);
}

double Lighting::Unblocked(const SurfacePoint& point, const Lamp& lamp, std::uint32_t rays,
                           Dice& dice) const {
  if (lamp.HasArea()) return UnblockedOfArea(point, lamp, rays, dice);
  std::uint32_t clear = 0;
  for (std::uint32_t ray = 0; ray < rays; ++ray) clear += Sees(point, lamp.Light(), dice) ? 1U : 0U;
  return 1.0 * clear / rays;
}

// Rays go to points that are spread over the rectangle, and each counts for as much light as its point sends.
// They only find a share of the exact amount, so there is no noise outside the shadows' edges.
double Lighting::UnblockedOfArea(const SurfacePoint& point, const Lamp& lamp, std::uint32_t rays,
                                 Dice& dice) const {
  const double shift = dice.Roll();
  const double turn = dice.Roll();
  double clear = 0;
  double total = 0;
  for (std::uint32_t ray = 0; ray < rays; ++ray) {
    const double along = turn + ray * kGoldenTurn;
    const Vector toward = lamp.PointOnArea((ray + shift) / rays, along - std::floor(along)) - point.position;
    // The cosine at the light is the same distance from its plane over each ray's length.
    const double weight = Dot(point.normal, toward) / (Dot(toward, toward) * Dot(toward, toward));
    if (!(weight > 0)) continue;
    total += weight;
    clear += Reaches(point, toward) ? weight : 0;
  }
  if (total > 0) return clear / total;
  // Every point was below the surface's horizon, so one near the highest corner stands for what is above it.
  const auto end_of = [&](const Float3& side) { return Dot(point.normal, Widen(side)) > 0 ? 0.99 : 0.01; };
  return Reaches(point,
                 lamp.PointOnArea(end_of(lamp.Light().width), end_of(lamp.Light().height)) - point.position)
             ? 1
             : 0;
}

Vector Lighting::Direct(const SurfacePoint& point, Dice& dice) const {
  Vector sum;
  for (const Lamp& lamp : lamps_) {
    const Vector arriving = lamp.Arriving(point);
    if (!(Strength(arriving) > kFaintestLight)) continue;
    // An area light is mostly larger than a point's radius, and its shadows have wider edges.
    const std::uint32_t rays = lamp.HasArea()            ? 2 + job_.samples / 8
                               : lamp.Light().radius > 0 ? 1 + job_.samples / 16
                                                         : 1;
    sum = sum + arriving * Unblocked(point, lamp, rays, dice);
  }
  return sum;
}

/// Picks a light with the chance of its share, and lets it stand for all.
Vector Lighting::FromOneLight(const SurfacePoint& point, Dice& dice) const {
  const Lamp* picked = nullptr;
  Vector color;
  double total = 0;
  for (const Lamp& lamp : lamps_) {
    const Vector arriving = lamp.Arriving(point);
    if (!(Strength(arriving) > kFaintestLight)) continue;
    total += Strength(arriving);
    if (dice.Roll() * total > Strength(arriving)) continue;
    picked = &lamp;
    color = arriving * (1 / Strength(arriving));
  }
  return picked != nullptr ? color * (total * Unblocked(point, *picked, 1, dice)) : Vector();
}

/// What a surface that a ray has met sends back along it.
Vector Lighting::Follow(RayScene::Hit hit, Dice& dice) const {
  Vector sum;
  Vector carried{1, 1, 1};
  for (std::uint32_t bounce = 0; bounce < job_.bounces && !hit.is_inside; ++bounce) {
    carried = Times(carried, hit.albedo);
    sum = sum + Times(FromOneLight(hit.point, dice), carried);
    const double outward = dice.Roll();
    const Vector direction = Scattered(hit.point.normal, outward, dice.Roll());
    if (bounce + 1 == job_.bounces) {
      if (Strength(sky_) > 0 && !scene_.IsBlocked(hit.point.position, direction, HUGE_VAL))
        sum = sum + Times(sky_, carried);
      break;
    }
    const std::optional<RayScene::Hit> next = scene_.Cast(hit.point.position, direction);
    if (!next) return sum + Times(sky_, carried);
    hit = *next;
  }
  return sum;
}

Lighting::Gathered Lighting::Indirect(const SurfacePoint& point, Vector face, Dice& dice) const {
  // A spiral covers the hemisphere evenly at any count, and is shifted for each texel.
  const double shift = dice.Roll();
  const double turn = dice.Roll();
  Vector sum;
  std::uint32_t inside = 0;
  for (std::uint32_t sample = 0; sample < job_.samples; ++sample) {
    const double turns = turn + sample * kGoldenTurn;
    Vector direction = Scattered(point.normal, (sample + shift) / job_.samples, turns - std::floor(turns));
    // A smooth normal can send a ray into its own triangle.
    direction = direction - face * (2 * std::min(Dot(direction, face), 0.0));
    const std::optional<RayScene::Hit> hit = scene_.Cast(point.position, direction);
    inside += hit && hit->is_inside ? 1U : 0U;
    sum = sum + (hit ? Follow(*hit, dice) : sky_);
  }
  return {sum * (1.0 / job_.samples), inside * 4 > job_.samples};
}

}  // namespace galley::bake
