#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "galley/skeleton_view.h"
#include "geometry/engine_space.h"
#include "kinds/skeleton/cooked.h"
#include "kinds/skeleton/json_values.h"
#include "kinds/skeleton/properties.h"
#include "steps/damaged_product.h"

namespace galley {
namespace {

using Json = nlohmann::ordered_json;

class SkeletonCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kSkeletonKind), .version = 2, .settings = SpecsOf<SpaceSettings>()};
  }

  bool IsQuick(ByteSize /*cook_memory*/) const override { return true; }

  Result<Bytes> Cook(CookContext& context) const override {
    const auto skeleton = Unpack<CanonicalSkeleton>(context.Product());
    if (!skeleton) return DamagedProduct("skeleton");
    GALLEY_ASSIGN(const Space space, ChosenSpace(context.GetSettings()));
    return CookSkeleton(*skeleton, space);
  }
};

class SkeletonExporter final : public Exporter {
 public:
  Result<Json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const SkeletonView skeleton, SkeletonView::Open(asset.bytes));
    Json json = {
        {"space", DescribeAxes(skeleton.GetSpace())}, {"joints", Json::array()}, {"weights", Json::array()}};
    for (std::uint32_t i = 0; i < skeleton.JointCount(); ++i)
      json["joints"].push_back(ValidUtf8(skeleton.Joint(i).name));
    for (std::uint32_t i = 0; i < skeleton.WeightCount(); ++i)
      json["weights"].push_back(ValidUtf8(skeleton.Weight(i).name));
    json["joint_properties"] = Json::object();
    for (std::uint32_t i = 0; i < skeleton.JointCount(); ++i) {
      if (const SkeletonJoint joint = skeleton.Joint(i); joint.properties.Count() > 0)
        json["joint_properties"][ValidUtf8(joint.name)] = DescribeProperties(joint.properties);
    }
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json")
      return Unsupported("a skeleton cannot be exported as ." + options.extension,
                         "use .json, or export its mesh as .glb");
    GALLEY_ASSIGN(const SkeletonView skeleton, SkeletonView::Open(asset.bytes));
    GALLEY_ASSIGN(Json json, Describe(asset));
    json.erase("joint_properties");
    for (std::uint32_t i = 0; i < skeleton.JointCount(); ++i) {
      const SkeletonJoint joint = skeleton.Joint(i);
      json["joints"][i] = {{"name", ValidUtf8(joint.name)},
                           {"parent", joint.parent ? Json(*joint.parent) : Json()},
                           {"translation", AsPrinted(joint.rest.translation)},
                           {"rotation", AsPrinted(joint.rest.rotation)},
                           {"scale", AsPrinted(joint.rest.scale)},
                           {"properties", DescribeProperties(joint.properties)}};
    }
    for (std::uint32_t i = 0; i < skeleton.WeightCount(); ++i) {
      const SkeletonWeight weight = skeleton.Weight(i);
      json["weights"][i] = {{"name", ValidUtf8(weight.name)}, {"rest", AsPrinted(weight.rest)}};
    }
    return AsJsonFile(json);
  }
};

}  // namespace

Json DescribeAxes(const Space& space) {
  return {{"up", NameOf(space.up)},
          {"forward", NameOf(space.forward)},
          {"handedness", space.handedness == Handedness::kRight ? "right" : "left"}};
}

Module MakeSkeletonModule() {
  return {.cooker = std::make_shared<SkeletonCooker>(),
          .exporter = std::make_shared<SkeletonExporter>(),
          .look = {0xc2a640, "M12 3a2 2 0 100 4 2 2 0 000-4zM12 7v7l-4 7M12 14l4 7M6 12l6-3 6 3"}};
}

}  // namespace galley
