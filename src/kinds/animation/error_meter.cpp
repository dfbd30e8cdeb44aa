#include "kinds/animation/error_meter.h"

#include "geometry/trs.h"

namespace galley::animation {
namespace {

/// An error is nearly straight, and so is largest at one end, over a time in which its chain bends by no more
/// radians than this.
constexpr double kMostBend = 0.6;
constexpr double kMostTimesPerKey = 32;

constexpr std::size_t kMostPosesPerKey = 128;

/// One joint in the source and in the cooked clip.
struct Twin {
  std::array<JointTransform, 2> pose;
  std::array<Affine, 2> local;
  std::array<Affine, 2> model;
  bool has_moved = true;
};

double SquaredSize(const Affine& m) {
  return Dot(m.x, m.x) + Dot(m.y, m.y) + Dot(m.z, m.z);
}

/// The most that a point one metre from the origin of `exact` moves, beyond what the origin does.
double ErrorPerMetre(const Affine& exact, const Affine& cooked, double size) {
  const std::array rows = {Cross(exact.y, exact.z), Cross(exact.z, exact.x), Cross(exact.x, exact.y)};
  // Dividing by the determinant completes the inverse, which is not let grow without bound.
  const double divisor =
      std::max(std::abs(Dot(exact.x, rows[0])),
               std::sqrt(SquaredSize({rows[0], rows[1], rows[2]}) / 3) * size / kMostShrinking);
  if (!(divisor > 0)) return 0;
  const Affine gap{cooked.x - exact.x, cooked.y - exact.y, cooked.z - exact.z};
  const Vector x = gap.Direction({rows[0].x, rows[1].x, rows[2].x});
  const Vector y = gap.Direction({rows[0].y, rows[1].y, rows[2].y});
  const Vector z = gap.Direction({rows[0].z, rows[1].z, rows[2].z});
  const Vector turn = Vector{y.z - z.y, z.x - x.z, x.y - y.x} * 0.5;
  const Vector shear = Vector{y.z + z.y, z.x + x.z, x.y + y.x} * 0.5;
  const Vector growth{x.x, y.y, z.z};
  return (Length(turn) + std::sqrt(Dot(growth, growth) + 2 * Dot(shear, shear))) / divisor;
}

/// How much a joint changes what lies below it, as radians.
double Bend(const JointTransform& from, const JointTransform& to, double units_per_radian) {
  if (from == to) return 0;
  double growth = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const double least = std::min(std::abs(from.scale[i]), std::abs(to.scale[i]));
    growth = std::max(growth, std::abs(double{to.scale[i]} - from.scale[i]) / std::max(least, 1e-30));
  }
  return growth + Distance(Channel::kRotation, Get(from, Channel::kRotation), Get(to, Channel::kRotation)) +
         Length(Widen(to.translation) - Widen(from.translation)) / units_per_radian;
}

}  // namespace

ErrorMeter::ErrorMeter(const CanonicalSkeleton& skeleton, std::span<const Curve> curves,
                       std::span<const Leverage> leverage, double distance)
    : skeleton_(skeleton), leverage_(leverage), distance_(distance) {
  std::vector<float> keys = {0};
  std::size_t key_count = 1;
  const Curve* last_added = nullptr;
  for (const Curve& curve : curves) {
    if (IsMotion(curve.channel) || curve.channel == Channel::kWeight) continue;
    curves_.push_back(&curve);
    key_count += curve.times.size();
    if (curve.times.size() == 1) continue;
    if (last_added != nullptr && last_added->is_stepped == curve.is_stepped &&
        last_added->times == curve.times)
      continue;
    last_added = &curve;
    for (const float time : curve.times) {
      keys.push_back(time);
      if (curve.is_stepped) keys.push_back(std::nextafter(time, 0.0F));
    }
  }
  MakeRising(keys);
  const std::size_t most_times =
      kMostPosesPerKey * key_count / std::max<std::size_t>(skeleton.joints.size(), 1);
  if (keys.size() <= most_times) AddTimesBetweenKeys(keys);
  if (times_.size() > most_times) times_.clear();
}

std::vector<JointTransform> ErrorMeter::RestPose() const {
  std::vector<JointTransform> pose;
  pose.reserve(skeleton_.joints.size());
  for (const CanonicalJoint& joint : skeleton_.joints) pose.push_back(joint.rest);
  return pose;
}

void ErrorMeter::Pose(float time, std::span<JointTransform> pose) const {
  for (const Curve* curve : curves_) {
    // Every run through the clip starts at zero.
    if (time == 0 || curve->times.size() > 1)
      Set(pose[curve->target], curve->channel, Evaluate(*curve, time));
  }
}

void ErrorMeter::AddTimesBetweenKeys(std::span<const float> keys) {
  std::vector<JointTransform> pose = RestPose();
  std::vector<JointTransform> before;
  std::vector<double> bends(pose.size());
  Pose(0, pose);
  times_ = {0};
  for (const float key : keys.subspan(1)) {
    before = pose;
    Pose(key, pose);
    double most = 0;
    for (std::size_t i = 0; i < pose.size(); ++i) {
      const auto parent = skeleton_.joints[i].parent;
      bends[i] =
          (parent ? bends[*parent] : 0) + Bend(before[i], pose[i], distance_ / leverage_[i].translation);
      most = std::max(most, bends[i]);
    }
    const double start = times_.back();
    const int count = static_cast<int>(std::min(most / kMostBend, kMostTimesPerKey)) + 1;
    for (int i = 1; i < count; ++i) {
      const auto time = static_cast<float>(start + (key - start) * i / count);
      if (time > times_.back() && time < key) times_.push_back(time);
    }
    times_.push_back(key);
  }
}

std::vector<double> ErrorMeter::Measure(const ClipView& clip) const {
  std::array poses = {RestPose(), RestPose()};
  std::vector<Twin> twins(skeleton_.joints.size());
  std::vector<double> errors(twins.size());
  for (const float time : times_) {
    Pose(time, poses[0]);
    clip.Sample(time, poses[1]);
    for (std::size_t i = 0; i < twins.size(); ++i) {
      Twin& twin = twins[i];
      const auto parent = skeleton_.joints[i].parent;
      twin.has_moved = parent && twins[*parent].has_moved;
      for (std::size_t side = 0; side < 2; ++side) {
        if (time != 0 && twin.pose[side] == poses[side][i]) continue;
        twin.pose[side] = poses[side][i];
        twin.local[side] = ToAffine(twin.pose[side]);
        twin.has_moved = true;
      }
      if (!twin.has_moved) continue;
      for (std::size_t side = 0; side < 2; ++side)
        twin.model[side] = parent ? twins[*parent].model[side] * twin.local[side] : twin.local[side];
      const auto& [exact, cooked] = twin.model;
      errors[i] = std::max(errors[i], Length(cooked.origin - exact.origin) +
                                          distance_ * ErrorPerMetre(exact, cooked, leverage_[i].size));
    }
  }
  return errors;
}

}  // namespace galley::animation
