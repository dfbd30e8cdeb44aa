#include <gmock/gmock.h>

#include "kinds/material/canonical.h"
#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf_builder.h"
#include "kinds/mesh/import/unique_names.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

TEST(GltfMaterials, APrimitiveWithNoneGetsADefault) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  const Imported model = Ok(ImportGltf(gltf.Glb()));
  EXPECT_THAT(model.Names("material"), ElementsAre("default"));
  EXPECT_THAT(model.Get("mesh").references,
              ElementsAre(Reference{.kind = Kind("material"), .name = "default"}));
}

TEST(GltfMaterials, KeepFactorsSamplersAndTransformsAndOnlyReferToOutsideImages) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle({}, R"("material":0)"));
  gltf.Add("images", R"("uri":"../leaf%20a.png")");
  gltf.Add("samplers", R"("wrapS":33071,"wrapT":33648,"magFilter":9728,"minFilter":9985)");
  gltf.Add("textures", R"("source":0,"sampler":0)");
  gltf.Add("materials", R"("name":"leaf","alphaMode":"MASK","alphaCutoff":0.25,"doubleSided":true,
      "normalTexture":{"index":0},"pbrMetallicRoughness":{"roughnessFactor":0.5,"baseColorTexture":{"index":0,
      "extensions":{"KHR_texture_transform":{"offset":[1,2],"scale":[3,4],"rotation":5,"texCoord":1}}}})");
  const ImportedAsset leaf = Ok(ImportGltf(gltf.Glb())).Get("material", "leaf");

  const CanonicalMaterial material = Unpack<CanonicalMaterial>(leaf.product).value_or(CanonicalMaterial{});
  EXPECT_EQ(material.factors.roughness, 0.5);
  EXPECT_TRUE(material.double_sided);
  ASSERT_EQ(material.textures.size(), 2);
  EXPECT_EQ(material.textures[0].uv_set, 1);
  EXPECT_THAT(material.textures[0].transform, testing::FieldsAre(ElementsAre(1, 2), ElementsAre(3, 4), 5));
  EXPECT_THAT(material.textures[0].sampler,
              testing::FieldsAre(TextureWrap::kClamp, TextureWrap::kMirror, TextureFilter::kNearest,
                                 TextureFilter::kLinear, MipFilter::kNearest));

  ASSERT_EQ(leaf.references.size(), 2);
  EXPECT_EQ(leaf.references[0].path, "../leaf a.png");
  EXPECT_EQ(leaf.references[0].request.Get<double>("alpha_cutoff"), 0.25);
  EXPECT_EQ(leaf.references[1].request.Get<std::string>("usage"), "normal");
}

Imported SharingAnImage(const std::vector<std::string>& names, std::size_t used) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle({}, Member("material", std::to_string(used))));
  gltf.Add("images", Member("uri", kPixelUri));
  gltf.Add("textures", R"("source":0)");
  for (const std::string& name : names)
    gltf.Add("materials", R"("emissiveTexture":{"index":0},"name":")" + name + '"');
  return Ok(ImportGltf(gltf.Glb()));
}

TEST(GltfMaterials, ReorderingChangesNoNameAndNoProduct) {
  const Imported before = SharingAnImage({"iron", "wood"}, 1);
  const Imported after = SharingAnImage({"wood", "moss", "iron"}, 0);
  EXPECT_THAT(before.Names("texture"), ElementsAre("iron.emissive"));
  EXPECT_THAT(after.Names("material"), UnorderedElementsAre("iron", "moss", "wood"));
  for (const ImportedAsset& asset : before.assets) {
    EXPECT_EQ(after.Get(asset.kind.Name(), asset.name).product, asset.product);
    EXPECT_EQ(after.Get(asset.kind.Name(), asset.name).references, asset.references);
  }
}

TEST(GltfMaterials, AProductDoesNotHoldItsOwnName) {
  const Imported model = SharingAnImage({"iron", "wood"}, 0);
  EXPECT_EQ(model.Get("material", "iron").product, model.Get("material", "wood").product);
}

TEST(UniqueNames, OnlyUnnamedAndRepeatedNamesTakeAnOrdinal) {
  EXPECT_THAT(mesh::UniqueNames({"", "a", "a", "a.2", "part", ""}, "part"),
              ElementsAre("part.2", "a", "a.3", "a.2", "part", "part.3"));
}

}  // namespace
}  // namespace galley::test
