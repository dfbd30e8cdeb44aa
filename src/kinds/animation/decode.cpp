#include "kinds/animation/decode.h"

#include "base/try.h"
#include "formats/animation/clip_reader.h"
#include "galley/clip_view.h"
#include "geometry/engine_space.h"
#include "kinds/animation/root_motion.h"

namespace galley {

Result<std::vector<animation::Curve>> animation::ReadCurves(ByteSpan cooked) {
  GALLEY_TRY(ClipView::Open(cooked));
  std::vector<Curve> curves;
  for (clip_layout::Reader reader(cooked); reader.Next();) {
    Curve curve{reader.GetChannel(), reader.Target(), reader.IsStepped()};
    std::uint32_t frame = reader.KeyCount() == 1 ? 0 : reader.KeysAround(0).from_frame;
    for (std::uint32_t key = 0; key < reader.KeyCount(); ++key) {
      if (key > 0) frame = reader.KeysAround(frame).to_frame;
      curve.times.push_back(reader.TimeOf(frame));
      curve.values.push_back(reader.ValueAt(curve.times.back(), frame));
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

Result<CanonicalClip> DecodeClip(ByteSpan cooked, const CanonicalSkeleton& skeleton) {
  GALLEY_ASSIGN(const ClipView view, ClipView::Open(cooked));
  if (view.JointCount() != skeleton.joints.size() || view.WeightCount() != skeleton.weights.size())
    return Invalid("the clip was cooked for another skeleton", "cook it again");
  GALLEY_ASSIGN(std::vector<animation::Curve> curves, animation::ReadCurves(cooked));
  CanonicalClip clip{skeleton, view.Duration()};
  animation::RootMotion motion{.joint = view.RootMotionJoint().value_or(0)};
  const Affine axes = FromSpace(view.GetSpace());
  for (animation::Curve& curve : curves) {
    ChangeAxes(curve, axes);
    if (IsMotion(curve.channel)) {
      motion.curves.push_back(std::move(curve));
    } else {
      clip.tracks.push_back(ToTrack(curve));
    }
  }
  if (!motion.curves.empty()) RestoreRootMotion(clip, motion);

  // glTF has no duration but that of its longest track.
  const auto longest =
      std::ranges::max_element(clip.tracks, {}, [](const Track& track) { return track.times.back(); });
  if (longest != clip.tracks.end()) HoldUntil(*longest, clip.duration);
  return clip;
}

void HoldUntil(Track& track, float time) {
  if (track.times.back() >= time) return;
  const std::vector<float> last(track.values.end() - static_cast<std::ptrdiff_t>(ComponentsOf(track.channel)),
                                track.values.end());
  track.times.push_back(time);
  track.values.insert(track.values.end(), last.begin(), last.end());
}

}  // namespace galley
