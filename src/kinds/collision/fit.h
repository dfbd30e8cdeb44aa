// Turns canonical collision into shapes. The cooker and the bakes both come here, so they get the same ones.
#pragma once

#include <map>

#include "galley/job.h"
#include "kinds/collision/canonical.h"
#include "kinds/collision/shape.h"

namespace galley::collision {

/// Raise this whenever the same canonical data would give other shapes. It is the cooker's version, and part
/// of the key of each bake.
inline constexpr std::uint32_t kFitVersion = 1;

/// A way in which a piece's shapes are not what its artist asked for.
enum class Departure : std::uint8_t { kEmpty, kConcave, kReduced, kNotABox, kNotASphere, kNotACapsule };

struct FittedShapes {
  std::vector<Shape> shapes;                                 ///< In the order of their pieces.
  std::map<Departure, std::vector<std::string>> departures;  ///< The names of the pieces that each befell.
};

/// It fails only if the job is cancelled.
Result<FittedShapes> FitShapes(const CanonicalCollision& collision, JobContext& context);

/// Gives one warning or note for each kind of departure.
void ReportDepartures(const FittedShapes& fitted, JobContext& context);

}  // namespace galley::collision
