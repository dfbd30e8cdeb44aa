#include "kinds/mesh/gltf/animations.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/try.h"
#include "kinds/mesh/gltf/unread.h"

namespace galley::mesh::gltf {
namespace {

std::optional<TrackChannel> ChannelAt(std::string_view path) {
  if (path == "translation") return TrackChannel::kTranslation;
  if (path == "rotation") return TrackChannel::kRotation;
  if (path == "scale") return TrackChannel::kScale;
  if (path == "weights") return TrackChannel::kWeight;
  return std::nullopt;
}

constexpr Omission kOtherAnimation{
    Omission::Weight::kWarning,
    "a clip holds only nodes' transforms and morph weights, so animation of these is dropped",
    "animate materials and other values in the game"};

/// What a channel moves.
struct ChannelTarget {
  std::size_t node = 0;
  TrackChannel channel = TrackChannel::kTranslation;
  std::optional<std::size_t> only_weight;  ///< A pointer may name one of the node's weights.
};

/// Splits "/nodes/2/scale" into "nodes", "2" and "scale".
std::vector<std::string_view> StepsOf(std::string_view pointer) {
  std::vector<std::string_view> steps;
  while (pointer.starts_with('/')) {
    steps.push_back(pointer.substr(1, pointer.find('/', 1) - 1));
    pointer.remove_prefix(1 + steps.back().size());
  }
  return steps;
}

std::optional<std::size_t> IndexIn(std::string_view step, std::size_t count) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
  if (error != std::errc() || end != step.data() + step.size() || index >= count) return std::nullopt;
  return index;
}

/// Reads a pointer of KHR_animation_pointer, and reports one that a clip has no place for.
std::optional<ChannelTarget> FollowPointer(std::string_view pointer, std::span<const AddedNode> nodes,
                                           ModelBuilder& model) {
  const std::vector<std::string_view> steps = StepsOf(pointer);
  const std::optional<std::size_t> node =
      steps.size() > 2 && steps[0] == "nodes" ? IndexIn(steps[1], nodes.size()) : std::nullopt;
  if (node && !nodes[*node].index) return std::nullopt;
  if (const std::optional<TrackChannel> channel = node ? ChannelAt(steps[2]) : std::nullopt) {
    if (steps.size() == 3) return ChannelTarget{*node, *channel};
    const std::optional<std::size_t> weight = IndexIn(steps[3], nodes[*node].morph_target_count);
    if (steps.size() == 4 && channel == TrackChannel::kWeight && weight)
      return ChannelTarget{*node, *channel, weight};
  }
  if (node && pointer.ends_with("/extensions/KHR_node_visibility/visible")) {
    model.WarnOfKeyedVisibility(nodes[*node].label);
  } else if (pointer.starts_with("/cameras/") || pointer.starts_with("/extensions/KHR_lights_punctual/")) {
    model.Report(kLightsAndCameras, pointer);
  } else {
    model.Report(kOtherAnimation, pointer);
  }
  return std::nullopt;
}

std::optional<ChannelTarget> ReadTarget(const Json& target, std::span<const AddedNode> nodes,
                                        ModelBuilder& model) {
  const std::optional<std::size_t> node = target["node"].IndexInto("nodes", nodes.size());
  const std::string_view path = target.Required("path").Text();
  if (const Json pointer = target["extensions"]["KHR_animation_pointer"]["pointer"])
    return FollowPointer(pointer.Text(), nodes, model);
  const std::optional<TrackChannel> channel = ChannelAt(path);
  if (!channel) model.Report(kOtherAnimation, path);
  if (!channel || !node) return std::nullopt;
  return ChannelTarget{*node, *channel};
}

Interpolation ReadInterpolation(const Json& json) {
  const std::string_view name = json.Text("LINEAR");
  if (name == "STEP") return Interpolation::kStep;
  if (name == "CUBICSPLINE") return Interpolation::kCubic;
  if (name != "LINEAR") json.Reject("must be LINEAR, STEP or CUBICSPLINE");
  return Interpolation::kLinear;
}

/// Exporters break glTF's rules on times in two ways whose meaning is plain: a clip starts before frame zero,
/// or two keys share a time to make a jump.
void MendTimes(SourceClip& clip, ModelBuilder& model) {
  float start = 0;
  for (const Track& track : clip.tracks) start = std::min(start, track.times.front());
  if (start < 0) {
    model.Warn(fmt::format("the clip \"{}\" starts at {} s, and is moved to start at 0", clip.name, start),
               "move its first key to frame 0 or later");
  }
  for (Track& track : clip.tracks) {
    float written = track.times.front();
    track.times.front() -= start;
    for (std::size_t i = 1; i < track.times.size(); ++i) {
      float& time = track.times[i];
      const float before = std::exchange(written, time);
      const bool falls = time < before;
      time -= start;
      if (!falls && time <= track.times[i - 1])
        time = std::nextafter(track.times[i - 1], std::numeric_limits<float>::infinity());
    }
  }
}

/// glTF has one sampler for all the targets of a node.
void AddWeightTracks(const Track& all, const AddedNode& node, SourceClip& clip) {
  for (std::uint32_t target = 0; target < node.morph_target_count; ++target) {
    Track track{node.first_morph_target + target, TrackChannel::kWeight, all.interpolation, all.times};
    for (std::size_t at = target; at < all.values.size(); at += node.morph_target_count)
      track.values.push_back(all.values[at]);
    clip.tracks.push_back(std::move(track));
  }
}

Status AddTracks(Accessors& accessors, const Json& sampler, const ChannelTarget& target, AddedNode node,
                 SourceClip& clip) {
  const TrackChannel channel = target.channel;
  if (target.only_weight) {
    node.first_morph_target += static_cast<std::uint32_t>(*target.only_weight);
    node.morph_target_count = 1;
  }
  const bool is_weight = channel == TrackChannel::kWeight;
  if (!node.index || (is_weight && node.morph_target_count == 0)) return {};
  const Interpolation interpolation = ReadInterpolation(sampler["interpolation"]);
  const Json output = sampler["output"];
  GALLEY_ASSIGN(const Accessor* times, accessors.Get(sampler["input"], {"SCALAR"}));
  GALLEY_ASSIGN(const Accessor* values,
                accessors.Get(output, {is_weight                            ? "SCALAR"
                                       : channel == TrackChannel::kRotation ? "VEC4"
                                                                            : "VEC3"}));
  const std::uint64_t tracks = is_weight ? node.morph_target_count : 1;
  const std::uint64_t needed = times->count * tracks * (interpolation == Interpolation::kCubic ? 3 : 1);
  if (values->count != needed) {
    return output.Reject(fmt::format("({}) has {} elements, but its {} keys need {}", values->Place(),
                                     values->count, times->count, needed));
  }
  GALLEY_TRY(
      accessors.Reserve(sampler, tracks * (times->count + sizeof(Track)) + needed * values->components));
  Track track{static_cast<std::uint32_t>(*node.index), channel, interpolation, times->ReadAll(),
              values->ReadAll()};
  if (is_weight) {
    AddWeightTracks(track, node, clip);
  } else {
    clip.tracks.push_back(std::move(track));
  }
  return {};
}

Result<SourceClip> ReadClip(const Document& file, const Json& animation, std::span<const AddedNode> nodes,
                            ModelBuilder& model) {
  SourceClip clip{std::string(animation["name"].Text())};
  const std::vector<Json> samplers = animation["samplers"].Items();
  for (const Json& json : animation["channels"].Items()) {
    const std::optional<ChannelTarget> target = ReadTarget(json.Required("target"), nodes, model);
    const std::optional<std::size_t> sampler = json["sampler"].IndexInto("samplers", samplers.size());
    if (!sampler) return json["sampler"].Reject("is missing");
    if (target) GALLEY_TRY(AddTracks(file.accessors, samplers[*sampler], *target, nodes[target->node], clip));
  }
  GALLEY_TRY(animation.Check());
  MendTimes(clip, model);
  return clip;
}

}  // namespace

Status ReadAnimations(const Document& file, std::span<const AddedNode> nodes, ModelBuilder& model) {
  for (const Json& animation : file.root["animations"].Items()) {
    GALLEY_ASSIGN(SourceClip clip, ReadClip(file, animation, nodes, model));
    if (const Status added = model.AddClip(std::move(clip)); !added)
      return Within(animation.Place(), added.GetError());
  }
  return file.root.Check();
}

}  // namespace galley::mesh::gltf
