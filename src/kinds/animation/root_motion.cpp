#include "kinds/animation/root_motion.h"

#include "base/text.h"
#include "base/try.h"
#include "geometry/trs.h"
#include "kinds/animation/leverage.h"

namespace galley::animation {
namespace {

/// A turn about the up axis, then a shift.
struct Travel {
  Value turn{0, 0, 0, 1};
  Vector shift;

  Vector Point(Vector p) const {
    const Vector axis = Widen(turn);
    return p + Cross(axis, Cross(axis, p) + p * turn[3]) * 2 + shift;
  }

  Travel Inverse() const {
    const Value back = clip_math::Conjugate(turn);
    return {back, Travel{back}.Point(shift) * -1};
  }
};

Value AsValue(Vector v) {
  return {v.x, v.y, v.z, 0};
}

/// A scale whose signs differ is a half turn about the odd axis, and a scale whose signs agree.
Value TurnWithin(const Float3& scale) {
  const auto agree = [&](std::size_t a, std::size_t b) { return (scale[a] < 0) == (scale[b] < 0); };
  Value turn{};
  turn[agree(0, 1) ? (agree(0, 2) ? 3 : 2) : agree(0, 2) ? 1 : 0] = 1;
  return turn;
}

/// A joint and all above it, with a copy of their tracks.
class Chain {
 public:
  struct State {
    Affine parent;  ///< In model space.
    JointTransform local;
    Value rotation{0, 0, 0, 1};  ///< In model space.

    Vector Position() const { return parent.Point(Widen(local.translation)); }
  };

  Chain(const CanonicalClip& clip, std::uint32_t joint) {
    std::vector<std::optional<std::size_t>> link_of(clip.skeleton.joints.size());
    for (std::optional at = joint; at; at = clip.skeleton.joints[*at].parent) {
      link_of[*at] = links_.size();
      links_.push_back({clip.skeleton.joints[*at].rest});
    }
    for (const Track& track : clip.tracks) {
      if (track.channel == TrackChannel::kWeight) continue;
      if (const auto link = link_of[track.target]) links_[*link].tracks.push_back(track);
    }
    std::ranges::reverse(links_);
  }

  /// Times between which it is smooth. A step gets one on each side.
  std::vector<float> Knots() const {
    std::vector<float> knots = {0};
    for (const Link& link : links_) {
      for (const Track& track : link.tracks) {
        for (const float time : track.times) {
          knots.push_back(time);
          if (track.interpolation == Interpolation::kStep) knots.push_back(std::nextafter(time, 0.0F));
        }
      }
    }
    MakeRising(knots);
    return knots;
  }

  State At(float time) const {
    State state;
    for (const Link& link : links_) {
      state.parent = state.parent * ToAffine(state.local);
      state.rotation = clip_math::Compose(state.rotation, TurnWithin(state.local.scale));
      state.local = link.rest;
      for (const Track& track : link.tracks)
        Set(state.local, CookedChannel(track.channel), Evaluate(track, time));
      state.rotation = clip_math::Compose(state.rotation, Get(state.local, Channel::kRotation));
    }
    return state;
  }

 private:
  struct Link {
    JointTransform rest;
    std::vector<Track> tracks;
  };

