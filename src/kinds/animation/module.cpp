#include <nlohmann/json.hpp>

#include "base/try.h"
#include "galley/clip_view.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "kinds/animation/cooker.h"
#include "kinds/animation/decode.h"
#include "kinds/skeleton/json_values.h"

namespace galley {
namespace {

using Json = nlohmann::ordered_json;

Json DescribeCurve(const animation::Curve& curve) {
  constexpr std::array kChannels = {"motion_translation", "motion_rotation", "translation",
                                    "rotation",           "scale",           "weight"};
  const Track track = ToTrack(curve);
  return {{"channel", kChannels.at(static_cast<std::size_t>(curve.channel))},
          {"target", curve.target},
          {"interpolation", curve.is_stepped ? "step" : "linear"},
          {"times", AsPrinted(track.times)},
          {"values", AsPrinted(track.values)}};
}

class ClipExporter final : public Exporter {
 public:
  Result<Json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const ClipView clip, ClipView::Open(asset.bytes));
    GALLEY_ASSIGN(const std::vector<animation::Curve> curves, animation::ReadCurves(asset.bytes));
    std::size_t keys = 0;
    for (const animation::Curve& curve : curves) keys += curve.times.size();
    Json json = {{"space", DescribeAxes(clip.GetSpace())},
                 {"skeleton", asset.slots.empty() ? Json() : Json(asset.slots.front().ToString())},
                 {"duration", AsPrinted(clip.Duration())},
                 {"joints", clip.JointCount()},
                 {"weights", clip.WeightCount()},
                 {"tracks", curves.size()},
                 {"keys", keys},
                 {"root_motion", nullptr}};
    if (const auto joint = clip.RootMotionJoint()) {
      const JointTransform end = clip.RootMotion(clip.Duration());
      json["root_motion"] = {{"joint", *joint},
                             {"translation", AsPrinted(end.translation)},
                             {"rotation", AsPrinted(end.rotation)}};
    }
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json")
      return Unsupported("a clip cannot be exported as ." + options.extension,
                         "use .json, or export its mesh as .glb");
    GALLEY_ASSIGN(Json json, Describe(asset));
    GALLEY_ASSIGN(const std::vector<animation::Curve> curves, animation::ReadCurves(asset.bytes));
    json["tracks"] = Json::array();
    for (const animation::Curve& curve : curves) json["tracks"].push_back(DescribeCurve(curve));
    return AsJsonFile(json);
  }
};

}  // namespace

Module MakeAnimationModule() {
  return {.cooker = animation::MakeCooker(),
          .exporter = std::make_shared<ClipExporter>(),
          .look = {0x9482e3, "M3 12h3M18 12h3M12 6l6 6-6 6-6-6z"}};
}

}  // namespace galley
