// What ModelBuilder and the cook do for every format: hidden nodes, blank colours, UDIM tiles and lost
// precision.
#include "kinds/mesh/import/model_builder.h"

#include <gmock/gmock.h>

#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf_builder.h"
#include "support/fake_contexts.h"

namespace galley::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kHiddenNode = R"(,"extensions":{"KHR_node_visibility":{"visible":false}})";

Settings WithSetting(const char* name, auto value) {
  Settings settings;
  settings.Set(name, value);
  return settings;
}

/// Stands in for a reader.
class BuiltModel : public testing::Test {
 protected:
  std::size_t AddMaterial(const std::string& name, const std::vector<std::string>& paths = {},
                          AlphaMode alpha_mode = AlphaMode::kOpaque) {
    mesh::SourceMaterial material{name, {.alpha_mode = alpha_mode}};
    for (const std::string& path : paths)
      material.Bind({material.images.empty() ? "base_color" : "normal"}, builder.AddImage({.path = path}));
    return builder.AddMaterial(std::move(material));
  }

  /// Adds a triangle for each of `corners`, which is the lower left of its UVs with V counted upward.
  static mesh::Surface Triangles(const std::vector<Float2>& corners = {{0, 0}}, float size = 1) {
    mesh::Surface surface;
    for (const auto [u, v] : corners) {
      for (const auto [x, y] : {Float2{0, 0}, Float2{1, 0}, Float2{0, 1}}) {
        surface.indices.push_back(static_cast<std::uint32_t>(surface.positions.size()));
        surface.positions.push_back({u + x, v + y, 0});
        surface.uvs[0].push_back({u + x * size, 1 - v - y * size});
      }
    }
    return surface;
  }

  mesh::NodeIndex Add(mesh::SourceNode node, std::size_t material, mesh::Surface surface = Triangles()) {
    const mesh::NodeIndex index = builder.AddNode(std::move(node));
    Ok(builder.AddSurface({.surface = std::move(surface), .node = index, .material = material}));
    return index;
  }

  void AddColored(const std::string& name, std::size_t material, Float4 color) {
    mesh::Surface surface = Triangles();
    surface.colors.assign(3, color);
    Add({name}, material, std::move(surface));
  }

  /// Adds a triangle whose vertices each have these weights.
  void AddSkinned(const std::vector<float>& weights) {
    mesh::SourceSkin skin;
    mesh::SourceSurface source{Triangles(), builder.AddNode({"body"}), AddMaterial("skin")};
    for (std::uint32_t joint = 0; joint < weights.size(); ++joint) {
      skin.joints.push_back(builder.AddNode({.role = mesh::NodeRole::kJoint}));
      skin.inverse_binds.emplace_back();
      for (std::uint32_t vertex = 0; vertex < 3; ++vertex)
        source.influences.push_back({vertex, joint, weights[joint]});
    }
    source.skin = builder.AddSkin(std::move(skin));
    Ok(builder.AddSurface(std::move(source)));
  }

  Imported Finish() {
    Ok(builder.Finish());
    return {context.assets, context.warnings, context.notes};
  }

  static std::vector<std::string> PartsOf(const Imported& model) {
    std::vector<std::string> names;
    for (const mesh::Part& part : Ok(mesh::ReadCanonicalMesh(model.Get("mesh").product)).parts)
      names.push_back(part.name);
    return names;
  }

  static std::vector<bool> SlotsThatIgnoreColors(const Imported& model) {
    const CookedMesh cooked(model);
    std::vector<bool> flags;
    for (std::uint32_t i = 0; i < cooked.View().SlotCount(); ++i)
      flags.push_back(cooked.View().Slot(i).ignores_colors);
    return flags;
  }

  /// Returns each slot's name and the paths of its textures, as one text.
  static std::vector<std::string> SlotsOf(const Imported& model) {
    std::vector<std::string> slots;
    for (const Reference& material : model.Get("mesh").references) {
      slots.push_back(material.name);
      for (const Reference& texture : model.Get("material", material.name).references)
        slots.back() += ' ' + texture.path;
    }
    return slots;
  }

  FakeImportContext context;
  mesh::ModelBuilder builder{context};
};

TEST_F(BuiltModel, HiddenNodesAndTheirMaterialsAreLeftOutAndRenameNothing) {
  const std::size_t proxy = AddMaterial("", {"proxy.png"});
  const std::size_t wood = AddMaterial("");
  Add({.name = "box", .is_hidden = true}, proxy);
  const mesh::NodeIndex group = Add({.name = "group", .is_hidden = true}, wood);
  Add({.name = "box", .parent = group}, wood);
  const Imported model = Finish();
  EXPECT_THAT(PartsOf(model), ElementsAre("group", "box.2"));
  EXPECT_THAT(model.Names("material"), ElementsAre("material.2"));
  EXPECT_EQ(CookedMesh(model).View().Lod(0).IndexCount(), 3);
  EXPECT_THAT(model.notes, ElementsAre(AllOf(HasSubstr("include_hidden"), EndsWith(R"(: "box", "group")"))));
}

