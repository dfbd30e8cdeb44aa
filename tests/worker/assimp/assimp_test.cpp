#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "kinds/material/canonical.h"
#include "kinds/mesh/cooked_mesh.h"
#include "worker/assimp/assimp_importer.h"

// Assimp leaks when it refuses a file. A worker is let go after any failure, so nothing builds up.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(readability-identifier-naming)
  return "leak:libassimp";
}

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kQuad =
    "mtllib crate.mtl\no lid\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 0.25\nvt 0 0.25\n"
    "usemtl wood\nf 1/1 2/2 3/3 4/4\n";
constexpr const char* kWood =
    "newmtl wood\nKd 0.5 0.5 0.5\nNs 250\nmap_Kd C:\\art\\old wood.png\nmap_Bump wood_n.png\n";

Result<Imported> Import(const char* extension, std::string_view source, Files files = {}) {
  return ImportWith(*MakeAssimpImporter(), extension, ToBytes(source), std::move(files));
}

std::string AsOnWindows(std::string_view text) {
  std::string converted = "\xef\xbb\xbf";
  for (const char c : text) converted += c == '\n' ? "\r\n" : std::string(1, c);
  return converted;
}

/// One triangle, in a file whose unit is `centimetres`.
std::string Fbx(double centimetres, bool z_up, std::string_view vertices,
                std::string_view model_properties = {}) {
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {{
  FBXVersion: 7400
}}
GlobalSettings:  {{
  Properties70:  {{
    P: "UpAxis", "int", "Integer", "",{}
    P: "FrontAxis", "int", "Integer", "",{}
    P: "FrontAxisSign", "int", "Integer", "",{}
    P: "UnitScaleFactor", "double", "Number", "",{}
  }}
}}
Objects:  {{
  Geometry: 1, "Geometry::", "Mesh" {{
    Vertices: *9 {{
      a: {}
    }}
    PolygonVertexIndex: *3 {{
      a: 0,1,-3
    }}
  }}
  Model: 2, "Model::sail", "Mesh" {{
    Version: 232
    Properties70:  {{
      {}
    }}
  }}
}}
Connections:  {{
  C: "OO",2,0
  C: "OO",1,2
}})",
                     z_up ? 2 : 1, z_up ? 1 : 2, z_up ? -1 : 1, centimetres, vertices, model_properties);
}

TEST(ObjImport, GivesTrianglesWithTheUvOriginAtTheTop) {
  const Imported model = Ok(Import("obj", kQuad, {{"crate.mtl", ToBytes(kWood)}}));
  const CookedMesh cooked(model);
  EXPECT_THAT(model.warnings, ElementsAre());
  EXPECT_EQ(cooked.VectorArea(), (Vector{0, 0, 1}));
  EXPECT_EQ(cooked.View().Part(0).name, "lid");
  EXPECT_EQ(std::ranges::min(cooked.Corners(VertexSemantic::kUv0)), (Float4{0, 0.75, 0, 0}));
}

TEST(ObjImport, RefersToTexturesAsWritten) {
  const Imported model = Ok(Import("obj", kQuad, {{"crate.mtl", ToBytes(kWood)}}));
  EXPECT_THAT(model.Names("material"), ElementsAre("wood"));
  const ImportedAsset& wood = model.Get("material", "wood");
  ASSERT_EQ(wood.references.size(), 2);
  EXPECT_EQ(wood.references[0].path, "C:\\art\\old wood.png");
  EXPECT_EQ(wood.references[0].search, PathSearch::kNearby);
  EXPECT_EQ(wood.references[1].request.Get<std::string>("usage"), "normal");
  const MaterialFactors factors =
      Unpack<CanonicalMaterial>(wood.product).value_or(CanonicalMaterial{}).factors;
  EXPECT_THAT(factors.base_color, testing::Each(1));
  EXPECT_EQ(factors.roughness, 0.5);
  EXPECT_EQ(factors.metallic, 0);
}

TEST(ObjImport, BomAndCrlfChangeNothing) {
  const Imported plain = Ok(Import("obj", kQuad, {{"crate.mtl", ToBytes(kWood)}}));
  const Imported windows =
      Ok(Import("obj", AsOnWindows(kQuad), {{"crate.mtl", ToBytes(AsOnWindows(kWood))}}));
  for (const ImportedAsset& asset : plain.assets) {
    EXPECT_EQ(windows.Get(asset.kind.Name(), asset.name).product, asset.product);
    EXPECT_EQ(windows.Get(asset.kind.Name(), asset.name).references, asset.references);
  }
}

TEST(ObjImport, AMissingMtlIsOneWarningAndKeepsMaterialNames) {
  const Imported model = Ok(Import("obj", kQuad));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("crate.mtl")));
  EXPECT_THAT(model.Names("material"), ElementsAre("wood"));
}

TEST(ObjImport, AConcavePolygonCoversOnlyItself) {
  const Imported model =
      Ok(Import("obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6"));
  EXPECT_THAT(model.Names("material"), ElementsAre("default"));
  EXPECT_THAT(CookedMesh(model).Corners(VertexSemantic::kNormal), testing::Each(Float4{0, 0, 1, 0}));
  EXPECT_EQ(CookedMesh(model).VectorArea().z, 3);
}

