#include "kinds/mesh/worker/assimp/fbx/takes.h"

#include <fmt/core.h>

#include <limits>

#include "base/try.h"
#include "kinds/mesh/worker/assimp/fbx/curve.h"

namespace galley::fbx {
namespace {

constexpr std::string_view kShapeProperty = "DeformPercent";
constexpr double kMostSamples = 20'000'000;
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

/// What one layer does to one property.
struct Layered {
  std::array<Curve, 3> curves;
  std::array<double, 3> still{};  ///< For a component with no curve.
  double weight = 1;
  bool is_additive = false;
};

class Take {
 public:
  Status Read(const Object& stack, double ticks_per_second, mesh::ModelBuilder& model) {
    const std::vector<const Object*> layers = stack.Sources("AnimationLayer");
    for (const Object* layer : layers) {
      if (layer->properties.Integer("Mute", 0) != 0) continue;
      Layered blank;
      if (layer != layers.front()) {
        blank.weight = layer->properties.Real("Weight", 100) / 100;
        blank.is_additive = layer->properties.Integer("BlendMode", 0) == 0;
      }
      for (const Object* curves : layer->Sources("AnimationCurveNode")) {
        for (const Object::Link& link : curves->destinations)
          GALLEY_TRY(Add(*curves, link, blank, ticks_per_second, model));
      }
    }
    const double start = stack.properties.Real("LocalStart", 0) / ticks_per_second;
    const double stop = stack.properties.Real("LocalStop", 0) / ticks_per_second;
    if (stop > start || first_ > last_) std::tie(first_, last_) = std::pair(start, std::max(start, stop));
    return {};
  }

  bool IsEmpty() const { return properties_.empty(); }
  double Start() const { return first_; }
  double Duration() const { return last_ - first_; }

  /// Adds the property's curves that are not constant. False if the take leaves it alone.
  bool Gather(const Object* object, std::string_view property, std::vector<const Curve*>& moving) const {
    const auto found = properties_.find({object, property});
    if (found == properties_.end()) return false;
    for (const Layered& layer : found->second) {
      for (const Curve& curve : layer.curves) {
        if (!curve.IsConstant()) moving.push_back(&curve);
      }
    }
    return true;
  }

  Vector At(const Object* object, std::string_view property, Vector value, double time) const {
    const auto found = properties_.find({object, property});
    if (found == properties_.end()) return value;
    for (const Layered& layer : found->second) {
      const auto blend = [&](double below, std::size_t i) {
        const double own = layer.curves[i].IsEmpty() ? layer.still[i] : layer.curves[i].At(time);
        const double whole = !layer.is_additive               ? own
                             : property == kPoseProperties[2] ? below * own
                                                              : below + own;
        return layer.weight == 1 ? whole : below + (whole - below) * layer.weight;
      };
      value = {blend(value.x, 0), blend(value.y, 1), blend(value.z, 2)};
    }
    return value;
  }

 private:
  Status Add(const Object& curves, const Object::Link& link, Layered layered, double ticks_per_second,
             mesh::ModelBuilder& model) {
    const bool is_shape = link.property == kShapeProperty;
    if (!is_shape && std::ranges::count(kPoseProperties, link.property) == 0) return {};
    const std::array<std::string_view, 3> names = {is_shape ? "d|DeformPercent" : "d|X", "d|Y", "d|Z"};
    const double neutral = link.property == kPoseProperties[2] ? 1 : 0;
    const Vector rest = link.object->properties.Triple(link.property, {neutral, neutral, neutral});
    layered.still =
        layered.is_additive ? std::array{neutral, neutral, neutral} : std::array{rest.x, rest.y, rest.z};
    for (std::size_t i = 0; i < names.size(); ++i) {
      layered.still[i] = curves.properties.Real(names[i], layered.still[i]);
      const auto source = std::ranges::find(curves.sources, names[i], &Object::Link::property);
      if (source == curves.sources.end()) continue;
      Result<Curve> curve = Curve::Read(*source->object->record, ticks_per_second);
      if (!curve) return Within(link.object->Place(), curve.GetError());
      if (curve->IsEmpty()) continue;
      first_ = std::min(first_, curve->Start());
      last_ = std::max(last_, curve->End());
      layered.curves[i] = *std::move(curve);
    }
    std::vector<Layered>& layers = properties_[{link.object, link.property}];
    if (!layers.empty() && link.property == kPoseProperties[1])
      model.Warn(
          "rotations in several animation layers are blended angle by angle, which may differ from the "
          "original",
          "merge the layers, or export with baked animation");
    layers.push_back(std::move(layered));
    return {};
  }