TEST(HiddenNodes, InGltfHideTheirChildrenUnlessIncluded) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  gltf.Add("nodes", std::string(R"("children":[2])") + kHiddenNode);
  gltf.Node(gltf.Triangle({}, R"("material":0)"), R"("extensions":{"KHR_node_visibility":{"visible":true}})");
  gltf.Add("materials", R"("normalTexture":{"index":0})");
  gltf.Add("textures", R"("source":0)");
  gltf.Add("images", Member("uri", kPixelUri));
  gltf.top_level = R"("extensionsRequired":["KHR_node_visibility"],)";
  const Imported model = Ok(ImportGltf(gltf.Glb()));
  EXPECT_EQ(CookedMesh(model).View().PartCount(), 1);
  EXPECT_THAT(model.Names("texture"), IsEmpty());
  const Imported all = Ok(ImportGltf(gltf.Glb(), {}, WithSetting("include_hidden", true)));
  EXPECT_EQ(CookedMesh(all).View().PartCount(), 3);
  EXPECT_EQ(all.Names("texture").size(), 1);
  EXPECT_THAT(all.notes, IsEmpty());
}

TEST(HiddenNodes, LeaveTheSkeletonAsItIs) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  gltf.Add("nodes", std::string(R"("name":"hand","children":[2])") + kHiddenNode);
  gltf.Node(gltf.Triangle(), R"("name":"sword")");
  gltf.Add("skins", R"("joints":[1])");
  const Imported model = Ok(ImportGltf(gltf.Glb()));
  const Imported all = Ok(ImportGltf(gltf.Glb(), {}, WithSetting("include_hidden", true)));
  EXPECT_EQ(model.Get("skeleton", "skeleton").product, all.Get("skeleton", "skeleton").product);
  EXPECT_THAT(model.notes, ElementsAre(EndsWith(R"(: "sword")")));
}

TEST_F(BuiltModel, AModelThatIsAllHiddenSaysSo) {
  Add({.name = "box", .is_hidden = true}, AddMaterial("wood"));
  const Error error = ErrorOf(builder.Finish());
  EXPECT_EQ(error.message, "every mesh in the model is hidden");
  EXPECT_THAT(error.help, HasSubstr("include_hidden"));
}

