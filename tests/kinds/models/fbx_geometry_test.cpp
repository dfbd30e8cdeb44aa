#include <libdeflate.h>

#include "kinds/material/canonical.h"
#include "kinds/mesh/fbx/arrays.h"
#include "kinds/models/fbx_text.h"
#include "support/fake_contexts.h"

namespace galley::test::fbx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Two quads that meet in a ridge along Z. The ridge's corners are the third and the fifth.
FbxText Ridge(const std::string& elements, int* node = nullptr) {
  FbxText file;
  const int roof = file.Node("roof", "Mesh");
  if (node != nullptr) *node = roof;
  file.Mesh(roof, {-1, 0, 0, -1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1, 0, 0}, {0, 1, 2, -4, 3, 2, 4, -6},
            elements);
  return file;
}

Vector NormalOnTheRidge(const std::string& elements) {
  const mesh::Surface surface = Ok(Ridge(elements).Read()).mesh.surfaces.at(0);
  return Widen(surface.normals.at(surface.indices.at(2)));
}

std::string UvSet(std::string_view name, double u, int number) {
  return Element("UV", "AllSame", Array<double>("UV", {u, 0.25}), name, number);
}

TEST(FbxGeometry, AnAttributeMayBeGivenForEachCornerPointOrFace) {
  const std::string two = Array<int>("Normals", {1, 0, 0, 0, 0, 1});
  EXPECT_THAT(NormalOnTheRidge(Element("Normal", "ByPolygon", two)), IsAt(1, 0, 0));
  EXPECT_THAT(
      NormalOnTheRidge(Element("Normal", "ByVertice", two + Array<int>("NormalsIndex", {0, 0, 1, 0, 0, 0}))),
      IsAt(0, 0, 1));
  EXPECT_THAT(NormalOnTheRidge(Element("Normal", "ByPolygonVertex",
                                       two + Array<int>("NormalsIndex", {0, 0, 1, 0, 0, 0, 0, 0}))),
              IsAt(0, 0, 1));
  EXPECT_THAT(ErrorOf(Ridge(Element("Normal", "ByPolygonVertex", two)).Read()).message,
              HasSubstr("needs 8 normals, and has 2"));
}

TEST(FbxGeometry, WithNoNormalsSmoothingGroupsOrSoftEdgesMakeThem) {
  const double half = std::sqrt(0.5);
  EXPECT_THAT(NormalOnTheRidge(Element("Smoothing", "ByPolygon", Array<int>("Smoothing", {3, 6}))),
              IsAt(0, 1, 0));
  EXPECT_THAT(NormalOnTheRidge(Element("Smoothing", "ByPolygon", Array<int>("Smoothing", {1, 6}))),
              IsAt(-half, half, 0));
  const std::string edges = Array<int>("Edges", {0, 2});
  EXPECT_THAT(NormalOnTheRidge(edges + Element("Smoothing", "ByEdge", Array<int>("Smoothing", {0, 1}))),
              IsAt(0, 1, 0));
  EXPECT_THAT(NormalOnTheRidge(edges + Element("Smoothing", "ByEdge", Array<int>("Smoothing", {1, 0}))),
              IsAt(-half, half, 0));
}

TEST(FbxGeometry, EachFaceHasItsMaterialAndAHoleIsNotDrawn) {
  int node = 0;
  FbxText file = Ridge(Element("Material", "ByPolygon", Array<int>("Materials", {1, 0})), &node);
  file.Material(node, "", "slate");
  file.Material(node, "", "moss");
  EXPECT_THAT(Ok(file.Read()).mesh.material_slots, ElementsAre("moss", "slate"));
  EXPECT_EQ(Ok(Ridge(Element("Hole", "ByPolygon", Array<int>("Hole", {0, 1}))).Read()).Corners().size(), 6);
}

