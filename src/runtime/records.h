// What the runtime knows of each asset and request. All of it is guarded by the core's mutex.
#pragma once

#include <chrono>
#include <limits>

#include "galley/asset_manager.h"
#include "runtime/heap.h"
#include "runtime/transfer.h"

namespace galley::runtime {

using Clock = std::chrono::steady_clock;

struct AssetEntry;
struct Owner;

/// How much an asset is wanted: the most that any request asks of it, directly or through an asset that
/// references it.
struct Demand {
  static constexpr float kUrgent = std::numeric_limits<float>::max();

  float priority = 0;  ///< Zero if nothing wants it.
  std::uint32_t finest = kMaxSlices;
  bool is_required = false;
  bool is_whole = false;  ///< True for Load: all slices are read at once, and none is shed.

  bool IsWanted() const { return priority > 0; }
  /// Returns whether this demand protects an asset from eviction and shedding at least as well as `other`
  /// does.
  bool Protects(const Demand& other) const {
    return IsWanted() >= other.IsWanted() && is_required >= other.is_required && is_whole >= other.is_whole;
  }

  void Add(const Demand& other) {
    *this = {std::max(priority, other.priority), std::min(finest, other.finest),
             is_required || other.is_required, is_whole || other.is_whole};
  }
  friend bool operator==(const Demand&, const Demand&) = default;
};

/// Why an asset could not be loaded. Making a fault does not allocate, because the message is written only
/// when someone asks for it.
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
struct Request {
  AssetEntry* entry = nullptr;
  Owner* owner = nullptr;
  std::uint32_t references = 1;
  int waiters = 0;
  Demand demand;
  AssetCallback callback;
  std::uint32_t events = 0;  ///< One bit for each AssetEvent that the callback has yet to be told of.
  CallSite site;
  Link<Request> in_entry;
  Link<Request> in_owner;
  Link<Request> in_callbacks;
  Request* next_lease = nullptr;
};

/// The record behind a LeaseOwner.
struct Owner {
  std::array<char, 64> name{};
  List<Request, &Request::in_owner> leases;
};

/// One asset's reference to another. It holds its target for as long as the version that makes it exists.
struct Edge {
  Version* user = nullptr;
  AssetEntry* target = nullptr;
  Link<Edge> in_user;
  Link<Edge> in_target;
};

/// One cooked version of an asset, and the part of it that is in memory.
struct Version {
  AssetEntry* entry = nullptr;
  Listing listing;
  Residency data;
  List<Edge, &Edge::in_user> edges;
  std::uint32_t linked = 0;   ///< How many of its references have an edge yet.
  std::uint32_t awaited = 0;  ///< How many of those are not live yet.
};

/// An asset that is wanted, or recently was. A game only ever sees the `live` version, and every asset that
/// the live version loads with is live too.
struct AssetEntry {
  AssetId id;
  Pool* pool = nullptr;
  Version* live = nullptr;
  Version* next = nullptr;  ///< The version that is loading: the first one, or a reload.
  Transfer* transfer = nullptr;
  Fault fault;
  Demand demand;
  List<Request, &Request::in_entry> requests;
  List<Edge, &Edge::in_target> users;

  std::uint32_t revision = 0;
  std::uint64_t checked_epoch = 0;  ///< The graph's epoch when this was last compared with the mounts.
  std::uint64_t visit = 0;          ///< Marks it within one walk of the graph.
  std::int64_t arrival = 0;         ///< Orders assets of equal rank: the first one asked for is read first.
  Clock::time_point released_at;
  Frame released_in = 0;
  bool has_no_grace = false;  ///< If true, the asset is freed as soon as nothing wants it.

  std::uint32_t place_in_waiting = kNotInHeap;
  std::uint32_t place_in_victims = kNotInHeap;
  Link<AssetEntry> in_unsettled;
  Link<AssetEntry> in_outdated;
  Link<AssetEntry> in_linking;
  Link<AssetEntry> in_complete;
  Link<AssetEntry> in_blocked_reloads;
  Link<AssetEntry> in_idle;
  AssetEntry* next_by_id = nullptr;

  Version* Newest() const { return next != nullptr ? next : live; }
};
using IdleList = List<AssetEntry, &AssetEntry::in_idle>;

struct Pool {
  Pool(MemoryPool pool, Allocator& allocator, std::size_t capacity)
      : kinds(std::move(pool.kinds)),
        usage{std::min(pool.budget, kNoLimit)},
        waiting(allocator, capacity),
        victims(allocator, capacity) {}

  /// The limit for detail and for optional assets. They leave an eighth of the budget free, so that a
  /// required asset seldom has to wait for room.
  ByteSize SoftLimit() const { return {usage.budget.bytes - usage.budget.bytes / 8}; }

  /// Returns what the pool will use once all the blocks that are leaving have been freed.
  ByteSize Staying() const { return {usage.used.bytes - leaving.bytes}; }

  std::vector<std::string> kinds;
  PoolUsage usage;
  ByteSize leaving;
  ByteSize promised;  ///< Room that is kept for the assets that the streamer has set aside.
  std::uint32_t transfers = 0;
  Heap<AssetEntry, &AssetEntry::place_in_waiting> waiting;  ///< Assets that need a transfer.
  Heap<AssetEntry, &AssetEntry::place_in_victims> victims;  ///< Wanted assets that can give up memory.
  IdleList idle;                                            ///< Assets that nothing wants, oldest first.
};

}  // namespace galley::runtime
