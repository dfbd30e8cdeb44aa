// Fitting shapes to pieces, and the cooked file that holds them.
#include "kinds/collision/fit.h"

#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "kinds/collision/writer.h"
#include "support/fake_contexts.h"
#include "support/results.h"

namespace galley::collision {
namespace {

using test::Ok;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

/// A frame that is turned about all three axes, and stands far from the origin.
constexpr Affine kTilted{
    {2 / 3.0, 2 / 3.0, -1 / 3.0}, {-1 / 3.0, 2 / 3.0, 2 / 3.0}, {2 / 3.0, -1 / 3.0, 2 / 3.0}, {40, -7, 90}};

FittedShapes Fitted(Piece piece, std::uint32_t most_hulls = 16) {
  test::FakeCookContext context;
  piece.surfaces.resize(piece.indices.size() / 3);
  return Ok(FitShapes({{std::move(piece)}, {"stone"}, most_hulls, 32}, context));
}

/// Adds a closed box, with its faces outward.
void AddBlock(Piece& piece, const Affine& frame, Vector half) {
  const auto first = static_cast<std::uint32_t>(piece.positions.size());
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto side = [&](unsigned bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
    piece.positions.push_back(Narrow(frame.Point({side(4) * half.x, side(2) * half.y, side(1) * half.z})));
  }
  for (const std::uint32_t index : {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                                    2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3})
    piece.indices.push_back(first + index);
}

/// Returns points on a capsule that lies along Z, as a modelling tool would make it.
Piece CapsulePoints(Fit fit, double radius, double half_height) {
  Piece piece{.fit = fit, .is_authored = true};
  for (int ring = -4; ring <= 4; ++ring) {
    for (int step = 0; step < 12; ++step) {
      const double up = ring * std::numbers::pi / 8;
      const double around = step * std::numbers::pi / 6;
      piece.positions.push_back(Narrow(
          kTilted.Point({radius * std::cos(up) * std::cos(around), radius * std::cos(up) * std::sin(around),
                         radius * std::sin(up) + (ring < 0 ? -half_height : half_height)})));
    }
  }
  return piece;
}

double DistanceOutside(const Shape& hull, Vector point) {
  double most = -std::numeric_limits<double>::infinity();
  for (const HullPlane& plane : PlanesOf(hull.mesh))
    most = std::max(most, Dot(Widen(plane.normal), point) - plane.distance);
  return most;
}

TEST(ConvexHulls, AreClosedAndHoldEveryPointOfACloudALatticeOrASheet) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
  for (int round = 0; round < 60; ++round) {
    // Points on a coarse lattice share many planes and lines, which is what breaks hull algorithms.
    const unsigned steps = round % 2 == 0 ? 4 : 100000;
    const auto any = [&] { return static_cast<double>(random() % steps) / steps; };
    std::vector<Vector> points(8 + random() % 200);
    for (Vector& point : points) point = {any(), any(), round % 3 == 0 ? 0 : any()};
    const Hull hull = TidyHull(points, 255);
    ASSERT_EQ(hull.faces.size(), 2 * hull.vertices.size() - 4) << round;
    const Shape shape = Shape::Of(hull);
    for (const Vector point : points) ASSERT_LT(DistanceOutside(shape, point), 1e-4) << round;
  }
}

TEST(AuthoredShapes, ATurnedBoxKeepsItsSize) {
  Piece piece{.fit = Fit::kBox, .is_authored = true};
  AddBlock(piece, kTilted, {1, 2, 3});
  const FittedShapes fitted = Fitted(piece);
  const Shape& box = fitted.shapes.at(0);
  std::array half = {box.half_extents.x, box.half_extents.y, box.half_extents.z};
  std::ranges::sort(half);
  EXPECT_THAT(half, testing::Pointwise(testing::DoubleNear(1e-3), {1, 2, 3}));
  EXPECT_LT(Length(box.frame.origin - kTilted.origin), 1e-3);
  EXPECT_THAT(fitted.departures, IsEmpty());
}

TEST(AuthoredShapes, ASphereAndACapsuleKeepTheirSizes) {
  const Shape sphere = Fitted(CapsulePoints(Fit::kSphere, 2, 0)).shapes.at(0);
  EXPECT_EQ(sphere.type, ShapeType::kSphere);
  EXPECT_NEAR(sphere.radius, 2, 1e-3);
  const Shape capsule = Fitted(CapsulePoints(Fit::kCapsule, 0.5, 2)).shapes.at(0);
  EXPECT_EQ(capsule.type, ShapeType::kCapsule);
  EXPECT_NEAR(capsule.radius, 0.5, 1e-2);
  EXPECT_NEAR(capsule.half_height, 2, 1e-2);
  EXPECT_NEAR(std::abs(Dot(capsule.frame.y, kTilted.z)), 1, 1e-4);
}

TEST(AuthoredShapes, OneThatIsNotWhatItsNameSaysBecomesAHull) {
  Piece sheared{.fit = Fit::kBox, .is_authored = true};
  AddBlock(sheared, {.y = {0.5, 1, 0}}, {1, 1, 1});
  for (const auto& [piece, departure] : {std::pair(sheared, Departure::kNotABox),
                                         {CapsulePoints(Fit::kSphere, 1, 1), Departure::kNotASphere}}) {
    const FittedShapes fitted = Fitted(piece);
    EXPECT_EQ(fitted.shapes.at(0).type, ShapeType::kHull);
    EXPECT_THAT(fitted.departures, ElementsAre(Key(departure)));
  }
}

TEST(AuthoredShapes, EachSolidOfANodeIsAHull) {
  Piece piece{.fit = Fit::kHull, .is_authored = true};
  AddBlock(piece, {}, {1, 1, 1});
  AddBlock(piece, kTilted, {1, 1, 1});
  const FittedShapes fitted = Fitted(piece);
  EXPECT_EQ(fitted.shapes.size(), 2);
  EXPECT_THAT(fitted.departures, IsEmpty());
}

TEST(AuthoredShapes, OneOfNoSizeIsReported) {
  for (const Fit fit : {Fit::kBox, Fit::kSphere, Fit::kCapsule, Fit::kHull, Fit::kHulls, Fit::kMesh}) {
    Piece piece{.fit = fit, .is_authored = true};
    AddBlock(piece, kTilted, {});
    EXPECT_THAT(Fitted(piece).departures, ElementsAre(Key(Departure::kEmpty)));
  }
}

TEST(Decomposition, LeavesTheRoomUnderATiltedTableOpen) {
  Piece table{.fit = Fit::kHulls};
  AddBlock(table, kTilted * Affine{.origin = {0, 1, 0}}, {1, 0.05, 1});
  for (const double x : {-0.9, 0.9}) {
    for (const double z : {-0.9, 0.9})
      AddBlock(table, kTilted * Affine{.origin = {x, 0.5, z}}, {0.05, 0.5, 0.05});
  }
  const std::vector<Shape> hulls = Fitted(table, 5).shapes;
  EXPECT_EQ(hulls.size(), 5);
  const auto distance_to_any = [&](Vector point) {
    double least = std::numeric_limits<double>::infinity();
    for (const Shape& hull : hulls) least = std::min(least, DistanceOutside(hull, point));
    return least;
  };
  for (const Float3& corner : table.positions) EXPECT_LT(distance_to_any(Widen(corner)), 0.01);
  for (const Vector air : {Vector{0, 0.5, 0}, {0.9, 0.5, 0}, {0, 0.5, -0.9}})
    EXPECT_GT(distance_to_any(kTilted.Point(air)), 0.3);
}

TEST(CookedCollision, OpensWholeAndNotWhenCutShort) {
  Piece piece{.name = "crate", .fit = Fit::kMesh, .is_trigger = true};
  AddBlock(piece, {}, {1, 2, 3});
  const Bytes cooked = Ok(WriteCollision(Fitted(piece).shapes, std::array{std::string("stone")}, {}));
  const CollisionView view = Ok(CollisionView::Open(cooked));
  const CollisionShape shape = view.Shape(0);
  EXPECT_EQ(std::tuple(shape.name, shape.is_trigger, shape.vertices.size(), view.SurfaceName(shape.surface)),
            std::tuple("crate", true, 8U, "stone"));
  EXPECT_THAT(view.GetBounds().max, ElementsAre(1, 2, 3));
  for (std::size_t size = 0; size < cooked.size(); ++size)
    EXPECT_FALSE(CollisionView::Open(ByteSpan(cooked).first(size))) << size;
}

}  // namespace
}  // namespace galley::collision
