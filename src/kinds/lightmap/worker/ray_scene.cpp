// Embree divides with an approximate instruction, so its distances differ between CPUs in the last bits.
// Where two surfaces lie in one plane, as a crate's bottom and the floor do, that would change which of them
// a ray hits. Whether a ray passes through a triangle at all is decided exactly. So Embree only proposes
// triangles: a filter sees each one that may be the nearest, works out its distance again in doubles, and
// makes the choice.
#include "kinds/lightmap/worker/ray_scene.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cassert>
#include <tuple>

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

double LargestCoordinate(Vector position) {
  return std::max({std::abs(position.x), std::abs(position.y), std::abs(position.z)});
}

/// Where a ray meets one triangle.
struct Crossing {
  double distance = 0;
  std::uint32_t instance = 0;
  std::uint32_t triangle = 0;
  Vector position;
  Vector outward;

  /// Ties go to the lower number, so the order in which Embree finds the two does not matter.
  bool IsBefore(const Crossing& other) const {
    return std::tie(distance, instance, triangle) < std::tie(other.distance, other.instance, other.triangle);
  }
};

/// One ray on its way through Embree.
struct RaySearch {
  Vector origin;
  Vector direction;
  double length = HUGE_VAL;  ///< Nothing beyond this can matter.
  std::optional<Crossing> nearest;

  /// Far more than a distance from Embree can be out by.
  double Tolerance(double distance) const { return 1e-3 * (1 + distance) + 1e-4 * LargestCoordinate(origin); }
};

/// The search that this thread is making. Embree 3 and 4 have different ways to pass it to a filter.
thread_local RaySearch* current_search =
    nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

/// An instance that stops light.
struct Caster {
  Affine transform;
  const TracedMesh* mesh = nullptr;
  bool is_visible = true;
};

class EmbreeScene final : public RayScene {
 public:
  explicit EmbreeScene(const TraceJob& job) : job_(job) {}