TEST(FbxGeometry, OfThreeUvSetsTheOneThatNoTextureSamplesIsDropped) {
  int node = 0;
  FbxText file = Ridge(UvSet("base", 0.1, 0) + UvSet("spare", 0.2, 1) + UvSet("dirt", 0.3, 2), &node);
  file.Texture(file.Material(node, ""), "DiffuseColor", "dirt.png",
               "P: \"UVSet\", \"KString\", \"\", \"\", \"dirt\"\n");
  const Model model = Ok(file.Read());
  EXPECT_THAT(model.mesh.surfaces.at(0).uvs[1].at(0), ElementsAre(0.3F, 0.75F));
  EXPECT_EQ(Unpack<CanonicalMaterial>(model.Get("material", "paint").product)
                .value_or(CanonicalMaterial())
                .textures.at(0)
                .uv_set,
            1);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("\"spare\"")));
}

TEST(FbxGeometry, ABinormalGivesTheTangentItsSign) {
  const auto all = [](const char* sort, const char* name, const std::vector<int>& value) {
    return Element(sort, "AllSame", Array(name, value));
  };
  const Model model = Ok(Ridge(all("Normal", "Normals", {0, 0, 1}) + all("Tangent", "Tangents", {1, 0, 0}) +
                               all("Binormal", "Binormals", {0, -1, 0}))
                             .Read());
  EXPECT_THAT(model.mesh.surfaces.at(0).tangents.at(0), ElementsAre(1, 0, 0, -1));
}

TEST(FbxGeometry, ABentQuadIsCutAsItsProgramCutsIt) {
  FbxText file;
  file.Mesh(file.Node("kite", "Mesh"), {-2, 0, 0, 0, -1, 0.5, 2, 0, 0, 0, 1, 0.5}, {0, 1, 2, -4});
  EXPECT_THAT(Ok(file.Read()).mesh.surfaces.at(0).indices, ElementsAre(1, 2, 3, 1, 3, 0));
  file.creator = "Blender (stable FBX IO) - 4.0.2";
  EXPECT_THAT(Ok(file.Read()).mesh.surfaces.at(0).indices, ElementsAre(0, 1, 2, 0, 2, 3));
}

TEST(FbxGeometry, ADecimalCommaIsNamedAsTheCause) {
  std::string text = Ridge("").Text();
  text.replace(text.find("a: -1,"), 6, "a: -1,5,");
  EXPECT_THAT(ErrorOf(Import("fbx", text)).help, HasSubstr("decimal comma"));
}

constexpr std::string_view kVersion6 = R"(FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
  Model: "Model::flag", "Mesh" {
    Properties60: { Property: "Lcl Translation", "Lcl Translation", "A+",0,0,100
                    Property: "Droop", "Number", "A+N",0 }
    Vertices: 0,0,0,100,0,0
      ,0,100,0
    PolygonVertexIndex: 0,1,-3
    Shape: "Droop" { Indexes: 1  Vertices: 0,-100,0 }
    LayerElementTexture: 0 { MappingInformationType: "AllSame"  TextureId: 0 }
  }
  Material: "Material::cloth", "" { ShadingModel: "lambert" }
  Texture: "Texture::crest", "" { RelativeFilename: "crest.png" }
}
Connections: {
  Connect: "OO", "Model::flag", "Model::Scene"
  Connect: "OO", "Material::cloth", "Model::flag"
  Connect: "OO", "Texture::crest", "Model::flag"
}
Takes: { Take: "raise" {
  LocalTime: 0,46186158000
  Model: "Model::flag" {
    Channel: "Transform" { Channel: "T" { Channel: "X" { Default: 0  KeyVer: 4005
      Key: 0,0,U,s,200,0,n,46186158000,100,C,s } } }
    Channel: "Droop" { Key: 0,0,L,46186158000,100,L }
  }
} })";

TEST(FbxGeometry, Version6HasMeshesShapesTexturesAndTakesInOtherPlaces) {
  const Model model = Ok(Import("fbx", kVersion6));
  EXPECT_THAT(model.Corners("raise", 0.5),
              ElementsAre(IsAt(0.75, 0, 1), IsAt(1.75, -0.5, 1), IsAt(0.75, 1, 1)));
  EXPECT_EQ(model.Get("material", "cloth").references.at(0).path, "crest.png");
  EXPECT_THAT(model.notes, testing::IsEmpty());
}

