// Custom properties, from a glTF's extras to the views that a game reads.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "galley/skeleton_view.h"
#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf_builder.h"
#include "kinds/skeleton/cooked.h"
#include "kinds/skeleton/properties.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string Printed(const CustomProperties& properties) {
  return DescribeProperties(properties).dump();
}

Imported ImportWithExtras(const std::string& extras) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle(), R"("extras":)" + extras);
  return Ok(ImportGltf(gltf.Glb()));
}

TEST(CustomProperties, ReachTheirOwnPartAndTheWholeModel) {
  GltfBuilder gltf;
  const std::string positions = gltf.Floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
  const std::string mesh = gltf.Add("meshes", R"("extras":{"kind":"wood","hits":1,"targetNames":["a"]},
      "primitives":[{"material":0,"attributes":{"POSITION":)" +
                                                  positions + "}}]");
  gltf.Node(mesh, R"("name":"door","extras":{"locked":true,"hits":3})");
  gltf.Add("nodes", R"("name":"plain")");
  gltf.Add("nodes", R"("name":"spawn","extras":{"team":"red"})");
  gltf.Add("scenes", R"("nodes":[0,1,2],"extras":{"gravity":9.5})");
  gltf.Add("materials", R"("name":"oak","extras":{"sound":"creak"})");
  Settings split;
  split.Set("split", true);
  const Imported model = Ok(ImportGltf(gltf.Glb(), {}, split));
  EXPECT_THAT(model.notes, IsEmpty());

  const CookedMesh cooked(model);
  const MeshView view = cooked.View();
  const char* door = R"({"hits":3.0,"kind":"wood","locked":true,"mesh.hits":1.0})";
  EXPECT_EQ(Printed(view.Part(0).properties), door);
  EXPECT_EQ(view.Part(1).properties.Count(), 0);
  EXPECT_EQ(view.Part(2).properties.Find("team").value().text, "red");
  EXPECT_FALSE(view.Part(2).properties.Find("locked"));
  EXPECT_EQ(Printed(view.Properties()), R"({"gravity":9.5})");
  EXPECT_EQ(Printed(CookedMesh(model, {}, "door").View().Part(0).properties), door);
  EXPECT_EQ(Unpack<CanonicalMaterial>(model.Get("material", "oak").product).value().parameters.at(0).text,
            "creak");
}

TEST(CustomProperties, NestedValuesAreNamedByTheirPaths) {
  const CookedMesh cooked(ImportWithExtras(
      R"({"loot":{"gold":[1,2],"items":["key",{"n":1}]},"path":[1,2,3,4,5],"skinTexture":{"index":7}})"));
  EXPECT_EQ(Printed(cooked.View().Part(0).properties),
            R"({"loot.gold":[1.0,2.0],"loot.items.0":"key","loot.items.1.n":1.0,"path.0":1.0,"path.1":2.0,)"
            R"("path.2":3.0,"path.3":4.0,"path.4":5.0,"skinTexture.index":7.0})");
  EXPECT_EQ(Printed(CookedMesh(ImportWithExtras(R"("bare")")).View().Part(0).properties),
            R"({"extras":"bare"})");
}

TEST(CustomProperties, ANumberThatAFloatCannotHoldKeepsItsDigits) {
  const CookedMesh cooked(ImportWithExtras(
      R"({"at":[1,4649776.22],"huge":1e300,"id":16777217,"key":18446744073709551615,"small":0.1})"));
  const CustomProperties properties = cooked.View().Part(0).properties;
  EXPECT_EQ(properties.Find("id").value().numbers[0], 16777216);
  EXPECT_EQ(properties.Find("id").value().text, "16777217");
  EXPECT_EQ(properties.Find("small").value().text, "");
  EXPECT_EQ(Printed(properties),
            R"({"at":[1,4649776.22],"huge":1e+300,"id":16777217,"key":18446744073709551615,"small":0.1})");
}

TEST(CustomProperties, TooManyAreReported) {
  std::string list = "0";
  for (int i = 0; i < 2000; ++i) list += ",0";
  const Imported model = ImportWithExtras(R"({"list":[)" + list + "]}");
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("nodes[0].extras")));
  EXPECT_EQ(CookedMesh(model).View().Part(0).properties.Count(), 1024);
}

Imported ImportMovingBone(const std::string& more) {
  GltfBuilder gltf;
  gltf.Add("nodes", R"("name":"hip","children":[1])");
  gltf.Add("nodes", R"("name":"knee")" + more);
  gltf.Add("skins", R"("joints":[0,1])");
  const std::string input = gltf.Floats({0, 1}, 1);
  gltf.Add("animations", R"("name":"Kick","samplers":[{"input":)" + input + R"(,"output":)" +
                             gltf.Floats({0, 0, 0, 1, 0, 0}, 3) +
                             R"(}],"channels":[{"sampler":0,"target":{"node":1,"path":"translation"}}])");
  return Ok(ImportGltf(gltf.Glb()));
}

Bytes CookedSkeleton(const Imported& model) {
  return Ok(CookSkeleton(Unpack<CanonicalSkeleton>(model.Get("skeleton", "skeleton").product).value(), {}));
}

TEST(CustomProperties, ReachTheirJointAndLeaveClipsAlone) {
  const Imported model = ImportMovingBone(R"(,"extras":{"stiffness":0.5})");
  const Bytes bytes = CookedSkeleton(model);
  const SkeletonView skeleton = Ok(SkeletonView::Open(bytes));
  EXPECT_EQ(skeleton.Joint(0).properties.Count(), 0);
  EXPECT_EQ(skeleton.Joint(1).name, "knee");
  EXPECT_EQ(Printed(skeleton.Joint(1).properties), R"({"stiffness":0.5})");
  EXPECT_EQ(model.Get("animation", "Kick").product, ImportMovingBone("").Get("animation", "Kick").product);
}

TEST(CustomProperties, OnlyAFileThatHasSomeNeedsVersion2) {
  EXPECT_EQ(CookedMesh(ImportWithExtras("{}")).bytes[4], 1);
  EXPECT_EQ(CookedMesh(ImportWithExtras(R"({"a":1})")).bytes[4], 2);
  EXPECT_EQ(CookedSkeleton(ImportMovingBone(""))[4], 1);
  EXPECT_EQ(CookedSkeleton(ImportMovingBone(R"(,"extras":{"a":1})"))[4], 2);
}

}  // namespace
}  // namespace galley::test
