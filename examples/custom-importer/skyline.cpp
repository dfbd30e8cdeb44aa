#include <cmath>
#include <cstring>

#include "galley/bake.h"
#include "galley/setting_fields.h"
#include "modules.h"

namespace {

/// The keys of a level's table [skyline].
struct SkylineKeys : galley::SettingFields {
  std::size_t columns = Integer<std::size_t>("columns", 64, {1, 65536}, "The number of columns, from X = 0.");
  float width = Number<float>("width", 1, {0.01, 1000}, "The width of a column, in metres.");
};

class SkylineCooker final : public galley::Cooker {
 public:
  galley::StepInfo Info() const override { return galley::BakeStepInfo("skyline"); }

  galley::Result<galley::Bytes> Cook(galley::CookContext& context) const override {
    const galley::Result<galley::BakeGeometry> level = galley::ReadBakeGeometry(context);
    if (!level) return level.GetError();
    const auto keys = galley::ReadSettings<SkylineKeys>(level->keys);
    std::vector<float> heights(keys.columns);
    for (const galley::BakeGeometry::Instance& instance : level->instances) {
      const galley::Matrix3x4& m = instance.to_level;
      for (const auto& [x, y, z] : level->meshes[instance.mesh].positions) {
        const float column = std::floor((m[0] * x + m[1] * y + m[2] * z + m[3]) / keys.width);
        if (column < 0 || column >= static_cast<float>(keys.columns)) continue;
        float& height = heights[static_cast<std::size_t>(column)];
        height = std::max(height, m[4] * x + m[5] * y + m[6] * z + m[7]);
      }
    }
    galley::Bytes cooked(heights.size() * sizeof(float));
    std::memcpy(cooked.data(), heights.data(), cooked.size());
    return cooked;
  }
};

}  // namespace

galley::Module SkylineModule() {
  const galley::LevelBakeInfo bake{.table = "skyline",
                                   .help = "Bakes the level's outline against the sky.",
                                   .keys = galley::SpecsOf<SkylineKeys>()};
  return {.cooker = std::make_shared<SkylineCooker>(), .bake = std::make_shared<galley::LevelBakeInfo>(bake)};
}
