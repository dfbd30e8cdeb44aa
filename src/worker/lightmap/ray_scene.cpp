// Embree's distances differ between CPUs, so only the triangle is taken from it, and the hit is worked out
// again. One instruction set and one thread keep its tree, and so its choice between two triangles, the same.
#include "worker/lightmap/ray_scene.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "geometry/trs.h"

namespace galley::bake {
namespace {

template <typename Pointer>
using Released = std::unique_ptr<std::remove_pointer_t<Pointer>, void (*)(Pointer)>;

RTCRay ToEmbree(Vector origin, Vector direction, double distance) {
  const Float3 from = Narrow(origin);
  const Float3 along = Narrow(direction);
  return {from[0],    from[1], from[2], 0, along[0], along[1], along[2], 0, static_cast<float>(distance),
          UINT32_MAX, 0,       0};
}

class EmbreeScene final : public RayScene {
 public:
  explicit EmbreeScene(const TraceJob& job) : job_(job) {}

  bool Build() {
    if (!device_) return false;
    for (const TracedMesh& mesh : job_.meshes) {
      const Released<RTCGeometry> geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE),
                                           rtcReleaseGeometry);
      void* positions = rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                sizeof(Float3), mesh.positions.size());
      void* indices = rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                              3 * sizeof(std::uint32_t), mesh.indices.size() / 3);
      if (positions == nullptr || indices == nullptr) return false;
      std::ranges::copy(mesh.positions, static_cast<Float3*>(positions));
      std::ranges::copy(mesh.indices, static_cast<std::uint32_t*>(indices));
      Attach(geometry.get(), meshes_.emplace_back(NewScene()).get());
      rtcCommitScene(meshes_.back().get());
    }
    level_ = NewScene();
    for (const TracedInstance& instance : job_.instances) {
      const Released<RTCGeometry> geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE),
                                           rtcReleaseGeometry);
      rtcSetGeometryInstancedScene(geometry.get(), meshes_[instance.mesh].get());
      rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, instance.to_level.data());
      Attach(geometry.get(), level_.get());
      transforms_.push_back(FromRows(instance.to_level));
    }
    rtcCommitScene(level_.get());
    return rtcGetDeviceError(device_.get()) == RTC_ERROR_NONE;
  }

  std::optional<Hit> Cast(Vector origin, Vector direction) const override {
    RTCRayHit query{ToEmbree(origin, direction, HUGE_VAL), {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(level_.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(level_.get(), &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    const Affine& transform = transforms_[query.hit.instID[0]];
    const TracedMesh& mesh = job_.meshes[job_.instances[query.hit.instID[0]].mesh];
    Triangle triangle = TriangleAt(mesh.positions, mesh.indices, query.hit.primID);
    for (Vector& corner : triangle) corner = transform.Point(corner);
    const Vector outward = Normalized(NormalOf(triangle)) * (transform.Mirrors() ? -1 : 1);
    const double facing = Dot(outward, direction);
    // A ray that only grazes the triangle meets its plane anywhere.
    const Vector position = std::abs(facing) > 1e-4
                                ? origin + direction * (Dot(triangle[0] - origin, outward) / facing)
                                : triangle[0];
    const Vector normal = outward == Vector{} ? direction * -1 : outward * (facing > 0 ? -1 : 1);
    const TracedSurface surface = mesh.surfaces[query.hit.primID];
    return Hit{
        LiftedOff(position, normal, normal),
        Vector{1.0 * surface.albedo[0], 1.0 * surface.albedo[1], 1.0 * surface.albedo[2]} * (1.0 / 255),
        facing > 0 && surface.is_double_sided == 0};
  }

  bool IsBlocked(Vector origin, Vector direction, double distance) const override {
    RTCRay ray = ToEmbree(origin, direction, distance);
#if RTC_VERSION_MAJOR >= 4
    rtcOccluded1(level_.get(), &ray);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(level_.get(), &context, &ray);
#endif
    return ray.tfar < 0;
  }

 private:
  Released<RTCScene> NewScene() const {
    Released<RTCScene> scene(rtcNewScene(device_.get()), rtcReleaseScene);
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
    return scene;
  }

  static void Attach(RTCGeometry geometry, RTCScene scene) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
  }

  const TraceJob& job_;
  Released<RTCDevice> device_{rtcNewDevice("threads=1,max_isa=sse2,max_builder_isa=sse2"), rtcReleaseDevice};
  std::vector<Released<RTCScene>> meshes_;
  Released<RTCScene> level_{nullptr, rtcReleaseScene};
  std::vector<Affine> transforms_;
};

}  // namespace

SurfacePoint LiftedOff(Vector position, Vector face, Vector normal) {
  // Embree works in floats, which grow coarser away from the origin.
  const double reach = std::max({std::abs(position.x), std::abs(position.y), std::abs(position.z)});
  return {position + face * (2e-4 + 2e-6 * reach), normal};
}

Result<std::unique_ptr<RayScene>> RayScene::Build(const TraceJob& job) {
  auto scene = std::make_unique<EmbreeScene>(job);
  if (scene->Build()) return scene;
  return Error{
      ErrorCode::kSystem, "Embree cannot build the scene",
      "check that the machine has free memory, or raise worker_memory_mib under [limits] in galley.toml"};
}

}  // namespace galley::bake
