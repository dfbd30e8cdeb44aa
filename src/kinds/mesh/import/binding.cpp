#include "kinds/mesh/import/binding.h"

#include <fmt/core.h>

#include "base/try.h"

namespace galley::mesh {
namespace {

/// Files store each skin's matrices apart, so one binding comes with several roundings.
bool IsSameBinding(const Matrix3x4& a, const Matrix3x4& b) {
  float size = 0;
  for (const float number : a) size = std::max(size, std::abs(number));
  return std::ranges::equal(a, b, [&](float x, float y) { return std::abs(x - y) <= size * 2e-6F; });
}

/// The one that, when the skin is placed by it, leaves the others nearest to where they rest. A root may have
/// been turned since the skin was bound. A joint that rests shrunk is never chosen, however many do, because
/// the vertices would be stored tiny, and the other joints would magnify their rounding.
std::size_t MostTypicalJoint(const SourceSkin& skin, std::span<const Affine> worlds) {
  const std::size_t step = 1 + skin.joints.size() / 64;
  const auto bake_by = [&](std::size_t i) { return worlds[IndexOf(skin.joints[i])] * skin.inverse_binds[i]; };
  const auto size_by = [&](std::size_t i) {
    const Affine bake = bake_by(i);
    return FitsFloat(bake) ? Length(bake.x) + Length(bake.y) + Length(bake.z) : 0;
  };
  std::vector<double> sizes;
  for (std::size_t i = 0; i < skin.joints.size(); i += step) sizes.push_back(size_by(i));
  std::ranges::sort(sizes);
  // A few joints that move no vertex may have any matrix, so the very largest do not count.
  const double shrunk = sizes[sizes.size() * 9 / 10] / 8;

  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < skin.joints.size(); i += step) {
    if (size_by(i) < shrunk) continue;
    const Affine bake = bake_by(i);
    double sum = 0;
    for (std::size_t other = 0; other < skin.joints.size(); other += step)
      sum += Length(bake.Point(skin.inverse_binds[other].Inverse().value_or(Affine()).origin) -
                    worlds[IndexOf(skin.joints[other])].origin);
    // Rounding does not decide it.
    if (!(sum + 1e-4 < least * 0.99)) continue;
    least = sum;
    best = i;
  }
  return best;
}

/// Keeps the heaviest, first.
void AddInfluence(VertexJoints& joints, VertexWeights& weights, std::uint16_t joint, float weight) {
  std::size_t at = 0;
  while (at + 1 < kMaxInfluences && weights[at] > 0 && joints[at] != joint) ++at;
  if (joints[at] == joint) weight += weights[at];
  if (weight <= weights[at]) return;
  for (; at > 0 && weights[at - 1] < weight; --at) {
    joints[at] = joints[at - 1];
    weights[at] = weights[at - 1];
  }
  joints[at] = joint;
  weights[at] = weight;
}

}  // namespace

Result<Affine> Binder::Bind(SourceSurface& source) {
  Surface& surface = source.surface;
  surface.joints.assign(surface.positions.size(), {});
  surface.weights.assign(surface.positions.size(), {});
  const SourceSkin* skin = source.skin ? &model_.skins[static_cast<std::size_t>(*source.skin)] : nullptr;
  const bool is_skinned = skin != nullptr && !skin->joints.empty();
  const Affine bake = is_skinned ? PlaceSkin(*skin) : worlds_[IndexOf(source.node)] * source.offset;
  const Affine unbake = bake.Inverse().value_or(Affine());

  std::vector<std::optional<std::uint16_t>> known(is_skinned ? skin->joints.size() : 0);
  std::vector<double> given(is_skinned ? surface.positions.size() : 0);
  for (const Influence& influence : std::exchange(source.influences, {})) {
    if (!is_skinned || !(influence.weight > 0) || !std::isfinite(influence.weight)) continue;
    std::optional<std::uint16_t>& binding = known[influence.joint];
    if (!binding) {
      GALLEY_ASSIGN(binding,
                    BindingOf(skin->joints[influence.joint], skin->inverse_binds[influence.joint] * unbake));
    }
    const float weight = std::min(influence.weight, 1e30F);
    AddInfluence(surface.joints[influence.vertex], surface.weights[influence.vertex], *binding, weight);
    given[influence.vertex] += weight;
  }

  std::optional<std::uint16_t> rigid;
  for (std::size_t vertex = 0; vertex < surface.weights.size(); ++vertex) {
    VertexWeights& weights = surface.weights[vertex];
    if (weights[0] == 0) {
      if (!rigid) {
        GALLEY_ASSIGN(rigid, RigidBinding(source, unbake));
      }
      AddInfluence(surface.joints[vertex], weights, *rigid, 1);
    }
    double sum = 0;
    for (const float weight : weights) sum += weight;
    if (is_skinned && given[vertex] > sum) lost_weight_ = std::max(lost_weight_, 1 - sum / given[vertex]);
    for (float& weight : weights) weight = static_cast<float>(weight / sum);
  }
  return bake;
}