  std::vector<Link> links_;
};

/// Whether it has a size, and where `must_be_even`, the same size along every axis.
bool CanCarry(const Affine& parent, bool must_be_even) {
  const double size = Dot(parent.x, parent.x);
  const double unevenness =
      std::max({std::abs(Dot(parent.y, parent.y) - size), std::abs(Dot(parent.z, parent.z) - size),
                std::abs(Dot(parent.x, parent.y)), std::abs(Dot(parent.y, parent.z)),
                std::abs(Dot(parent.z, parent.x))});
  return parent.Inverse() && (!must_be_even || unevenness <= 1e-4 * size);
}

void ReplaceTrack(CanonicalClip& clip, const Curve& curve) {
  Track track = ToTrack(curve);
  std::erase_if(clip.tracks,
                [&](const Track& old) { return old.channel == track.channel && old.target == track.target; });
  clip.tracks.push_back(std::move(track));
}

/// Rewrites a joint's tracks so that `travel` carries it through model space.
void Carry(CanonicalClip& clip, std::uint32_t joint, const Chain& chain, std::span<const float> knots,
           const std::function<Travel(float)>& travel, bool turns, const ErrorBound& bound) {
  const Leverage leverage = MeasureLeverage(clip, bound.distance)[joint];
  const double share = bound.error * kRootMotionShare;
  const auto translation = [&](float time) {
    const Chain::State state = chain.At(time);
    return AsValue(state.parent.Inverse().value_or(Affine()).Point(travel(time).Point(state.Position())));
  };
  ReplaceTrack(clip, Trace(Channel::kTranslation, joint, knots, translation, share / leverage.translation));
  if (!turns) return;
  const auto rotation = [&](float time) {
    const Chain::State state = chain.At(time);
    const Value local = Get(state.local, Channel::kRotation);
    const Value above = clip_math::Compose(state.rotation, clip_math::Conjugate(local));
    return UnitRotation(clip_math::Compose(clip_math::Conjugate(above),
                                           clip_math::Compose(travel(time).turn, state.rotation)));
  };
  ReplaceTrack(clip, Trace(Channel::kRotation, joint, knots, rotation, share / leverage.rotation));
}

/// Of the joints that travel further than the bound, or failing those turn, the one with the most below it.
std::optional<std::uint32_t> FindTravellingJoint(const CanonicalClip& clip, bool turns,
                                                 const ErrorBound& bound) {
  const std::vector<CanonicalJoint>& joints = clip.skeleton.joints;
  std::vector<std::size_t> family(joints.size(), 1);
  for (std::size_t i = joints.size(); i-- > 0;) {
    if (const auto parent = joints[i].parent) family[*parent] += family[i];
  }
  const std::vector<Leverage> leverage = MeasureLeverage(clip, bound.distance);
  std::optional<std::uint32_t> best;
  std::size_t best_rank = 0;
  for (const Track& track : clip.tracks) {
    const Channel channel = CookedChannel(track.channel);
    if (channel != Channel::kTranslation && !(turns && channel == Channel::kRotation)) continue;
    // A hand or a foot does not carry the model.
    if (joints[track.target].parent && family[track.target] * 4 < joints.size()) continue;
    const double tolerance = bound.error / leverage[track.target].Of(channel);
    const std::vector<Value> values = ToCurve(track, tolerance).values;
    const std::size_t rank = family[track.target] + (channel == Channel::kTranslation ? joints.size() : 0);
    if (rank > best_rank && std::ranges::any_of(values, [&](const Value& value) {
          return Distance(channel, value, values.front()) > tolerance;
        })) {
      best = track.target;
      best_rank = rank;
    }
  }
  return best;
}

Result<std::optional<std::uint32_t>> ChooseJoint(const CanonicalClip& clip, const RootMotionChoice& choice,
                                                 const ErrorBound& bound) {
  if (choice.joint.empty() || clip.skeleton.joints.empty())
    return FindTravellingJoint(clip, choice.turns, bound);
  std::vector<std::string> names;
  for (const CanonicalJoint& joint : clip.skeleton.joints) {
    if (joint.name == choice.joint) return std::optional(static_cast<std::uint32_t>(names.size()));
    names.push_back(joint.name);
  }
  return Invalid("root_motion_joint is \"" + choice.joint + "\", and the skeleton has no such joint",
                 "did you mean \"" + Nearest(choice.joint, names) + "\"?");
}

}  // namespace

Result<std::optional<RootMotion>> ExtractRootMotion(CanonicalClip& clip, const RootMotionChoice& choice,
                                                    const ErrorBound& bound) {
  GALLEY_ASSIGN(const std::optional<std::uint32_t> joint, ChooseJoint(clip, choice, bound));
  if (!joint) return std::optional<RootMotion>();
  const Chain chain(clip, *joint);
  const std::vector<float> knots = chain.Knots();
  if (!std::ranges::all_of(knots,
                           [&](float time) { return CanCarry(chain.At(time).parent, choice.turns); })) {
    return Invalid("root motion cannot be taken from \"" + clip.skeleton.joints[*joint].name +
                       "\", since a joint above it is scaled unevenly or to nothing",
                   "apply that scale and export again, or name the higher joint as root_motion_joint");
  }
  const auto taken = [&](Vector position) {
    return Vector{position.x, choice.lifts ? position.y : 0, position.z};
  };
  const Chain::State start = chain.At(0);
  const auto travel = [&](float time) {
    const Chain::State state = chain.At(time);
    Travel result;
    if (choice.turns) {
      const Value since_start = clip_math::Compose(state.rotation, clip_math::Conjugate(start.rotation));
      result.turn = UnitRotation({0, since_start[1], 0, since_start[3]});
    }
    result.shift = taken(state.Position()) - result.Point(taken(start.Position()));
    return result;
  };

  const double share = bound.error * kRootMotionShare;
  RootMotion motion{
      .joint = *joint,
      .reach = MeasureLeverage(clip, bound.distance)[*joint].rotation + Length(start.Position())};
  motion.curves.push_back(Trace(
      Channel::kMotionTranslation, *joint, knots, [&](float time) { return AsValue(travel(time).shift); },
      share));
  if (choice.turns) {
    motion.curves.push_back(Trace(
        Channel::kMotionRotation, *joint, knots, [&](float time) { return travel(time).turn; },
        share / motion.reach));
  }
  Carry(
      clip, *joint, chain, knots, [&](float time) { return travel(time).Inverse(); }, choice.turns, bound);
  return std::optional(std::move(motion));
}

void RestoreRootMotion(CanonicalClip& clip, const RootMotion& motion) {
  const Chain chain(clip, motion.joint);
  std::vector<float> knots = chain.Knots();
  for (const Curve& curve : motion.curves) knots.insert(knots.end(), curve.times.begin(), curve.times.end());
  MakeRising(knots);
  const auto travel = [&](float time) {
    Travel result;
    for (const Curve& curve : motion.curves) {
      if (IsRotation(curve.channel)) {
        result.turn = Evaluate(curve, time);
      } else {
        result.shift = Widen(Evaluate(curve, time));
      }
    }
    return result;
  };
  const bool turns = std::ranges::any_of(motion.curves, clip_layout::IsRotation, &Curve::channel);
  Carry(clip, motion.joint, chain, knots, travel, turns, {});
}

}  // namespace galley::animation
