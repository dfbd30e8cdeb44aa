#include "galley/clip_view.h"

#include "formats/animation/clip_reader.h"
#include "formats/record_table.h"

namespace galley {
namespace {

clip_layout::Header ClipHeader(ByteSpan bytes) {
  return LoadAt<clip_layout::Header>(bytes, 0);
}

bool IsValidClip(ByteSpan bytes, const clip_layout::Header& header) {
  if (!header.space.IsValid() || !std::isfinite(header.duration) || header.duration < 0 ||
      header.frame_count == 0 || header.frame_count > clip_layout::kMaxFrames ||
      header.TracksOffset() > bytes.size() ||
      (header.motion_joint != clip_layout::kNoJoint && header.motion_joint >= header.joint_count))
    return false;
  clip_layout::Reader reader(bytes);
  for (std::uint32_t frame = 0; header.frame_rate == 0 && frame < header.frame_count; ++frame) {
    const float time = reader.TimeOf(frame);
    if (!std::isfinite(time) || (frame == 0 ? time < 0 : time <= reader.TimeOf(frame - 1))) return false;
  }
  while (reader.Next()) {
    if (!reader.IsValid()) return false;
  }
  return reader.BytesRead() == bytes.size();
}

template <std::size_t Size>
void StoreFloats(const clip_math::Value& value, std::array<float, Size>& floats) {
  for (std::size_t i = 0; i < Size; ++i) floats[i] = static_cast<float>(value[i]);
}

void StoreChannel(clip_layout::Channel channel, const clip_math::Value& value, JointTransform& joint) {
  if (IsRotation(channel)) return StoreFloats(value, joint.rotation);
  StoreFloats(value, channel == clip_layout::Channel::kScale ? joint.scale : joint.translation);
}

}  // namespace

Result<ClipView> ClipView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<clip_layout::Header>(bytes, "clip"));
  if (!IsValidClip(bytes, header)) return DamagedFile("clip");
  return ClipView(bytes);
}

Space ClipView::GetSpace() const {
  return ClipHeader(bytes_).space;
}

float ClipView::Duration() const {
  return ClipHeader(bytes_).duration;
}

std::uint32_t ClipView::JointCount() const {
  return ClipHeader(bytes_).joint_count;
}

std::uint32_t ClipView::WeightCount() const {
  return ClipHeader(bytes_).weight_count;
}

void ClipView::Sample(float time, std::span<JointTransform> joints, std::span<float> weights) const {
  clip_layout::Reader reader(bytes_);
  const std::uint32_t frame = reader.FrameAt(time);
  while (reader.Next()) {
    const clip_layout::Channel channel = reader.GetChannel();
    const bool is_weight = channel == clip_layout::Channel::kWeight;
    if (IsMotion(channel) || reader.Target() >= (is_weight ? weights.size() : joints.size())) continue;
    const clip_math::Value value = reader.ValueAt(time, frame);
    if (is_weight) {
      weights[reader.Target()] = static_cast<float>(value[0]);
    } else {
      StoreChannel(channel, value, joints[reader.Target()]);
    }
  }
}

std::optional<std::uint32_t> ClipView::RootMotionJoint() const {
  const std::uint32_t joint = ClipHeader(bytes_).motion_joint;
  return joint == clip_layout::kNoJoint ? std::nullopt : std::optional(joint);
}

JointTransform ClipView::RootMotion(float time) const {
  JointTransform motion;
  clip_layout::Reader reader(bytes_);
  const std::uint32_t frame = reader.FrameAt(time);
  while (reader.Next() && IsMotion(reader.GetChannel()))
    StoreChannel(reader.GetChannel(), reader.ValueAt(time, frame), motion);
  return motion;
}

}  // namespace galley
