#include "kinds/mesh/import/rebind.h"

#include <map>
#include <set>

namespace galley::mesh {
namespace {

/// Returns "Hips" for "mixamorig1:Hips" or "Armature|Hips". Tools that allow no colon in a name turn Mixamo's
/// namespace into "mixamorig_Hips" or "mixamorigHips".
std::string_view WithoutNamespace(std::string_view name) {
  constexpr std::string_view kMixamo = "mixamorig";
  name.remove_prefix(name.find_last_of(":|") + 1);
  if (name.starts_with(kMixamo))
    name.remove_prefix(std::min(name.find_first_not_of("0123456789_", kMixamo.size()), name.size()));
  return name;
}

/// Whole names are matched first. The rest match without their namespaces, unless that leaves a choice.
template <typename Item>
std::vector<std::optional<std::uint32_t>> MatchByName(const std::vector<Item>& own,
                                                      const std::vector<Item>& other) {
  std::map<std::string_view, std::uint32_t> indices;
  for (std::uint32_t i = 0; i < other.size(); ++i) indices.emplace(other[i].name, i);
  struct Namesakes {
    std::vector<std::uint32_t> own;
    std::vector<std::uint32_t> other;
  };
  std::map<std::string_view, Namesakes> unmatched;
  std::vector<std::optional<std::uint32_t>> matches(own.size());
  for (std::uint32_t i = 0; i < own.size(); ++i) {
    if (const auto found = indices.extract(own[i].name)) {
      matches[i] = found.mapped();
    } else {
      unmatched[WithoutNamespace(own[i].name)].own.push_back(i);
    }
  }
  for (const auto& [name, index] : indices) unmatched[WithoutNamespace(name)].other.push_back(index);
  for (const auto& [name, namesakes] : unmatched) {
    if (!name.empty() && namesakes.own.size() == 1 && namesakes.other.size() == 1)
      matches[namesakes.own.front()] = namesakes.other.front();
  }
  return matches;
}

std::vector<double> RestSizes(const CanonicalSkeleton& skeleton) {
  std::vector<double> sizes;
  for (const CanonicalJoint& joint : skeleton.joints) {
    const auto [x, y, z] = Widen(joint.rest.scale);
    sizes.push_back((joint.parent ? sizes[*joint.parent] : 1) * (std::abs(x) + std::abs(y) + std::abs(z)) /
                    3);
  }
  return sizes;
}

Track HeldTrack(std::uint32_t joint, TrackChannel channel, std::span<const float> value) {
  return {joint, channel, Interpolation::kLinear, {0}, {value.begin(), value.end()}};
}

}  // namespace

Rebinding::Rebinding(const CanonicalSkeleton& own, const CanonicalSkeleton& other)
    : own_(own),
      other_(other),
      joints_(own.joints.size()),
      weights_(MatchByName(own.weights, other.weights)) {
  const std::vector<std::optional<std::uint32_t>> matches = MatchByName(own.joints, other.joints);
  const std::vector<double> own_sizes = RestSizes(own);
  const std::vector<double> other_sizes = RestSizes(other);
  for (std::uint32_t i = 0; i < matches.size(); ++i) {
    const std::optional<std::uint32_t> match = matches[i];
    if (!match) continue;
    const double size = other_sizes[*match] / own_sizes[i];
    joints_[i] = Match{*match, ParentChange(i, *match), size > 1e-9 && size < 1e9 ? size : 1};
  }
}

Affine Rebinding::ParentChange(std::uint32_t own_joint, std::uint32_t other_joint) {
  Affine own_between;
  std::optional<Match> shared;
  for (auto at = own_.joints[own_joint].parent; at && !shared; at = own_.joints[*at].parent) {
    shared = joints_[*at];
    if (!shared) own_between = ToAffine(own_.joints[*at].rest) * own_between;
  }
  Affine other_between;
  auto at = other_.joints[other_joint].parent;
  for (; at && !(shared && shared->joint == *at); at = other_.joints[*at].parent)
    other_between = ToAffine(other_.joints[*at].rest) * other_between;
  if (shared && !at) {
    misplaced_.push_back(own_.joints[own_joint].name);
    other_between = {};
  }
  return other_between.Inverse().value_or(Affine()) * Affine::Scaling(shared ? 1 / shared->size : 1) *
         own_between;
}

bool Rebinding::Matches(const Track& track) const {
  return track.channel == TrackChannel::kWeight ? weights_[track.target].has_value()
                                                : joints_[track.target].has_value();
}

bool Rebinding::MatchesAnything() const {
  const auto matched = [](const auto& match) { return match.has_value(); };
  return std::ranges::any_of(joints_, matched) || std::ranges::any_of(weights_, matched);
}

void Rebinding::Convert(Track& track) const {
  if (track.channel == TrackChannel::kWeight) {
    track.target = weights_[track.target].value_or(0);
    return;
  }
  const Match match = joints_[track.target].value_or(Match());
  track.target = match.joint;
  const double growth = Length(match.above.x) * (match.above.Mirrors() ? -1 : 1);
  const Quaternion turn =
      ToQuaternion(Decompose(match.above * Affine::Scaling(growth < 0 ? -1 : 1)).rotation);
  const std::size_t size = ComponentsOf(track.channel);
  for (std::size_t i = 0; i < track.values.size() / size; ++i) {
    const std::span<float> value = std::span(track.values).subspan(i * size, size);
    const Vector xyz{value[0], value[1], value[2]};
    const bool is_tangent = track.interpolation == Interpolation::kCubic && i % 3 != 1;
    if (track.channel == TrackChannel::kRotation) {
      std::ranges::copy(Narrow(turn * Quaternion{xyz, value[3]}), value.begin());
    } else if (track.channel == TrackChannel::kScale) {
      std::ranges::copy(Narrow(xyz * (growth * match.size)), value.begin());
    } else {
      std::ranges::copy(Narrow(is_tangent ? match.above.Direction(xyz) : match.above.Point(xyz)),
                        value.begin());
    }
  }
}

CanonicalClip Rebinding::Apply(CanonicalClip clip) const {
  std::set<std::pair<std::uint32_t, TrackChannel>> driven;
  for (const Track& track : clip.tracks) driven.emplace(track.target, track.channel);
  for (std::uint32_t i = 0; i < own_.joints.size(); ++i) {
    const JointTransform& rest = own_.joints[i].rest;
    for (const Track& held : {HeldTrack(i, TrackChannel::kTranslation, rest.translation),
                              HeldTrack(i, TrackChannel::kRotation, rest.rotation),
                              HeldTrack(i, TrackChannel::kScale, rest.scale)}) {
      if (!driven.contains({i, held.channel})) clip.tracks.push_back(held);
    }
  }
  std::erase_if(clip.tracks, [&](const Track& track) { return !Matches(track); });
  for (Track& track : clip.tracks) Convert(track);
  clip.skeleton = other_;
  return clip;
}

}  // namespace galley::mesh
