// Errors down a chain can add up, but seldom do. So each track has a safe tolerance, which holds even if they
// all do, and starts from a bolder one. The clip is then played, and the tracks above a joint that strays too
// far move towards their safe tolerances.
#include "kinds/animation/compress.h"

#include "base/try.h"
#include "geometry/engine_space.h"
#include "kinds/animation/error_meter.h"
#include "kinds/animation/fit.h"
#include "kinds/skeleton/cooked.h"

namespace galley::animation {
namespace {

/// Of the bound, what goes to turning cubic tracks into lines.
constexpr double kCubicShare = 0.35;

/// A track that barely moves is stored once, so precision is cheap: it gets this much of another's share.
constexpr double kStillShare = 0.03;

/// Leaves room for what an error in a rotation swells by between keys.
constexpr double kSafeShare = 0.9;

/// Any higher saves a few bytes in a hundred, and most clips then have to be played several times.
constexpr double kBoldShare = 0.62;

constexpr int kBoldRounds = 6;
constexpr std::size_t kMaxKeys = std::size_t{1} << 25U;

struct Allowance {
  double safe = 0;
  double now = 0;
};

bool MovesJoint(Channel channel) {
  return !IsMotion(channel) && channel != Channel::kWeight;
}

/// For each joint, the largest sum of `loads` along a chain that runs through it.
std::vector<double> HeaviestChains(const CanonicalSkeleton& skeleton, std::vector<double> loads) {
  std::vector<double> below(loads.size());
  for (std::size_t i = loads.size(); i-- > 0;) {
    if (const auto parent = skeleton.joints[i].parent)
      below[*parent] = std::max(below[*parent], below[i] + loads[i]);
  }
  for (std::size_t i = 0; i < loads.size(); ++i) {
    if (const auto parent = skeleton.joints[i].parent) loads[i] += loads[*parent];
  }
  for (std::size_t i = 0; i < loads.size(); ++i) loads[i] += below[i];
  return loads;
}

bool IsCubicOnJoint(const Track& track) {
  return track.interpolation == Interpolation::kCubic && track.channel != TrackChannel::kWeight;
}

class Compressor {
 public:
  Compressor(const CanonicalClip& clip, const ErrorBound& bound, const Space& space)
      : bound_(bound),
        budget_(bound.error),
        axes_(ToSpace(space)),
        skeleton_(clip.skeleton),
        leverage_(MeasureLeverage(clip, bound.distance)),
        header_{.duration = clip.duration,
                .joint_count = static_cast<std::uint16_t>(clip.skeleton.joints.size()),
                .weight_count = static_cast<std::uint16_t>(clip.skeleton.weights.size()),
                .space = space} {
    for (CanonicalJoint& joint : skeleton_.joints) joint.rest = WithAxes(joint.rest, axes_);
  }

  void AddMotion(RootMotion motion) {
    header_.motion_joint = static_cast<std::uint16_t>(motion.joint);
    const double share = bound_.error * kRootMotionShare;
    budget_ -= 6 * share;
    for (Curve& curve : motion.curves) {
      const double tolerance = IsRotation(curve.channel) ? share / motion.reach : share;
      Add(std::move(curve), tolerance);
    }
  }

  Status AddTracks(std::span<const Track> tracks) {
    std::vector<double> cubics(skeleton_.joints.size());
    for (const Track& track : tracks) {
      if (IsCubicOnJoint(track)) ++cubics[track.target];
    }
    cubics = HeaviestChains(skeleton_, std::move(cubics));
    const double for_cubics = budget_ * kCubicShare;
    if (std::ranges::any_of(tracks, IsCubicOnJoint)) budget_ -= for_cubics;
    // Every target may move the same vertex.
    double morph_reach = 0;
    for (const Track& track : tracks)
      morph_reach += track.channel == TrackChannel::kWeight ? skeleton_.weights[track.target].reach : 0;
    std::size_t keys = 0;
    for (const Track& track : tracks) {
      if (track.channel == TrackChannel::kWeight) {
        const double tolerance = kSafeShare * bound_.error / std::max(bound_.distance, morph_reach);
        const double for_lines = track.interpolation == Interpolation::kCubic ? tolerance * kCubicShare : 0;
        Add(ToCurve(track, for_lines), tolerance - for_lines);
      } else {
        const double leverage = leverage_[track.target].Of(CookedChannel(track.channel));
        Add(ToCurve(track, for_cubics / std::max(cubics[track.target], 1.0) / leverage), 0);
      }
      keys += curves_.back().times.size();
      if (keys > kMaxKeys) return TooManyKeys();
    }
    return {};
  }

