#include "kinds/mesh/fbx/clips.h"

#include <fmt/core.h>

#include "base/try.h"

namespace galley::mesh::fbx {
namespace {

constexpr double kMostSamples = 20'000'000;
constexpr double kMostSamplesBetweenKeys = 2000;
constexpr double kSameMoment = 2e-4;

double FramesPerSecond(const Properties& settings) {
  // By TimeMode. Zero stands for the default, and the custom rate.
  constexpr std::array<double, 19> kRates = {0,          120,        100,        60, 50,   48,         30, 30,
                                             30 / 1.001, 30 / 1.001, 25,         24, 1000, 24 / 1.001, 0,  96,
                                             72,         60 / 1.001, 120 / 1.001};
  const auto mode = static_cast<std::size_t>(settings.Integer("TimeMode", 0));
  const double rate =
      mode < kRates.size() && kRates[mode] > 0 ? kRates[mode] : settings.Real("CustomFrameRate", 0);
  return rate >= 1 ? std::min(rate, 120.0) : 30;
}

/// Leaves out a track that stays at rest, and all but one key of another that never changes.
void AddTrack(Track track, std::span<const float> rest, SourceClip& clip) {
  const std::span<const float> values = track.values;
  if (std::ranges::equal(values.subspan(rest.size()), values.first(values.size() - rest.size()))) {
    track.times.resize(1);
    track.values.resize(rest.size());
    if (std::ranges::equal(track.values, rest)) return;
  }
  clip.tracks.push_back(std::move(track));
}

void KeepOneHemisphere(std::vector<float>& rotations) {
  for (std::size_t at = 4; at < rotations.size(); at += 4) {
    float dot = 0;
    for (std::size_t i = at; i < at + 4; ++i) dot += rotations[i] * rotations[i - 4];
    for (std::size_t i = at; dot < 0 && i < at + 4; ++i) rotations[i] = 0 - rotations[i];
  }
}

/// The three tracks of one joint, while they are being sampled.
class JointTracks {
 public:
  JointTracks(NodeIndex node, const std::vector<float>& times)
      : translation_{static_cast<std::uint32_t>(node), TrackChannel::kTranslation, Interpolation::kLinear,
                     times},
        rotation_{translation_.target, TrackChannel::kRotation, Interpolation::kLinear, times},
        scale_{translation_.target, TrackChannel::kScale, Interpolation::kLinear, times} {}

  void AddSample(const JointTransform& sample) {
    std::ranges::copy(sample.translation, std::back_inserter(translation_.values));
    std::ranges::copy(sample.rotation, std::back_inserter(rotation_.values));
    std::ranges::copy(sample.scale, std::back_inserter(scale_.values));
  }

  void MoveInto(SourceClip& clip, const JointTransform& rest) {
    KeepOneHemisphere(rotation_.values);
    AddTrack(std::move(translation_), rest.translation, clip);
    AddTrack(std::move(rotation_), rest.rotation, clip);
    AddTrack(std::move(scale_), rest.scale, clip);
  }

 private:
  Track translation_;
  Track rotation_;
  Track scale_;
};

/// The times at which to sample some curves, on the file's clock and from the start of the clip.
struct SampleTimes {
  std::vector<double> in_file;
  std::vector<float> in_clip;
};

class Sampler {
 public:
  Sampler(std::span<const Node> nodes, std::span<const NodePlace> places, double rate)
      : nodes_(nodes),
        places_(places),
        rate_(rate),
        sampled_{{}, std::vector<bool>(nodes.size()), std::vector<bool>(nodes.size())} {}

  Status AddTake(const Take& take, std::span<const Shape* const> shapes) {
    SourceClip clip{take.Name(), static_cast<float>(take.Duration())};
    bool is_used = false;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      std::vector<const Curve*> moving;
      if (!GatherCurves(take, i, moving)) continue;
      is_used = true;
      GALLEY_ASSIGN(const SampleTimes times, TimesOf(take, moving));
      AddNode(take, i, times, clip);
    }
    for (std::uint32_t i = 0; i < shapes.size(); ++i) {
      const Shape& shape = *shapes[i];
      std::vector<const Curve*> moving;
      if (!take.GatherCurves(shape.slider, moving)) continue;
      is_used = true;
      GALLEY_ASSIGN(const SampleTimes times, TimesOf(take, moving));
      Track track{i, TrackChannel::kWeight, Interpolation::kLinear, times.in_clip};
      for (const double time : times.in_file)
        track.values.push_back(shape.WeightAt(take.At(shape.slider, {shape.rest_percent}, time).x));
      AddTrack(std::move(track), std::array{shape.WeightAt(shape.rest_percent)}, clip);
    }
    if (is_used) sampled_.clips.push_back(std::move(clip));
    return {};
  }

