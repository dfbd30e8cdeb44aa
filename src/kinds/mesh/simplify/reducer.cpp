#include "kinds/mesh/simplify/reducer.h"

#include "kinds/mesh/simplify/pricing.h"

namespace galley::mesh {
namespace {

constexpr std::size_t kPointsInCell = 16384;
constexpr std::size_t kPointsEstimatedAtOnce = 4096;

/// How closely the rounds keep to the order of the costs.
struct Pace {
  std::size_t fewest_tried;  ///< A round tries at least one point in this many,
  std::size_t most_tried;    ///< and at most one in this many.
  float slack;               ///< A collapse may cost this many times the highest estimate of its round.
  double turnover;           ///< Costs are estimated again once this many triangles have gone for each left.
  Search search;
};

constexpr Pace kCarefulPace{64, 6, 1, 2.0 / 3, Search::kCheapest};

/// While a mesh fills several cells, its errors are too small to be worth the same care.
constexpr Pace kQuickPace{24, 3, 1.6F, 4.0 / 3, Search::kFirstThatFits};

const Pace& PaceFor(std::size_t points) {
  return points > kPointsInCell ? kQuickPace : kCarefulPace;
}

/// The cost at which a round stops is read from a sample of about this many points.
constexpr std::size_t kPointsSampled = 1024;

/// A rank is a cost, whose bits sort as it does, and then 32 bits that break ties.
std::uint64_t HighestRankAt(float cost) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(cost)} << 32 | 0xffffffffU;
}

float CostOfRank(std::uint64_t rank) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(rank >> 32));
}

/// Calls `visit` with each point. A point's triangles are a linked list, which in a large mesh waits for
/// memory at every link. So the lists of several points are first walked abreast, which overlaps those waits.
void VisitFetched(const WorkingMesh& mesh, std::span<const std::uint32_t> points, const auto& visit) {
  constexpr std::size_t kAbreast = 32;
  constexpr int kMostLinks = 12;
  for (std::size_t first = 0; first < points.size(); first += kAbreast) {
    const std::span<const std::uint32_t> batch =
        points.subspan(first, std::min(kAbreast, points.size() - first));
    std::array<std::uint32_t, kAbreast> corners{};
    std::size_t count = 0;
    for (const std::uint32_t point : batch) {
      corners[count] = mesh.points[point].first_corner;
      count += corners[count] != kNoIndex ? 1 : 0;
    }
    for (int link = 0; link < kMostLinks; ++link) {
      const std::size_t walking = std::exchange(count, 0);
      for (std::size_t i = 0; i < walking; ++i) {
        // The read is volatile, so that the compiler keeps it although nothing uses what it finds.
        const volatile std::uint32_t& next = mesh.triangles[corners[i] / 4].next[corners[i] % 4];
        corners[count] = next;
        count += corners[count] != kNoIndex ? 1 : 0;
      }
    }
    for (const std::uint32_t point : batch) visit(point);
  }
}

}  // namespace

struct Reducer::Tally {
  std::size_t tried = 0;
  std::size_t removed = 0;
  float cost = 0;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> put_off;  ///< Ranks and points.
};

Reducer::Reducer(WorkingMesh& mesh, bool locks_borders, const Threads& threads)
    : mesh_(mesh), threads_(threads), costs_(mesh.points.size(), kNever) {
  const auto start_points = [&](std::size_t first, std::size_t end) {
    Fan fan(mesh);
    for (auto point = static_cast<std::uint32_t>(first); point < end; ++point) {
      // A point with too many triangles to look at may be on a border.
      const bool is_gathered = fan.Gather(point);
      const bool may_be_open = !is_gathered || fan.StartQuadric();
      mesh.points[point].is_locked = locks_borders && may_be_open;
      if (is_gathered && !mesh.points[point].is_locked) costs_[point] = LeastCost(fan);
    }
  };
  threads.Both(
      [&] { threads.ForRuns(costs_.size(), kPointsEstimatedAtOnce, start_points); },
      [&] {
        pieces_.emplace(mesh);
        live_ = static_cast<std::size_t>(std::ranges::count_if(mesh.triangles, &WorkingTriangle::IsLive));
      });
  live_at_estimate_ = live_;
  movable_.reserve(costs_.size());
  for (std::uint32_t point = 0; point < costs_.size(); ++point) {
    if (!mesh.points[point].is_locked) movable_.push_back(point);
  }
}

void Reducer::Estimate() {
  std::erase_if(movable_, [&](std::uint32_t point) { return mesh_.points[point].first_corner == kNoIndex; });
  threads_.ForRuns(movable_.size(), kPointsEstimatedAtOnce, [&](std::size_t first, std::size_t end) {
    Fan fan(mesh_);
    VisitFetched(mesh_, std::span(movable_).subspan(first, end - first),
                 [&](std::uint32_t point) { costs_[point] = fan.Gather(point) ? LeastCost(fan) : kNever; });
  });
  live_at_estimate_ = live_;
  pieces_->Refresh();
}

