// The export's joints, skin and clips.
#include <set>

#include "base/text.h"
#include "base/try.h"
#include "galley/skeleton_view.h"
#include "kinds/animation/decode.h"
#include "kinds/mesh/export/glb_document.h"
#include "kinds/skeleton/properties.h"

namespace galley::mesh {
namespace {

constexpr std::size_t kMeshNode = 0;

/// glTF wants a skin's joints to have one root.
std::size_t AddJointNodes(const CanonicalSkeleton& skeleton, GlbDocument& glb) {
  const auto is_root = [](const CanonicalJoint& joint) { return !joint.parent; };
  GlbDocument::Json roots;
  const std::size_t first = glb.root["nodes"].size();
  for (const CanonicalJoint& joint : skeleton.joints) {
    const std::size_t node = glb.Add("nodes", {{"name", ValidUtf8(joint.name)},
                                               {"translation", joint.rest.translation},
                                               {"rotation", joint.rest.rotation},
                                               {"scale", joint.rest.scale}});
    (joint.parent ? glb.root["nodes"][first + *joint.parent]["children"] : roots).push_back(node);
  }
  if (const auto count = std::ranges::count_if(skeleton.joints, is_root); count > 0)
    glb.root["scenes"][0]["nodes"].push_back(count == 1 ? first : glb.Add("nodes", {{"children", roots}}));
  return first;
}

/// A skin lists a node once, so a joint's further bindings each get a child that has no transform.
void AddSkin(const std::vector<JointBinding>& bindings, std::size_t first_joint, GlbDocument& glb) {
  std::vector<std::size_t> joints;
  std::set<std::uint32_t> bound;
  std::vector<float> matrices;
  for (const JointBinding& binding : bindings) {
    const std::size_t node = first_joint + binding.joint;
    joints.push_back(bound.insert(binding.joint).second ? node
                                                        : glb.Add("nodes", GlbDocument::Json::object()));
    if (joints.back() != node) glb.root["nodes"][node]["children"].push_back(joints.back());
    const Matrix3x4& rows = binding.inverse_bind;
    for (std::size_t i = 0; i < 4; ++i)
      matrices.insert(matrices.end(), {rows[i], rows[i + 4], rows[i + 8], i == 3 ? 1.0F : 0.0F});
  }
  const std::size_t skin =
      glb.Add("skins", {{"joints", joints}, {"inverseBindMatrices", glb.writer.AddNumbers(matrices, 16)}});
  glb.root["nodes"][kMeshNode]["skin"] = skin;
}

float ValueAt(const Track& track, float time) {
  const auto next =
      static_cast<std::size_t>(std::ranges::upper_bound(track.times, time) - track.times.begin());
  if (next == 0) return track.values.front();
  if (next == track.times.size() || track.interpolation == Interpolation::kStep)
    return track.values[next - 1];
  const float share = (time - track.times[next - 1]) / (track.times[next] - track.times[next - 1]);
  return track.values[next - 1] + (track.values[next] - track.values[next - 1]) * share;
}

/// glTF has one track for all of a mesh's weights.
Track JoinWeights(const CanonicalClip& clip, std::size_t count) {
  std::set<float> times;
  for (const Track& track : clip.tracks) {
    if (track.channel != TrackChannel::kWeight) continue;
    for (const float time : track.times) {
      times.insert(time);
      if (track.interpolation == Interpolation::kStep && time > 0) times.insert(std::nextafter(time, 0.0F));
    }
  }
  Track joined{.channel = TrackChannel::kWeight, .times = {times.begin(), times.end()}};
  for (std::size_t i = 0; i < times.size() * count; ++i)
    joined.values.push_back(clip.skeleton.weights[i % count].rest);
  for (const Track& track : clip.tracks) {
    for (std::size_t key = 0; track.channel == TrackChannel::kWeight && key < times.size(); ++key)
      joined.values[key * count + track.target] = ValueAt(track, joined.times[key]);
  }
  return joined;
}

void AddAnimation(const std::string& name, const CanonicalClip& clip, std::size_t first_joint,
                  std::size_t weight_count, GlbDocument& glb) {
  // In the order of their enums.
  constexpr std::array kPaths = {"translation", "rotation", "scale", "weights"};
  constexpr std::array kInterpolations = {"STEP", "LINEAR", "CUBICSPLINE"};
  GlbDocument::Json json = {{"name", ValidUtf8(name)}};
  const auto add = [&](const Track& track, std::size_t node) {
    json["channels"].push_back(
        {{"sampler", json["samplers"].size()},
         {"target", {{"node", node}, {"path", kPaths[static_cast<std::size_t>(track.channel)]}}}});
    json["samplers"].push_back(
        {{"input", glb.writer.AddTimes(track.times)},
         {"output", glb.writer.AddNumbers(track.values, ComponentsOf(track.channel))},
         {"interpolation", kInterpolations[static_cast<std::size_t>(track.interpolation)]}});
  };
  json["channels"] = json["samplers"] = GlbDocument::Json::array();
  for (const Track& track : clip.tracks) {
    if (track.channel != TrackChannel::kWeight) add(track, first_joint + track.target);
  }
  const Track weights = weight_count > 0 ? JoinWeights(clip, weight_count) : Track();
  if (!weights.times.empty()) add(weights, kMeshNode);
  // An animation needs a channel, and lasts until its last key.
  if (json["channels"].empty() && !clip.skeleton.joints.empty()) {
    Track still{.times = {0}};
    if (clip.duration > 0) still.times.push_back(clip.duration);
    for (std::size_t i = 0; i < 3 * still.times.size(); ++i)
      still.values.push_back(clip.skeleton.joints[0].rest.translation[i % 3]);
    add(still, first_joint);
  }
  if (!json["channels"].empty()) glb.Add("animations", std::move(json));
}

}  // namespace

Status ExportRig(const AssetLibrary& others, AssetId skeleton_id, const MeshView& mesh, const DecodedLod& lod,
                 GlbDocument& glb) {
  GALLEY_ASSIGN(const LibraryAsset cooked, others.Read(skeleton_id));
  GALLEY_ASSIGN(const CanonicalSkeleton skeleton, DecodeSkeleton(cooked.bytes));
  const std::size_t weight_count = mesh.MorphTargetCount();
  if ((weight_count > 0 && weight_count != skeleton.weights.size()) ||
      std::ranges::any_of(lod.bindings,
                          [&](const JointBinding& each) { return each.joint >= skeleton.joints.size(); }))
    return Invalid("the mesh does not fit its skeleton", "cook the project again");
  const std::size_t first_joint = AddJointNodes(skeleton, glb);
  GALLEY_ASSIGN(const SkeletonView view, SkeletonView::Open(cooked.bytes));
  for (std::uint32_t i = 0; i < view.JointCount(); ++i) {
    if (const CustomProperties properties = view.Joint(i).properties; properties.Count() > 0)
      glb.root["nodes"][first_joint + i]["extras"] = DescribeProperties(properties);
  }
  if (!lod.surface.joints.empty()) AddSkin(lod.bindings, first_joint, glb);

  std::set<Bytes> seen;
  const std::vector<AssetId> clips = others.UsersOf(skeleton_id, kAnimationKind);
  // A file of clips alone gives its first twice. Sub-assets go first, since they have the clips' names.
  for (const bool as_sub_asset : {true, false}) {
    for (const AssetId id : clips) {
      GALLEY_ASSIGN(const LibraryAsset asset, others.Read(id));
      const std::string mark = '#' + std::string(kAnimationKind) + '/';
      const std::size_t at = asset.name.rfind(mark);
      if ((at != std::string::npos) != as_sub_asset || (!seen.insert(asset.bytes).second && !as_sub_asset))
        continue;
      GALLEY_ASSIGN(CanonicalClip clip, DecodeClip(asset.bytes, skeleton));
      for (Track& track : clip.tracks) HoldUntil(track, clip.duration);
      const bool is_own = as_sub_asset && cooked.name.starts_with(asset.name.substr(0, at + 1));
      AddAnimation(is_own ? asset.name.substr(at + mark.size()) : asset.name, clip, first_joint, weight_count,
                   glb);
    }
  }
  return {};
}

}  // namespace galley::mesh
