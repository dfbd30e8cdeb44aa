#include <fmt/core.h>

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
                                  "on a.png\n norm -bm 0.25 display_n.png"}}));
  const CanonicalMaterial oak = Unpack<CanonicalMaterial>(model.Get("material", "oak").product).value();

  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("in no MTL file, so they are plain: \"absent\"")));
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

constexpr const char* kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

TEST(ObjImport, ReadsNumbersAsExportersWriteThem) {
  const Model model = Ok(Import("obj",
                                "v +1 2. -3e-1\rv 0,5 -,25 1E2\rv 0.12345678901234567890 0 7#tip\r"
                                "vt -1.#IND nan\rf 1/1 2/1 3/1#face\r"));
  EXPECT_THAT(model.Corners(), ElementsAre(IsAt(1, 2, -0.3), IsAt(0.5, -0.25, 100), IsAt(0.1234568, 0, 7)));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("some UVs are NaN")));
}

TEST(ObjImport, ALargeFileKeepsItsIndicesStateAndLineNumbersFromChunkToChunk) {
  constexpr int kCount = 12'000;
  std::string file;
  for (int i = 0; i < kCount; ++i) {
    if (i % 5000 == 0) file += fmt::format("o part{}\n", i);
    file += fmt::format("v {0} 0 0\nv {0} \\\n1 \\ \r\n0\nv {0} 0 1 # a comment\nf -3 \\\n{1} -1\n", i,
                        3 * i + 2);
  }
  ASSERT_GT(file.size(), 600'000);
  const Model model = Ok(Import("obj", file));
  EXPECT_THAT(model.PartNames(), ElementsAre("part0", "part5000", "part10000"));
  std::vector<Vector> expected;
  for (int i = 0; i < kCount; ++i)
    expected.insert(expected.end(), {{1.0 * i, 0, 0}, {1.0 * i, 1, 0}, {1.0 * i, 0, 1}});
  EXPECT_TRUE(model.Corners() == expected);
  EXPECT_EQ(ErrorOf(Import("obj", file + "f 1 2 x\n")).line, 7 * kCount + 3 + 1);
}

TEST(ObjImport, ObjectsAndGroupsArePartsWithOnlyTheirOwnAttributes) {
  const Model model = Ok(Import("obj", std::string(kCorners) +
                                           "vt 0 0\nvn 0 0 1\nf 1 2 3\no left door\nf 1/1 2/1 3/1\ng knob\n"
                                           "f 1//1 2//1 3//1\no left door\nf 3/1 2/1 1/1\n"));
  EXPECT_THAT(model.PartNames(), ElementsAre("defaultobject", "left door", "knob"));
  std::vector<std::array<std::size_t, 3>> sizes;
  for (const mesh::Surface& surface : model.mesh.surfaces)
    sizes.push_back({surface.indices.size(), surface.uvs[0].size(), surface.normals.size()});
  EXPECT_THAT(sizes, ElementsAre(ElementsAre(3, 0, 0), ElementsAre(6, 3, 0), ElementsAre(3, 0, 3)));
}

TEST(ObjImport, SmoothingGroupsGiveNormals) {
  const auto ridge_normals = [](std::string_view faces) {
    const Model model = Ok(Import(
        "obj", "v -1 0 0\nv 0 1 0\nv 1 0 0\nv -1 0 -1\nv 0 1 -1\nv 1 0 -1\nvn 1 0 0\n" + std::string(faces)));
    const mesh::Surface& surface = model.mesh.surfaces.at(0);
    std::vector<Vector> normals;
    for (std::size_t i = 0; i < surface.normals.size(); ++i) {
      if (surface.positions[i] == Float3{0, 1, 0}) normals.push_back(Widen(surface.normals[i]));
    }
    return normals;
  };
  const double half = std::sqrt(0.5);
  EXPECT_THAT(ridge_normals("s 1\nf 1 2 5 4\nf 2 3 6 5\n"), ElementsAre(IsAt(0, 1, 0)));
  EXPECT_THAT(ridge_normals("s 1\nf 1 2 5 4\ns 2\nf 2 3 6 5\n"),
              ElementsAre(IsAt(-half, half, 0), IsAt(half, half, 0)));
  EXPECT_THAT(ridge_normals("s 1\nf 1//1 2//1 5//1 4//1\ns off\nf 2 3 6 5\n"),
              ElementsAre(IsAt(1, 0, 0), IsAt(half, half, 0)));
  EXPECT_THAT(ridge_normals("s off\nf 1 2 5 4\nf 2 3 6 5\n"), ElementsAre());
}

TEST(ObjImport, KeepsVertexColoursInEachForm) {
  for (const std::string& file : {std::string("v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n"),
                                  std::string("v 0 0 0 255 0 0\nv 1 0 0 0 255 0\nv 0 1 0 0 0 255\nf 1 2 3\n"),
                                  std::string("v 9 9 9\n#MRGB 00000000\n") + kCorners +
                                      "#MRGB ffff0000ff00ff00\n#MRGB 000000ff\nf 2 3 4\n" + '\0' + '\n'}) {
    const Model model = Ok(Import("obj", file));
    EXPECT_THAT(model.mesh.surfaces.at(0).colors,
                ElementsAre(Float4{1, 0, 0, 1}, Float4{0, 1, 0, 1}, Float4{0, 0, 1, 1}));
    EXPECT_THAT(model.notes, ElementsAre());
  }
}

TEST(ObjImport, ReportsWhatIsNotAPolygon) {
  const std::string surface = "cstype bspline\ndeg 1 1\nsurf 0 1 0 1 1 2 3 3\nparm u 0 0 1 1\nend\n";
  EXPECT_THAT(
      Ok(Import("obj", kCorners + surface + "l 1 2\nlod 3\nusemap off\ncall b.obj\nf 1 2 3\n")).warnings,
      testing::UnorderedElementsAre(HasSubstr("points and lines"), HasSubstr("free-form"),
                                    testing::EndsWith("not read: \"call\"")));
  EXPECT_THAT(ErrorOf(Import("obj", kCorners + surface)).message, HasSubstr("only free-form"));
  EXPECT_THAT(ErrorOf(Import("obj", kCorners)).message, HasSubstr("only points"));
}

struct Converted {
  Model model;
  CanonicalMaterial material;

  std::vector<std::string> Paths() const {
    std::vector<std::string> paths;
    for (const Reference& reference : model.Get("material", "m").references) paths.push_back(reference.path);
    return paths;
  }

  std::vector<float> Parameter(std::string_view name) const {
    const auto found = std::ranges::find(material.parameters, name, &CanonicalParameter::name);
    return found == material.parameters.end() ? std::vector<float>() : found->numbers;
  }
};

Converted Convert(std::string_view statements, std::string_view header = "") {
  Model model =
      Ok(Import("obj", fmt::format("mtllib \"a b.mtl\"\n{}usemtl m\nf 1 2 3\n", kCorners),
                {{"a b.mtl", fmt::format("{}\nnewmtl unused\nodd 1\nnewmtl m\n{}", header, statements)}}));
  CanonicalMaterial material =
      Unpack<CanonicalMaterial>(model.Get("material", "m").product).value_or(CanonicalMaterial());
  return {std::move(model), std::move(material)};
}

TEST(MtlImport, OpacityIsReadAsEachToolWritesIt) {
  for (const auto& [statements, opacity] : {std::pair("d 1\nTr 1", 1.0F),
                                            {"Tr 0.5\nd 0.25", 0.25F},
                                            {"Tr 0.25", 0.75F},
                                            {"illum 4\nTf 0.5 0.5 0.5", 0.5F},
                                            {"illum 2\nTf 0 0 0", 1.0F}}) {
    const Converted converted = Convert(statements);
    EXPECT_EQ(converted.material.factors.base_color[3], opacity) << statements;
    EXPECT_EQ(converted.material.alpha_mode, opacity < 1 ? AlphaMode::kBlend : AlphaMode::kOpaque);
    EXPECT_THAT(converted.model.notes, ElementsAre());
  }
  const Converted scan = Convert("Tr 1.000000");
  EXPECT_EQ(scan.material.alpha_mode, AlphaMode::kOpaque);
  EXPECT_THAT(scan.model.notes, ElementsAre(HasSubstr("Tr 1")));
}

TEST(MtlImport, FindsAMapsPathAmongItsOptions) {
  for (const char* statement :
       {"map_Kd \"old wood.png\"", "map_kd -s 2 2 old wood.png", "map_Kd old wood.png -o 0,5 -clamp on",
        "map_Kd -blendu off \\\n -texres 512 old wood.png # oak"}) {
    const Converted converted = Convert(statement);
    EXPECT_THAT(converted.Paths(), ElementsAre("old wood.png")) << statement;
    EXPECT_THAT(converted.model.warnings, ElementsAre());
  }
  EXPECT_EQ(Convert("norm wall.png -bm 0.5").material.factors.normal_scale, 0.5);
}

TEST(MtlImport, AMapTakesThePlaceOfItsValue) {
  const Converted maya = Convert(
      "illum 4\nKd 0 0 0\nKe 0 0 0\nTf 1 1 1\nNi 1\nmap_Kd a.png\nmap_Ka a.png\nmap_Ke -mm 0 2 b.png");
  EXPECT_THAT(maya.material.factors.base_color, testing::Each(1));
  EXPECT_THAT(maya.material.factors.emissive, testing::Each(2));
  EXPECT_THAT(maya.Paths(), ElementsAre("a.png", "b.png"));
  EXPECT_THAT(maya.material.parameters, testing::IsEmpty());
}

TEST(MtlImport, ReadsBlendersMetalAndRoughness) {
  constexpr const char* kBlender = "# Blender 3.4.1 MTL File: 'None'";
  const MaterialFactors values = Convert("Ns 640\nKa 0.75 0.75 0.75\nillum 3", kBlender).material.factors;
  EXPECT_EQ(values.metallic, 0.75);
  EXPECT_FLOAT_EQ(values.roughness, 0.2F);
  EXPECT_EQ(Convert("Ka 1 1 1\nillum 2", kBlender).material.factors.metallic, 0);
  const CanonicalMaterial maps = Convert("map_Ns rough.png\nmap_refl metal.png", kBlender).material;
  EXPECT_EQ(maps.factors.metallic, 1);
  EXPECT_THAT(maps.textures,
              testing::UnorderedElementsAre(testing::Field(&TextureBinding::role, "metallic"),
                                            testing::Field(&TextureBinding::role, "roughness")));
}

TEST(MtlImport, KeepsThePbrExtensionAsGltfsParameters) {
  const Converted converted = Convert("Pm 0.5\nPs 0.25\nPc 1\nPcr 0.125\nNi 1.25\nKs 0.25 0.25 0.5\naniso 0");
  EXPECT_EQ(converted.material.factors.metallic, 0.5);
  EXPECT_THAT(converted.Parameter("KHR_materials_sheen.sheenColorFactor"), ElementsAre(0.25, 0.25, 0.25));
  EXPECT_THAT(converted.Parameter("KHR_materials_clearcoat.clearcoatRoughnessFactor"), ElementsAre(0.125));
  EXPECT_THAT(converted.Parameter("KHR_materials_ior.ior"), ElementsAre(1.25));
  EXPECT_THAT(converted.Parameter("KHR_materials_specular.specularColorFactor"), ElementsAre(0.5, 0.5, 1));
  EXPECT_THAT(converted.Parameter("KHR_materials_anisotropy.anisotropyStrength"), ElementsAre());
}

TEST(MtlImport, ReportsByNameWhatItDoesNotRead) {
  const Converted converted =
      Convert("Kd spectral a.rfl\nKm 2\ndecal a.png\nmap_Odd b.png\nmap_Kd -t 1 -wild c.png");
  EXPECT_THAT(
      converted.model.warnings,
      testing::UnorderedElementsAre(HasSubstr("Kd spectral"), HasSubstr(R"("decal a.png", "map_Odd b.png")"),
                                    HasSubstr(R"("-t", "-wild")")));
  EXPECT_THAT(converted.model.notes, ElementsAre(testing::EndsWith(": \"Km\"")));
}

TEST(MtlImport, APathThatIsNotUtf8IsReadAsLatin1WithAWarning) {
  const Converted converted = Convert("map_Kd gr\xfcn.png");
  EXPECT_THAT(converted.Paths(), ElementsAre("gr\xc3\xbcn.png"));
  EXPECT_THAT(converted.model.warnings, ElementsAre(HasSubstr("\"a b.mtl\" is not UTF-8")));
}

TEST(MtlImport, AColourMayBeGivenInBytes) {
  EXPECT_THAT(Convert("Kd 255 51 0").material.factors.base_color,
              ElementsAre(1, testing::FloatEq(0.2F), 0, 1));
}

TEST(MtlImport, MaterialsWithNoLibraryGetANote) {
  EXPECT_THAT(Ok(Import("obj", fmt::format("usemtl red\n{}f 1 2 3\n", kCorners))).notes,
              ElementsAre(HasSubstr("names no MTL file")));
}

TEST(MtlImport, AFileWithNoUsemtlTakesTheLastMaterial) {
  const Model model =
      Ok(Import("obj", fmt::format("mtllib a.mtl\n{}f 1 2 3\n", kCorners), {{"a.mtl", "newmtl scan"}}));
  EXPECT_THAT(model.Names("material"), ElementsAre("scan"));
}

}  // namespace
}  // namespace galley::test
