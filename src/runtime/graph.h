// Tracks the assets that are wanted and the references between them: how much each asset is wanted, and which
// of its versions is live. The core's lock guards all of it.
//
// A request only marks its asset as touched. Update later "settles" each touched asset: it works out the
// asset's demand from its requests and its users, and touches what the asset references in turn. It also
// "links" new versions, one reference at a time. A version is committed, and so goes live, once it has its
// first slices and everything that it references is live. All of this is done in small pieces, so that asking
// for a whole level does not make any one frame long.
#pragma once

#include "runtime/memory.h"

namespace galley::runtime {

/// Whether an asset counts as incomplete while a newer version of it is loading.
enum class Reloads : std::uint8_t { kIgnored, kAwaited };

class Graph {
 public:
  Graph(const RuntimeOptions& options, Memory& memory, const MountTable& mounts);

  const Table<AssetEntry>& Entries() const { return entries_; }
  const LayerStack& Mounted() const { return *layers_; }
  AssetEntry* Find(AssetId id) const;

  /// Returns the asset's entry, making one if there is none, or null if the table is full. The caller must
  /// then attach a request or an edge to it, and call Touch.
  AssetEntry* Obtain(const ListedAsset& listed);

  /// Marks the entry's demand as unknown. It is worked out again before anything is evicted.
  void Touch(AssetEntry& entry) { unsettled_.PushBack(entry); }

  /// Notes that one of the entry's holders now has this demand. If the change cannot make an eviction wrong,
  /// it is put off, because a game may make thousands of such changes each frame.
  void Touch(AssetEntry& entry, const Demand& demand) {
    entry.demand.Protects(demand) ? outdated_.PushBack(entry) : Touch(entry);
  }
  void Release(AssetEntry& entry);
  void RetryIfSkipped(AssetEntry& entry);
  /// Looks at one of the reloads that found no room, and begins it again if there is room now.
  void RetryOneReload();
  void WaiveGrace(AssetEntry& entry);

  /// Switches to the latest mounts and manifests. CompareOne then checks the assets against them, one at a
  /// time.
  void AdoptLayers();
  void Compare(AssetEntry& entry);

  /// Each of these does one small piece of work, and returns false if there was none to do.
  bool SettleOne() { return Settle(unsettled_.First()); }
  bool RefreshOne() { return Settle(outdated_.First()); }
  bool LinkOne();
  bool CompareOne();
  bool CommitOne() { return Commit(complete_.PopFront()); }
  bool SwapOne() { return Commit(swaps_.PopFront()); }
  bool SwapOneAwaited();  ///< Commits only a reload that a call of Load is waiting for.
  bool CollectOne(Clock::time_point released_before);

  /// Until the graph is settled, an asset that seems unwanted may in fact be wanted.
  bool IsSettled() const { return unsettled_.IsEmpty(); }
  bool HasWork() const;
  bool HasSwaps() const { return !swaps_.IsEmpty(); }
  bool IsCrowded() const;

  /// Drops the entry's versions, and those of every asset that references it. Any of them that is still
  /// wanted counts as skipped. The graph must be settled.
  void Evict(AssetEntry& entry);
  void EvictAll();

  /// Gives up on loading the entry's next version, or more detail for its live one.
  void Fail(AssetEntry& entry, const Fault& fault);

  /// Notes that a transfer has changed what `version` has in memory.
  void TakeData(Version& version);

  /// Puts the entry in its pool's `waiting` and `victims` queues, or takes it out, as its state requires.
  void Requeue(AssetEntry& entry);

  /// Searches a live asset and all that it references for one that lacks detail, or has a reload to wait for.
  /// Returns null if there is none.
  AssetEntry* FindIncomplete(AssetEntry& entry, Reloads reloads);

  void Notify(AssetEntry& entry, AssetEvent event);
  void Notify(Request& request, AssetEvent event);
  List<Request, &Request::in_callbacks>& Callbacks() { return callbacks_; }
  std::size_t CountCallbacks() const;

 private:
  bool Settle(AssetEntry* touched);
  void Begin(AssetEntry& entry, const ListedAsset& listed);
  void Drop(Version*& version);
  void DropWithUsers(AssetEntry& entry, const Fault& fault);
  void Remove(AssetEntry& entry);
  void NoteIfComplete(AssetEntry& entry);
  bool Commit(AssetEntry* entry);
  void TellUsers(AssetEntry& entry);
  AssetEntry* FindIncompleteFrom(AssetEntry& entry, Reloads reloads);
  bool Awaits(AssetEntry& user, const AssetEntry& entry);
  void Retry(AssetEntry& entry);
  IdleList& IdleListOf(const AssetEntry& entry) { return entry.has_no_grace ? expired_ : entry.pool->idle; }

  Memory& memory_;
  const MountTable& mounts_;
  Layers layers_;
  std::uint64_t epoch_ = 0;
  std::uint32_t uncompared_ = 0;  ///< The entries below this index have yet to be compared with `layers_`.

  Table<AssetEntry> entries_;
  Table<Version> versions_;
  Table<Edge> edges_;
  HashIndex<AssetEntry, &AssetEntry::next_by_id> by_id_;

  List<AssetEntry, &AssetEntry::in_unsettled> unsettled_;
  List<AssetEntry, &AssetEntry::in_outdated> outdated_;
  List<AssetEntry, &AssetEntry::in_linking> linking_;
  List<AssetEntry, &AssetEntry::in_complete> complete_;  ///< First versions that are ready to go live.
  List<AssetEntry, &AssetEntry::in_complete> swaps_;     ///< Reloads that are ready to go live.
  List<AssetEntry, &AssetEntry::in_blocked_reloads> blocked_reloads_;  ///< Reloads that found no room.
  IdleList expired_;
  List<Request, &Request::in_callbacks> callbacks_;
  std::uint64_t visit_ = 0;
  std::int64_t arrivals_ = 0;
};

}  // namespace galley::runtime