TEST_F(BuiltModel, BlankColorsThatWouldHideATextureAreKeptAndNotApplied) {
  const std::size_t bark = AddMaterial("bark", {"bark.png"});
  AddColored("trunk", bark, {0, 0, 0, 1});
  AddColored("painted", bark, {1, 0, 0, 1});
  AddColored("opaque", bark, {1, 0, 0, 0});
  AddColored("leaves", AddMaterial("leaf", {"leaf.png"}, AlphaMode::kMask), {1, 1, 1, 0});
  AddColored("untextured", AddMaterial("plain"), {0, 0, 0, 1});
  const Imported model = Finish();
  EXPECT_THAT(SlotsThatIgnoreColors(model), ElementsAre(true, false, true, false));
  EXPECT_THAT(CookedMesh(model).Corners(VertexSemantic::kColor).front(), ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(model.notes, ElementsAre(EndsWith(R"(: "leaves", "trunk")")));
}

TEST_F(BuiltModel, BlackIsMeantWhereColorsAreTintsAndSomeArePainted) {
  builder.SetColorMeaning(mesh::ColorMeaning::kTint);
  const std::size_t car = AddMaterial("car", {"car.png"});
  AddColored("tyre", car, {0, 0, 0, 1});
  AddColored("body", car, {1, 0, 0, 1});
  const Imported model = Finish();
  EXPECT_THAT(SlotsThatIgnoreColors(model), ElementsAre(false));
  EXPECT_THAT(model.notes, IsEmpty());
}

TEST_F(BuiltModel, EachUdimTileGetsASlotWithItsPictures) {
  Add({}, AddMaterial("skin", {"c.<UDIM>.png", "n_<uvtile>.png"}),
      Triangles({{0, 0}, {1, 0}, {2, 1}, {1, 0}}));
  Add({}, AddMaterial("eye", {"e%(UDIM)d.png"}), Triangles({{3, 0}}));
  const Imported model = Finish();
  EXPECT_THAT(SlotsOf(model), ElementsAre("skin c.1001.png n_u1_v1.png", "skin.1002 c.1002.png n_u2_v1.png",
                                          "skin.1013 c.1013.png n_u3_v2.png", "eye.1004 e1004.png"));
  EXPECT_EQ(model.Names("material").size(), 4);
  const CookedMesh cooked(model);
  EXPECT_EQ(cooked.View().Lod(0).Range(1).index_count, 6);
  EXPECT_THAT(cooked.View().Slot(2).bounds.min, ElementsAre(2, 1, 0));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(BuiltModel, APlainNumberIsATileOnlyIfTheUvsAndTheFilesAgree) {
  for (const char* path : {"a.1002.png", "c.1002.png", "d_1002.png"}) context.files[path];
  Add({}, AddMaterial("tiled", {"a.1001.png"}), Triangles({{0, 0}, {1, 0}}));
  Add({}, AddMaterial("no_file", {"b.1001.png"}), Triangles({{0, 0}, {1, 0}}));
  Add({}, AddMaterial("wall", {"c.1001.png"}), Triangles({{0, 0}, {0.5, 0}}, 3));
  Add({}, AddMaterial("size", {"d_1024.png"}), Triangles({{0, 0}, {1, 0}}));
  EXPECT_THAT(SlotsOf(Finish()), ElementsAre("tiled a.1001.png", "tiled.1002 a.1002.png",
                                             "no_file b.1001.png", "wall c.1001.png", "size d_1024.png"));
}

TEST_F(BuiltModel, UdimTilesKeepTheirWeightsAndDeltas) {
  mesh::SourceSurface source{Triangles({{0, 0}, {1, 0}}), builder.AddNode({}),
                             AddMaterial("skin", {"<UDIM>.png"})};
  source.surface.morphs.push_back({builder.AddMorphTarget({}), source.surface.positions});
  const auto bone = [&] { return builder.AddNode({.role = mesh::NodeRole::kJoint}); };
  source.skin = builder.AddSkin({{bone(), bone()}, {Affine(), Affine()}});
  for (std::uint32_t vertex = 0; vertex < 6; ++vertex) source.influences.push_back({vertex, vertex / 3, 1});
  Ok(builder.AddSurface(std::move(source)));
  const mesh::CanonicalMesh tiles = Ok(mesh::ReadCanonicalMesh(Finish().Get("mesh").product));
  ASSERT_EQ(tiles.surfaces.size(), 2);
  EXPECT_EQ(tiles.surfaces[1].morphs.at(0).positions, tiles.surfaces[1].positions);
  EXPECT_THAT(tiles.surfaces[1].joints, Each(mesh::VertexJoints{1}));
}

TEST_F(BuiltModel, ATriangleAcrossTilesIsReported) {
  Add({}, AddMaterial("skin", {"<UDIM>.png"}), Triangles({{0.5, 0}}));
  EXPECT_THAT(Finish().warnings, ElementsAre(AllOf(HasSubstr("UDIM"), EndsWith(R"("skin")"))));
}

TEST_F(BuiltModel, WeightPastEightJointsIsReported) {
  AddSkinned(std::vector<float>(10, 0.1F));
  EXPECT_THAT(Finish().warnings, ElementsAre(AllOf(HasSubstr("more than eight"), EndsWith(R"("body")"))));
}

TEST_F(BuiltModel, WeightPastTheLayoutIsReportedByHowMuchIsLost) {
  AddSkinned({0.4F, 0.3F, 0.2F, 0.09F, 0.01F});
  const Imported model = Finish();
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(CookedMesh(model).notes, ElementsAre(HasSubstr("up to 1.0% of their weight")));
  const auto notes_with = [&](const std::string& layout) {
    return CookedMesh(model, WithSetting("vertex_layout", layout)).notes;
  };
  EXPECT_THAT(notes_with("position joints weights joints1 weights1"), IsEmpty());
  EXPECT_THAT(notes_with("position"), ElementsAre(HasSubstr("weights are dropped")));
}

Imported ImportPlaced(float x, const std::string& node = R"("name":"plain")") {
  GltfBuilder gltf;
  gltf.Node(gltf.Mesh({x, 0, 0, x + 1, 0, 0, x, 1.001F, 0}), node);
  return Ok(ImportGltf(gltf.Glb()));
}

TEST(PositionError, ThatFloatsCannotMeetIsReported) {
  // Floats between 2^19 and 2^20 are 1/16 apart.
  const auto is_far = ElementsAre(AllOf(HasSubstr("far from their origin"), HasSubstr("0.031 m")));
  EXPECT_THAT(CookedMesh(ImportPlaced(1e6F)).warnings, is_far);
  EXPECT_THAT(CookedMesh(ImportPlaced(0, R"("translation":[1e6,0,0])")).warnings, is_far);
  EXPECT_THAT(CookedMesh(ImportPlaced(1e6F, R"("translation":[-1e6,0,0])")).warnings, is_far);
  EXPECT_THAT(CookedMesh(ImportPlaced(1e6F), WithSetting("position_error", 0.05)).warnings, IsEmpty());
  EXPECT_THAT(CookedMesh(ImportPlaced(1000)).warnings, IsEmpty());

  const CookedMesh large(ImportPlaced(0, R"("scale":[5000,5000,5000])"));
  EXPECT_THAT(large.warnings, IsEmpty());
  EXPECT_THAT(large.notes, ElementsAre(HasSubstr("5005 m across")));
}

TEST(PositionError, ThatHalvesCannotMeetIsReported) {
  // The half nearest to 1.001 is 1 + 1/1024, and the one nearest to 100.03 is 100.
  const Settings halves = WithSetting("vertex_layout", std::string("position:float16"));
  EXPECT_THAT(CookedMesh(ImportPlaced(100), halves).warnings, IsEmpty());
  EXPECT_THAT(CookedMesh(ImportPlaced(100.03F), halves).warnings, ElementsAre(HasSubstr("up to 0.03,")));
}

}  // namespace
}  // namespace galley::test
