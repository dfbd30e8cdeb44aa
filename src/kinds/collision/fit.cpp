#include "kinds/collision/fit.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/collision/authored_hulls.h"
#include "kinds/collision/decompose/decompose.h"
#include "kinds/collision/primitives.h"

namespace galley::collision {
namespace {

struct FittedPiece {
  std::vector<Shape> shapes;
  std::vector<Departure> departures;
};

class PieceFitter {
 public:
  PieceFitter(const Piece& piece, const CanonicalCollision& collision)
      : piece_(piece),
        mesh_{piece.positions, piece.indices, piece.surfaces},
        most_hulls_(std::max<std::size_t>(collision.most_hulls, 1)),
        most_vertices_(piece.is_authored && piece.fit != Fit::kHulls
                           ? kMostHullVertices
                           : std::clamp<std::size_t>(collision.most_hull_vertices, 4, kMostHullVertices)),
        surface_(piece.surface) {
    mesh_.Weld();
    points_ = mesh_.Points();
    mesh_.RemoveUseless();
    if (mesh_.indices.empty()) return;
    points_ = mesh_.Points();
    SurfaceAreas areas;
    for (std::size_t i = 0; i < mesh_.TriangleCount(); ++i) areas[mesh_.surfaces[i]] += AreaOf(mesh_.At(i));
    surface_ = LargestSurface(areas);
  }

  FittedPiece Run(JobContext& context) {
    const bool has_triangles = !mesh_.indices.empty();
    if (piece_.fit == Fit::kMesh) {
      if (has_triangles) Add({.type = ShapeType::kMesh, .mesh = std::move(mesh_)}, surface_);
    } else if (piece_.fit == Fit::kHulls && has_triangles) {
      for (const SurfacedHull& hull : Decompose(mesh_, most_hulls_, most_vertices_, context)) AddHull(hull);
    } else if (piece_.fit == Fit::kHull && piece_.is_authored && has_triangles) {
      const AuthoredHulls authored = HullsOfSolids(mesh_);
      for (const SurfacedHull& hull : authored.hulls) AddHull(hull);
      if (authored.is_concave) Report(Departure::kConcave);
    } else if (const Hull hull = TidyHull(points_, most_vertices_); !hull.faces.empty()) {
      AddAround(hull);
    }
    if (fitted_.shapes.empty()) Report(Departure::kEmpty);
    return std::move(fitted_);
  }

 private:
  void AddAround(const Hull& hull) {
    const auto add = [&](FittedPrimitive primitive, Departure otherwise) {
      if (primitive.is_true || !piece_.is_authored) return Add(std::move(primitive.shape), surface_);
      AddHull({hull, surface_});
      Report(otherwise);
    };
    if (piece_.fit == Fit::kBox)
      return add(FitBox(points_, hull, piece_.frame, piece_.is_authored), Departure::kNotABox);
    if (piece_.fit == Fit::kSphere) return add(FitSphere(points_, hull), Departure::kNotASphere);
    if (piece_.fit == Fit::kCapsule) return add(FitCapsule(points_, piece_.frame), Departure::kNotACapsule);
    AddHull({hull, surface_});
  }

  void AddHull(const SurfacedHull& surfaced) {
    const Hull& hull = surfaced.hull;
    Add(Shape::Of(hull), surfaced.surface);
    if (piece_.is_authored && piece_.fit == Fit::kHull && hull.missed > Scale::Of(hull.vertices).thickness)
      Report(Departure::kReduced);
  }

  void Add(Shape shape, std::uint32_t surface) {
    shape.name = piece_.name;
    shape.part = piece_.part;
    shape.is_trigger = piece_.is_trigger;
    shape.surface = surface;
    fitted_.shapes.push_back(std::move(shape));
  }

  void Report(Departure departure) {
    if (std::ranges::count(fitted_.departures, departure) == 0) fitted_.departures.push_back(departure);
  }

  const Piece& piece_;
  TriangleMesh mesh_;
  std::vector<Vector> points_;
  std::size_t most_hulls_;
  std::size_t most_vertices_;
  std::uint32_t surface_;
  FittedPiece fitted_;
};

std::string NamePieces(const std::vector<std::string>& names) {
  const std::string first = names.front().empty() ? "the mesh" : fmt::format("\"{}\"", names.front());
  return names.size() == 1 ? first : fmt::format("{} (and {} more)", first, names.size() - 1);
}

}  // namespace

Result<FittedShapes> FitShapes(const CanonicalCollision& collision, JobContext& context) {
  std::vector<FittedPiece> pieces(collision.pieces.size());
  context.ParallelFor(pieces.size(), [&](std::size_t i) {
    pieces[i] = PieceFitter(collision.pieces[i], collision).Run(context);
  });
  if (context.IsCancelled()) return Cancelled();
  FittedShapes fitted;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    std::ranges::move(pieces[i].shapes, std::back_inserter(fitted.shapes));
    for (const Departure departure : pieces[i].departures)
      fitted.departures[departure].push_back(collision.pieces[i].name);
  }
  return fitted;
}

void ReportDepartures(const FittedShapes& fitted, JobContext& context) {
  for (const auto& [departure, names] : fitted.departures) {
    const std::string pieces = NamePieces(names);
    const auto note_hull = [&](std::string_view form) {
      context.Note(fmt::format("{} is not a true {}, so its collision is a convex hull", pieces, form),
                   fmt::format("for a {}, undo any shear or uneven scale that bends it out of shape", form));
    };
    switch (departure) {
      case Departure::kEmpty:
        context.Warn(fmt::format("{} has no size or no area, and gives no collision", pieces),
                     "check its scale, and that it has faces");
        break;
      case Departure::kConcave:
        context.Warn(fmt::format("{} is concave, and its convex hull fills the hollow", pieces),
                     "model it as several convex solids, which may be in one node");
        break;
      case Departure::kReduced:
        context.Note(
            fmt::format("the hull of {} is reduced to {} vertices, the most that physics engines take",
                        pieces, kMostHullVertices),
            "model it with fewer");
        break;
      case Departure::kNotABox:
        note_hull("box");
        break;
      case Departure::kNotASphere:
        note_hull("sphere");
        break;
      case Departure::kNotACapsule:
        note_hull("capsule");
        break;
    }
  }
}

}  // namespace galley::collision