  std::map<std::pair<const Object*, std::string_view>, std::vector<Layered>> properties_;
  double first_ = std::numeric_limits<double>::infinity();
  double last_ = -std::numeric_limits<double>::infinity();
};

/// Leaves out a track that stays at rest, and all but one key of another that never changes.
void AddTrack(Track track, std::span<const float> rest, mesh::SourceClip& clip) {
  const std::span<const float> values = track.values;
  if (std::ranges::equal(values.subspan(rest.size()), values.first(values.size() - rest.size()))) {
    track.times.resize(1);
    track.values.resize(rest.size());
    if (std::ranges::equal(track.values, rest)) return;
  }
  clip.tracks.push_back(std::move(track));
}

class Sampler {
 public:
  Sampler(std::span<const Node> nodes, double rate, mesh::ModelBuilder& model)
      : nodes_(nodes), rate_(rate), model_(model) {}

  Status AddNode(const Take& take, std::uint32_t index, mesh::SourceClip& clip) {
    std::vector<const Curve*> moving;
    bool is_touched = false;
    for (const std::string_view property : kPoseProperties)
      is_touched |= take.Gather(nodes_[index].object, property, moving);
    for (const std::size_t source : ScaleSources(nodes_, index))
      is_touched |= take.Gather(nodes_[source].object, kPoseProperties[2], moving);
    if (!is_touched) return {};

    GALLEY_ASSIGN(const std::vector<double> times, TimesOf(take, moving));
    Track translation{index, TrackChannel::kTranslation, Interpolation::kLinear, FromStart(take, times)};
    Track rotation{index, TrackChannel::kRotation, Interpolation::kLinear, translation.times};
    Track scale{index, TrackChannel::kScale, Interpolation::kLinear, translation.times};
    for (const double time : times) {
      const LocalTransform local = Evaluate(nodes_, index, [&](std::size_t each) {
        const Node& node = nodes_[each];
        return Pose{take.At(node.object, kPoseProperties[0], node.rest.translation, time),
                    take.At(node.object, kPoseProperties[1], node.rest.degrees, time),
                    take.At(node.object, kPoseProperties[2], node.rest.scale, time)};
      });
      if (local.sheared) WarnOfShear(nodes_[index], model_);
      std::ranges::copy(local.parts.translation, std::back_inserter(translation.values));
      std::ranges::copy(local.parts.rotation, std::back_inserter(rotation.values));
      std::ranges::copy(local.parts.scale, std::back_inserter(scale.values));
    }
    KeepOneHemisphere(rotation.values);
    const JointTransform rest =
        Evaluate(nodes_, index, [&](std::size_t each) { return nodes_[each].rest; }).parts;
    AddTrack(std::move(translation), rest.translation, clip);
    AddTrack(std::move(rotation), rest.rotation, clip);
    AddTrack(std::move(scale), rest.scale, clip);
    return {};
  }

  Status AddShape(const Take& take, const Shape& shape, std::uint32_t index, mesh::SourceClip& clip) {
    std::vector<const Curve*> moving;
    if (!take.Gather(shape.channel, kShapeProperty, moving)) return {};
    GALLEY_ASSIGN(const std::vector<double> times, TimesOf(take, moving));
    Track track{index, TrackChannel::kWeight, Interpolation::kLinear, FromStart(take, times)};
    const double rest = shape.RestPercent();
    for (const double time : times)
      track.values.push_back(shape.WeightAt(take.At(shape.channel, kShapeProperty, {rest}, time).x));
    AddTrack(std::move(track), std::array{shape.WeightAt(rest)}, clip);
    return {};
  }

