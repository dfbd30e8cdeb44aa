#include "kinds/models/model.h"

#include "base/try.h"
#include "kinds/mesh/import/model_formats.h"
#include "support/fake_contexts.h"
#include "support/kind_modules.h"

namespace galley::test {
namespace {

/// These importers give only linear tracks, whose keys are close enough for rotations to blend in a line.
void SampleInto(const Track& track, double time, std::span<float> value) {
  const auto after =
      static_cast<std::size_t>(std::ranges::upper_bound(track.times, time) - track.times.begin());
  const std::size_t a = after > 0 ? after - 1 : 0;
  const std::size_t b = std::min(after, track.times.size() - 1);
  const double along = a == b ? 0 : (time - track.times[a]) / (track.times[b] - track.times[a]);
  for (std::size_t i = 0; i < value.size(); ++i)
    value[i] = static_cast<float>(
        std::lerp(track.values[a * value.size() + i], track.values[b * value.size() + i], along));
}

struct Posed {
  std::vector<Affine> joints;
  std::vector<float> weights;
};

Posed PoseOf(const Model& model, const std::string& clip, double time) {
  Posed posed;
  std::vector<CanonicalJoint> joints = model.skeleton.joints;
  for (const mesh::MorphTarget& target : model.mesh.morph_targets) posed.weights.push_back(target.weight);
  for (const Track& track : clip.empty() ? std::vector<Track>() : model.clips.at(clip).tracks) {
    if (track.channel == TrackChannel::kWeight) SampleInto(track, time, {&posed.weights.at(track.target), 1});
    if (track.channel == TrackChannel::kTranslation)
      SampleInto(track, time, joints.at(track.target).rest.translation);
    if (track.channel == TrackChannel::kRotation)
      SampleInto(track, time, joints.at(track.target).rest.rotation);
    if (track.channel == TrackChannel::kScale) SampleInto(track, time, joints.at(track.target).rest.scale);
  }
  for (const CanonicalJoint& joint : joints)
    posed.joints.push_back((joint.parent ? posed.joints.at(*joint.parent) : Affine()) * ToAffine(joint.rest));
  return posed;
}

double Reach(const std::vector<Vector>& from, const std::vector<Vector>& to) {
  double furthest = 0;
  for (const Vector point : from) {
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < to.size() && nearest > furthest; ++i)
      nearest = std::min(nearest, Length(to[i] - point));
    furthest = std::max(furthest, nearest);
  }
  return furthest;
}

}  // namespace

const ImportedAsset& Model::Get(std::string_view kind, std::string_view name) const {
  const auto found = std::ranges::find_if(
      assets, [&](const ImportedAsset& asset) { return asset.kind.Name() == kind && asset.name == name; });
  return assets.at(static_cast<std::size_t>(found - assets.begin()));
}

std::vector<std::string> Model::Names(std::string_view kind) const {
  std::vector<std::string> names;
  for (const ImportedAsset& asset : assets) {
    if (asset.kind.Name() == kind) names.push_back(asset.name);
  }
  return names;
}

std::vector<std::string> Model::JointNames() const {
  std::vector<std::string> names;
  std::ranges::transform(skeleton.joints, std::back_inserter(names), &CanonicalJoint::name);
  return names;
}

std::vector<std::string> Model::PartNames() const {
  std::vector<std::string> names;
  std::ranges::transform(mesh.parts, std::back_inserter(names), &mesh::Part::name);
  return names;
}

Affine Model::Joint(std::string_view name, const std::string& clip, double time) const {
  const auto found = std::ranges::find(skeleton.joints, name, &CanonicalJoint::name);
  return PoseOf(*this, clip, time).joints.at(static_cast<std::size_t>(found - skeleton.joints.begin()));
}

std::vector<Vector> Model::Corners(const std::string& clip, double time) const {
  const Posed posed = PoseOf(*this, clip, time);
  std::vector<Vector> corners;
  for (const mesh::Surface& surface : mesh.surfaces) {
    for (const std::uint32_t vertex : surface.indices) {
      Vector point = Widen(surface.positions[vertex]);
      for (const mesh::MorphDeltas& morph : surface.morphs)
        point = point + Widen(morph.positions[vertex]) * posed.weights[morph.target];
      Vector& corner = corners.emplace_back(surface.joints.empty() ? point : Vector());
      for (std::size_t i = 0; !surface.joints.empty() && i < mesh::kMaxInfluences; ++i) {
        const JointBinding& binding = mesh.bindings.at(surface.joints[vertex][i]);
        corner = corner + (posed.joints.at(binding.joint) * FromRows(binding.inverse_bind)).Point(point) *
                              surface.weights[vertex][i];
      }
    }
  }
  return corners;
}

Result<Model> Import(const char* extension, std::string_view source, const TextFiles& files,
                     const Settings& settings) {
  FakeImportContext context;
  context.extension = extension;
  context.source.assign(source.begin(), source.end());
  for (const auto& [path, text] : files) context.files[path].assign(text.begin(), text.end());
  context.settings = settings;
  context.worker_tasks = MeshWorkerTasks();
  for (const auto& importer : mesh::MakeModelImporters()) {
    if (importer->CanImport(extension)) GALLEY_TRY(importer->Import(context));
  }
  Model model{std::move(context.assets), std::move(context.warnings), std::move(context.notes)};
  for (const ImportedAsset& asset : model.assets) {
    if (asset.kind.Name() == mesh::kMeshKind) model.mesh = Ok(mesh::ReadCanonicalMesh(asset.product));
    if (asset.kind.Name() == kSkeletonKind)
      model.skeleton = Unpack<CanonicalSkeleton>(asset.product).value_or(CanonicalSkeleton());
    if (asset.kind.Name() == kAnimationKind)
      model.clips[asset.name] = Unpack<CanonicalClip>(asset.product).value_or(CanonicalClip());
  }
  return model;
}

Vector VectorArea(const std::vector<Vector>& corners) {
  Vector area;
  for (std::size_t i = 0; i < corners.size(); i += 3)
    area = area + Cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]) * 0.5;
  return area;
}

double Distance(const std::vector<Vector>& a, const std::vector<Vector>& b) {
  return std::max(Reach(a, b), Reach(b, a));
}

}  // namespace galley::test
