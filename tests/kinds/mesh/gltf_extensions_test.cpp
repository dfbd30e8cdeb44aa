#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include "kinds/material/canonical.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf/meshopt.h"
#include "kinds/mesh/gltf_builder.h"
#include "support/fake_contexts.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Pair;

constexpr std::array<float, 12> kQuad = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};

Bytes PackVertices(ByteSpan vertices, std::size_t stride) {
  const std::size_t count = vertices.size() / stride;
  Bytes packed(meshopt_encodeVertexBufferBound(count, stride));
  meshopt_encodeVertexVersion(0);
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), vertices.data(), count, stride));
  return packed;
}

/// A view of the second buffer, whose packed bytes are in the first.
std::string PackedView(GltfBuilder& gltf, ByteSpan packed, const std::string& members) {
  const std::string offset = std::to_string(gltf.buffer.Size());
  gltf.buffer.Append(packed);
  gltf.buffer.AlignTo(4);
  return gltf.Add(
      "bufferViews",
      R"("buffer":1,"byteLength":48,"extensions":{"EXT_meshopt_compression":{"buffer":0,"byteOffset":)" +
          offset + R"(,"byteLength":)" + std::to_string(packed.size()) + ',' + members + "}}");
}

Result<Imported> ImportPackedQuad(GltfBuilder gltf, const std::string& view, const std::string& indices) {
  const std::string positions =
      gltf.Add("accessors", R"("componentType":5126,"type":"VEC3","count":4,"bufferView":)" + view);
  gltf.Node(gltf.Add("meshes", R"("primitives":[{"attributes":{"POSITION":)" + positions + R"(},"indices":)" +
                                   indices + "}]"));
  std::string text = gltf.Text("packed.bin");
  text.insert(text.rfind("}],") + 1, R"(,{"byteLength":48})");
  return ImportGltf(ToBytes(text), {{"packed.bin", ToBytes(AsText(gltf.buffer.View()))}});
}

Bytes PlainQuad() {
  GltfBuilder gltf;
  gltf.Node(gltf.Mesh({kQuad.begin(), kQuad.end()}, {}, Member("indices", gltf.Indices({0, 1, 2, 2, 1, 3}))));
  return Ok(ImportGltf(gltf.Glb())).Get("mesh").product;
}

