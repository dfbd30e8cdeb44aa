#include <gmock/gmock.h>

#include "kinds/animation/canonical.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf_builder.h"

namespace galley::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

mesh::CanonicalMesh RiggedMesh(const GltfBuilder& gltf) {
  return Ok(mesh::ReadCanonicalMesh(Ok(ImportGltf(gltf.Glb())).Get("mesh").product));
}

CanonicalClip WaveClip(const GltfBuilder& gltf) {
  return Unpack<CanonicalClip>(Ok(ImportGltf(gltf.Glb())).Get("animation", "wave").product)
      .value_or(CanonicalClip{});
}

/// The clip "wave", which drives node 0.
void AddWave(GltfBuilder& gltf, const std::string& path, const std::vector<float>& times,
             const std::string& output, const std::string& interpolation = "LINEAR") {
  gltf.Add("animations", R"("name":"wave","channels":[{"sampler":0,"target":{"node":0,"path":")" + path +
                             R"("}}],"samplers":[{"interpolation":")" + interpolation + R"(","input":)" +
                             gltf.Floats(times, 1) + R"(,"output":)" + output + "}]");
}

/// Gives each vertex of a triangle the same joints and weights.
std::string InfluenceSet(GltfBuilder& gltf, const std::string& set, const Float4& joints,
                         const Float4& weights) {
  const auto thrice = [&](const Float4& value) {
    std::vector<float> numbers;
    for (int vertex = 0; vertex < 3; ++vertex) numbers.insert(numbers.end(), value.begin(), value.end());
    return gltf.Floats(numbers, 4);
  };
  const std::string first = Member("JOINTS_" + set, thrice(joints));
  return first + ',' + Member("WEIGHTS_" + set, thrice(weights));
}

TEST(GltfSkins, EverySetOfWeightsCounts) {
  GltfBuilder gltf;
  std::string sets = InfluenceSet(gltf, "0", {0, 0, 0, 0}, {0.125, 0, 0, 0});
  sets += ',' + InfluenceSet(gltf, "1", {9, 1, 0, 0}, {0, 0.25, 0, 0});
  sets += ',' + InfluenceSet(gltf, "2", {2, 0, 0, 0}, {0.625, 0, 0, 0});
  gltf.Node(gltf.Triangle(sets), R"("skin":0)");
  for (int joint = 0; joint < 3; ++joint) gltf.Add("nodes", "");
  gltf.Add("skins", R"("joints":[1,2,3])");

  const mesh::CanonicalMesh mesh = RiggedMesh(gltf);
  EXPECT_THAT(mesh.surfaces.at(0).weights, Each(ElementsAre(0.625, 0.25, 0.125, 0, 0, 0, 0, 0)));
  for (std::uint32_t rank = 0; rank < 3; ++rank)
    EXPECT_EQ(mesh.bindings.at(mesh.surfaces[0].joints.at(0)[rank]).joint, 2 - rank);
}

TEST(GltfSkins, JointsOutsideTheSceneComeWithTheirAncestorsButNotTheirMeshes) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle(InfluenceSet(gltf, "0", {}, {1, 0, 0, 0})), R"("skin":0)");
  gltf.Add("nodes", R"("translation":[0,2,0])");
  gltf.Node(gltf.UnitCube(), R"("translation":[0,3,0],"children":[1])");
  gltf.Add("skins", R"("joints":[1])");
  gltf.Add("scenes", R"("nodes":[0])");

  const mesh::CanonicalMesh mesh = RiggedMesh(gltf);
  ASSERT_EQ(mesh.surfaces.size(), 1);
  EXPECT_EQ(mesh.surfaces[0].positions.at(0), (Float3{0, 5, 0}));
  EXPECT_EQ(mesh.parts.size(), 1);
}

TEST(GltfSkins, AWeightedJointOutOfRangeIsAnError) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle(InfluenceSet(gltf, "0", {1, 0, 0, 0}, {1, 0, 0, 0})), R"("skin":0)");
  gltf.Add("skins", R"("joints":[0])");
  EXPECT_THAT(ErrorOf(ImportGltf(gltf.Glb())).message, HasSubstr("JOINTS_0 holds 1, which is out of range"));
}

