#include <fmt/core.h>

#include "base/byte_io.h"
#include "kinds/material/canonical.h"
#include "kinds/models/model.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Number>
std::string Raw(std::initializer_list<Number> numbers) {
  return std::string(AsText(BytesOf(std::span(numbers.begin(), numbers.size()))));
}

std::string PlyHeader(std::string_view encoding) {
  return fmt::format(
      "ply\r\nformat {} 1.0\r\nelement vertex 3\r\nproperty uchar red\r\nproperty float x\r\nproperty float "
      "y\r\nproperty float z\r\n"
      "element face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n",
      encoding);
}

std::string TextPly(std::string_view face = "3 0 1 2") {
  return PlyHeader("ascii") + "10 0 0 0\r\n\r\n 10 1 0 0\r\n10 0 2 3\r\n" + std::string(face);
}

/// Its first byte looks like the end of a line.
std::string BinaryPly() {
  return PlyHeader("binary_little_endian") + '\n' + Raw<float>({0, 0, 0}) + '\n' + Raw<float>({1, 0, 0}) +
         '\n' + Raw<float>({0, 2, 3}) + '\3' + Raw<int>({0, 1, 2});
}

std::string TextStl() {
  return "solid fin\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 "
         "3\nendloop\nendfacet\nendsolid";
}

std::string BinaryStl() {
  return "solid" + std::string(75, ' ') + Raw<int>({1}) + Raw<float>({1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 3}) +
         std::string(2, '\0');
}

TEST(PlyAndStlImport, TextAndBinaryGiveTheSameTriangle) {
  for (const auto& [extension, file] : {std::pair("ply", TextPly()),
                                        {"ply", BinaryPly()},
                                        {"stl", TextStl()},
                                        {"stl", BinaryStl()},
                                        {"stl", BinaryStl() + "padding"}}) {
    const Model model = Ok(Import(extension, file));
    EXPECT_THAT(model.Corners(), ElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 0), IsAt(0, 2, 3))) << file;
    EXPECT_THAT(model.Names("material"), ElementsAre("default"));
  }
}

TEST(PlyAndStlImport, APlyKeepsItsColoursAndNamesABadIndex) {
  EXPECT_FLOAT_EQ(Ok(Import("ply", TextPly())).mesh.surfaces.at(0).colors.at(0)[0], 10.0F / 255);
  EXPECT_THAT(ErrorOf(Import("ply", TextPly("4 0 1 2 9"))).message, HasSubstr("index 9"));
}

TEST(PlyAndStlImport, AFileThatIsCutShortIsRefused) {
  for (const auto& [extension, file] :
       {std::pair("ply", TextPly()), {"ply", BinaryPly()}, {"stl", TextStl()}, {"stl", BinaryStl()}}) {
    for (std::size_t size = 0; size < file.size(); ++size)
      EXPECT_FALSE(Import(extension, file.substr(0, size))) << extension << size;
  }
}

constexpr std::string_view kPlySquare =
    "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
constexpr std::string_view kPlySquareData = "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n";

Model ImportSquare(std::string_view header, std::string_view data) {
  return Ok(Import("ply",
                   fmt::format("ply\nformat ascii 1.0\n{}{}{}{}", kPlySquare, header, kPlySquareData, data)));
}

TEST(PlyImport, ReadsEachTypeInBigEndianOrder) {
  using namespace std::string_literals;
  const Model model =
      Ok(Import("ply",
                "ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty short x\nproperty float "
                "y\nproperty double z\n"
                "property ushort green\nelement face 1\nproperty list ushort char vertex_index\nend_header\n"
                "\xff\xfe"
                "\x3f\x80\0\0"
                "\x40\x08\0\0\0\0\0\0"
                "\xff\xff"
                "\x01\0"
                "\0\0\0\0"
                "\0\0\0\0\0\0\0\0"
                "\0\0"s +
                    std::string(16, '\0') + "\0\3\0\1\2"s));
  EXPECT_THAT(model.Corners(), ElementsAre(IsAt(-2, 1, 3), IsAt(256, 0, 0), IsAt(0, 0, 0)));
  EXPECT_EQ(model.mesh.surfaces.at(0).colors.at(0), (Float4{0, 1, 0, 1}));
}

