// The built-in kinds through the public headers alone, as an editor and its game use them.
#include <gmock/gmock.h>

#include <limits>

#include "galley/asset_manager.h"
#include "galley/builtin_kinds.h"
#include "galley/mesh_source.h"
#include "galley/mesh_view.h"
#include "galley/texture_view.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// An uncompressed 4x4 TGA of one colour.
Bytes Tga(unsigned colour) {
  Bytes file = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 4, 0, 24, 0};
  for (unsigned i = 0; i < 48; ++i) file.push_back(static_cast<std::uint8_t>(colour >> (i % 3 * 8)));
  return file;
}

MeshSource Triangle(float height, const std::string& colour, const std::string& normals) {
  const MeshSurface surface{.part = "sail",
                            .material = 0,
                            .positions = {{0, 0, 0}, {1, 0, 0}, {0, height, 0}},
                            .uvs = {{0, 0}, {1, 0}, {0, 1}},
                            .indices = {0, 1, 2}};
  return {{surface},
          {{"cloth",
            {.emissive = {4, 2, 0}},
            AlphaMode::kOpaque,
            true,
            {{"base_color", colour}, {"normal", normals}}}}};
}

class Editor : public testing::Test, public ImportObserver {
 protected:
  void Open() {
    coordinator.reset();
    coordinator = Ok(ImportCoordinator::Open({.project = folder.Path().string(), .threads = 4}));
    Ok(RegisterBuiltinKinds(*coordinator));
    coordinator->SetObserver(this);
  }

  void Finish() {
    while (!coordinator->GetProgress().IsIdle()) {
      coordinator->WaitForTick(std::chrono::milliseconds(10));
      coordinator->Tick();
    }
    coordinator->Tick();
  }

  void OnFinished(const ImportEvent& event) override { events.push_back(event); }

  TempFolder folder;
  std::vector<ImportEvent> events;
  std::unique_ptr<ImportCoordinator> coordinator;
};

TEST_F(Editor, AMeshMadeInMemoryBecomesASourceThatAGameLoads) {
  WriteBytes(folder / "art/100% wool.tga", Tga(1));
  WriteBytes(folder / "scene/weave.tga", Tga(0x8080ff));
  Open();
  const AssetId id =
      Ok(AddMesh(*coordinator, "scene/boat.glb", Triangle(2, "art/100% wool.tga", "scene/weave.tga")));
  Finish();

  AssetManager assets;
  Ok(assets.Mount((folder / "GameData/desktop").string()));
  const AssetHandle boat = Ok(assets.Load(id));
  const MeshView mesh = Ok(boat.As<MeshView>());
  EXPECT_THAT(mesh.GetBounds().max, ElementsAre(1, 2, 0));
  EXPECT_EQ(mesh.Part(0).name, "sail");

  const AssetHandle cloth = Ok(boat.Dependency(0));
  const MaterialView material = Ok(cloth.As<MaterialView>());
  EXPECT_THAT(material.Factors().emissive, ElementsAre(4, 2, 0));
  const auto texture_of = [&](std::string_view role) {
    return Ok(cloth.Dependency(material.FindTexture(role).value().reference_slot));
  };
  EXPECT_EQ(texture_of("base_color").Name(), "art/100% wool.tga");
  EXPECT_EQ(Ok(texture_of("normal").As<TextureView>()).Format(), TextureFormat::kBc5);
}

TEST_F(Editor, AnInvalidMeshIsRefusedAndNothingIsWritten) {
  Open();
  const auto refusal = [&](const std::function<void(MeshSource&)>& spoil) {
    MeshSource mesh = Triangle(1, "a.tga", "b.tga");
    spoil(mesh);
    return ErrorOf(AddMesh(*coordinator, "a.glb", mesh)).message;
  };

  EXPECT_EQ(refusal([](MeshSource& mesh) { mesh.surfaces[0].indices[2] = 3; }),
            "a.glb: surfaces[0]: has the index 3, but only 3 positions");
  EXPECT_THAT(refusal([](MeshSource& mesh) { mesh.surfaces[0].uvs.pop_back(); }), HasSubstr("2 UVs"));
  EXPECT_THAT(refusal([](MeshSource& mesh) { mesh.materials.clear(); }), HasSubstr("material 0"));
  EXPECT_THAT(refusal([](MeshSource& mesh) { mesh.materials[0].textures["gloss"] = "c.tga"; }),
              HasSubstr("gloss"));
  EXPECT_THAT(refusal([](MeshSource& mesh) { mesh = Triangle(1, "../a.tga", "b.tga"); }),
              HasSubstr("../a.tga"));
  EXPECT_THAT(refusal([](MeshSource& mesh) {
                mesh.surfaces[0].positions[0][0] = std::numeric_limits<float>::infinity();
              }),
              HasSubstr("infinite"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.glb"));
}

TEST_F(Editor, FiveHundredMixedSourcesEachEndOnceAndAfterWhatTheyUse) {
  const auto texture = [](unsigned index) { return "textures/" + std::to_string(index % 300) + ".tga"; };
  Open();
  for (unsigned i = 0; i < 200; ++i)
    Ok(AddMesh(*coordinator, std::to_string(i) + ".glb",
               Triangle(static_cast<float>(i + 1), texture(i), texture(i * 7))));
  for (unsigned i = 0; i < 300; ++i) WriteBytes(folder / texture(i), i % 50 == 0 ? Bytes{1, 2, 3} : Tga(i));
  Open();
  const BatchId batch = Ok(coordinator->Scan());
  Finish();

  const BatchStatus status = coordinator->GetBatch(batch);
  EXPECT_EQ(std::tie(status.total, status.completed, status.failed), std::tuple(500, 494, 6));
  ASSERT_EQ(events.size(), 500);
  std::map<std::string, std::size_t> order;
  for (const ImportEvent& event : events) {
    order.emplace(event.path, order.size());
    const SourceInfo info = coordinator->GetRegistry().Find(event.path).value();
    EXPECT_EQ(info.state,
              event.outcome == ImportOutcome::kFailed ? AssetState::kFailed : AssetState::kLoaded);
    EXPECT_LE(event.cook_jobs.size(), info.assets.size());
  }
  ASSERT_EQ(order.size(), 500);
  for (unsigned i = 0; i < 200; ++i) EXPECT_LT(order.at(texture(i)), order.at(std::to_string(i) + ".glb"));
}

}  // namespace
}  // namespace galley::test
