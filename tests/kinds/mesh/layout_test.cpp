// The engine's vertex layout and space.
#include <gmock/gmock.h>

#include "kinds/mesh/cook/layout_text.h"
#include "kinds/mesh/shapes.h"
#include "support/kind_modules.h"

namespace galley::test {
namespace {

using enum VertexSemantic;
using testing::HasSubstr;

CookedMesh WithLayout(const Imported& model, const std::string& layout) {
  return CookedMesh(model, {{{"vertex_layout", layout}}});
}

TEST(VertexLayout, StreamsAndOffsetsAreAsWritten) {
  const CookedMesh cooked = WithLayout(
      ModelOf(Ball(8)), "position:float32 | joints? weights? | uv0:float16, normal:oct16 color uv1?");
  const MeshView view = cooked.View();
  ASSERT_EQ(view.StreamCount(), 2);
  EXPECT_EQ(std::pair(view.Stride(0), view.Stride(1)), std::pair(12U, 12U));
  const VertexAttribute normal = view.FindAttribute(kNormal).value();
  EXPECT_EQ(std::tuple(normal.stream, normal.offset, normal.format),
            std::tuple(1, 4, VertexFormat::kSnorm16x2));
  EXPECT_FALSE(view.FindAttribute(kTangent) || view.FindAttribute(kUv1));
  EXPECT_THAT(cooked.Corners(kColor), testing::Each(Float4{1, 1, 1, 1}));
}

TEST(VertexLayout, EveryFormatKeepsWithinItsPrecision) {
  const Imported ball = ModelOf(Ball(16));
  for (const auto& [format, error] : std::map<std::string, double>{{"float32", 2e-4},
                                                                   {"float16", 1e-3},
                                                                   {"snorm16", 2e-4},
                                                                   {"snorm10", 2e-3},
                                                                   {"snorm8", 7e-3},
                                                                   {"oct16", 2e-4},
                                                                   {"oct8", 2e-2}}) {
    const CookedMesh cooked =
        WithLayout(ball, ("position normal:" + format).append(" tangent:").append(format));
    const auto points = cooked.Corners(kPosition);
    const auto normals = cooked.Corners(kNormal);
    const auto tangents = cooked.Corners(kTangent);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_LT(Length(Widen(points[i]) - Widen(normals[i])), error) << format;
      ASSERT_LT(std::abs(Dot(Widen(points[i]), Widen(tangents[i]))), error) << format;
      ASSERT_EQ(std::abs(tangents[i][3]), 1) << format;
    }
  }
  for (const std::string format : {"float32", "float16", "uint16", "unorm16"}) {
    for (const Float4& point : WithLayout(ball, "position:" + format).Corners(kPosition))
      ASSERT_NEAR(Length(Widen(point)), 1, format == "float16" ? 1e-3 : 2e-4) << format;
  }
}

TEST(VertexLayout, SixteenBitsThatCannotKeepTheErrorGetAWarning) {
  const CookedMesh cooked = WithLayout(ModelOf(Sheet(1,
                                                     [](double u, double v) {
                                                       return Vector{100.3 * u, v, 0};
                                                     })),
                                       "position:uint16");
  EXPECT_THAT(cooked.warnings, testing::ElementsAre(HasSubstr("position is off by up to 0.00098")));
  EXPECT_NEAR(cooked.View().GetBounds().max[0], 100.3, 0.00098);
}

TEST(VertexLayout, AMistakeIsNamed) {
  const auto refusal = [](std::string_view text) { return ErrorOf(mesh::ParseLayout(text)).message; };
  EXPECT_THAT(refusal("position colour"), HasSubstr(R"(did you mean "color")"));
  EXPECT_THAT(refusal("position:oct8"), HasSubstr(R"(position cannot be "oct8")"));
  EXPECT_THAT(refusal("normal"), HasSubstr("no position"));
  EXPECT_THAT(refusal("position uv0 | uv0"), HasSubstr("uv0 twice"));
  EXPECT_THAT(refusal("position joints"), HasSubstr("part of a skin"));
}

TEST(EngineSpace, TurnsEverythingAlikeAndExportUndoesIt) {
  // It faces +Z, and has its pivot to the left of the middle and above it.
  const Imported model = BuildModel([](mesh::ModelBuilder& builder) {
    const mesh::NodeIndex node = builder.AddNode({.local = JointTransform{{1, 2, 3}}});
    Ok(builder.AddSurface({Sheet(1, [](double u, double v) { return Vector{u, v, 0}; }), node}));
  });
  const CookedMesh plain(model);
  for (const std::string winding : {"ccw", "cw"}) {
    const CookedMesh cooked(
        model, {{{"up", "+z"}, {"forward", "+x"}, {"handedness", "left"}, {"winding", winding}}});
    EXPECT_EQ(cooked.View().Part(0).pivot, (Float3{3, -1, 2}));
    EXPECT_THAT(cooked.Corners(kNormal), testing::Each(Float4{1, 0, 0, 0}));
    EXPECT_THAT(cooked.Corners(kTangent), testing::Each(Float4{0, -1, 0, -plain.Corners(kTangent)[0][3]}));
    // In a left-handed space, a clockwise face's cross product points out of it.
    EXPECT_EQ(cooked.VectorArea().x, winding == "cw" ? 1 : -1);

    const CookedMesh again(Ok(ImportGltf(Ok(MakeMeshModule().exporter->Export({cooked.bytes}, {"glb"})))));
    EXPECT_EQ(again.VectorArea().z, 1);
    for (const VertexSemantic semantic : {kPosition, kNormal, kTangent})
      EXPECT_THAT(again.Corners(semantic), testing::UnorderedElementsAreArray(plain.Corners(semantic)));
  }
}

}  // namespace
}  // namespace galley::test
