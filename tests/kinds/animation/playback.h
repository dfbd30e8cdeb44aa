// Cooks clips, and plays their sources from glTF's own formulas, sharing no interpolation with the cook.
#pragma once

#include "galley/clip_view.h"
#include "galley/settings.h"
#include "geometry/trs.h"
#include "kinds/animation/canonical.h"

namespace galley::test {

struct CookedClip {
  Bytes skeleton;
  Bytes clip;
  std::vector<std::string> warnings;
};

Result<CookedClip> TryCookClip(const CanonicalClip& clip, const Settings& settings = {});
CookedClip CookClip(const CanonicalClip& clip, const Settings& settings = {});

struct Played {
  std::vector<Affine> joints;  ///< In model space.
  std::vector<float> weights;
};

Played PlaySource(const CanonicalClip& clip, float time);

/// With its root motion applied.
Played PlayCooked(const CookedClip& cooked, float time);

/// The furthest apart that they put a joint, or a point `distance` metres from it, or a weight.
double Gap(const Played& source, const Played& other, double distance = 1);

/// The largest Gap at every key, just before it, and at `between` other times.
double WorstGap(const CanonicalClip& clip, const CookedClip& cooked, int between, double distance = 1);

/// A branching skeleton with tracks of every sort. The same for a seed on every system.
CanonicalClip RandomClip(std::uint32_t seed);

/// A chain of `count` joints named a, b, c..., each half a metre above the last.
CanonicalSkeleton ChainOfJoints(std::uint32_t count);

Float4 TurnAbout(Vector axis, double angle);

}  // namespace galley::test
