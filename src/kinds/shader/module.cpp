#include "kinds/shader/module.h"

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
    return std::vector<CookPlan>{{.settings = shader::PlanSettings(input)}};
  }

  Result<Bytes> Cook(CookContext& context) const override { return shader::CookShader(context); }

  bool RunsOutsideProgram(const Settings& settings) const override { return shader::WantsDxil(settings); }

  Bytes Summarize(ByteSpan cooked) const override {
    const ByteSpan list = LoadAt<shader_layout::Header>(cooked, 0).variant_list.In(cooked);
    return {list.begin(), list.end()};
  }
};

}  // namespace

KindModule MakeShaderModule() {
  KindModule module{.cooker = std::make_unique<ShaderCooker>(), .exporter = shader::MakeShaderExporter()};
  module.importers.push_back(shader::MakeShaderImporter());
  return module;
}

}  // namespace galley
