#include "galley/skeleton_view.h"

#include <algorithm>
#include <cassert>

#include "formats/record_table.h"
#include "formats/skeleton/skeleton_layout.h"

namespace galley {
namespace {

skeleton_layout::Joint JointRecord(ByteSpan bytes, std::size_t index) {
  return LoadAt<skeleton_layout::Joint>(bytes, skeleton_layout::JointOffset(index));
}

skeleton_layout::Weight WeightRecord(ByteSpan bytes, std::size_t joint_count, std::size_t index) {
  return LoadAt<skeleton_layout::Weight>(bytes, skeleton_layout::WeightOffset(joint_count, index));
}

property_layout::Table JointPropertyTable(ByteSpan bytes) {
  const auto header = LoadAt<skeleton_layout::Header>(bytes, 0);
  if (header.tag.version == skeleton_layout::kVersionWithoutProperties) return {};
  return LoadAt<property_layout::Table>(bytes, skeleton_layout::PropertiesOffset(header));
}

Matrix3x4 JointMatrix(const JointTransform& joint) {
  const auto [x, y, z, w] = joint.rotation;
  const auto [sx, sy, sz] = joint.scale;
  const auto [tx, ty, tz] = joint.translation;
  return {(1 - 2 * (y * y + z * z)) * sx, 2 * (x * y - z * w) * sy,       2 * (x * z + y * w) * sz,       tx,
          2 * (x * y + z * w) * sx,       (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z - x * w) * sz,       ty,
          2 * (x * z - y * w) * sx,       2 * (y * z + x * w) * sy,       (1 - 2 * (x * x + y * y)) * sz, tz};
}

Matrix3x4 WithinParent(const Matrix3x4& parent, const Matrix3x4& local) {
  Matrix3x4 product;
  for (std::size_t row = 0; row < product.size(); row += 4) {
    for (std::size_t i = 0; i < 4; ++i)
      product[row + i] =
          parent[row] * local[i] + parent[row + 1] * local[4 + i] + parent[row + 2] * local[8 + i];
    product[row + 3] += parent[row + 3];
  }
  return product;
}

}  // namespace

Result<SkeletonView> SkeletonView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<skeleton_layout::Header>(bytes, "skeleton"));
  bool is_valid = header.space.IsValid() && skeleton_layout::NamesOffset(header) <= bytes.size() &&
                  property_layout::IsValid(bytes, JointPropertyTable(bytes), header.joint_count);
  for (std::uint32_t i = 0; is_valid && i < header.joint_count; ++i) {
    const skeleton_layout::Joint joint = JointRecord(bytes, i);
    is_valid = InBounds(joint.name.offset, joint.name.size, bytes.size()) &&
               (joint.parent < i || joint.parent == skeleton_layout::kNoParent);
  }
  for (std::uint32_t i = 0; is_valid && i < header.weight_count; ++i) {
    const skeleton_layout::Name name = WeightRecord(bytes, header.joint_count, i).name;
    is_valid = InBounds(name.offset, name.size, bytes.size());
  }
  if (!is_valid) return DamagedFile("skeleton");
  return SkeletonView(bytes, header.joint_count, header.weight_count);
}

Space SkeletonView::GetSpace() const {
  return LoadAt<skeleton_layout::Header>(bytes_, 0).space;
}

SkeletonJoint SkeletonView::Joint(std::uint32_t index) const {
  assert(index < JointCount());
  const skeleton_layout::Joint joint = JointRecord(bytes_, index);
  const property_layout::Table properties = JointPropertyTable(bytes_);
  return {AsText(bytes_.subspan(joint.name.offset, joint.name.size)),
          joint.parent == skeleton_layout::kNoParent ? std::nullopt : std::optional(joint.parent),
          joint.rest,
          {bytes_, properties.offset, properties.count, index}};
}

std::optional<std::uint32_t> SkeletonView::FindJoint(std::string_view name) const {
  for (std::uint32_t i = 0; i < joint_count_; ++i) {
    if (Joint(i).name == name) return i;
  }
  return std::nullopt;
}

SkeletonWeight SkeletonView::Weight(std::uint32_t index) const {
  assert(index < WeightCount());
  const skeleton_layout::Weight weight = WeightRecord(bytes_, joint_count_, index);
  return {AsText(bytes_.subspan(weight.name.offset, weight.name.size)), weight.rest};
}

std::optional<std::uint32_t> SkeletonView::FindWeight(std::string_view name) const {
  for (std::uint32_t i = 0; i < weight_count_; ++i) {
    if (Weight(i).name == name) return i;
  }
  return std::nullopt;
}

void SkeletonView::RestPose(std::span<JointTransform> joints, std::span<float> weights) const {
  for (std::size_t i = 0; i < std::min<std::size_t>(joint_count_, joints.size()); ++i)
    joints[i] = JointRecord(bytes_, i).rest;
  for (std::size_t i = 0; i < std::min<std::size_t>(weight_count_, weights.size()); ++i)
    weights[i] = WeightRecord(bytes_, joint_count_, i).rest;
}

void SkeletonView::ToModelSpace(std::span<const JointTransform> pose, std::span<Matrix3x4> model) const {
  const auto count = std::min<std::size_t>({joint_count_, pose.size(), model.size()});
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t parent = JointRecord(bytes_, i).parent;
    const Matrix3x4 local = JointMatrix(pose[i]);
    model[i] = parent == skeleton_layout::kNoParent ? local : WithinParent(model[parent], local);
  }
}

}  // namespace galley
