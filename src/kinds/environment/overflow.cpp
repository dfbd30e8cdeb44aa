#include "kinds/environment/overflow.h"

#include <queue>

namespace galley::environment {
namespace {

/// Spreads one bright patch after another. The texels of a patch that are too bright give up their excess,
/// and a disc then grows around the centre of that excess until it has taken all of it.
class Spreader {
 public:
  explicit Spreader(Cube& cube)
      : cube_(cube),
        side_(cube.front().Size().width),
        is_reached_(std::size_t{kFaceCount} * side_ * side_),
        steps_left_(4 * is_reached_.size()) {}

  bool IsTooBright(Texel texel) { return std::ranges::max(At(texel)) > kBrightestTexel; }

  /// Returns false if some of the patch's light found no room.
  bool SpreadPatchAt(Texel start) {
    const Excess excess = TakeExcess(start);
    const auto is_farther = [](const Candidate& a, const Candidate& b) {
      return a.distance != b.distance ? a.distance > b.distance : a.index > b.index;
    };
    std::priority_queue<Candidate, std::vector<Candidate>, decltype(is_farther)> nearest(is_farther);
    const auto offer = [&](Texel texel) {
      const Direction direction = Unit(DirectionOf(CenterOf(texel, side_)));
      nearest.push({Distance(direction, excess.center), IndexOf(texel, side_), texel});
    };
    for (const Texel texel : reached_) offer(texel);

    // A disc grows through the discs before it. The count of steps bounds what very many of them can cost.
    double share_left = 1;
    for (; share_left > 0 && !nearest.empty() && steps_left_ > 0; --steps_left_) {
      const Texel texel = nearest.top().texel;
      nearest.pop();
      share_left -= Fill(texel, excess.energy, share_left);
      for (const Texel next : NeighborsOf(texel)) {
        if (Reach(next)) offer(next);
      }
    }
    for (const Texel texel : reached_) is_reached_[IndexOf(texel, side_)] = false;
    reached_.clear();
    return share_left <= 0;
  }

 private:
  using Energy = std::array<double, 3>;

  struct Excess {
    Energy energy{};
    Direction center{};
  };

  struct Candidate {
    float distance = 0;
    std::size_t index = 0;
    Texel texel;
  };

  Rgb& At(Texel texel) { return cube_[texel.face].Row(texel.y)[texel.x]; }

  /// Returns false if the texel had been reached already.
  bool Reach(Texel texel) {
    if (is_reached_[IndexOf(texel, side_)]) return false;
    is_reached_[IndexOf(texel, side_)] = true;
    reached_.push_back(texel);
    return true;
  }

  std::array<Texel, 4> NeighborsOf(Texel texel) const {
    const FacePoint center = CenterOf(texel, side_);
    const float step = 2 / static_cast<float>(side_);
    const auto moved = [&](float right, float down) {
      return TexelAt(DirectionOf({center.face, center.s + right, center.t + down}), side_);
    };
    return {moved(-step, 0), moved(step, 0), moved(0, -step), moved(0, step)};
  }

  /// Dims the texels that are too bright and are connected to `start`, and leaves them in `reached_`.
  Excess TakeExcess(Texel start) {
    Excess excess;
    std::array<double, 3> moment{};
    double total = 0;
    Reach(start);
    for (std::size_t done = 0; done < reached_.size();) {
      const Texel texel = reached_[done++];
      const FacePoint point = CenterOf(texel, side_);
      const Direction direction = Unit(DirectionOf(point));
      Rgb& light = At(texel);
      const double kept = double{kBrightestTexel} / std::ranges::max(light);
      const double weight = (1 - kept) * AreaOf(point) * (double{light[0]} + light[1] + light[2]);
      total += weight;
      for (std::size_t c = 0; c < 3; ++c) {
        excess.energy[c] += (1 - kept) * AreaOf(point) * light[c];
        moment[c] += weight * direction[c];
        light[c] = std::min(static_cast<float>(light[c] * kept), kBrightestTexel);
      }
      for (const Texel next : NeighborsOf(texel)) {
        if (IsTooBright(next)) Reach(next);
      }
    }
    for (std::size_t axis = 0; axis < 3; ++axis)
      excess.center[axis] = static_cast<float>(moment[axis] / total);
    return excess;
  }

  /// Gives a texel as much of `energy` as it has room for, up to the share `most`. Returns the share it took.
  double Fill(Texel texel, const Energy& energy, double most) {
    Rgb& light = At(texel);
    const double area = AreaOf(CenterOf(texel, side_));
    double share = most;
    for (std::size_t c = 0; c < 3; ++c) {
      if (energy[c] > 0) share = std::min(share, (double{kBrightestTexel} - light[c]) * area / energy[c]);
    }
    if (share <= 0 || IsTooBright(texel)) return 0;
    for (std::size_t c = 0; c < 3; ++c)
      light[c] = std::min(static_cast<float>(light[c] + share * energy[c] / area), kBrightestTexel);
    return share;
  }

  Cube& cube_;
  std::uint32_t side_;
  std::vector<bool> is_reached_;
  std::vector<Texel> reached_;
  std::size_t steps_left_;
};

}  // namespace

bool SpreadOverflow(Cube& cube) {
  const std::uint32_t side = cube.front().Size().width;
  Spreader spreader(cube);
  bool fits = true;
  for (std::uint32_t row = 0; row < kFaceCount * side; ++row) {
    for (Texel texel = {row / side, 0, row % side}; texel.x < side; ++texel.x) {
      if (spreader.IsTooBright(texel)) fits = spreader.SpreadPatchAt(texel) && fits;
    }
  }
  return fits;
}

}  // namespace galley::environment