TEST(FbxGeometry, DecimalCommasAreFoundInVersion6WhichStatesNoLengths) {
  for (const auto& [sound, broken] :
       {std::pair("Vertices: 0,", "Vertices: 0,05,"), {"0,0,100\n", "0,0,100,5\n"}}) {
    std::string text(kVersion6);
    text.replace(text.find(sound), std::string_view(sound).size(), broken);
    EXPECT_THAT(ErrorOf(Import("fbx", text)).message, HasSubstr("decimal commas")) << broken;
  }
}

/// Writes the records of a text file again as a binary one, with its arrays deflated.
class BinaryWriter {
 public:
  BinaryWriter(std::uint32_t version, bool is_big_endian)
      : is_wide_(version >= 7500), is_big_endian_(is_big_endian) {
    file_ += is_big_endian ? '\1' : '\0';
    file_ += BytesOfNumber(version);
  }

  std::string Write(const mesh::fbx::Record& root) {
    WriteChildren(root);
    return file_;
  }

 private:
  template <typename Number>
  std::string BytesOfNumber(Number number) const {
    std::string bytes(reinterpret_cast<const char*>(&number), sizeof(number));
    if (is_big_endian_) std::ranges::reverse(bytes);
    return bytes;
  }

  std::string Offset(std::size_t offset) const {
    return is_wide_ ? BytesOfNumber<std::uint64_t>(offset)
                    : BytesOfNumber(static_cast<std::uint32_t>(offset));
  }

  std::string Sized(std::string_view bytes) const {
    return BytesOfNumber(static_cast<std::uint32_t>(bytes.size())) + std::string(bytes);
  }

  std::string DeflatedArray(const mesh::fbx::Record& record) const {
    const auto numbers = Ok(mesh::fbx::Array<double>::Read(record));
    const bool is_real = record.name == "Vertices";
    std::string plain;
    for (const double number : numbers.Numbers())
      plain += is_real ? BytesOfNumber(number) : BytesOfNumber(static_cast<std::int32_t>(number));
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    std::string packed(plain.size() + 100, '\0');
    packed.resize(
        libdeflate_zlib_compress(compressor.get(), plain.data(), plain.size(), packed.data(), packed.size()));
    return (is_real ? 'd' : 'i') + BytesOfNumber(static_cast<std::uint32_t>(numbers.size())) +
           BytesOfNumber(1U) + Sized(packed);
  }

  void WriteChildren(const mesh::fbx::Record& parent) {
    using Type = mesh::fbx::Value::Type;
    for (const mesh::fbx::Record& record : parent.children) {
      std::string values;
      std::size_t count = 0;
      for (; const mesh::fbx::Value value = record.At(count); ++count) {
        if (value.type == Type::kArray) values += DeflatedArray(record);
        if (value.type == Type::kString) values += 'S' + Sized(value.bytes);
        if (value.type == Type::kWord)
          values +=
              std::isnan(value.Real()) ? std::string{'C', value.Letter()} : 'D' + BytesOfNumber(value.Real());
      }
      const std::size_t start = file_.size();
      file_ += Offset(0) + Offset(count) + Offset(values.size()) + static_cast<char>(record.name.size());
      file_ += std::string(record.name) + values;
      WriteChildren(record);
      file_.replace(start, Offset(0).size(), Offset(file_.size()));
    }
    file_ += Offset(0) + Offset(0) + Offset(0) + '\0';
  }

  bool is_wide_;
  bool is_big_endian_;
  std::string file_{"Kaydara FBX Binary  \0\x1a", 22};
};

TEST(FbxGeometry, EveryBinaryFormGivesWhatTheTextGives) {
  const std::string ridge = Ridge(Element("Smoothing", "ByPolygon", Array<int>("Smoothing", {1, 1}))).Text();
  for (const auto& [text, version] :
       {std::pair<std::string_view, std::uint32_t>(kVersion6, 6100), {ridge, 7400}, {ridge, 7700}}) {
    FakeImportContext context;
    const mesh::fbx::File file = Ok(mesh::fbx::ParseFile(AsBytes(text), context));
    for (const bool is_big_endian : {false, true}) {
      const std::string binary = BinaryWriter(version, is_big_endian).Write(file.root);
      EXPECT_EQ(Ok(Import("fbx", binary)).Get("mesh").product, Ok(Import("fbx", text)).Get("mesh").product)
          << version;
    }
  }
}

}  // namespace
}  // namespace galley::test::fbx