TEST(GltfMeshopt, EachModeGivesThePlainMesh) {
  const std::array<std::uint32_t, 6> corners = {0, 1, 2, 2, 1, 3};
  for (const std::string mode : {"TRIANGLES", "INDICES"}) {
    Bytes packed(256);
    packed.resize(mode == "TRIANGLES"
                      ? meshopt_encodeIndexBuffer(packed.data(), packed.size(), corners.data(), 6)
                      : meshopt_encodeIndexSequence(packed.data(), packed.size(), corners.data(), 6));
    GltfBuilder gltf;
    const std::string indices = gltf.Add(
        "accessors", R"("componentType":5123,"type":"SCALAR","count":6,"bufferView":)" +
                         PackedView(gltf, packed, R"("count":6,"byteStride":2,"mode":")" + mode + '"'));
    const std::string view = PackedView(gltf, PackVertices(BytesOf(std::span<const float>(kQuad)), 12),
                                        R"("count":4,"byteStride":12,"mode":"ATTRIBUTES")");
    EXPECT_EQ(Ok(ImportPackedQuad(gltf, view, indices)).Get("mesh").product, PlainQuad()) << mode;
  }
}

Result<Bytes> DecodeView(const std::string& members, ByteSpan packed) {
  mesh::gltf::JsonDocument document;
  FakeImportContext context;
  return mesh::gltf::DecodeMeshopt(Ok(document.Parse('{' + members + '}', context)), packed);
}

/// Three elements of three channels, assembled by hand from the specification with every way to store a
/// delta.
Bytes StreamOfCodec1() {
  Bytes stream = {0xa1, 0b10'01'00'11, 0b10'10'11'01, 0b11'10'10'00};
  const auto add = [&](const Bytes& bytes, std::size_t zeros = 0) {
    stream.insert(stream.end(), bytes.begin(), bytes.end());
    stream.resize(stream.size() + zeros);
  };
  // The first channel adds to each byte: +1 -1 +2 as plain bytes, 0 +3 0 in single bits, -1 +1 +4 in pairs of
  // bits.
  add({2, 1, 4});
  add({1, 0b010, 0, 6});
  add({1, 0b01'10'11'00, 0, 0, 0, 8});
  // The second adds +1 -1 +128 to its low half. The low bytes are a group of whole bytes, and the high ones
  // plain.
  add({3, 2, 1, 0}, 13);
  add({0, 0, 1});
  // The third flips 0x10, 0x20 and 0x01000040, turned right by 4. Its lowest bytes are a group of four bits
  // each.
  add({3, 0xff, 0xf0}, 6);
  add({0x10, 0x20, 0x40});
  add({0, 0, 1}, 24 - 15);
  add({10, 20, 30, 40, 0xff, 0, 7, 0, 0, 0, 0, 0, 0, 1, 0x42});
  return stream;
}

TEST(GltfMeshopt, DecodesVersion1OfTheVertexCodec) {
  const std::string members = R"("mode":"ATTRIBUTES","byteStride":12,"count":3)";
  Bytes stream = StreamOfCodec1();
  EXPECT_THAT(Ok(DecodeView(members, stream)),
              testing::ElementsAreArray({11, 20, 29, 40, 0,   1, 7, 0, 1, 0, 0,    0,  //
                                         10, 23, 30, 40, 255, 0, 7, 0, 3, 0, 0,    0,  //
                                         12, 23, 34, 40, 127, 1, 7, 0, 7, 0, 0x10, 0}));
  for (std::size_t size = 0; size < stream.size(); ++size)
    EXPECT_FALSE(DecodeView(members, ByteSpan(stream).first(size))) << size;
  stream.back() = 3;
  EXPECT_FALSE(DecodeView(members, stream));
}

TEST(GltfMeshopt, TheColorFilterGivesRgba) {
  const auto decode = [](ByteSpan element) {
    return Ok(DecodeView(
        R"("mode":"ATTRIBUTES","filter":"COLOR","count":1,"byteStride":)" + std::to_string(element.size()),
        PackVertices(element, element.size())));
  };
  EXPECT_THAT(decode(Bytes{100, 20, 256 - 10, 0xff}), ElementsAre(130, 90, 90, 255));
  // With four bits to a channel, the colour is (15, 5, 3) and the alpha 4.
  const std::vector<std::uint16_t> wide = {7, 6, 65536 - 2, 0b1010};
  const std::vector<std::uint16_t> expected = {65535, 65535 / 3, 65535 / 5, 65535 / 15 * 4};
  EXPECT_THAT(decode(BytesOf(wide)), testing::ElementsAreArray(BytesOf(expected)));
}

/// The library's decoders may round the other way.
template <typename Number>
void ExpectFilterAgrees(const std::string& filter, std::vector<Number> numbers,
                        void (*reference)(void*, std::size_t, std::size_t), double tolerance) {
  const std::size_t stride = 4 * sizeof(Number);
  const Bytes decoded =
      Ok(DecodeView(R"("mode":"ATTRIBUTES","filter":")" + filter + R"(","byteStride":)" +
                        std::to_string(stride) + R"(,"count":)" + std::to_string(numbers.size() / 4),
                    PackVertices(BytesOf(numbers), stride)));
  reference(numbers.data(), numbers.size() / 4, stride);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    ASSERT_NEAR(LoadAt<Number>(decoded, i * sizeof(Number)), numbers[i], tolerance) << filter << ' ' << i;
}

TEST(GltfMeshopt, FiltersAgreeWithTheLibrarys) {
  constexpr std::size_t kCount = 500;
  std::vector<float> directions;
  std::vector<float> rotations;
  for (std::size_t i = 0; i < kCount; ++i) {
    const auto step = static_cast<double>(i);
    const Vector axis = Normalized(Vector{std::sin(step), std::cos(step * 1.7), std::sin(step * 0.3 + 1)});
    std::ranges::copy(Narrow(axis, i % 2 == 0 ? 1 : -1), std::back_inserter(directions));
    std::ranges::copy(Narrow(axis * std::sin(step * 0.1), static_cast<float>(std::cos(step * 0.1))),
                      std::back_inserter(rotations));
  }
  std::vector<std::int8_t> bytes(kCount * 4);
  meshopt_encodeFilterOct(bytes.data(), kCount, 4, 8, directions.data());
  ExpectFilterAgrees("OCTAHEDRAL", bytes, meshopt_decodeFilterOct, 1);
  std::vector<std::int16_t> shorts(kCount * 4);
  meshopt_encodeFilterOct(shorts.data(), kCount, 8, 12, directions.data());
  ExpectFilterAgrees("OCTAHEDRAL", shorts, meshopt_decodeFilterOct, 1);
  meshopt_encodeFilterQuat(shorts.data(), kCount, 8, 12, rotations.data());
  ExpectFilterAgrees("QUATERNION", shorts, meshopt_decodeFilterQuat, 1);

  std::vector<float> floats(kCount * 4);
  meshopt_encodeFilterExp(floats.data(), kCount, 16, 15, rotations.data());
  ExpectFilterAgrees("EXPONENTIAL", floats, meshopt_decodeFilterExp, 0);
}

TEST(GltfMeshopt, RefusesWhatTheDecodersMustNeverSee) {
  const Bytes packed = PackVertices(BytesOf(std::span<const float>(kQuad)), 12);
  for (const char* members :
       {R"("mode":"ATTRIBUTES","byteStride":6,"count":8)",
        R"("mode":"ATTRIBUTES","byteStride":12,"count":4e12)",
        R"("mode":"ATTRIBUTES","byteStride":12,"count":4,"filter":"QUATERNION")",
        R"("mode":"TRIANGLES","byteStride":2,"count":4)", R"("mode":"INDICES","byteStride":3,"count":3)"})
    EXPECT_FALSE(DecodeView(members, packed)) << members;
  for (std::size_t size = 0; size < packed.size(); ++size)
    EXPECT_FALSE(
        DecodeView(R"("mode":"ATTRIBUTES","byteStride":12,"count":4)", ByteSpan(packed).first(size)));
}

TEST(GltfInstancing, BakesEachInstanceWithinItsNode) {
  GltfBuilder gltf;
  const std::string translations = gltf.Floats({0, 0, 0, 5, 0, 0}, 3);
  const std::string scales = gltf.Floats({1, 1, 1, -2, 1, 1}, 3);
  gltf.Node(gltf.UnitCube(),
            R"("scale":[2,1,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":)" +
                translations + R"(,"SCALE":)" + scales + "}}}");
  const CookedMesh cooked(Ok(ImportGltf(gltf.Glb())));
  EXPECT_DOUBLE_EQ(cooked.SignedVolume(), 2 + 4);
  EXPECT_EQ(cooked.View().GetBounds().max, (Float3{10, 1, 1}));
  EXPECT_EQ(cooked.View().PartCount(), 1);
}

TEST(GltfInstancing, MoreInstancesThanAMachineHoldsAreRefused) {
  GltfBuilder gltf;
  const std::string zeros = gltf.Add("accessors", R"("componentType":5126,"type":"VEC3","count":16000000)");
  gltf.Node(gltf.Triangle(),
            R"("extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":)" + zeros + "}}}");
  EXPECT_THAT(ErrorOf(ImportGltf(gltf.Glb())).message, HasSubstr("and the limit "));
}

GltfBuilder WithMaterial(const std::string& members, const std::string& texture = R"("source":0)") {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle({}, R"("material":0)"));
  gltf.Add("images", R"("uri":"a.png")");
  gltf.Add("images", R"("uri":"a.webp")");
  gltf.Add("textures", texture);
  gltf.Add("materials", R"("name":"paint",)" + members);
  return gltf;
}

TEST(GltfMaterials, AWebpImageWinsOverItsFallback) {
  GltfBuilder gltf = WithMaterial(R"("normalTexture":{"index":0})",
                                  R"("source":0,"extensions":{"EXT_texture_webp":{"source":1}})");
  gltf.top_level = R"("extensionsRequired":["EXT_texture_webp"],)";
  EXPECT_EQ(Ok(ImportGltf(gltf.Glb())).Get("material", "paint").references.at(0).path, "a.webp");
}

TEST(GltfMaterials, ExtensionsBecomeParametersAndTexturesOfTheRightUsage) {
  GltfBuilder gltf = WithMaterial(R"("extensions":{"KHR_materials_unlit":{},
      "KHR_materials_sheen":{"sheenColorTexture":{"index":0},"sheenColorFactor":[1,0,0.5]},
      "KHR_materials_clearcoat":{"clearcoatNormalTexture":{"index":0,"scale":2},"clearcoatTexture":{"index":0}},
      "ACME_fur":{"style":"short","layers":[{"wet":false}]}})");
  gltf.top_level = R"("extensionsRequired":["KHR_materials_sheen"],)";
  const ImportedAsset asset = Ok(ImportGltf(gltf.Glb())).Get("material", "paint");
  const CanonicalMaterial material = Unpack<CanonicalMaterial>(asset.product).value_or(CanonicalMaterial{});

  const auto numbers = [](const char* name, ParameterType type, auto... values) {
    return FieldsAre(name, type, ElementsAre(values...), "");
  };
  EXPECT_THAT(
      material.parameters,
      ElementsAre(numbers("ACME_fur", ParameterType::kFlag, 1),
                  numbers("ACME_fur.layers.0.wet", ParameterType::kFlag, 0),
                  FieldsAre("ACME_fur.style", ParameterType::kText, ElementsAre(), "short"),
                  numbers("KHR_materials_clearcoat", ParameterType::kFlag, 1),
                  numbers("KHR_materials_clearcoat.clearcoatNormalTexture.scale", ParameterType::kNumbers, 2),
                  numbers("KHR_materials_sheen", ParameterType::kFlag, 1),
                  numbers("KHR_materials_sheen.sheenColorFactor", ParameterType::kNumbers, 1, 0, 0.5)));
  std::map<std::string, std::string> usages;
  for (std::size_t slot = 0; slot < material.textures.size(); ++slot)
    usages[material.textures[slot].role] =
        asset.references.at(slot).request.Get<std::string>("usage").value_or("");
  EXPECT_THAT(usages, ElementsAre(Pair("KHR_materials_clearcoat.clearcoatNormalTexture", "normal"),
                                  Pair("KHR_materials_clearcoat.clearcoatTexture", "data"),
                                  Pair("KHR_materials_sheen.sheenColorTexture", "color")));

  gltf.top_level = R"("extensionsRequired":["ACME_fur"],)";
  EXPECT_THAT(ErrorOf(ImportGltf(gltf.Glb())).message, HasSubstr("ACME_fur"));
}

TEST(GltfMaterials, SpecularGlossinessAloneAlsoGivesAPlainMaterial) {
  const GltfBuilder gltf = WithMaterial(R"("extensions":{"KHR_materials_pbrSpecularGlossiness":{
      "diffuseFactor":[1,0,0,1],"specularFactor":[0.04,0.04,0.04],"glossinessFactor":0.75,"diffuseTexture":{"index":0}}})");
  const auto material = Unpack<CanonicalMaterial>(Ok(ImportGltf(gltf.Glb())).Get("material", "paint").product)
                            .value_or(CanonicalMaterial{});
  EXPECT_THAT(material.factors.base_color, ElementsAre(1, 0, 0, 1));
  EXPECT_EQ(material.factors.metallic, 0);
  EXPECT_EQ(material.factors.roughness, 0.25);
  EXPECT_EQ(material.textures.at(0).role, "base_color");
}

}  // namespace
}  // namespace galley::test