  Result<Bytes> Finish(JobContext& context) {
    const ErrorMeter meter(skeleton_, curves_, leverage_, bound_.distance);
    ShareBudget(meter.IsAffordable());
    coded_.resize(curves_.size());
    for (std::size_t i = 0; i < curves_.size(); ++i) Code(i);
    for (int round = 1; !context.IsCancelled(); ++round) {
      GALLEY_ASSIGN(Bytes cooked, Write());
      GALLEY_ASSIGN(const ClipView view, ClipView::Open(cooked));
      const std::vector<double> errors = meter.Measure(view);
      if (Tighten(errors, round >= kBoldRounds)) continue;
      const auto worst = std::ranges::max_element(errors);
      if (worst != errors.end() && *worst > bound_.error) {
        context.Warn("floats are too coarse to keep the joint \"" +
                         skeleton_.joints[static_cast<std::size_t>(worst - errors.begin())].name +
                         "\" within clip_error",
                     "check the model's scale, or raise clip_error");
      }
      return cooked;
    }
    return Cancelled();
  }

 private:
  void Add(Curve curve, double tolerance) {
    ChangeAxes(curve, axes_);
    curves_.push_back(std::move(curve));
    allowances_.push_back({tolerance, tolerance});
  }

  /// What a curve could err by if it had the whole budget.
  double Whole(const Curve& curve) const { return budget_ / leverage_[curve.target].Of(curve.channel); }

  bool IsStill(const Curve& curve) const {
    const double tolerance = Whole(curve) * kStillShare;
    return std::ranges::all_of(curve.values, [&](const Value& value) {
      return Distance(curve.channel, value, curve.values.front()) <= tolerance / 2;
    });
  }

  void ShareBudget(bool is_bold) {
    std::vector<double> loads(skeleton_.joints.size());
    for (const Curve& curve : curves_) {
      if (MovesJoint(curve.channel)) loads[curve.target] += IsStill(curve) ? kStillShare : 1;
    }
    const std::vector<double> chains = HeaviestChains(skeleton_, std::move(loads));
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      const Curve& curve = curves_[i];
      if (!MovesJoint(curve.channel)) continue;
      const bool is_still = IsStill(curve);
      const double chain = std::max(chains[curve.target], 1.0);
      const double safe = kSafeShare * (is_still ? kStillShare : 1) / chain;
      // Errors that are unrelated add up as the root of their number.
      const double bold = is_still ? kStillShare : std::max(safe, kBoldShare / std::sqrt(chain));
      allowances_[i] = {Whole(curve) * safe, Whole(curve) * (is_bold ? bold : safe)};
    }
  }

  void Code(std::size_t index) {
    const Curve& curve = curves_[index];
    coded_[index] = Fit(curve, RestValue(skeleton_, curve.channel, curve.target), allowances_[index].now);
  }

  Result<Bytes> Write() const {
    std::vector<const CodedTrack*> tracks;
    for (const std::optional<CodedTrack>& track : coded_) {
      if (track) tracks.push_back(&*track);
    }
    return WriteClip(header_, std::move(tracks));
  }

  /// False if it changed nothing.
  bool Tighten(std::span<const double> errors, bool to_safe) {
    const std::vector<CanonicalJoint>& joints = skeleton_.joints;
    std::vector<double> excess(joints.size());
    for (std::size_t i = joints.size(); i-- > 0;) {
      excess[i] = std::max(excess[i], errors[i] / (budget_ * (1 - kUnmeasuredShare)));
      if (const auto parent = joints[i].parent) excess[*parent] = std::max(excess[*parent], excess[i]);
    }
    bool changed = false;
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      const std::uint32_t joint = curves_[i].target;
      Allowance& allowance = allowances_[i];
      if (allowance.now <= allowance.safe || excess[joint] <= 1) continue;
      // Aiming somewhat below the bound saves a round.
      allowance.now =
          to_safe ? allowance.safe : std::max(allowance.safe, allowance.now * 0.88 / excess[joint]);
      Code(i);
      changed = true;
    }
    return changed;
  }

  ErrorBound bound_;
  double budget_;  ///< What is left of the bound for coding the joints' tracks.
  Affine axes_;
  CanonicalSkeleton skeleton_;
  std::vector<Leverage> leverage_;
  clip_layout::Header header_;
  std::vector<Curve> curves_;
  std::vector<Allowance> allowances_;
  std::vector<std::optional<CodedTrack>> coded_;
};

}  // namespace

Result<Bytes> Compress(const CanonicalClip& clip, std::optional<RootMotion> motion, const ErrorBound& bound,
                       const Space& space, JobContext& context) {
  Compressor compressor(clip, bound, space);
  if (motion) compressor.AddMotion(*std::move(motion));
  GALLEY_TRY(compressor.AddTracks(clip.tracks));
  return compressor.Finish(context);
}

}  // namespace galley::animation
