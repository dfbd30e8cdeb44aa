#include "kinds/mesh/worker/assimp/clips.h"

#include "base/try.h"

namespace galley::assimp {
namespace {

std::array<float, 3> Components(const aiVector3D& v) {
  return {v.x, v.y, v.z};
}

std::array<float, 4> Components(const aiQuaternion& q) {
  return {q.x, q.y, q.z, q.w};
}

class ClipReader {
 public:
  ClipReader(const aiAnimation& animation, mesh::SourceClip& clip) : animation_(animation), clip_(clip) {}

  void Read(const ClipTargets& targets) {
    for (const aiNodeAnim* keys : std::span(animation_.mChannels, animation_.mNumChannels)) {
      const auto target = targets.find(keys->mNodeName.C_Str());
      if (target == targets.end()) continue;
      for (const mesh::NodeIndex node : target->second.nodes) {
        AddKeys(node, TrackChannel::kTranslation, std::span(keys->mPositionKeys, keys->mNumPositionKeys));
        AddKeys(node, TrackChannel::kRotation, std::span(keys->mRotationKeys, keys->mNumRotationKeys));
        AddKeys(node, TrackChannel::kScale, std::span(keys->mScalingKeys, keys->mNumScalingKeys));
      }
    }
    for (const aiMeshMorphAnim* keys :
         std::span(animation_.mMorphMeshChannels, animation_.mNumMorphMeshChannels)) {
      if (const auto target = targets.find(keys->mName.C_Str()); target != targets.end())
        AddWeights(*keys, target->second.morph_targets);
    }
  }

 private:
  /// Of keys at one time, the first counts.
  void AddKey(Track& track, double ticks, std::span<const float> value) const {
    const auto time =
        static_cast<float>(ticks / (animation_.mTicksPerSecond > 0 ? animation_.mTicksPerSecond : 1));
    if (!track.times.empty() && time == track.times.back()) return;
    track.times.push_back(time);
    track.values.insert(track.values.end(), value.begin(), value.end());
  }

  void AddKeys(mesh::NodeIndex node, TrackChannel channel, const auto& keys) {
    Track track{static_cast<std::uint32_t>(node), channel};
    for (const auto& key : keys) AddKey(track, key.mTime, Components(key.mValue));
    if (!keys.empty()) clip_.tracks.push_back(std::move(track));
  }

  void AddWeights(const aiMeshMorphAnim& keys, std::span<const std::uint32_t> morph_targets) {
    std::map<unsigned, Track> tracks;
    for (const aiMeshMorphKey& key : std::span(keys.mKeys, keys.mNumKeys)) {
      for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i)
        AddKey(tracks[key.mValues[i]], key.mTime, std::array{static_cast<float>(key.mWeights[i])});
    }
    for (auto& [shape, track] : tracks) {
      if (shape >= morph_targets.size()) continue;
      track.target = morph_targets[shape];
      track.channel = TrackChannel::kWeight;
      clip_.tracks.push_back(std::move(track));
    }
  }

  const aiAnimation& animation_;
  mesh::SourceClip& clip_;
};

void StartAtFirstKey(mesh::SourceClip& clip) {
  const float start = std::ranges::min_element(clip.tracks, {}, [](const Track& track) {
                        return track.times.front();
                      })->times.front();
  for (Track& track : clip.tracks) {
    for (float& time : track.times) time -= start;
  }
}

}  // namespace

std::set<std::string_view> AnimatedNodes(const aiScene& scene) {
  std::set<std::string_view> names;
  for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
    for (const aiNodeAnim* keys : std::span(animation->mChannels, animation->mNumChannels))
      names.insert(keys->mNodeName.C_Str());
  }
  return names;
}

Status ReadClips(const aiScene& scene, const ClipTargets& targets, Timelines timelines,
                 mesh::ModelBuilder& model) {
  std::vector<mesh::SourceClip> clips(timelines == Timelines::kShared ? 1 : 0);
  for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
    if (timelines == Timelines::kSeparate) clips.push_back({animation->mName.C_Str()});
    ClipReader(*animation, clips.back()).Read(targets);
  }
  for (mesh::SourceClip& clip : clips) {
    if (clip.tracks.empty()) continue;
    StartAtFirstKey(clip);
    GALLEY_TRY(model.AddClip(std::move(clip)));
  }
  return {};
}

}  // namespace galley::assimp
