#include "kinds/material/canonical.h"
#include "kinds/models/model.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kQuad =
    "mtllib crate.mtl\no lid\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 0.25\nvt 0 0.25\n"
    "usemtl wood\nf 1/1 2/2 3/3 4/4\n";
constexpr const char* kWood =
    "newmtl wood\nKd 0.5 0.5 0.5\nNs 250\nmap_Kd C:\\art\\old wood.png\nmap_Bump wood_n.png\n";

std::string AsOnWindows(std::string_view text) {
  std::string converted = "\xef\xbb\xbf";
  for (const char c : text) converted += c == '\n' ? "\r\n" : std::string(1, c);
  return converted;
}

TEST(ObjImport, GivesTrianglesWithTheUvOriginAtTheTop) {
  const Model model = Ok(Import("obj", kQuad, {{"crate.mtl", kWood}}));
  EXPECT_THAT(model.warnings, ElementsAre());
  EXPECT_EQ(VectorArea(model.Corners()), (Vector{0, 0, 1}));
  EXPECT_EQ(model.mesh.parts.at(0).name, "lid");
  EXPECT_EQ(std::ranges::min(model.mesh.surfaces.at(0).uvs[0]), (Float2{0, 0.75}));
}

TEST(ObjImport, RefersToTexturesAsWritten) {
  const Model model = Ok(Import("obj", kQuad, {{"crate.mtl", kWood}}));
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
  const Model plain = Ok(Import("obj", kQuad, {{"crate.mtl", kWood}}));
  const Model windows = Ok(Import("obj", AsOnWindows(kQuad), {{"crate.mtl", AsOnWindows(kWood)}}));
  for (const ImportedAsset& asset : plain.assets) {
    EXPECT_EQ(windows.Get(asset.kind.Name(), asset.name).product, asset.product);
    EXPECT_EQ(windows.Get(asset.kind.Name(), asset.name).references, asset.references);
  }
}

TEST(ObjImport, AMissingMtlIsOneWarningAndKeepsMaterialNames) {
  const Model model = Ok(Import("obj", kQuad));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("crate.mtl")));
  EXPECT_THAT(model.Names("material"), ElementsAre("wood"));
}

TEST(ObjImport, AConcavePolygonCoversOnlyItself) {
  const Model model =
      Ok(Import("obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6"));
  EXPECT_THAT(model.Names("material"), ElementsAre("default"));
  const std::vector<Vector> corners = model.Corners();
  for (std::size_t i = 0; i < corners.size(); i += 3)
    EXPECT_GE(VectorArea({corners[i], corners[i + 1], corners[i + 2]}).z, 0);
  EXPECT_EQ(VectorArea(corners).z, 3);
}

TEST(ObjImport, ReadsIndentedAndContinuedLinesAndNumbersWithNoLeadingZero) {
  const Model model(
      Ok(Import("obj", " v 0 0 0\n\tv .5 0 0 # tip\nv 0 \\\n-.25 0\nvt .5\n  f 1/1 2/1 -1/1\n")));
  EXPECT_THAT(model.Corners(), ElementsAre(IsAt(0, 0, 0), IsAt(0.5, 0, 0), IsAt(0, -0.25, 0)));
}

TEST(ObjImport, NamesABadIndexOrNumber) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\n";
  EXPECT_EQ(ErrorOf(Import("obj", corners + "f 1/1 2/1 3/9")).message,
            "a face uses UV 9, but there are only 1");
  EXPECT_THAT(ErrorOf(Import("obj", corners + "f 1//1 2//1 3//-2")).message, HasSubstr("normal -2"));
  EXPECT_EQ(ErrorOf(Import("obj", corners + "v 1,5,2 0 0\nf 1 2 3")).line, 6);
}

TEST(ObjImport, ReadsEveryLibraryWithItsMapOptions) {
  const Model model = Ok(Import("obj",
                                std::string("mtllib old stone.mtl b.mtl\nusemtl oak\n") +
                                    "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nusemtl absent\nf 3 2 1\n",
                                {{"old stone.mtl", "newmtl stone"},
                                 {"b.mtl",
                                  "newmtl oak\n Pr 0\n map_Kd -s 2 4 1 -o .5 0 0 -clamp "
                                  "on a.png\n bump -bm 0.25 display_n.png"}}));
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

}  // namespace
}  // namespace galley::test