  SampledTakes Finish() { return std::move(sampled_); }

 private:
  bool GatherCurves(const Take& take, std::size_t index, std::vector<const Curve*>& moving) const {
    bool is_touched = false;
    for (const std::string_view property : {kTranslationProperty, kRotationProperty, kScaleProperty})
      is_touched |= take.GatherCurves({nodes_[index].object, property}, moving);
    for (const std::size_t source : ScaleSources(nodes_, index))
      is_touched |= take.GatherCurves({nodes_[source].object, kScaleProperty}, moving);
    return is_touched;
  }

  void AddNode(const Take& take, std::size_t index, const SampleTimes& times, SourceClip& clip) {
    const NodePlace& place = places_[index];
    JointTracks own(place.index, times.in_clip);
    std::optional<JointTracks> outer;
    if (place.outer) outer.emplace(*place.outer, times.in_clip);
    for (const double time : times.in_file) {
      const LocalTransform local = Evaluate(nodes_, index, [&](std::size_t each) {
        const Node& node = nodes_[each];
        return Pose{take.At({node.object, kTranslationProperty}, node.rest.translation, time),
                    take.At({node.object, kRotationProperty}, node.rest.degrees, time, node.rotation_order),
                    take.At({node.object, kScaleProperty}, node.rest.scale, time)};
      });
      if (local.sheared) sampled_.is_sheared[index] = true;
      own.AddSample(outer ? local.inner : local.parts);
      if (outer) outer->AddSample(local.outer);
    }
    const LocalTransform rest = Evaluate(nodes_, index, [&](std::size_t each) { return nodes_[each].rest; });
    const std::size_t tracks_before = clip.tracks.size();
    own.MoveInto(clip, outer ? rest.inner : rest.parts);
    if (outer) outer->MoveInto(clip, rest.outer);
    if (clip.tracks.size() > tracks_before) sampled_.is_animated[index] = true;
  }

  Result<SampleTimes> TimesOf(const Take& take, const std::vector<const Curve*>& moving) {
    const double start = take.Start();
    const double end = start + take.Duration();
    std::vector<double> keys;
    double last = start;
    double first = end;
    bool goes_on = false;
    for (const Curve* curve : moving) {
      curve->AddTimes(keys);
      goes_on = goes_on || curve->GoesOn();
      first = std::min(first, curve->GoesOn() ? start : std::max(curve->Start(), start));
      last = std::max(last, curve->GoesOn() ? end : std::min(curve->End(), end));
    }
    keys.insert(keys.end(), {start, last});
    std::erase_if(keys, [&](double time) { return time < start || time > end; });
    std::ranges::sort(keys);

    SampleTimes times;
    const auto add = [&](double time) {
      // No two times may round to one float.
      const auto in_clip = static_cast<float>(time - start);
      if (!times.in_clip.empty() && times.in_clip.back() >= in_clip) return;
      times.in_file.push_back(time);
      times.in_clip.push_back(in_clip);
    };
    for (std::size_t i = 0; i < keys.size(); ++i) {
      // A frame gives way to a key that is as good as on it. Between keys that are minutes apart, a curve is
      // so smooth that not every frame is needed.
      const double first_frame = std::ceil((std::max(keys[i > 0 ? i - 1 : 0], first) + kSameMoment) * rate_);
      const double frames = std::max(std::ceil((keys[i] - kSameMoment) * rate_) - first_frame, 0.0);
      const double step = goes_on ? 1 : std::max(std::floor(frames / kMostSamplesBetweenKeys), 1.0);
      samples_ += frames / step + 1;
      if (!(samples_ <= kMostSamples))
        return Unsupported(
            fmt::format("the takes come to more than {} frames, counting each node's", kMostSamples),
            "shorten them, or export them as several files");
      for (int sample = 0; sample * step < frames; ++sample) add((first_frame + sample * step) / rate_);
      add(keys[i]);
    }
    return times;
  }

  std::span<const Node> nodes_;
  std::span<const NodePlace> places_;
  double rate_;
  double samples_ = 0;
  SampledTakes sampled_;
};

}  // namespace

Result<SampledTakes> SampleTakes(const Document& document, std::span<const Take> takes,
                                 std::span<const Node> nodes, std::span<const NodePlace> places,
                                 std::span<const Shape* const> shapes) {
  Sampler sampler(nodes, places, FramesPerSecond(document.Settings()));
  for (const Take& take : takes) GALLEY_TRY(sampler.AddTake(take, shapes));
  return sampler.Finish();
}

}  // namespace galley::mesh::fbx