  bool HasFilters() const {
    return !device_ ||
           rtcGetDeviceProperty(device_.get(), RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED) != 0;
  }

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
      rtcSetGeometryUserData(geometry.get(), this);
      rtcSetGeometryIntersectFilterFunction(geometry.get(), KeepIfNearest);
      rtcSetGeometryOccludedFilterFunction(geometry.get(), RejectIfBeyondEnd);
      Attach(geometry.get(), meshes_.emplace_back(NewScene()).get());
      rtcCommitScene(meshes_.back().get());
    }
    level_ = NewScene();
    for (const TracedInstance& instance : job_.instances) {
      if (instance.casts_shadow == 0) continue;
      const Released<RTCGeometry> geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE),
                                           rtcReleaseGeometry);
      rtcSetGeometryInstancedScene(geometry.get(), meshes_[instance.mesh].get());
      rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, instance.to_level.data());
      Attach(geometry.get(), level_.get());
      casters_.push_back(
          {FromRows(instance.to_level), &job_.meshes[instance.mesh], instance.is_visible != 0});
    }
    rtcCommitScene(level_.get());
    return rtcGetDeviceError(device_.get()) == RTC_ERROR_NONE;
  }

  std::optional<Hit> Cast(Vector origin, Vector direction) const override {
    RaySearch search{origin, direction};
    current_search = &search;
    RTCRayHit query{ToEmbree(origin, direction, HUGE_VAL), {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(level_.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(level_.get(), &context, &query);
#endif
    current_search = nullptr;
    if (!search.nearest) return std::nullopt;
    const auto& [distance, instance, triangle, position, outward] = *search.nearest;
    const double facing = Dot(outward, direction);
    const Vector normal = outward == Vector{} ? direction * -1 : outward * (facing > 0 ? -1 : 1);
    // What cannot be seen is black, and has no inside: a floor within it is on show, and must be dark.
    const Caster& caster = casters_[instance];
    const TracedSurface surface =
        caster.is_visible ? caster.mesh->surfaces[triangle] : TracedSurface{.is_double_sided = 1};
    return Hit{
        LiftedOff(position, normal, normal),
        Vector{1.0 * surface.albedo[0], 1.0 * surface.albedo[1], 1.0 * surface.albedo[2]} * (1.0 / 255),
        facing > 0 && surface.is_double_sided == 0};
  }

  bool IsBlocked(Vector origin, Vector direction, double distance) const override {
    RaySearch search{origin, direction, distance};
    current_search = &search;
    RTCRay ray = ToEmbree(origin, direction, distance + search.Tolerance(distance));
#if RTC_VERSION_MAJOR >= 4
    rtcOccluded1(level_.get(), &ray);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(level_.get(), &context, &ray);
#endif
    current_search = nullptr;
    return ray.tfar < 0;
  }

 private:
  /// Accepts every triangle, but shortens the ray only to a little beyond it, so that any rival is seen too.
  static void KeepIfNearest(const RTCFilterFunctionNArguments* found) {
    RaySearch& search = *current_search;
    const Crossing crossing = CrossingOf(*found, search);
    if (!search.nearest || crossing.IsBefore(*search.nearest)) search.nearest = crossing;
    float& end = RTCRayN_tfar(found->ray, 1, 0);
    search.length = std::min(search.length, end + search.Tolerance(end));
    end = static_cast<float>(search.length);
  }

  static void RejectIfBeyondEnd(const RTCFilterFunctionNArguments* found) {
    const RaySearch& search = *current_search;
    const double rough = RTCRayN_tfar(found->ray, 1, 0);
    if (rough + search.Tolerance(rough) >= search.length &&
        CrossingOf(*found, search).distance > search.length)
      found->valid[0] = 0;
  }

  static Crossing CrossingOf(const RTCFilterFunctionNArguments& found, const RaySearch& search) {
    assert(found.N == 1 && "rays are cast one at a time");
    const auto& scene = *static_cast<const EmbreeScene*>(found.geometryUserPtr);
    Crossing crossing{.instance = RTCHitN_instID(found.hit, 1, 0, 0),
                      .triangle = RTCHitN_primID(found.hit, 1, 0)};
    const Affine& transform = scene.casters_[crossing.instance].transform;
    const TracedMesh& mesh = *scene.casters_[crossing.instance].mesh;
    Triangle corners = TriangleAt(mesh.positions, mesh.indices, crossing.triangle);
    for (Vector& corner : corners) corner = transform.Point(corner);
    crossing.outward = Normalized(NormalOf(corners)) * (transform.Mirrors() ? -1 : 1);
    const double facing = Dot(crossing.outward, search.direction);
    const Vector to_corner = corners[0] - search.origin;
    crossing.distance = facing != 0 ? Dot(to_corner, crossing.outward) / facing : Length(to_corner);
    // A ray that only grazes the triangle meets its plane anywhere, so a corner stands for the point.
    crossing.position =
        std::abs(facing) > 1e-4 ? search.origin + search.direction * crossing.distance : corners[0];
    return crossing;
  }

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
  std::vector<Caster> casters_;  ///< By the numbers that Embree gives its instances.
};

}  // namespace

SurfacePoint LiftedOff(Vector position, Vector face, Vector normal) {
  // Embree works in floats, which grow coarser away from the origin.
  return {position + face * (2e-4 + 2e-6 * LargestCoordinate(position)), normal};
}

Result<std::unique_ptr<RayScene>> RayScene::Build(const TraceJob& job) {
  auto scene = std::make_unique<EmbreeScene>(job);
  if (!scene->HasFilters())
    return Error{ErrorCode::kSystem, "this build of Embree has no filter functions, which lightmaps need",
                 "install one that was built with EMBREE_FILTER_FUNCTION"};
  if (scene->Build()) return scene;
  return Error{
      ErrorCode::kSystem, "Embree cannot build the scene",
      "check that the machine has free memory, or raise worker_memory_mib under [limits] in galley.toml"};
}

}  // namespace galley::bake
