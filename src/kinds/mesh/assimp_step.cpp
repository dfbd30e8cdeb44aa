#include "kinds/mesh/assimp_step.h"

#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh {
namespace {

constexpr const char* kName = "assimp";
constexpr std::uint32_t kVersion = 4;

class AssimpProxy final : public Importer {
 public:
  StepInfo Info() const override { return AssimpStepInfo(); }
  bool CanImport(std::string_view extension) const override { return AssimpReads(extension); }
  Status Import(ImportContext& context) const override { return context.ImportInWorker(kName); }
};

}  // namespace

StepInfo AssimpStepInfo() {
  return {.name = kName,
          .version = kVersion,
          .libraries = "assimp " GALLEY_ASSIMP_VERSION,
          .settings = ModelSettingSpecs(),
          .uses_requests = true};
}

bool AssimpReads(std::string_view extension) {
  return extension == "fbx" || extension == "obj" || extension == "dae" || extension == "ply" ||
         extension == "stl";
}

std::unique_ptr<Importer> MakeAssimpProxy() {
  return std::make_unique<AssimpProxy>();
}

}  // namespace galley::mesh
