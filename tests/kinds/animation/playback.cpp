#include "playback.h"

#include <random>
#include <set>

#include "base/try.h"
#include "geometry/engine_space.h"
#include "support/fake_contexts.h"
#include "support/kind_modules.h"
#include "support/results.h"

namespace galley::test {
namespace {

using Numbers = std::array<double, 4>;

Numbers ValueOfTrack(const Track& track, float time) {
  const std::size_t size = ComponentsOf(track.channel);
  const bool cubic = track.interpolation == Interpolation::kCubic;
  const auto part = [&](std::size_t key, std::size_t which, std::size_t i) -> double {
    return track.values[(cubic ? key * 3 + which : key) * size + i];
  };
  std::size_t key = 0;
  while (key + 1 < track.times.size() && track.times[key + 1] <= time) ++key;
  const bool holds = key + 1 == track.times.size() || time <= track.times[key] ||
                     track.interpolation == Interpolation::kStep;
  const std::size_t next = holds ? key : key + 1;
  const double span = double{track.times[next]} - track.times[key];
  const double t = holds ? 0 : (double{time} - track.times[key]) / span;
  std::array shares = {1 - t, t};
  if (cubic) shares = {2 * t * t * t - 3 * t * t + 1, -2 * t * t * t + 3 * t * t};
  if (!cubic && track.channel == TrackChannel::kRotation) {
    double cosine = 0;
    for (std::size_t i = 0; i < 4; ++i) cosine += part(key, 1, i) * part(next, 1, i);
    const double angle = std::acos(std::min(std::abs(cosine), 1.0));
    if (angle > 1e-6)
      shares = {std::sin(angle * (1 - t)) / std::sin(angle), std::sin(angle * t) / std::sin(angle)};
    if (cosine < 0) shares[1] = -shares[1];
  }
  Numbers value{};
  for (std::size_t i = 0; i < size; ++i) {
    value[i] = shares[0] * part(key, 1, i) + shares[1] * part(next, 1, i);
    if (cubic)
      value[i] +=
          span * ((t * t * t - 2 * t * t + t) * part(key, 2, i) + (t * t * t - t * t) * part(next, 0, i));
  }
  return value;
}

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t Below(std::uint32_t count) { return static_cast<std::uint32_t>(engine_() % count); }
  double Within(double size) { return size * (Below(200'001) / 100'000.0 - 1); }
  Vector Point(double size) { return {Within(size), Within(size), Within(size)}; }

 private:
  std::mt19937 engine_;
};

/// Waves about `centre`, from slow to as fast as the keys.
Track RandomTrack(Dice& dice, std::uint32_t target, TrackChannel channel, Float4 centre, double size,
                  bool on_frames) {
  Track track{target, channel,
              static_cast<Interpolation>(std::array{0, 1, 1, 1, 1, 2}[dice.Below(on_frames ? 5 : 6)])};
  const std::uint32_t keys = 1 + dice.Below(dice.Below(2) == 0 ? 6 : 60);
  const std::uint32_t pace = 1 + dice.Below(60 / keys);
  for (std::uint32_t key = 0; key < keys; ++key)
    track.times.push_back(static_cast<float>((key * pace + (on_frames ? 0 : 0.5 + dice.Within(0.499))) / 30));
  const Vector rates = dice.Point(std::array{0.3, 3.0, 40.0}[dice.Below(3)]);
  const bool even = channel == TrackChannel::kScale && dice.Below(2) == 0;
  const auto append = [&](const Float4& value) {
    track.values.insert(track.values.end(), value.begin(),
                        value.begin() + static_cast<int>(ComponentsOf(channel)));
  };
  const bool cubic = track.interpolation == Interpolation::kCubic;
  for (const float time : track.times) {
    Vector wave =
        Vector{std::sin(rates.x * time + 1), std::sin(rates.y * time + 2), std::sin(rates.z * time)} * size;
    if (even) wave = {wave.x, wave.x, wave.x};
    if (cubic) append(Narrow(dice.Point(size / 2), 0));
    append(channel == TrackChannel::kRotation
               ? Narrow(ToQuaternion(centre) * ToQuaternion(TurnAbout(wave, Length(wave))))
               : Narrow(Widen(centre) + wave, 0));
    if (cubic) append(Narrow(dice.Point(size / 2), 0));
  }
  return track;
}

}  // namespace

Result<CookedClip> TryCookClip(const CanonicalClip& clip, const Settings& settings) {
  FakeCookContext context;
  context.settings = settings;
  CookedClip cooked;
  context.product = Pack(clip.skeleton);
  GALLEY_ASSIGN(cooked.skeleton, MakeSkeletonModule().cooker->Cook(context));
  context.product = Pack(clip);
  GALLEY_ASSIGN(cooked.clip, MakeAnimationModule().cooker->Cook(context));
  cooked.warnings = context.warnings;
  return cooked;
}

CookedClip CookClip(const CanonicalClip& clip, const Settings& settings) {
  return Ok(TryCookClip(clip, settings));
}

Played PlaySource(const CanonicalClip& clip, float time) {
  Played played;
  std::vector<JointTransform> pose;
  for (const CanonicalJoint& joint : clip.skeleton.joints) pose.push_back(joint.rest);
  for (const CanonicalWeight& weight : clip.skeleton.weights) played.weights.push_back(weight.rest);
  for (const Track& track : clip.tracks) {
    const Numbers value = ValueOfTrack(track, time);
    const Float3 xyz = Narrow(Widen(value));
    if (track.channel == TrackChannel::kWeight) played.weights[track.target] = xyz[0];
    if (track.channel == TrackChannel::kTranslation) pose[track.target].translation = xyz;
    if (track.channel == TrackChannel::kScale) pose[track.target].scale = xyz;
    if (track.channel == TrackChannel::kRotation)
      pose[track.target].rotation = Narrow(Quaternion{Widen(value), value[3]});
  }
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const auto parent = clip.skeleton.joints[i].parent;
    played.joints.push_back((parent ? played.joints[*parent] : Affine()) * ToAffine(pose[i]));
  }
  return played;
}

