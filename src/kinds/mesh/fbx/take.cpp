#include "kinds/mesh/fbx/take.h"

#include "base/text.h"
#include "base/try.h"
#include "geometry/euler.h"

namespace galley::mesh::fbx {
namespace {

constexpr std::string_view kLayerWeight = "Weight";

/// Raises the size of `base` to a power from 0 to 1, one binary digit at a time. The C library's pow differs
/// between systems, and square roots do not.
double SignedPower(double base, double power) {
  if (power >= 1) return base;
  double product = 1;
  double root = std::abs(base);
  for (int digit = 0; digit < 40; ++digit) {
    root = std::sqrt(root);
    power *= 2;
    if (power < 1) continue;
    product *= root;
    power -= 1;
  }
  return base < 0 ? -product : product;
}

Vector SignedPower(Vector base, double power) {
  return {SignedPower(base.x, power), SignedPower(base.y, power), SignedPower(base.z, power)};
}

std::string_view PropertyOfOldChannel(std::string_view letter) {
  return letter == "T" ? kTranslationProperty : letter == "R" ? kRotationProperty : kScaleProperty;
}

}  // namespace

Result<std::vector<Take>> Take::ReadAll(const Document& document) {
  std::vector<Take> takes;
  const auto add = [&](std::string name, const auto& read) -> Status {
    Take take;
    take.name_ = std::move(name);
    take.ticks_per_second_ = document.TicksPerSecond();
    Status status = read(take);
    if (status && !FitsFloat(take.Duration()))
      status = Invalid("its length is not a number", "export the model again");
    if (!status) return Within("the take \"" + ValidUtf8(take.name_) + '"', status.GetError());
    if (!take.channels_.empty()) takes.push_back(std::move(take));
    return {};
  };
  const std::vector<const Object*> stacks = document.All("AnimationStack");
  for (const Object* stack : stacks)
    GALLEY_TRY(add(stack->name, [&](Take& take) { return take.ReadStack(*stack, document); }));
  for (const Record& record : document.Root().Child("Takes").children) {
    if (!stacks.empty() || record.name != "Take") continue;
    GALLEY_TRY(add(Unescaped(record.Text(), record.syntax),
                   [&](Take& take) { return take.ReadOldTake(record, document); }));
  }
  return takes;
}

Status Take::ReadStack(const Object& stack, const Document& document) {
  stack.MarkAsUsed();
  const std::vector<const Object*> layers = stack.Sources("AnimationLayer");
  for (const Object* layer : layers) {
    layer->MarkAsUsed();
    const Properties& given = layer->properties;
    const Layer read{layer, static_cast<Blend>(std::clamp<std::int64_t>(given.Integer("BlendMode", 0), 0, 2)),
                     given.Real(kLayerWeight, 100), given.Integer("RotationAccumulationMode", 0) == 0,
                     given.Integer("ScaleAccumulationMode", 0) == 0};
    if (given.Integer("Mute", 0) != 0) continue;
    layers_.push_back(layer == layers.front() ? Layer() : read);
    for (const Object* node : layer->Sources("AnimationCurveNode")) {
      for (const auto& [object, property] : node->destinations) {
        if (!property.empty()) GALLEY_TRY(ReadCurveNode(*node, {object, property}));
      }
    }
  }
  double start = stack.properties.Real("LocalStart", 0);
  double end = stack.properties.Real("LocalStop", 0);
  // Some exporters give the span only in the section that FBX 6 had for takes.
  for (const Record& take : document.Root().Child("Takes").children) {
    if (end > start) break;
    if (take.name != "Take" || take.Text() != stack.name) continue;
    start = take.Child("LocalTime").At(0).Real();
    end = take.Child("LocalTime").At(1).Real();
  }
  SetSpan(start, end);
  return {};
}

Status Take::ReadCurveNode(const Object& node, const KeyedProperty& property) {
  // The curve of a single number is named for its property.
  const auto component_of = [](std::string_view name) -> std::size_t {
    return name == "d|Y" ? 1 : name == "d|Z" ? 2 : 0;
  };
  Channel& channel = AddChannel(property);
  for (const Property& still : node.properties.Own()) {
    if (still.name.starts_with("d|") && still.count > 0)
      channel.still[component_of(still.name)] = still.numbers[0];
  }
  for (const auto& [curve, name] : node.sources) {
    if (curve->type != "AnimationCurve") continue;
    curve->MarkAsUsed();
    GALLEY_TRY(SetCurve(channel.curves[component_of(name)], *curve->record, property));
  }
  return {};
}

Status Take::ReadOldTake(const Record& take, const Document& document) {
  layers_.emplace_back();
  for (const Record& animated : take.children) {
    const Object* object =
        animated.At(0).type == Value::Type::kString ? document.Find(animated.At(0)) : nullptr;
    if (object == nullptr) continue;
    for (const Record& channel : animated.children) {
      if (channel.name != "Channel") continue;
      if (channel.Text() != "Transform") {
        GALLEY_TRY(ReadOldChannel(channel, {object, channel.Text()}));
        continue;
      }
      for (const Record& part : channel.children) {
        if (part.name == "Channel")
          GALLEY_TRY(ReadOldChannel(part, {object, PropertyOfOldChannel(part.Text())}));
      }
    }
  }
  SetSpan(take.Child("LocalTime").At(0).Real(), take.Child("LocalTime").At(1).Real());
  return {};
}

/// A channel of FBX 6 has keys itself, or a channel with keys for each component.
Status Take::ReadOldChannel(const Record& record, const KeyedProperty& property) {
  Channel& channel = AddChannel(property);
  const auto read = [&](const Record& keys, std::size_t component) {
    if (const Record& still = keys.Child("Default")) channel.still[component] = still.At(0).Real();
    return SetCurve(channel.curves[component], keys, property);
  };
  GALLEY_TRY(read(record, 0));
  for (const Record& part : record.children) {
    if (part.name == "Channel") GALLEY_TRY(read(part, part.Text() == "Y" ? 1 : part.Text() == "Z" ? 2 : 0));
  }
  return {};
}

Take::Channel& Take::AddChannel(const KeyedProperty& property) {
  const Layer& layer = layers_.back();
  const Vector unit{1, 1, 1};
  const bool is_scale = property.name == kScaleProperty;
  Vector still = is_scale && layer.multiplies_scales ? unit : Vector();
  if (layer.blend != Blend::kAdd) {
    const Property* given = property.object->properties.Peek(property.name);
    still = given != nullptr ? given->Triple() : is_scale ? unit : Vector();
  }
  return channels_[property].emplace_back(Channel{layers_.size() - 1, {}, {still.x, still.y, still.z}});
}

Status Take::SetCurve(Curve& curve, const Record& record, const KeyedProperty& property) {
  Result<Curve> read = Curve::Read(record, ticks_per_second_);
  if (!read) return Within(property.object->Place(), read.GetError());
  if (read->IsEmpty()) return {};
  start_ = std::min(start_, read->Start());
  end_ = std::max(end_, read->End());
  curve = *std::move(read);
  return {};
}

/// A take that states no span keeps that of its keys.
void Take::SetSpan(double start_ticks, double end_ticks) {
  if (!(end_ticks > start_ticks) && start_ <= end_) return;
  start_ = start_ticks / ticks_per_second_;
  end_ = std::max(start_ticks, end_ticks) / ticks_per_second_;
}

bool Take::GatherCurves(const KeyedProperty& property, std::vector<const Curve*>& moving) const {
  const auto found = channels_.find(property);
  if (found == channels_.end()) return false;
  for (const Channel& channel : found->second) {
    for (const Curve& curve : channel.curves) {
      if (!curve.IsConstant()) moving.push_back(&curve);
    }
    const Object* layer = layers_[channel.layer].object;
    if (layer != nullptr && property.name != kLayerWeight) GatherCurves({layer, kLayerWeight}, moving);
  }
  return true;
}

std::vector<KeyedProperty> Take::ChangingProperties() const {
  const auto is_still = [](const Channel& channel) {
    return std::ranges::all_of(channel.curves, &Curve::IsConstant);
  };
  std::vector<KeyedProperty> changing;
  for (const auto& [property, channels] : channels_) {
    if (!std::ranges::all_of(channels, is_still) && property.object->type != "AnimationLayer")
      changing.push_back(property);
  }
  // The objects' addresses differ from run to run, and their records are in the file's order.
  std::ranges::stable_sort(changing, {},
                           [](const KeyedProperty& property) { return property.object->record; });
  return changing;
}

Vector Take::Channel::At(double time) const {
  const auto component = [&](std::size_t i) { return curves[i].IsEmpty() ? still[i] : curves[i].At(time); };
  return {component(0), component(1), component(2)};
}

double Take::WeightOf(const Layer& layer, double time) const {
  const auto keyed = channels_.find({layer.object, kLayerWeight});
  const double percent = keyed != channels_.end() ? keyed->second.front().At(time).x : layer.percent;
  return percent > 0 ? std::min(percent / 100, 1.0) : 0;
}

Vector Take::At(const KeyedProperty& property, Vector rest, double time, std::string_view order) const {
  const auto found = channels_.find(property);
  if (found == channels_.end()) return rest;
  Vector value = rest;
  for (const Channel& channel : found->second) {
    const Layer& layer = layers_[channel.layer];
    const Vector own = channel.At(time);
    if (layer.blend == Blend::kReplace) {
      value = own;
      continue;
    }
    const double weight = WeightOf(layer, time);
    const bool adds = layer.blend == Blend::kAdd;
    if (!order.empty() && layer.composes_rotations) {
      const Quaternion below = FromEuler(value, order);
      const Quaternion turn = FromEuler(own, order);
      value = ToEuler(below * PartOfTurn(adds ? turn : Quaternion{below.axis * -1, below.w} * turn, weight),
                      order);
    } else if (property.name == kScaleProperty && layer.multiplies_scales) {
      value = Times(adds ? value : SignedPower(value, 1 - weight), SignedPower(own, weight));
    } else {
      value = value * (adds ? 1 : 1 - weight) + own * weight;
    }
  }
  return value;
}

}  // namespace galley::mesh::fbx
