#include <sstream>

#include "kinds/models/model.h"
#include "support/disk.h"

namespace galley::test {
namespace {

class FbxCorpus : public testing::Test {
 protected:
  void SetUp() override {
    if (!Corpus()) GTEST_SKIP() << "needs the corpus";
  }

  static std::string Text(const std::string& path) {
    const auto corpus = Corpus();
    return corpus ? std::string(AsText(ReadBytes(*corpus / path))) : "";
  }

  static Model Fbx(const std::string& name) { return Ok(Import("fbx", Text("fbx/" + name + ".fbx"))); }
};

/// An OBJ that the same tool wrote of the same scene, and what its numbers mean.
struct Twin {
  const char* fbx;
  const char* obj;
  Affine space;
  std::string clip;
  double time = 0;
};

const Affine kMetres;
const Affine kCentimetres = Affine::Scaling(0.01);
const Affine kZUp{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
const Affine kMaxInches = kZUp * Affine::Scaling(0.0254);

/// The corners of its faces, read without the code under test.
std::vector<Vector> CornersOfObj(const std::string& text, const Affine& space) {
  std::vector<Vector> points;
  std::vector<Vector> corners;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line.substr(std::min<std::size_t>(line.size(), 2)));
    if (Vector point; line.starts_with("v ") && words >> point.x >> point.y >> point.z)
      points.push_back(space.Point(point));
    for (std::string word; line.starts_with("f ") && words >> word;)
      corners.push_back(points.at(std::stoul(word) - 1));
  }
  return corners;
}

TEST_F(FbxCorpus, ModelsMatchTheObjsOfTheirTools) {
  const std::vector<Twin> twins = {
      {"blender_279_nested_meshes_7400_binary", "blender_279_nested_meshes", kCentimetres},
      {"blender_282_suzanne_7400_binary", "blender_282_suzanne", kMetres},
      {"blender_293_half_skinned_7400_binary", "blender_293_half_skinned", kMetres},
      {"blender_293_instancing_7400_binary", "blender_293_instancing", kMetres},
      {"blender_340_mirrored_normals_7400_binary", "blender_340_mirrored_normals", kMetres},
      {"blender_340_y_up_7400_binary", "blender_340_y_up", kZUp},
      // The same scene. Its own OBJ leaves out the cone.
      {"blender_340_z_up_7400_binary", "blender_340_y_up", kZUp},
      {"max_geometry_transform_7700_binary", "max_geometry_transform", kMaxInches},
      {"maya_axes_7700_ascii", "maya_axes", kCentimetres},
      {"maya_cube_7500_ascii", "maya_cube", kCentimetres},
      {"maya_cube_7500_binary", "maya_cube", kCentimetres},
      {"maya_parented_cubes_7500_ascii", "maya_parented_cubes", kCentimetres},
      {"maya_pivots_7500_ascii", "maya_pivots", kCentimetres},
      {"maya_pivots_7500_binary", "maya_pivots", kCentimetres},
      {"maya_rotation_order_7500_binary", "maya_rotation_order", kCentimetres},
      {"blender440_shape_weight_anim_7400_binary", "blender440_shape_weight_anim_5", kMetres, "Cube|Action",
       5.0 / 24},
      {"blender440_shape_weight_anim_7400_binary", "blender440_shape_weight_anim_15", kMetres, "Cube|Action",
       15.0 / 24},
      {"blender440_shape_weight_anim_7400_binary", "blender440_shape_weight_anim_25", kMetres, "Cube|Action",
       25.0 / 24},
      {"blender_279_sausage_7400_binary", "blender_279_sausage_base_0", kMetres, "Skeleton|Base", 0},
      {"blender_279_sausage_7400_binary", "blender_279_sausage_spin_15", kMetres, "Skeleton|Spin", 15.0 / 24},
      {"blender_279_sausage_7400_binary", "blender_279_sausage_wiggle_20", kMetres, "Skeleton|Wiggle",
       19.0 / 24},
      {"max_transformed_skin_7500_binary", "max_transformed_skin_5", kZUp * kCentimetres, "Take 001",
       5.0 / 30},
      {"max_transformed_skin_7500_binary", "max_transformed_skin_15", kZUp * kCentimetres, "Take 001",
       15.0 / 30},
      {"maya_game_sausage_7500_binary_combined", "maya_game_sausage_spin_7", kCentimetres, "spin", 7.0 / 24},
      {"maya_game_sausage_7500_binary_combined", "maya_game_sausage_spin_15", kCentimetres, "spin",
       15.0 / 24},
      {"maya_game_sausage_7500_binary_combined", "maya_game_sausage_wiggle_10", kCentimetres, "wiggle",
       9.0 / 24},
      {"maya_game_sausage_7500_binary_combined", "maya_game_sausage_wiggle_18", kCentimetres, "wiggle",
       17.0 / 24},
      {"maya_game_sausage_7500_binary_wiggle", "maya_game_sausage_wiggle_10", kCentimetres, "wiggle",
       9.0 / 24}};
  for (const Twin& twin : twins) {
    const std::vector<Vector> expected =
        CornersOfObj(Text(std::string("fbx/") + twin.obj + ".obj"), twin.space);
    const double size = Distance(expected, {expected.at(0)});
    EXPECT_LT(Distance(Fbx(twin.fbx).Corners(twin.clip, twin.time), expected), size * 1e-4) << twin.obj;
  }
}

// Maya moves such a mesh twice: by its bones, and then by its own keys. No palette of joints does that.
TEST_F(FbxCorpus, KeysOnASkinnedMeshAreAWarning) {
  EXPECT_THAT(Fbx("maya_transformed_skin_7700_binary").warnings,
              testing::ElementsAre(testing::HasSubstr("not its own keys")));
}

TEST_F(FbxCorpus, EmbeddedImagesBecomeSubAssets) {
  EXPECT_THAT(Fbx("blender_293_embedded_textures_7400_binary").Names("texture"),
              testing::Contains("checkerboard_diffuse.png"));
}

TEST_F(FbxCorpus, ACutBinaryFileIsRefused) {
  // The footer that follows the last section holds nothing.
  constexpr std::size_t kFooter = 200;
  const std::string whole = Text("fbx/blender_272_cube_7400_binary.fbx");
  for (std::size_t size = 0; size + kFooter < whole.size(); size += 7)
    EXPECT_FALSE(Import("fbx", whole.substr(0, size))) << size;
}

}  // namespace
}  // namespace galley::test