 private:
  static void KeepOneHemisphere(std::vector<float>& rotations) {
    for (std::size_t at = 4; at < rotations.size(); at += 4) {
      float dot = 0;
      for (std::size_t i = at; i < at + 4; ++i) dot += rotations[i] * rotations[i - 4];
      for (std::size_t i = at; dot < 0 && i < at + 4; ++i) rotations[i] = 0 - rotations[i];
    }
  }

  static std::vector<float> FromStart(const Take& take, const std::vector<double>& times) {
    std::vector<float> seconds;
    seconds.reserve(times.size());
    for (const double time : times) seconds.push_back(static_cast<float>(time - take.Start()));
    return seconds;
  }

  Result<std::vector<double>> TimesOf(const Take& take, const std::vector<const Curve*>& moving) {
    const double start = take.Start();
    const double end = start + take.Duration();
    std::vector<double> keys;
    double from = end;
    double to = start;
    for (const Curve* curve : moving) {
      curve->AddTimes(keys);
      from = std::min(from, std::max(curve->Start(), start));
      to = std::max(to, std::min(curve->End(), end));
    }
    const double frames = std::max((to - from) * rate_, 0.0);
    samples_ += frames;
    if (!(samples_ <= kMostSamples))
      return Unsupported(
          fmt::format("the takes come to more than {} frames, counting each node's", kMostSamples),
          "shorten them, or export them as several files");
    keys.insert(keys.end(), {start, to});
    std::ranges::sort(keys);
    std::erase_if(keys, [&](double time) { return time < start || time > end; });

    // A frame gives way to a key that is as good as on it, and no two times may round to one float.
    std::vector<double> times = keys;
    for (int frame = 0; frame <= static_cast<int>(frames); ++frame) {
      const double time = (std::ceil(from * rate_) + frame) / rate_;
      const auto near = std::ranges::lower_bound(keys, time - kSameMoment);
      if (time > start && time < to && (near == keys.end() || *near > time + kSameMoment))
        times.push_back(time);
    }
    std::ranges::sort(times);
    const auto is_same = [&](double a, double b) {
      return static_cast<float>(a - start) == static_cast<float>(b - start);
    };
    times.erase(std::unique(times.begin(), times.end(), is_same), times.end());
    return times;
  }

  std::span<const Node> nodes_;
  double rate_;
  mesh::ModelBuilder& model_;
  double samples_ = 0;
};

}  // namespace

void WarnOfShear(const Node& node, mesh::ModelBuilder& model) {
  model.Warn(node.object->Place() + " cancels its parent's uneven scale, which a joint can only come near",
             "scale the parent evenly, or turn off segment scale compensation");
}

Result<Takes> ReadTakes(const Document& document, std::span<const Node> nodes, std::span<const Shape> shapes,
                        mesh::ModelBuilder& model) {
  Takes takes{.animated = std::vector<bool>(nodes.size())};
  Sampler sampler(nodes, FramesPerSecond(document.Settings()), model);
  for (const Object* stack : document.All("AnimationStack")) {
    Take take;
    Status read = take.Read(*stack, document.TicksPerSecond(), model);
    if (read && !FitsFloat(take.Duration()))
      read = Invalid("its length is not a number", "export the model again");
    if (!read) return Within("the take " + stack->Place(), read.GetError());
    if (take.IsEmpty()) continue;
    mesh::SourceClip clip{std::string(stack->name), static_cast<float>(take.Duration())};
    for (std::uint32_t i = 0; i < nodes.size(); ++i) GALLEY_TRY(sampler.AddNode(take, i, clip));
    for (const Track& track : clip.tracks) takes.animated[track.target] = true;
    for (std::uint32_t i = 0; i < shapes.size(); ++i) GALLEY_TRY(sampler.AddShape(take, shapes[i], i, clip));
    takes.clips.push_back(std::move(clip));
  }
  return takes;
}

}  // namespace galley::fbx
