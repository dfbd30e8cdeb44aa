// A cooked mesh, skinned by its skeleton, goes where the source's would.
#include <gmock/gmock.h>

#include <random>

#include "geometry/engine_space.h"
#include "kinds/mesh/shapes.h"

namespace galley::test {
namespace {

using enum VertexSemantic;
using mesh::NodeIndex;
using mesh::NodeRole;

/// Each corner of the cooked mesh, with the skeleton in the first pose of the clip "move".
std::vector<Vector> Posed(const Imported& model, const CookedMesh& cooked) {
  CanonicalClip clip = Unpack<CanonicalClip>(model.Get("animation", "move").product).value();
  for (const Track& track : clip.tracks) {
    JointTransform& pose = clip.skeleton.joints.at(track.target).rest;
    std::copy_n(track.values.begin(), ComponentsOf(track.channel),
                track.channel == TrackChannel::kRotation ? pose.rotation.data()
                : track.channel == TrackChannel::kScale  ? pose.scale.data()
                                                         : pose.translation.data());
  }
  const Affine to_space = ToSpace(cooked.View().GetSpace());
  std::vector<Affine> worlds;
  for (const CanonicalJoint& joint : clip.skeleton.joints)
    worlds.push_back((joint.parent ? worlds.at(*joint.parent) : Affine()) * to_space * ToAffine(joint.rest) *
                     to_space.Inverse().value());
  const auto points = cooked.Corners(kPosition);
  const auto joints = cooked.Corners(kJoints);
  const auto weights = cooked.Corners(kWeights);
  std::vector<Vector> posed(points.size());
  for (std::size_t corner = 0; corner < points.size(); ++corner) {
    for (std::size_t i = 0; i < 4; ++i) {
      const JointBinding binding = cooked.View().Binding(static_cast<std::uint32_t>(joints[corner][i]));
      posed[corner] =
          posed[corner] +
          (worlds.at(binding.joint) * FromRows(binding.inverse_bind)).Point(Widen(points[corner])) *
              weights[corner][i];
    }
    posed[corner] = to_space.Inverse().value().Point(posed[corner]);
  }
  return posed;
}

void ExpectSamePoints(const std::vector<Vector>& got, const std::vector<Vector>& expected) {
  for (const auto& [these, those] : {std::pair(&got, &expected), std::pair(&expected, &got)}) {
    for (const Vector& point : *these)
      ASSERT_TRUE(std::ranges::any_of(*those, [&](Vector other) { return Length(point - other) < 2e-3; }));
  }
}

mesh::Surface Square() {
  return Sheet(1, [](double u, double v) { return Vector{u, v, 0}; });
}

TEST(Binding, SkinsRigidPartsAndStaticOnesFollowTheSourceInAnyUnitsAndSpace) {
  std::mt19937 random(3);
  const auto number = [&] { return static_cast<float>(random() % 200) / 100 - 1; };
  const auto any = [&] {
    return JointTransform{{number(), number(), number()},
                          Narrow(Normalized(Quaternion{{number(), number(), number()}, 1})),
                          {1 + number() / 4, 1 + number() / 4, 1 + number() / 4}};
  };
  for (int round = 0; round < 12; ++round) {
    const Affine space = Affine{{round % 2 == 0 ? 1.0 : -1.0, 0, 0}, {0, 0, -1}, {0, 1, 0}} *
                         Affine::Scaling(round % 3 == 0 ? 1 : 0.3);
    const std::array rest = {any(), any(), any(), any()};
    const std::array moved = {any(), any()};
    const std::array binds = {ToAffine(any()), ToAffine(any())};
    const Imported model = BuildModel([&](mesh::ModelBuilder& builder) {
      builder.SetSpace(space);
      const NodeIndex hip = builder.AddNode({"hip", {}, rest[0], NodeRole::kJoint});
      const NodeIndex knee = builder.AddNode({"knee", hip, rest[1], NodeRole::kJoint});
      Ok(builder.AddSurface({Square(), builder.AddNode({"sword", knee, rest[2]})}));
      const NodeIndex rock = builder.AddNode({"rock", {}, rest[3]});
      Ok(builder.AddSurface({.surface = Square(),
                             .node = rock,
                             .skin = builder.AddSkin({{knee, hip}, {binds[1], binds[0]}}),
                             .influences = {{0, 0, 2}, {1, 1, 1}, {2, 0, 1}, {2, 1, 3}}}));
      Ok(builder.AddSurface({Square(), rock}));
      mesh::SourceClip clip{"move"};
      for (std::uint32_t i = 0; i < 2; ++i) {
        const auto add = [&](TrackChannel channel, const auto& value) {
          clip.tracks.push_back({i, channel, {}, {0}, {value.begin(), value.end()}});
        };
        add(TrackChannel::kTranslation, moved.at(i).translation);
        add(TrackChannel::kRotation, moved.at(i).rotation);
        add(TrackChannel::kScale, moved.at(i).scale);
      }
      Ok(builder.AddClip(clip));
    });

    const Affine hip = space * ToAffine(moved[0]);
    const Affine knee = hip * ToAffine(moved[1]);
    std::vector<Vector> expected = {
        (knee * binds[1]).Point({0, 0, 0}), (hip * binds[0]).Point({1, 0, 0}),
        (knee * binds[1]).Point({0, 1, 0}) * 0.25 + (hip * binds[0]).Point({0, 1, 0}) * 0.75};
    for (const Float3& corner : Square().positions) {
      expected.push_back((knee * ToAffine(rest[2])).Point(Widen(corner)));
      expected.push_back((space * ToAffine(rest[3])).Point(Widen(corner)));
    }
    SCOPED_TRACE(round);
    ExpectSamePoints(
        Posed(model,
              CookedMesh(model, round < 6 ? Settings() : Settings{{{"up", "+z"}, {"handedness", "left"}}})),
        expected);
  }
}

TEST(Binding, AnObjectThatRestsAtNoSizeKeepsItsShape) {
  const Imported model = BuildModel([](mesh::ModelBuilder& builder) {
    Ok(builder.AddSurface({Square(), builder.AddNode({.local = JointTransform{.scale = {0, 0, 0}}})}));
    Ok(builder.AddClip({"move", 0, {{0, TrackChannel::kScale, {}, {0}, {2, 2, 2}}}}));
  });
  ExpectSamePoints(Posed(model, CookedMesh(model)), {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {2, 2, 0}});
}

TEST(Binding, ATakeInWhichOnlyACameraMovesLeavesAModelStatic) {
  const Imported model = BuildModel([](mesh::ModelBuilder& builder) {
    Ok(builder.AddSurface({Square(), builder.AddNode({"box"})}));
    builder.AddNode({.role = NodeRole::kOther});
    Ok(builder.AddClip({"take",
                        1,
                        {{0, TrackChannel::kRotation, {}, {0}, {0, 0, 0, -1}},
                         {1, TrackChannel::kTranslation, {}, {0}, {5, 0, 0}}}}));
  });
  EXPECT_THAT(model.Names("skeleton"), testing::IsEmpty());
  EXPECT_FALSE(CookedMesh(model).View().FindAttribute(kJoints));
}

TEST(Binding, TheHeaviestFourOrEightAddUpToOne) {
  const Imported model = BuildModel([](mesh::ModelBuilder& builder) {
    mesh::SourceSkin skin;
    mesh::SourceSurface surface{Square(), builder.AddNode({})};
    for (std::uint32_t joint = 0; joint < 10; ++joint) {
      skin.joints.push_back(builder.AddNode({}));
      skin.inverse_binds.emplace_back();
      for (std::uint32_t vertex = 0; vertex < 4; ++vertex)
        surface.influences.push_back({vertex, joint, static_cast<float>(joint + 1)});
    }
    surface.skin = builder.AddSkin(skin);
    Ok(builder.AddSurface(surface));
  });
  const CookedMesh four(model, {{{"vertex_layout", "position joints weights:unorm8"}}});
  EXPECT_EQ(four.Corners(kJoints)[0], (Float4{9, 8, 7, 6}));
  EXPECT_THAT(four.Corners(kWeights)[0], testing::Pointwise(testing::FloatNear(0.51F / 255),
                                                            {10 / 34.0F, 9 / 34.0F, 8 / 34.0F, 7 / 34.0F}));
  const Float4 rounded = four.Corners(kWeights)[0];
  EXPECT_FLOAT_EQ(rounded[0] + rounded[1] + rounded[2] + rounded[3], 1);
  EXPECT_THAT(four.warnings, testing::ElementsAre(testing::HasSubstr("more than four joints")));
  const CookedMesh eight(model, {{{"vertex_layout", "position joints weights joints1 weights1"}}});
  EXPECT_EQ(eight.Corners(kJoints1)[0], (Float4{5, 4, 3, 2}));
  EXPECT_NEAR(eight.Corners(kWeights1)[0][3], 3.0 / 52, 1e-4);
}

TEST(VertexColors, BecomeLinearWhenSaidToBeSrgb) {
  mesh::Surface painted = Square();
  painted.colors.assign(painted.positions.size(), {0.5F, 0.02F, 1, 0.5F});
  const Imported model = BuildModel(
      [&](mesh::ModelBuilder& builder) {
        Ok(builder.AddSurface({painted, builder.AddNode({})}));
      },
      {{{"srgb_vertex_colors", true}}});
  EXPECT_THAT(CookedMesh(model).Corners(kColor)[0],
              testing::Pointwise(testing::FloatNear(2e-5F), {0.21404F, 0.00155F, 1.0F, 0.5F}));
}

TEST(MorphTargets, MoveOnlyTheirOwnVerticesEvenWhereThoseWouldWeld) {
  const CookedMesh cooked(BuildModel([](mesh::ModelBuilder& builder) {
    const NodeIndex node = builder.AddNode({.local = JointTransform{.scale = {1, 1, 3}}});
    mesh::Surface lips{.indices = {0, 1, 2, 3, 4, 5},
                       .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 0}, {0, -1, 0}}};
    lips.morphs = {{builder.AddMorphTarget({"open", node, 0.5F}), {{0, 0, 1}, {}, {}, {}, {}, {}}}};
    Ok(builder.AddSurface({lips, node}));
  }));
  const MeshLod lod = cooked.View().Lod(0);
  EXPECT_THAT(cooked.View().MorphTarget(0), testing::FieldsAre("open", 0, 0.5F));
  EXPECT_EQ(lod.VertexCount(), 5);
  std::vector<MorphDelta> deltas(lod.MorphDeltaCount());
  Ok(lod.DecodeMorphDeltas(deltas));
  ASSERT_EQ(lod.MorphDeltasOf(0).delta_count, 1);
  EXPECT_EQ(deltas[0].position, (Float3{0, 0, 3}));
}