TEST(ObjImport, ReadsIndentedAndContinuedLinesAndNumbersWithNoLeadingZero) {
  const CookedMesh cooked(
      Ok(Import("obj", " v 0 0 0\n\tv .5 0 0 # tip\nv 0 \\\n-.25 0\nvt .5\n  f 1/1 2/1 -1/1\n")));
  EXPECT_EQ(cooked.View().GetBounds().max, (Float3{0.5, 0, 0}));
  EXPECT_EQ(cooked.View().GetBounds().min, (Float3{0, -0.25, 0}));
}

TEST(ObjImport, NamesABadIndexOrNumber) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\n";
  EXPECT_EQ(ErrorOf(Import("obj", corners + "f 1/1 2/1 3/9")).message,
            "a face uses UV 9, but there are only 1");
  EXPECT_THAT(ErrorOf(Import("obj", corners + "f 1//1 2//1 3//-2")).message, HasSubstr("normal -2"));
  EXPECT_EQ(ErrorOf(Import("obj", corners + "v 1,5 0 0\nf 1 2 3")).line, 6);
}

TEST(ObjImport, ReadsEveryLibraryWithItsMapOptions) {
  const Imported model = Ok(Import("obj",
                                   std::string("mtllib old stone.mtl b.mtl\nusemtl oak\n") +
                                       "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nusemtl absent\nf 3 2 1\n",
                                   {{"old stone.mtl", ToBytes("newmtl stone")},
                                    {"b.mtl", ToBytes("newmtl oak\n Pr 0\n map_Kd -s 2 4 1 -o .5 0 0 -clamp "
                                                      "on a.png\n bump -bm 0.25 display_n.png")}}));
  const CanonicalMaterial oak = Unpack<CanonicalMaterial>(model.Get("material", "oak").product).value();

  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("\"absent\" is in no MTL")));
  EXPECT_EQ(std::pair(oak.factors.roughness, oak.factors.normal_scale), std::pair(0.0F, 0.25F));
  EXPECT_THAT(oak.textures.at(0).transform.scale, ElementsAre(2, 4));
  EXPECT_THAT(oak.textures.at(0).transform.offset, ElementsAre(0.5, -3));
  EXPECT_EQ(oak.textures.at(0).sampler.wrap_u, TextureWrap::kClamp);
  EXPECT_EQ(oak.textures.at(1).role, "normal");
}

TEST(ObjImport, RefusesWhatIsNotAModel) {
  EXPECT_FALSE(Import("obj", "These are notes, and hold no geometry at all."));
  EXPECT_FALSE(Import("obj", std::string(100, '\0')));
  EXPECT_FALSE(Import("obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"));
  EXPECT_FALSE(Import("obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n"));
}

TEST(FbxImport, AnyUnitAndUpAxisGiveTheSameShape) {
  for (const std::string& file :
       {Fbx(1, false, "0,0,0,127,0,0,0,254,508"), Fbx(2.54, false, "0,0,0,50,0,0,0,100,200"),
        Fbx(100, true, "0,0,0,1.27,0,0,0,-5.08,2.54")}) {
    const CookedMesh cooked(Ok(Import("fbx", file)));
    EXPECT_THAT(cooked.View().GetBounds().max,
                testing::Pointwise(testing::FloatNear(1e-4F), Float3{1.27F, 2.54F, 5.08F}));
    EXPECT_GT(cooked.VectorArea().z, 0);
  }
}

TEST(FbxImport, APartTurnsAboutItsRotationPivot) {
  const CookedMesh cooked(Ok(
      Import("fbx", Fbx(100, false, "0,0,0,1,0,0,0,1,0", R"(P: "RotationPivot", "Vector3D", "Vector", "",1,0,0
      P: "Lcl Translation", "Lcl Translation", "", "A",0,0,3)"))));
  ASSERT_EQ(cooked.View().PartCount(), 1);
  EXPECT_EQ(cooked.View().Part(0).name, "sail");
  EXPECT_EQ(cooked.View().Part(0).pivot, (Float3{1, 0, 3}));
  EXPECT_EQ(cooked.View().GetBounds().min, (Float3{0, 0, 3}));
}

TEST(FbxImport, SaysThatVersion6100IsTooOld) {
  EXPECT_THAT(ErrorOf(Import("fbx", "FBXHeaderExtension: {\n FBXVersion: 6100\n}")).message,
              HasSubstr("FBX 6100"));
  EXPECT_THAT(ErrorOf(Import("fbx", {"Kaydara FBX Binary  \0\x1a\0\xd4\x17\0\0", 27})).message,
              HasSubstr("FBX 6100"));
}

TEST(FbxImport, RefusesACutFile) {
  const std::string file = Fbx(1, false, "0,0,0,1,0,0,0,1,0");
  for (std::size_t size = 0; size < file.size(); size += 23)
    EXPECT_FALSE(Import("fbx", file.substr(0, size))) << size;
}

}  // namespace
}  // namespace galley::test
