#include "kinds/mesh/gltf/animations.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"

namespace galley::mesh::gltf {
namespace {

std::optional<TrackChannel> ChannelAt(std::string_view path) {
  if (path == "translation") return TrackChannel::kTranslation;
  if (path == "rotation") return TrackChannel::kRotation;
  if (path == "scale") return TrackChannel::kScale;
  if (path == "weights") return TrackChannel::kWeight;
  return std::nullopt;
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

Status AddTracks(Accessors& accessors, const Json& sampler, TrackChannel channel, const AddedNode& node,
                 SourceClip& clip) {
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
    const Json target = json.Required("target");
    const std::optional<std::size_t> node = target["node"].IndexInto("nodes", nodes.size());
    const std::optional<TrackChannel> channel = ChannelAt(target.Required("path").Text());
    const std::optional<std::size_t> sampler = json["sampler"].IndexInto("samplers", samplers.size());
    if (!sampler) return json["sampler"].Reject("is missing");
    if (!channel) {
      model.Warn("animation of anything but a node's transform or morph weights is dropped",
                 "animate materials, lights and cameras in the game");
    } else if (node) {
      GALLEY_TRY(AddTracks(file.accessors, samplers[*sampler], *channel, nodes[*node], clip));
    }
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
