// What the runtime knows of each asset and request. All of it is guarded by the core's mutex.
#pragma once

#include <chrono>
#include <limits>

#include "galley/asset_manager.h"
#include "runtime/heap.h"
#include "runtime/step.h"

namespace galley::runtime {

using Clock = std::chrono::steady_clock;

struct Slot;
struct Owner;

/// The most that anything asks of an asset, directly or through what refers to it.
struct Demand {
  static constexpr float kUrgent = std::numeric_limits<float>::max();

  float priority = 0;  ///< Zero if nothing wants it.
  std::uint32_t finest = kMaxSlices;
  bool is_required = false;
  bool is_whole = false;  ///< Every slice at once, and none shed.

  bool IsWanted() const { return priority > 0; }
  /// Whether all that `other` would protect from eviction or shedding, this does.
  bool Protects(const Demand& other) const {
    return IsWanted() >= other.IsWanted() && is_required >= other.is_required && is_whole >= other.is_whole;
  }

  void Add(const Demand& other) {
    *this = {std::max(priority, other.priority), std::min(finest, other.finest),
             is_required || other.is_required, is_whole || other.is_whole};
  }
  friend bool operator==(const Demand&, const Demand&) = default;
};

/// Why an asset is not to be had. Making one does not allocate: the words come when someone asks.
struct Fault {
  enum class Cause : std::uint8_t {
    kNone,
    kSkipped,
    kUnlisted,
    kCycle,
    kTablesFull,
    kTooBig,
    kNoRoomToReload,
    kError
  };

  Cause cause = Cause::kNone;
  AssetId culprit;  ///< The asset itself, or one that it needs.
  std::shared_ptr<const Error> error;

  explicit operator bool() const { return cause != Cause::kNone; }
};

/// One request: a handle and its copies, or a lease.
struct Ticket {
  Slot* slot = nullptr;
  Owner* owner = nullptr;
  std::uint32_t references = 1;
  int waiters = 0;
  Demand demand;
  AssetCallback callback;
  std::uint32_t events = 0;  ///< A bit for each that the callback has yet to hear of.
  CallSite site;
  Link<Ticket> in_slot;
  Link<Ticket> in_owner;
  Link<Ticket> in_callbacks;
  Ticket* next_lease = nullptr;
};

struct Owner {
  std::array<char, 64> name{};
  List<Ticket, &Ticket::in_owner> leases;
};

/// A reference, which holds its target for as long as the version that makes it.
struct Edge {
  Version* user = nullptr;
  Slot* target = nullptr;
  Link<Edge> in_user;
  Link<Edge> in_target;
};

struct Version {
  Slot* slot = nullptr;
  Listing listing;
  Residency data;
  List<Edge, &Edge::in_user> edges;
  std::uint32_t linked = 0;   ///< How many of its references have an edge yet.
  std::uint32_t awaited = 0;  ///< How many of those are not live yet.
};

/// An asset that is wanted, or was. Only `live` is ever seen by a game, and all that it refers to is live
/// too.
struct Slot {
  AssetId id;
  Pool* pool = nullptr;
  Version* live = nullptr;
  Version* next = nullptr;  ///< On its way: the first version, or a reload.
  Step* step = nullptr;
  Fault fault;
  Demand demand;
  List<Ticket, &Ticket::in_slot> tickets;
  List<Edge, &Edge::in_target> users;

  std::uint32_t revision = 0;
  std::uint64_t checked_epoch = 0;  ///< Of the layers that it was last compared with.
  std::uint64_t visit = 0;          ///< Marks it within one walk of the graph.
  std::int64_t arrival = 0;         ///< Among equals, the first asked for is the first read.
  Clock::time_point released_at;
  Frame released_in = 0;
  bool has_no_grace = false;  ///< It is in the graph's list of the expired, or would be if nothing wanted it.

  std::uint32_t place_in_waiting = kNotInHeap;
  std::uint32_t place_in_victims = kNotInHeap;
  Link<Slot> in_unsettled;
  Link<Slot> in_outdated;
  Link<Slot> in_linking;
  Link<Slot> in_complete;
  Link<Slot> in_cramped;
  Link<Slot> in_idle;
  Slot* next_by_id = nullptr;

  Version* Newest() const { return next != nullptr ? next : live; }
};
using IdleList = List<Slot, &Slot::in_idle>;

struct Pool {
  Pool(MemoryPool pool, Allocator& allocator, std::size_t capacity)
      : kinds(std::move(pool.kinds)),
        usage{std::min(pool.budget, kNoLimit)},
        waiting(allocator, capacity),
        victims(allocator, capacity) {}

  /// Detail and optional assets leave an eighth free, so that a required asset seldom waits for room.
  ByteSize SoftLimit() const { return {usage.budget.bytes - usage.budget.bytes / 8}; }

  /// What it will use once all that is on its way out has gone.
  ByteSize Staying() const { return {usage.used.bytes - leaving.bytes}; }

  std::vector<std::string> kinds;
  PoolUsage usage;
  ByteSize leaving;
  ByteSize promised;  ///< To those whom the streamer has set aside.
  std::uint32_t steps = 0;
  Heap<Slot, &Slot::place_in_waiting> waiting;  ///< For a step.
  Heap<Slot, &Slot::place_in_victims> victims;  ///< Wanted, but able to give up memory.
  IdleList idle;                                ///< Unwanted, oldest first.
};

}  // namespace galley::runtime