TEST(Split, EachPartIsAMeshAboutItsPivot) {
  const Imported model = BuildModel(
      [](mesh::ModelBuilder& builder) {
        const NodeIndex box = builder.AddNode({"box"});
        Ok(builder.AddSurface({Square(), box}));
        const NodeIndex lid =
            builder.AddNode({.name = "lid", .parent = box, .local = JointTransform{{5, 0, 0}}});
        Ok(builder.AddSurface({Square(), lid, 1}));
        builder.AddNode({"socket", box});
      },
      {{{"split", true}}});
  EXPECT_THAT(model.Names("mesh"), testing::UnorderedElementsAre("", "box", "lid"));
  const CookedMesh lid(model, {}, "lid");
  EXPECT_THAT(lid.View().GetBounds(), testing::FieldsAre(Float3{0, 0, 0}, Float3{1, 1, 0}));
  EXPECT_THAT(model.Get("mesh", "lid").references,
              testing::ElementsAre(testing::Field(&Reference::name, "second")));
}

TEST(SourceSettings, ScaleAndTurnAModel) {
  const CookedMesh cooked(BuildModel(
      [](mesh::ModelBuilder& builder) {
        Ok(builder.AddSurface({Square(), builder.AddNode({})}));
      },
      {{{"scale", 0.5}, {"source_up", "+z"}}}));
  EXPECT_THAT(cooked.View().GetBounds(), testing::FieldsAre(Float3{0, 0, -0.5F}, Float3{0.5F, 0, 0}));
  EXPECT_EQ(cooked.VectorArea().y, 0.25);
}

}  // namespace
}  // namespace galley::test
