// A skeleton as importers write it, in canonical space.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/serial.h"
#include "galley/space.h"
#include "kinds/material/canonical.h"

namespace galley {

inline constexpr std::string_view kSkeletonKind = "skeleton";

/// A vertex names its joints in 16 bits.
inline constexpr std::size_t kMaxJoints = 65535;

struct CanonicalJoint {
  std::string name;                     ///< Unique within the skeleton.
  std::optional<std::uint32_t> parent;  ///< Always an earlier joint.
  JointTransform rest;                  ///< Within its parent.
  std::vector<CanonicalParameter> properties;
};

/// Drives the mesh's morph target of the same index.
struct CanonicalWeight {
  std::string name;
  float rest = 0;
  float reach = 0;  ///< The furthest that it moves a vertex, in metres, where the file has the mesh.
};

struct CanonicalSkeleton {
  std::vector<CanonicalJoint> joints;  ///< None if only morph targets move.
  std::vector<CanonicalWeight> weights;
};

void Fields(auto& visit, Is<CanonicalJoint> auto& joint) {
  visit(joint.name, joint.parent, joint.rest, joint.properties);
}

void Fields(auto& visit, Is<CanonicalWeight> auto& weight) {
  visit(weight.name, weight.rest, weight.reach);
}

void Fields(auto& visit, Is<CanonicalSkeleton> auto& skeleton) {
  visit(skeleton.joints, skeleton.weights);
}

}  // namespace galley