std::uint64_t Reducer::RankOf(std::uint32_t point) const {
  return HighestRankAt(costs_[point]) - std::uint32_t{point * 0x9e3779b1U};
}

std::uint64_t Reducer::LastRankOfRound(std::size_t surplus, float most) const {
  if (movable_.empty()) return HighestRankAt(most);
  const std::size_t count = movable_.size();
  std::vector<std::uint64_t> ranks(std::min(count, kPointsSampled));
  for (std::size_t i = 0; i < ranks.size(); ++i)
    ranks[i] = RankOf(movable_[count <= kPointsSampled ? i : i * std::uint64_t{2654435761} % count]);
  // A collapse removes two triangles, and not every point that is tried collapses.
  const Pace& pace = PaceFor(count);
  const std::size_t wanted = std::clamp(surplus / 2, count / pace.fewest_tried, count / pace.most_tried);
  const auto last = ranks.begin() + static_cast<std::ptrdiff_t>(wanted * ranks.size() / count);
  std::ranges::nth_element(ranks, last);
  return std::min(*last, HighestRankAt(most));
}

void Reducer::TryPoint(Fan& fan, float most, Tally& tally) {
  const Offer offer = BestOffer(fan, most, PaceFor(movable_.size()).search);
  if (offer.cost > most) {
    costs_[fan.Hub()] = offer.cost;
    return;
  }
  tally.removed += fan.Collapse(offer.target, offer.drift);
  tally.cost = std::max(tally.cost, offer.cost);
  costs_[fan.Hub()] = kNever;
}

bool Reducer::RunRound(std::size_t triangles, float most) {
  const std::uint64_t last_rank = LastRankOfRound(live_ - triangles, most);
  const float allowed =
      std::min(std::max(CostOfRank(last_rank) * PaceFor(movable_.size()).slack, cost_), most);
  const Pieces::Dropped dropped = pieces_->Drop(allowed, live_ - triangles);
  live_ -= dropped.triangles;
  cost_ = std::max(cost_, dropped.cost);
  if (dropped.triangles > 0) return true;

  std::vector<Tally> cells(movable_.size() / kPointsInCell + 1);
  threads_.ForRuns(movable_.size(), kPointsInCell, [&](std::size_t first, std::size_t end) {
    Tally tally;
    Fan fan(mesh_);
    const auto is_own = [&](std::uint32_t point) {
      return point >= movable_[first] && point <= movable_[end - 1];
    };
    const auto is_within = [&](const Spoke& spoke) { return is_own(spoke.ends[0]) && is_own(spoke.ends[1]); };
    std::vector<std::uint32_t> chosen;
    std::ranges::copy_if(std::span(movable_).subspan(first, end - first), std::back_inserter(chosen),
                         [&](std::uint32_t point) { return RankOf(point) <= last_rank; });
    tally.tried = chosen.size();
    VisitFetched(mesh_, chosen, [&](std::uint32_t point) {
      if (movable_.size() > kPointsInCell && fan.Gather(point) &&
          std::ranges::all_of(fan.Spokes(), is_within)) {
        TryPoint(fan, allowed, tally);
      } else {
        tally.put_off.emplace_back(RankOf(point), point);
      }
    });
    cells[first / kPointsInCell] = std::move(tally);
  });

  Tally all;
  for (const Tally& cell : cells) {
    all.tried += cell.tried;
    all.removed += cell.removed;
    all.cost = std::max(all.cost, cell.cost);
    all.put_off.insert(all.put_off.end(), cell.put_off.begin(), cell.put_off.end());
  }
  std::ranges::sort(all.put_off);
  Fan fan(mesh_);
  for (const auto& [rank, point] : all.put_off) {
    if (live_ - all.removed <= triangles) break;
    if (fan.Gather(point)) {
      TryPoint(fan, allowed, all);
    } else {
      costs_[point] = kNever;
    }
  }
  live_ -= all.removed;
  cost_ = std::max(cost_, all.cost);
  return all.tried > 0;
}

void Reducer::Reduce(std::size_t triangles, float most) {
  // A point's cost can also fall when its neighbours collapse, which only a new estimate finds.
  bool is_stuck = false;
  while (live_ > triangles && !threads_.IsCancelled()) {
    const std::size_t gone = live_at_estimate_ - live_;
    if (is_stuck && gone * 50 <= live_) return;
    if (is_stuck ||
        static_cast<double>(gone) > static_cast<double>(live_) * PaceFor(movable_.size()).turnover)
      Estimate();
    is_stuck = !RunRound(triangles, most);
  }
}

}  // namespace galley::mesh