Played PlayCooked(const CookedClip& cooked, float time) {
  const SkeletonView skeleton = Ok(SkeletonView::Open(cooked.skeleton));
  const ClipView clip = Ok(ClipView::Open(cooked.clip));
  std::vector<JointTransform> pose(skeleton.JointCount());
  std::vector<Matrix3x4> model(pose.size());
  Played played{.weights = std::vector<float>(skeleton.WeightCount())};
  clip.Sample(skeleton, time, pose, played.weights);
  skeleton.ToModelSpace(pose, model);
  const Affine axes = ToSpace(skeleton.GetSpace());
  const Affine back = axes.Inverse().value() * ToAffine(clip.RootMotion(time));
  for (const Matrix3x4& matrix : model) played.joints.push_back(back * FromRows(matrix) * axes);
  return played;
}

double Gap(const Played& source, const Played& other, double distance) {
  double worst = 0;
  const auto note = [&](double gap) { worst = gap <= worst ? worst : std::isnan(gap) ? 1e9 : gap; };
  for (std::size_t i = 0; i < source.joints.size(); ++i) {
    const Affine& exact = source.joints[i];
    const Affine moved = other.joints[i] * exact.Inverse().value();
    for (int corner = 0; corner < 27; ++corner) {
      const Vector way = Widen(std::array<double, 3>{corner % 3 - 1.0, std::floor(corner % 9 / 3.0) - 1,
                                                     std::floor(corner / 9.0) - 1});
      const Vector point = exact.origin + Normalized(way) * distance;
      note(Length(moved.Point(point) - point));
    }
  }
  for (std::size_t i = 0; i < source.weights.size(); ++i)
    note(std::abs(source.weights[i] - other.weights[i]) * distance);
  return worst;
}

double WorstGap(const CanonicalClip& clip, const CookedClip& cooked, int between, double distance) {
  std::set<float> keys;
  for (const Track& track : clip.tracks) keys.insert(track.times.begin(), track.times.end());
  std::set<float> times = keys;
  for (const float key : keys) times.insert(std::nextafter(key, -1.0F));
  for (int i = 0; i < between; ++i)
    times.insert(clip.duration * (static_cast<float>(i) + 0.37F) / static_cast<float>(between));
  double worst = 0;
  for (const float time : times)
    worst = std::max(worst, Gap(PlaySource(clip, time), PlayCooked(cooked, time), distance));
  return worst;
}

CanonicalClip RandomClip(std::uint32_t seed) {
  Dice dice(seed);
  CanonicalClip clip{.duration = 2};
  const bool on_frames = seed % 2 == 0;
  const double unit = std::array{1.0, 0.01, 50.0}[dice.Below(3)];
  const std::uint32_t count = 1 + dice.Below(12);
  for (std::uint32_t i = 0; i < count; ++i) {
    const double length = i == 0 ? 2 : 0.3 / unit;
    const auto size = static_cast<float>(i == 0 ? unit : 1);
    const JointTransform rest{Narrow(dice.Point(length)), TurnAbout(dice.Point(1), 2), {size, size, size}};
    clip.skeleton.joints.push_back({std::to_string(i), std::nullopt, rest});
    if (i > 0) clip.skeleton.joints.back().parent = dice.Below(4) == 0 ? dice.Below(i) : i - 1;
    if (dice.Below(5) > 0)
      clip.tracks.push_back(RandomTrack(dice, i, TrackChannel::kRotation, rest.rotation,
                                        dice.Below(3) == 0 ? 3 : 0.3, on_frames));
    if (dice.Below(3) == 0 || i == 0)
      clip.tracks.push_back(RandomTrack(dice, i, TrackChannel::kTranslation,
                                        Narrow(Widen(rest.translation), 0), length, on_frames));
    if (dice.Below(6) == 0)
      clip.tracks.push_back(
          RandomTrack(dice, i, TrackChannel::kScale, {size, size, size}, size * 0.4, on_frames));
  }
  clip.skeleton.weights = {{"smile", 0.5F}, {"frown", 0.25F}};
  clip.tracks.push_back(RandomTrack(dice, 1, TrackChannel::kWeight, {0.5F}, 0.5, on_frames));
  return clip;
}

CanonicalSkeleton ChainOfJoints(std::uint32_t count) {
  CanonicalSkeleton skeleton;
  for (std::uint32_t i = 0; i < count; ++i) {
    skeleton.joints.push_back({std::string(1, static_cast<char>('a' + i)), std::nullopt, {{0, 0.5F, 0}}});
    if (i > 0) skeleton.joints.back().parent = i - 1;
  }
  return skeleton;
}

Float4 TurnAbout(Vector axis, double angle) {
  return Narrow(Normalized(axis) * std::sin(angle / 2), static_cast<float>(std::cos(angle / 2)));
}

}  // namespace galley::test
