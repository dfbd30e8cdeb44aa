#include "kinds/mesh/import/model_formats.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "base/try.h"
#include "kinds/mesh/fbx/scene.h"
#include "kinds/mesh/gltf/reader.h"
#include "kinds/mesh/import/rig_assets.h"
#include "kinds/mesh/import/settings.h"
#include "kinds/mesh/import/shared_skeleton.h"
#include "kinds/mesh/obj/reader.h"
#include "kinds/mesh/ply/reader.h"
#include "kinds/mesh/stl/reader.h"
#include "kinds/texture/input_picture.h"

namespace galley::mesh {
namespace {

struct ModelFormat {
  StepInfo info;  ///< Its settings are those that the format has besides ModelSettings.
  std::vector<std::string_view> extensions;
  ModelReader read = nullptr;
  std::optional<Tool> tool;
  std::optional<Exports> exports;

  bool Reads(std::string_view extension) const { return std::ranges::count(extensions, extension) > 0; }
};

const std::vector<ModelFormat>& ModelFormats() {
  static const std::vector<ModelFormat> formats = {
      {.info = {"gltf", kDracoGltfTask.version,
                "draco " GALLEY_DRACO_VERSION ", meshoptimizer " + std::to_string(MESHOPTIMIZER_VERSION)},
       .extensions = {"gltf", "glb"},
       .read = [](ImportContext& context) { return gltf::ReadGltf(context); }},
      {.info = {"collada", kColladaTask.version},
       .extensions = {"dae"},
       .read = [](ImportContext& context) { return ReadInWorker(kColladaTask, context); }},
      {.info = {"obj", 5}, .extensions = {"obj"}, .read = obj::ReadObj},
      {.info = {"ply", 2}, .extensions = {"ply"}, .read = ply::ReadPly},
      {.info = {"stl", 2}, .extensions = {"stl"}, .read = stl::ReadStl},
      {.info = {"fbx", 3}, .extensions = {"fbx"}, .read = fbx::ReadFbx},
      {.info = {"blender", kBlenderTask.version, {}, SpecsOf<BlenderSettings>()},
       .extensions = {"blend"},
       .read = [](ImportContext& context) { return ReadInWorker(kBlenderTask, context); },
       .tool = BlenderTool(),
       .exports = Exports{{"glb", "gltf", "fbx", "obj", "dae", "ply", "stl"},
                          std::string(BlenderSettings::kCookBesideExport)}}};
  return formats;
}

/// Returns the reader for the character that a file of clips names.
Result<ModelReader> ReaderOfCharacter(std::string_view extension, std::string_view extension_of_clips) {
  for (const ModelFormat& format : ModelFormats()) {
    if (!format.Reads(extension)) continue;
    // A tool's version is only in the keys of its own format's imports.
    if (!format.tool || format.Reads(extension_of_clips)) return format.read;
    return Unsupported("that file needs " + format.tool->name + ", and this one does not",
                       "export the character as glTF or FBX, and name that");
  }
  return Invalid("that is not a model", "name the file that has the character");
}

class ModelImporter final : public Importer {
 public:
  explicit ModelImporter(const ModelFormat& format) : format_(format) {}

  StepInfo Info() const override {
    StepInfo info{.name = format_.info.name,
                  .version = format_.info.version,
                  .libraries = InputPictureVersions() + "; " + format_.info.libraries,
                  .settings = SpecsOf<ModelSettings>(),
                  .uses_requests = true,
                  .owns_folder = true};
    info.settings.insert(info.settings.end(), format_.info.settings.begin(), format_.info.settings.end());
    // Any other reader may shape the result: a character can be in any format, and Blender writes glTF.
    for (const ModelFormat& other : ModelFormats()) {
      if (&other != &format_)
        info.libraries +=
            fmt::format("; {} {} {}", other.info.name, other.info.version, other.info.libraries);
    }
    return info;
  }

  bool CanImport(std::string_view extension) const override { return format_.Reads(extension); }
  std::optional<Tool> GetTool(const Settings& /*settings*/) const override { return format_.tool; }
  std::optional<Exports> GetExports() const override { return format_.exports; }

  bool IsQuick(std::string_view extension, ByteSize size) const override {
    // The size of a .gltf says nothing of its buffers, and the other formats are slower to read.
    return extension == "glb" && size < ByteSize{64 << 10};
  }

  Status Import(ImportContext& context) const override { return ImportModel(format_.read, context); }

 private:
  const ModelFormat& format_;
};

}  // namespace

std::vector<std::shared_ptr<const Importer>> MakeModelImporters() {
  std::vector<std::shared_ptr<const Importer>> importers;
  for (const ModelFormat& format : ModelFormats())
    importers.push_back(std::make_shared<ModelImporter>(format));
  return importers;
}

Status ImportModel(ModelReader read, ImportContext& context) {
  GALLEY_ASSIGN(ModelRig rig, read(context));
  if (rig.IsEmpty()) return {};
  const std::string path = ReadSettings<ModelSettings>(context.GetSettings()).skeleton.value_or("");
  // A glob that is meant for a character's clips may also cover models that have none.
  if (path.empty() || rig.clips.empty()) {
    AddRig(context, std::move(rig), std::nullopt);
    return {};
  }
  const auto character = FindCharacter(path, rig, ReaderOfCharacter, context);
  if (!character) return Within(fmt::format("skeleton = \"{}\"", path), character.GetError());
  AddRig(context, std::move(rig), *character);
  return {};
}

}  // namespace galley::mesh
