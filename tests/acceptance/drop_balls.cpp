// drop-balls MOUNT: gives Bullet the collision of each mesh that standard input names, as a game would, and
// drops balls on it. Each line of output has the mesh's name, the ball's radius, the height at which the ball
// came to rest on the collision shapes, and the height at which it rests on the mesh's own triangles.
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <vector>

#include "galley/asset_manager.h"
#include "galley/collision_view.h"
#include "galley/mesh_view.h"

namespace galley {
namespace {

/// Bullet is made for things of about this size in metres, so each mesh is scaled to it.
constexpr float kSimulatedSize = 10;
constexpr float kBallRadius = 0.2F;
constexpr std::size_t kBallsForEachMesh = 3;

using Corners = std::vector<btVector3>;

template <typename Value>
Value Must(Result<Value> result) {
  if (!result) throw std::runtime_error(result.GetError().message);
  return *std::move(result);
}

btVector3 ToBullet(const auto& point) {
  return {point[0], point[1], point[2]};
}

/// One static body, and all that its shapes refer to.
class Prop {
 public:
  void AddTriangles(const Corners& corners) {
    btTriangleMesh& mesh = *meshes_.emplace_back(std::make_unique<btTriangleMesh>());
    for (std::size_t i = 0; i < corners.size(); i += 3)
      mesh.addTriangle(corners[i], corners[i + 1], corners[i + 2]);
    Add(std::make_unique<btBvhTriangleMeshShape>(&mesh, false), btTransform::getIdentity());
  }

  void AddShape(const CollisionShape& shape, float scale) {
    const auto [x, y, z, w] = shape.rotation;
    const btTransform place(btQuaternion(x, y, z, w), ToBullet(shape.center) * scale);
    switch (shape.type) {
      case ShapeType::kBox:
        return Add(std::make_unique<btBoxShape>(ToBullet(shape.half_extents) * scale), place);
      case ShapeType::kSphere:
        return Add(std::make_unique<btSphereShape>(shape.radius * scale), place);
      case ShapeType::kCapsule:
        return Add(std::make_unique<btCapsuleShape>(shape.radius * scale, 2 * shape.half_height * scale),
                   place);
      case ShapeType::kHull: {
        auto hull = std::make_unique<btConvexHullShape>();
        hull->setMargin(0);
        for (const auto& vertex : shape.vertices) hull->addPoint(ToBullet(vertex) * scale);
        return Add(std::move(hull), place);
      }
      case ShapeType::kMesh: {
        Corners corners(shape.indices.size());
        for (std::size_t i = 0; i < corners.size(); ++i)
          corners[i] = ToBullet(shape.vertices[shape.indices[i]]) * scale;
        return AddTriangles(corners);
      }
    }
  }

  /// Lets a ball fall straight down from `start`, and returns the height of its underside once it has
  /// stopped. A ball that is still moving after twelve seconds has fallen far below the prop.
  float Drop(const btVector3& start) {
    btDefaultCollisionConstructionInfo small_pools;
    small_pools.m_defaultMaxPersistentManifoldPoolSize = 64;
    small_pools.m_defaultMaxCollisionAlgorithmPoolSize = 64;
    btDefaultCollisionConfiguration configuration(small_pools);
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btSphereShape sphere(kBallRadius);
    btRigidBody prop(0, nullptr, &compound_);
    btRigidBody ball(1, nullptr, &sphere);
    ball.setWorldTransform(btTransform(btQuaternion::getIdentity(), start));
    ball.setLinearFactor({0, 1, 0});
    ball.setFriction(0);
    // The air keeps the ball so slow that it moves only a small part of its radius in a step.
    ball.setDamping(0.98F, 0);
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.addRigidBody(&prop);
    world.addRigidBody(&ball);
    for (int step = 0, still = 0; step < 12 * 120 && still < 20; ++step) {
      world.stepSimulation(1.0F / 120, 0);
      still = std::abs(ball.getLinearVelocity().y()) < 1e-3F ? still + 1 : 0;
    }
    return ball.getWorldTransform().getOrigin().y() - kBallRadius;
  }

 private:
  void Add(std::unique_ptr<btCollisionShape> shape, const btTransform& place) {
    compound_.addChildShape(place, shapes_.emplace_back(std::move(shape)).get());
  }

  std::vector<std::unique_ptr<btTriangleMesh>> meshes_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  btCompoundShape compound_;
};

Corners DrawnCorners(const MeshView& mesh, float scale) {
  const MeshLod lod = mesh.Lod(0);
  const auto position = mesh.FindAttribute(VertexSemantic::kPosition).value();
  const std::size_t stride = mesh.Stride(position.stream);
  Bytes vertices(lod.VertexCount() * stride);
  std::vector<std::uint32_t> indices(lod.IndexCount());
  if (!lod.DecodeVertices(position.stream, vertices) || !lod.DecodeIndices(indices))
    throw std::runtime_error("the mesh does not decode");
  Corners corners(indices.size());
  for (std::size_t i = 0; i < corners.size(); ++i)
    corners[i] = ToBullet(position.Read(ByteSpan(vertices).subspan(indices[i] * stride))) * scale;
  return corners;
}

/// Returns the middles of the triangles that are largest when seen from above.
Corners PlacesToAimAt(const Corners& corners) {
  std::vector<std::pair<float, std::size_t>> areas;
  areas.reserve(corners.size() / 3);
  for (std::size_t i = 0; i < corners.size(); i += 3)
    areas.emplace_back(std::abs((corners[i + 1] - corners[i]).cross(corners[i + 2] - corners[i]).y()), i);
  std::ranges::sort(areas, std::greater());
  Corners places(std::min(areas.size(), kBallsForEachMesh));
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::size_t first = areas[i].second;
    places[i] = (corners[first] + corners[first + 1] + corners[first + 2]) / 3;
  }
  return places;
}

void DropOn(AssetManager& assets, const std::string& name) {
  const auto handle = Must(assets.Load<MeshView>(AssetName::Of(name)));
  const MeshView mesh = Must(handle.Get());
  const CollisionView collision =
      Must(Must(handle.Dependency<CollisionView>(mesh.CollisionSlot().value())).Get());
  const btVector3 size = ToBullet(mesh.GetBounds().max) - ToBullet(mesh.GetBounds().min);
  const float scale = kSimulatedSize / size[size.maxAxis()];

  Prop shapes;
  for (std::uint32_t i = 0; i < collision.ShapeCount(); ++i) shapes.AddShape(collision.Shape(i), scale);
  const Corners corners = DrawnCorners(mesh, scale);
  Prop drawn;
  drawn.AddTriangles(corners);
  const float top = std::max(mesh.GetBounds().max[1], collision.GetBounds().max[1]) * scale + 2 * kBallRadius;
  for (const btVector3& place : PlacesToAimAt(corners)) {
    const btVector3 start(place.x(), top, place.z());
    std::cout << name << '\t' << kBallRadius / scale << '\t' << shapes.Drop(start) / scale << '\t'
              << drawn.Drop(start) / scale << '\n';
  }
}

}  // namespace
}  // namespace galley

int main(int argc, char** argv) try {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  galley::AssetManager assets;
  if (argc != 2 || !assets.Mount(arguments[1])) return 2;
  for (std::string name; std::getline(std::cin, name);) galley::DropOn(assets, name);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