/// "smile" moves every vertex along Z. "blink" is sparse, and moves the last along X.
std::string AddFace(GltfBuilder& gltf) {
  const std::string smile = gltf.Floats({0, 0, 1, 0, 0, 1, 0, 0, 1}, 3);
  const std::string indices = gltf.View(Bytes{2});
  const std::string values = gltf.View(BytesOf(std::vector<float>{4, 0, 0}));
  const std::string blink =
      gltf.Add("accessors", R"("componentType":5126,"type":"VEC3","count":3,"sparse":{"count":1,
      "indices":{"componentType":5121,"bufferView":)" +
                                indices + R"(},"values":{"bufferView":)" + values + "}}");
  return gltf.Add("meshes", R"("weights":[0.5,0],"extras":{"targetNames":["smile","blink"]},
      "primitives":[{"attributes":{"POSITION":)" +
                                gltf.Floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3) + R"(},"targets":[{"POSITION":)" +
                                smile + R"(},{"POSITION":)" + blink + "}]}]");
}

TEST(GltfMorphs, EachNodeHasItsOwnNamedTargetsAndWeights) {
  GltfBuilder gltf;
  const std::string face = AddFace(gltf);
  gltf.Node(face);
  gltf.Node(face, R"("weights":[0,1],"scale":[2,2,2])");

  const mesh::CanonicalMesh mesh = RiggedMesh(gltf);
  EXPECT_THAT(mesh.morph_targets, ElementsAre(FieldsAre("smile", 0, 0.5), FieldsAre("blink", 0, 0),
                                              FieldsAre("smile.2", 1, 0), FieldsAre("blink.2", 1, 1)));
  const mesh::MorphDeltas& blink = mesh.surfaces.at(1).morphs.at(1);
  EXPECT_EQ(blink.target, 3);
  EXPECT_THAT(blink.positions, ElementsAre(Float3{}, Float3{}, Float3{8, 0, 0}));
}

TEST(GltfClips, CubicWeightsBecomeATrackForEachTarget) {
  GltfBuilder gltf;
  gltf.Node(AddFace(gltf));
  AddWave(gltf, "weights", {0, 2}, gltf.Floats({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 1), "CUBICSPLINE");
  const CanonicalClip clip = WaveClip(gltf);
  EXPECT_EQ(clip.duration, 2);
  EXPECT_THAT(clip.tracks, ElementsAre(FieldsAre(0, TrackChannel::kWeight, Interpolation::kCubic,
                                                 ElementsAre(0, 2), ElementsAre(1, 3, 5, 7, 9, 11)),
                                       FieldsAre(1, TrackChannel::kWeight, Interpolation::kCubic,
                                                 ElementsAre(0, 2), ElementsAre(2, 4, 6, 8, 10, 12))));
}

TEST(GltfClips, NormalisedRotationsAreReadAsFractions) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  const std::string view = gltf.View(BytesOf(std::vector<std::int16_t>{0, 0, 0, 32767, 0, -32768, 0, 0}));
  AddWave(gltf, "rotation", {0, 1},
          gltf.Add("accessors",
                   R"("componentType":5122,"normalized":true,"type":"VEC4","count":2,"bufferView":)" + view),
          "STEP");
  EXPECT_THAT(WaveClip(gltf).tracks,
              ElementsAre(FieldsAre(0, TrackChannel::kRotation, Interpolation::kStep, ElementsAre(0, 1),
                                    ElementsAre(0, 0, 0, 1, 0, -1, 0, 0))));
}

TEST(GltfClips, AnEarlyStartAndAJumpAreMended) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  AddWave(gltf, "translation", {-1, 0, 0}, gltf.Floats({0, 0, 0, 1, 0, 0, 5, 0, 0}, 3));
  EXPECT_THAT(WaveClip(gltf).tracks.at(0).times, ElementsAre(0, 1, 1 + 0x1p-23F));
  EXPECT_THAT(Ok(ImportGltf(gltf.Glb())).warnings, ElementsAre(HasSubstr("starts at -1 s")));
}

TEST(GltfClips, FallingTimesAndMissingValuesAreErrors) {
  for (const auto& [times, message] : {std::pair(std::vector<float>{1, 0.5}, "do not rise"),
                                       std::pair(std::vector<float>{0, 1, 2}, "its 3 keys need 3")}) {
    GltfBuilder gltf;
    gltf.Node(gltf.Triangle());
    AddWave(gltf, "scale", times, gltf.Floats({1, 1, 1, 2, 2, 2}, 3));
    EXPECT_THAT(ErrorOf(ImportGltf(gltf.Glb())).message,
                testing::AllOf(HasSubstr("animations[0]"), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace galley::test
