// Moves clips from the skeleton of their own file to another whose joints have the same names, apart from
// a namespace.
#pragma once

#include "geometry/trs.h"
#include "kinds/animation/canonical.h"

namespace galley::mesh {

/// Each matched joint goes where its own file puts it in model space, though the two files have different
/// joints above it, or keep their unit in different joints' scales. The skeletons must outlive it.
class Rebinding {
 public:
  Rebinding(const CanonicalSkeleton& own, const CanonicalSkeleton& other);

  bool Matches(const Track& track) const;
  bool MatchesAnything() const;

  /// The matched joints whose nearest matched ancestor is not above them in the other skeleton.
  const std::vector<std::string>& Misplaced() const { return misplaced_; }

  /// Without the tracks that match nothing. A matched joint with no track keeps its own file's rest.
  CanonicalClip Apply(CanonicalClip clip) const;

 private:
  struct Match {
    std::uint32_t joint = 0;
    Affine above;     ///< From the space of its own parent to that of the other's.
    double size = 1;  ///< At rest in model space: the other's over its own.
  };

  Affine ParentChange(std::uint32_t own_joint, std::uint32_t other_joint);
  void Convert(Track& track) const;

  const CanonicalSkeleton& own_;
  const CanonicalSkeleton& other_;
  std::vector<std::optional<Match>> joints_;
  std::vector<std::optional<std::uint32_t>> weights_;
  std::vector<std::string> misplaced_;
};

}  // namespace galley::mesh
