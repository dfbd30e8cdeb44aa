// A node's transform is a product of any steps, and a channel may set any number of any step. So a clip is
// made by setting those numbers at each time that matters, multiplying the steps, and decomposing the result.
#include "kinds/mesh/worker/collada/clips.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/mesh/classic/numbers.h"

namespace galley::mesh::collada {
namespace {

constexpr Omission kShearedNodes{Omission::Weight::kWarning,
                                 "these moving nodes are sheared, and the shear is lost",
                                 "scale them evenly, or only along their own axes"};
constexpr Omission kUnclippedAnimations{
    Omission::Weight::kWarning, "these animations are in none of the file's clips, so they are left out",
    "add them to a clip, or export with no clips"};

using Channels = std::vector<const Channel*>;

struct TimeRange {
  double start = 0;
  double end = 0;
};

TimeRange RangeOfKeys(const Channels& channels) {
  TimeRange range{channels.front()->curve.Start(), channels.front()->curve.End()};
  for (const Channel* channel : channels)
    range = {std::min(range.start, channel->curve.Start()), std::max(range.end, channel->curve.End())};
  return range;
}

bool IsSheared(const Affine& transform) {
  constexpr double kMostCosine = 0.01;
  const std::array axes = {Normalized(transform.x), Normalized(transform.y), Normalized(transform.z)};
  return std::max({std::abs(Dot(axes[0], axes[1])), std::abs(Dot(axes[1], axes[2])),
                   std::abs(Dot(axes[2], axes[0]))}) > kMostCosine;
}

void AppendValue(Track& track, std::span<const float> value) {
  const std::size_t start = track.values.size();
  track.values.insert(track.values.end(), value.begin(), value.end());
  if (track.channel != TrackChannel::kRotation || start == 0) return;
  // A quaternion and its negative are one rotation. The nearer to the key before is kept.
  double dot = 0;
  for (std::size_t i = 0; i < value.size(); ++i)
    dot += double{value[i]} * track.values[start - value.size() + i];
  for (std::size_t i = 0; dot < 0 && i < value.size(); ++i) track.values[start + i] = 0 - value[i];
}

class ClipMaker {
 public:
  ClipMaker(Document& document, const Scene& scene, std::span<const MorphUse> morphs)
      : document_(document), scene_(scene), morphs_(morphs) {}

  Status Add(std::string_view name, const Channels& channels, TimeRange range) {
    range_ = range;
    clip_ = {std::string(name), classic::ToFloat(range.end - range.start)};
    std::map<std::uint32_t, Channels> of_node;
    for (const Channel* channel : channels) {
      if (!channel->step) {
        GALLEY_TRY(AddWeights(*channel));
        continue;
      }
      for (const std::uint32_t node : scene_.nodes_of_element.at(channel->target))
        of_node[node].push_back(channel);
    }
    for (const auto& [node, own] : of_node) GALLEY_TRY(AddNode(node, own));
    return clip_.tracks.empty() ? Status() : document_.Model().AddClip(std::move(clip_));
  }

 private:
  /// Returns the times at which to sample channels: their keys, and every frame of those that `is_curved`.
  Result<std::vector<double>> TimesOf(const Channels& channels, const auto& is_curved) {
    constexpr double kFramesPerSecond = 60;
    constexpr double kMostSamples = 20'000'000;
    constexpr double kSameMoment = 2e-4;
    std::vector<double> times = {range_.start};
    Channels curved;
    for (const Channel* channel : channels) {
      if (channel->curve.IsConstant()) continue;
      channel->curve.AddTimes(times);
      if (is_curved(*channel)) curved.push_back(channel);
    }
    for (double& time : times) time = std::clamp(time, range_.start, range_.end);
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());

    // Each gap between keys is divided evenly, so keys that are already a frame apart get none between them.
    const TimeRange dense = curved.empty() ? TimeRange() : RangeOfKeys(curved);
    std::vector<double> all = {times.front()};
    for (std::size_t i = 1; i < times.size(); ++i) {
      const double gap = times[i] - times[i - 1];
      const bool is_dense = times[i] > dense.start && times[i - 1] < dense.end && !curved.empty();
      const double frames = is_dense ? std::max(1.0, std::ceil((gap - kSameMoment) * kFramesPerSecond)) : 1;
      if ((samples_ += frames) > kMostSamples)
        return Unsupported("the model's animations are too long to sample",
                           "delete any stray keys, or export fewer clips in each file");
      for (std::size_t frame = 1; frame < static_cast<std::size_t>(frames); ++frame)
        all.push_back(times[i - 1] + gap * static_cast<double>(frame) / frames);
      all.push_back(times[i]);
    }
    all.erase(
        std::unique(all.begin(), all.end(), [&](double a, double b) { return FromStart(a) == FromStart(b); }),
        all.end());
    return all;
  }

  float FromStart(double time) const { return classic::ToFloat(time - range_.start); }

  /// Keeps one key of a track that never changes.
  void AddTrack(Track track, std::span<const double> times) {
    const std::size_t size = ComponentsOf(track.channel);
    const std::span<const float> values = track.values;
    if (std::ranges::equal(values.subspan(size), values.first(values.size() - size))) times = times.first(1);
    track.values.resize(times.size() * size);
    for (const double time : times) track.times.push_back(FromStart(time));
    clip_.tracks.push_back(std::move(track));
  }

