#include "kinds/skeleton/cooked.h"

#include <algorithm>

#include "base/try.h"
#include "formats/skeleton/skeleton_layout.h"
#include "galley/skeleton_view.h"
#include "geometry/engine_space.h"
#include "kinds/skeleton/properties.h"

namespace galley {

JointTransform WithAxes(const JointTransform& local, const Affine& axes) {
  const auto squared = [](Vector v) { return Vector{v.x * v.x, v.y * v.y, v.z * v.z}; };
  const Affine swaps{squared(axes.x), squared(axes.y), squared(axes.z)};
  return {Narrow(axes.Direction(Widen(local.translation))),
          Narrow(axes.Direction(Widen(local.rotation)) * (axes.Mirrors() ? -1 : 1), local.rotation[3]),
          Narrow(swaps.Direction(Widen(local.scale)))};
}

Status CheckSkeleton(const CanonicalSkeleton& skeleton) {
  if (skeleton.joints.size() > kMaxJoints || skeleton.weights.size() > kMaxJoints) {
    return Unsupported("the model has more than " + std::to_string(kMaxJoints) + " joints or morph targets",
                       "export it as several models");
  }
  for (std::size_t i = 0; i < skeleton.joints.size(); ++i) {
    if (const auto parent = skeleton.joints[i].parent; parent && *parent >= i)
      return Invalid("the joint \"" + skeleton.joints[i].name + "\" does not come after its parent");
  }
  return {};
}

Result<Bytes> CookSkeleton(const CanonicalSkeleton& skeleton, const Space& space) {
  GALLEY_TRY(CheckSkeleton(skeleton));
  skeleton_layout::Header header{.joint_count = static_cast<std::uint32_t>(skeleton.joints.size()),
                                 .weight_count = static_cast<std::uint32_t>(skeleton.weights.size()),
                                 .space = space};
  const bool has_properties = std::ranges::any_of(
      skeleton.joints, [](const CanonicalJoint& joint) { return !joint.properties.empty(); });
  if (!has_properties) header.tag.version = skeleton_layout::kVersionWithoutProperties;
  std::string names;
  const auto add_name = [&](const std::string& name) {
    const std::uint64_t at = skeleton_layout::NamesOffset(header) + names.size();
    names += name;
    return skeleton_layout::Name{static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(name.size())};
  };
  const Affine axes = ToSpace(space);
  ByteWriter writer;
  writer.Write(header);
  for (const CanonicalJoint& joint : skeleton.joints) {
    writer.Write(skeleton_layout::Joint{
        add_name(joint.name), joint.parent.value_or(skeleton_layout::kNoParent), WithAxes(joint.rest, axes)});
  }
  for (const CanonicalWeight& weight : skeleton.weights)
    writer.Write(skeleton_layout::Weight{add_name(weight.name), weight.rest});
  if (has_properties) writer.Write(property_layout::Table());
  writer.Append(AsBytes(names));
  if (has_properties) {
    writer.AlignTo(4);
    PropertyWriter properties(writer);
    for (std::uint32_t i = 0; i < header.joint_count; ++i) properties.Add(i, skeleton.joints[i].properties);
    writer.Overwrite(skeleton_layout::PropertiesOffset(header), properties.Finish());
  }
  header.file_size = static_cast<std::uint32_t>(writer.Size());
  writer.Overwrite(0, header);
  GALLEY_TRY(SkeletonView::Open(writer.View()));
  return writer.Take();
}

Result<CanonicalSkeleton> DecodeSkeleton(ByteSpan cooked) {
  GALLEY_ASSIGN(const SkeletonView view, SkeletonView::Open(cooked));
  const Affine axes = FromSpace(view.GetSpace());
  CanonicalSkeleton skeleton;
  for (std::uint32_t i = 0; i < view.JointCount(); ++i) {
    const SkeletonJoint joint = view.Joint(i);
    skeleton.joints.push_back({std::string(joint.name), joint.parent, WithAxes(joint.rest, axes)});
  }
  for (std::uint32_t i = 0; i < view.WeightCount(); ++i)
    skeleton.weights.push_back({std::string(view.Weight(i).name), view.Weight(i).rest});
  return skeleton;
}

}  // namespace galley
