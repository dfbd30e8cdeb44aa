#include "galley/module.h"
#include "formats/shader/shader_layout.h"
#include "kinds/shader/cook.h"
#include "kinds/shader/exporter.h"
#include "kinds/shader/importer.h"
#include "kinds/shader/settings.h"

namespace galley {
namespace {

class ShaderCooker final : public Cooker {
 public:
  StepInfo Info() const override { return shader::CookerInfo(); }

  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override {
    return std::vector{shader::PlanShader(input)};
  }

  Result<Bytes> Cook(CookContext& context) const override { return shader::CookShader(context); }

  bool RunsOutsideProgram(const Settings& settings) const override { return shader::WantsDxil(settings); }

  Bytes Summarize(ByteSpan cooked) const override {
    const ByteSpan list = LoadAt<shader_layout::Header>(cooked, 0).variant_list.In(cooked);
    return {list.begin(), list.end()};
  }
};

}  // namespace

Module MakeShaderModule() {
  return {.importers = {shader::MakeShaderImporter()},
          .cooker = std::make_shared<ShaderCooker>(),
          .exporter = shader::MakeShaderExporter(),
          .look = {0x8faf45, "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14"}};
}

}  // namespace galley