  Status AddNode(std::uint32_t node, const Channels& channels) {
    std::vector<TransformStep> steps = scene_.nodes[node].steps;
    // Between two keys of a matrix, turning at an even rate is nearer to what was baked than blending the
    // numbers.
    const auto is_curved = [&](const Channel& channel) {
      const TransformStep::Kind kind = steps[channel.step.value_or(0)].kind;
      return channel.curve.IsCubic() || kind == TransformStep::Kind::kRotate ||
             kind == TransformStep::Kind::kLookAt;
    };
    GALLEY_ASSIGN(const std::vector<double> times, TimesOf(channels, is_curved));
    Track translation{node, TrackChannel::kTranslation};
    Track rotation{node, TrackChannel::kRotation};
    Track scale{node, TrackChannel::kScale};
    for (const double time : times) {
      for (const Channel* channel : channels)
        channel->curve.Sample(time, std::span(steps[channel->step.value_or(0)].numbers)
                                        .subspan(channel->first, channel->curve.Width()));
      const Affine transform = Compose(steps);
      if (!FitsFloat(transform))
        return document_.Damaged(channels.front()->element, "a key is NaN or infinite");
      if (IsSheared(transform)) document_.Model().Report(kShearedNodes, NameOf(scene_.nodes[node].element));
      const JointTransform parts = Decompose(transform);
      AppendValue(translation, parts.translation);
      AppendValue(rotation, parts.rotation);
      AppendValue(scale, parts.scale);
    }
    for (Track* track : {&translation, &rotation, &scale}) AddTrack(std::move(*track), times);
    return {};
  }

  Status AddWeights(const Channel& channel) {
    std::vector<double> weights(channel.curve.Width());
    for (const MorphUse& morph : morphs_) {
      if (morph.weights != channel.target) continue;
      if (channel.first + weights.size() > morph.count)
        return document_.Damaged(channel.element, "an animation sets a weight that its morph does not have");
      GALLEY_ASSIGN(const std::vector<double> times,
                    TimesOf({&channel}, [](const Channel& each) { return each.curve.IsCubic(); }));
      std::vector<Track> tracks;
      for (std::size_t i = 0; i < weights.size(); ++i)
        tracks.push_back(
            {static_cast<std::uint32_t>(morph.first_target + channel.first + i), TrackChannel::kWeight});
      for (const double time : times) {
        channel.curve.Sample(time, weights);
        for (std::size_t i = 0; i < weights.size(); ++i)
          tracks[i].values.push_back(classic::ToFloat(weights[i]));
      }
      for (Track& track : tracks) AddTrack(std::move(track), times);
    }
    return {};
  }

  Document& document_;
  const Scene& scene_;
  std::span<const MorphUse> morphs_;
  TimeRange range_;
  SourceClip clip_;
  double samples_ = 0;
};

/// A clip that states no range, or one that misses its keys, runs from its first key to its last.
TimeRange RangeOfClip(Element clip, const Channels& channels) {
  const TimeRange keys = RangeOfKeys(channels);
  // Keys are floats, so a bound that is meant to lie on one must be rounded as they are.
  const auto bound = [&](const char* name, double fallback) -> double {
    return classic::ToFloat(classic::ParseNumber(AttributeOf(clip, name)).value_or(fallback));
  };
  const TimeRange stated{bound("start", keys.start), bound("end", keys.end)};
  return stated.end > stated.start && stated.start <= keys.end && stated.end >= keys.start ? stated : keys;
}

}  // namespace

Status AddClips(Document& document, const Scene& scene, std::span<const Channel> channels,
                std::span<const MorphUse> morphs) {
  if (channels.empty()) return {};
  Channels all;
  std::map<Element, Channels> of_animation;
  for (const Channel& channel : channels) {
    all.push_back(&channel);
    for (Element owner = channel.element.parent(); IsCalled(owner, "animation"); owner = owner.parent())
      of_animation[owner].push_back(&channel);
  }
  ClipMaker maker(document, scene, morphs);
  std::set<const Channel*> clipped;
  for (const Element library : document.Root().children("library_animation_clips")) {
    for (const Element clip : document.Children(library, "animation_clip")) {
      Channels own;
      for (const Element instance : document.Children(clip, "instance_animation"))
        std::ranges::copy(of_animation[document.Follow(AttributeOf(instance, "url"), "animation")],
                          std::back_inserter(own));
      if (!own.empty()) GALLEY_TRY(maker.Add(NameOf(clip), own, RangeOfClip(clip, own)));
      clipped.insert(own.begin(), own.end());
    }
  }
  if (clipped.empty()) return maker.Add("", all, RangeOfKeys(all));
  for (const Channel* channel : all) {
    if (!clipped.contains(channel) && !channel->curve.IsConstant())
      document.Model().Report(kUnclippedAnimations, NameOf(channel->element.parent()));
  }
  return {};
}

}  // namespace galley::mesh::collada
