#include "kinds/mesh/blender_step.h"

#include "kinds/mesh/gltf/importer.h"

namespace galley::mesh {
namespace {

constexpr const char* kBlenderStep = "blender";
constexpr std::string_view kCookBesideExport = "cook_beside_export";

class BlenderProxy final : public Importer {
 public:
  StepInfo Info() const override { return BlenderStepInfo(); }
  bool CanImport(std::string_view extension) const override { return extension == "blend"; }
  std::optional<Tool> GetTool(const Settings& /*settings*/) const override { return BlenderTool(); }
  std::optional<Exports> GetExports() const override {
    return Exports{{"glb", "gltf", "fbx", "obj", "dae", "ply", "stl"}, std::string(kCookBesideExport)};
  }
  Status Import(ImportContext& context) const override { return context.ImportInWorker(kBlenderStep); }
};

}  // namespace

StepInfo BlenderStepInfo() {
  // What Blender writes is read as glTF.
  StepInfo info = gltf::MakeImporter()->Info();
  info.libraries = info.name + ' ' + std::to_string(info.version);
  info.name = kBlenderStep;
  info.version = 1;
  for (const std::string_view name : {kApplyModifiers, kIncludeHidden, kCookBesideExport})
    info.settings.push_back({.name = std::string(name), .type = SettingType::kBool});
  return info;
}

Tool BlenderTool() {
  return {"Blender", "blender", "GALLEY_BLENDER", "Blender ", "export the file in another format"};
}

std::unique_ptr<Importer> MakeBlenderProxy() {
  return std::make_unique<BlenderProxy>();
}

}  // namespace galley::mesh