/// Skins that share a joint are placed by it, so that the pieces of a posed character still fit together.
Affine Binder::PlaceSkin(const SourceSkin& skin) {
  const auto shared =
      std::ranges::find_if(skin.joints, [&](NodeIndex joint) { return bind_pose_.contains(joint); });
  const std::size_t first = shared != skin.joints.end()
                                ? static_cast<std::size_t>(shared - skin.joints.begin())
                                : MostTypicalJoint(skin, worlds_);
  const auto placed = bind_pose_.find(skin.joints[first]);
  Affine bake = (placed != bind_pose_.end() ? placed->second : worlds_[IndexOf(skin.joints[first])]) *
                skin.inverse_binds[first];
  if (!bake.Inverse()) bake = model_.space;
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    if (const std::optional<Affine> bind = skin.inverse_binds[i].Inverse())
      bind_pose_.emplace(skin.joints[i], bake * *bind);
  }
  return bake;
}

Result<std::uint16_t> Binder::RigidBinding(const SourceSurface& source, const Affine& unbake) {
  Affine to_joint = source.offset * unbake;
  for (std::optional<NodeIndex> node = source.node; node; node = model_.nodes[IndexOf(*node)].parent) {
    if (rig_.joint_of_node[IndexOf(*node)]) return BindingOf(*node, to_joint);
    to_joint = LocalTransformOf(model_.nodes[IndexOf(*node)]) * to_joint;
  }
  // Vertices whose weights are all broken, in a skin whose own node is outside the skeleton, follow the first
  // root.
  const auto root = std::ranges::find(rig_.joint_of_node, 0U) - rig_.joint_of_node.begin();
  return BindingOf(
      static_cast<NodeIndex>(root),
      worlds_[static_cast<std::size_t>(root)].Inverse().value_or(Affine()) * model_.space * to_joint);
}

/// `to_joint` gives the file's units, and the skeleton is in metres.
Result<std::uint16_t> Binder::BindingOf(NodeIndex joint, const Affine& to_joint) {
  const Affine inverse_bind = Affine::Scaling(unit_) * to_joint;
  if (!FitsFloat(inverse_bind))
    return Invalid("a joint's bind matrix is NaN or infinite", "bind the skin again, then export");
  const JointBinding binding{rig_.joint_of_node[IndexOf(joint)].value_or(0), ToRows(inverse_bind)};
  const auto [first, last] = bindings_of_joint_.equal_range(binding.joint);
  for (auto each = first; each != last; ++each) {
    if (IsSameBinding(bindings_[each->second].inverse_bind, binding.inverse_bind)) return each->second;
  }
  if (bindings_.size() == kMaxJoints)
    return Unsupported(fmt::format("the skins use more than {} joints", kMaxJoints),
                       "export the model as several");
  bindings_.push_back(binding);
  return bindings_of_joint_.emplace(binding.joint, static_cast<std::uint16_t>(bindings_.size() - 1))->second;
}

}  // namespace galley::mesh