TEST(PlyImport, EachFaceHasItsOwnUvsColourAndTexture) {
  const Model model = ImportSquare(
      "comment TextureFile a b.png\ncomment TextureFile c.png\nelement face 2\n"
      "property list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\n"
      "property uchar red\n",
      "3 0 1 2 6 0 0 1 0 0 1 1 255\n3 2 1 3 6 .5 .25 0 0 0 0 0 0\n");
  EXPECT_EQ(model.Get("material", "material").references.at(0).path, "a b.png");
  EXPECT_EQ(model.Get("material", "material.2").references.at(0).path, "c.png");
  EXPECT_THAT(model.mesh.material_slots, ElementsAre("material", "material.2"));
  EXPECT_EQ(model.mesh.surfaces.at(0).uvs[0].at(0), (Float2{0.5, 0.75}));
  EXPECT_THAT(model.mesh.surfaces.at(1).uvs[0], ElementsAre(Float2{0, 1}, Float2{1, 1}, Float2{0, 0}));
  EXPECT_THAT(model.mesh.surfaces.at(1).colors, testing::Each(Float4{1, 0, 0, 1}));
  EXPECT_THAT(model.notes, ElementsAre());
}

TEST(PlyImport, StripsKeepTheirWindingAndRestart) {
  const Model model =
      ImportSquare("element tristrips 1\nproperty list int int vertex_indices\n", "8 0 1 2 3 -1 0 1 2\n");
  EXPECT_EQ(VectorArea(model.Corners()), (Vector{0, 0, 1.5}));
}

TEST(PlyImport, NamesWhatItDoesNotRead) {
  const Model model = ImportSquare(
      "element face 1\nproperty list uchar int vertex_indices\nproperty float quality\nelement edge 1\n"
      "property int vertex1\nelement laser 1\nproperty int power\n",
      "3 0 1 2 7\n0\n9\n");
  EXPECT_THAT(model.notes, ElementsAre(HasSubstr(R"("face quality", "laser")")));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("points and lines")));
}

TEST(StlImport, EachSolidIsAPart) {
  const Model model =
      Ok(Import("stl", TextStl() + " fin\r\nSOLID keel by a tool\r\nFACET NORMAL 0 0 1 OUTER LOOP "
                                   "VERTEX 0 0 0 VERTEX 1 0 0 VERTEX 0 1,5 0 ENDLOOP ENDFACET\r\nENDSOLID"));
  EXPECT_THAT(model.PartNames(), ElementsAre("fin", "keel"));
  EXPECT_THAT(model.Corners().at(5), IsAt(0, 1.5, 0));
  EXPECT_THAT(model.notes, ElementsAre());
}

TEST(StlImport, ReadsColoursByEachConvention) {
  const auto import = [](std::string_view title, std::uint16_t bits) {
    std::string file = BinaryStl();
    file.replace(0, title.size(), title).replace(file.size() - 2, 2, Raw({bits}));
    return Ok(Import("stl", file));
  };
  const auto colors = [&](std::string_view title, std::uint16_t bits) {
    return import(title, bits).mesh.surfaces.at(0).colors;
  };
  constexpr std::string_view kGreen("COLOR=\0\xff\0\xff", 10);
  EXPECT_EQ(colors("", 0x801f).at(2), (Float4{0, 0, 1, 1}));
  EXPECT_EQ(colors(kGreen, 0x001f).at(2), (Float4{1, 0, 0, 1}));
  EXPECT_THAT(colors("", 0x001f), ElementsAre());
  EXPECT_THAT(colors(kGreen, 0), ElementsAre());
  const Bytes material = import(kGreen, 0x8000).Get("material", "default").product;
  EXPECT_THAT(Unpack<CanonicalMaterial>(material).value_or(CanonicalMaterial()).factors.base_color,
              ElementsAre(0, 1, 0, 1));
}

}  // namespace
}  // namespace galley::test
