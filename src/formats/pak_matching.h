// Decides which of the mounted paks belong together.
//
// Each main.pak that is mounted starts a build, and the patches for main carry that build forward. The newest
// of these files records the content of every other group. A group is used only if its paks have that
// content, or reach it through the group's own patches. Paks may be mounted in any order, so those that are
// not used are kept, and the decision is made again after each mount.
#pragma once

#include <vector>

#include "formats/layer.h"

namespace galley {

/// A main.pak, and then the patches for main in the order in which they apply to it.
using MainChain = std::vector<Layer>;

/// A pak or patch that is mounted but not used.
struct UnusedPak {
  enum class Reason : std::uint8_t {
    kMismatched,   ///< It is of another build, or its group lacks a patch.
    kGroupAbsent,  ///< It is a patch for a group that is not installed.
    kNotNeeded,    ///< It fits an earlier or a later state of the build.
  };

  Reason reason = Reason::kMismatched;
  std::string path;
  std::string group;
  Error error;  ///< Names the file, and says why it is not used.

  /// A folder may still hold the patches of a group that was uninstalled. So a patch without its group is
  /// only a fault if it was mounted by its own name.
  bool IsFault(bool was_named) const {
    return reason == Reason::kMismatched || (reason == Reason::kGroupAbsent && was_named);
  }
};

struct MatchedPaks {
  std::vector<Layer> layers;  ///< Sort them stably by `order` to put each above all that it overlays.
  std::vector<UnusedPak> unused;
};

/// `builds` are in the order of mounting. `others` are the later parts of main, and the paks and patches of
/// all other groups.
MatchedPaks MatchPaks(std::span<const MainChain> builds, std::span<const Layer> others);

/// The first eight digits of a build hash or a content hash, for a message.
std::string ShortName(const Hash& state);

}  // namespace galley
