// A take is one animation of a file. It has layers, and each layer has curves for some properties of some
// objects.
#pragma once

#include <limits>

#include "kinds/mesh/fbx/curve.h"
#include "kinds/mesh/fbx/document.h"

namespace galley::mesh::fbx {

inline constexpr std::string_view kTranslationProperty = "Lcl Translation";
inline constexpr std::string_view kRotationProperty = "Lcl Rotation";
inline constexpr std::string_view kScaleProperty = "Lcl Scaling";

/// A property of an object, which a take may animate.
struct KeyedProperty {
  const Object* object = nullptr;
  std::string_view name;

  friend auto operator<=>(const KeyedProperty&, const KeyedProperty&) = default;
};

class Take {
 public:
  /// Returns every take of the file that animates anything.
  static Result<std::vector<Take>> ReadAll(const Document& document);

  const std::string& Name() const { return name_; }
  double Start() const { return start_; }
  double Duration() const { return end_ - start_; }

  /// Adds the curves that are not constant, of the property and of its layers' weights. Returns false if the
  /// take leaves it alone.
  bool GatherCurves(const KeyedProperty& property, std::vector<const Curve*>& moving) const;

  /// Returns the property's value, with every layer applied to `rest`. A rotation's axes turn in `order`.
  Vector At(const KeyedProperty& property, Vector rest, double time, std::string_view order = {}) const;

  /// Returns the properties that change during the take, other than the weights of its own layers.
  std::vector<KeyedProperty> ChangingProperties() const;

 private:
  /// How a layer combines with those under it. The values are those of the property BlendMode.
  enum class Blend : std::uint8_t { kAdd, kReplace, kMix };

  struct Layer {
    const Object* object = nullptr;
    Blend blend = Blend::kReplace;
    double percent = 100;
    bool composes_rotations = false;  ///< If false, each angle is combined on its own.
    bool multiplies_scales = false;
  };

  /// What one layer does to one property.
  struct Channel {
    std::size_t layer = 0;
    std::array<Curve, 3> curves;
    std::array<double, 3> still{};  ///< The value of a component that has no curve.

    Vector At(double time) const;
  };

  Status ReadStack(const Object& stack, const Document& document);
  Status ReadCurveNode(const Object& node, const KeyedProperty& property);
  Status ReadOldTake(const Record& take, const Document& document);
  Status ReadOldChannel(const Record& record, const KeyedProperty& property);
  Channel& AddChannel(const KeyedProperty& property);
  Status SetCurve(Curve& curve, const Record& record, const KeyedProperty& property);
  void SetSpan(double start_ticks, double end_ticks);
  double WeightOf(const Layer& layer, double time) const;

  std::string name_;
  double ticks_per_second_ = 1;
  std::vector<Layer> layers_;
  std::map<KeyedProperty, std::vector<Channel>>
      channels_;  ///< Each property's are in the order of the layers.
  double start_ = std::numeric_limits<double>::infinity();
  double end_ = -std::numeric_limits<double>::infinity();
};

}  // namespace galley::mesh::fbx
