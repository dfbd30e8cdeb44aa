// Collects what a reader meets in a model and cannot pass on, so that each cause is reported once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "galley/job.h"

namespace galley::mesh {

/// One reason why things in a source do not reach the game as they are. Declare each as a constant.
struct Omission {
  enum class Weight : std::uint8_t {
    kNote,     ///< The model most likely looks and moves as the artist meant.
    kWarning,  ///< The model most likely differs from what the artist saw.
  };

  Weight weight = Weight::kWarning;
  std::string_view message;  ///< The names follow it after a colon, as in "these maps are not read".
  std::string_view help;
};

inline constexpr Omission kLightsAndCameras{Omission::Weight::kNote,
                                            "lights and cameras are no part of a mesh, and are left out",
                                            "`galley place LEVEL --scene MODEL` makes actors of them"};

class Omissions {
 public:
  /// Records that `cause` applies to the thing called `name`. The text of `cause` must outlive this object.
  void Add(const Omission& cause, std::string_view name);

  /// Gives one diagnostic for each cause, with the first few of its names in sorted order.
  void Report(JobContext& context);

 private:
  struct Group {
    Omission cause;
    std::vector<std::string> names;
  };

  std::vector<Group> groups_;
};

}  // namespace galley::mesh
