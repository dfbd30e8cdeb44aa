// The assets that are wanted and the references between them: what each is asked for, and which version is
// live.
//
// A request only marks its asset. Demand then spreads, and references are followed, a bounded piece at a
// time, so that asking for a whole level costs no frame much.
#pragma once

#include "runtime/memory.h"

namespace galley::runtime {

enum class Reloads : std::uint8_t { kIgnored, kAwaited };

class Graph {
 public:
  Graph(const RuntimeOptions& options, Memory& memory, const Library& library);

  const Table<Slot>& Slots() const { return slots_; }
  const LayerStack& Mounted() const { return *layers_; }
  Slot* Find(AssetId id) const;

  /// Makes one if need be. Null if a table is full. The caller attaches a ticket or an edge, then calls
  /// Touch.
  Slot* Obtain(const ListedAsset& listed);

  /// Its demand must be worked out again before anything is evicted.
  void Touch(Slot& slot) { unsettled_.PushBack(slot); }

  /// One of its holders now has this demand. Most such changes can wait, and a game may make thousands each
  /// frame.
  void Touch(Slot& slot, const Demand& demand) {
    slot.demand.Protects(demand) ? outdated_.PushBack(slot) : Touch(slot);
  }
  void Release(Slot& slot);
  void RetryIfSkipped(Slot& slot);
  /// Looks at one of the reloads that found no room, and begins it again if there is some now.
  void RetryOneReload();
  void WaiveGrace(Slot& slot);

  /// Takes up the latest mounts and manifests. Assets are compared with them bit by bit.
  void AdoptLayers();
  void Compare(Slot& slot);

  /// Each does one small piece of work, and returns false if there was none.
  bool SettleOne() { return Settle(unsettled_.First()); }
  bool RefreshOne() { return Settle(outdated_.First()); }
  bool LinkOne();
  bool CompareOne();
  bool CommitOne() { return Commit(complete_.PopFront()); }
  bool SwapOne() { return Commit(swaps_.PopFront()); }
  bool SwapOneAwaited();  ///< Only one that a Load is waiting for.
  bool CollectOne(Clock::time_point released_before);

  /// Until it is, an asset that seems unwanted may not be.
  bool IsSettled() const { return unsettled_.IsEmpty(); }
  bool HasWork() const;
  bool HasSwaps() const { return !swaps_.IsEmpty(); }
  bool IsCrowded() const;

  /// Drops its versions, and those of all that refers to it. Any that is wanted counts as skipped.
  void Evict(Slot& slot);
  void EvictAll();

  /// Gives up on its next version, or on more detail.
  void Fail(Slot& slot, const Fault& fault);

  /// After a step has given `version` new data.
  void TakeData(Version& version);

  /// Puts it in its pool's queues, or takes it out, as its state requires.
  void Requeue(Slot& slot);

  /// Of a live asset: one in its closure that lacks detail, or has a reload to await; or null.
  Slot* FindIncomplete(Slot& slot, Reloads reloads);

  void Notify(Slot& slot, AssetEvent event);
  void Notify(Ticket& ticket, AssetEvent event);
  List<Ticket, &Ticket::in_callbacks>& Callbacks() { return callbacks_; }
  std::size_t CountCallbacks() const;

 private:
  bool Settle(Slot* touched);
  void Begin(Slot& slot, const ListedAsset& listed);
  void Drop(Version*& version);
  void DropWithUsers(Slot& slot, const Fault& fault);
  void Remove(Slot& slot);
  void NoteIfComplete(Slot& slot);
  bool Commit(Slot* slot);
  void TellUsers(Slot& slot);
  Slot* FindIncompleteFrom(Slot& slot, Reloads reloads);
  bool Awaits(Slot& user, const Slot& slot);
  void Retry(Slot& slot);
  IdleList& IdleListOf(const Slot& slot) { return slot.has_no_grace ? expired_ : slot.pool->idle; }

  Memory& memory_;
  const Library& library_;
  Layers layers_;
  std::uint64_t epoch_ = 0;
  std::uint32_t uncompared_ = 0;  ///< The slots below this index have yet to be compared with `layers_`.

  Table<Slot> slots_;
  Table<Version> versions_;
  Table<Edge> edges_;
  HashIndex<Slot, &Slot::next_by_id> by_id_;

  List<Slot, &Slot::in_unsettled> unsettled_;
  List<Slot, &Slot::in_outdated> outdated_;
  List<Slot, &Slot::in_linking> linking_;
  List<Slot, &Slot::in_complete> complete_;  ///< First versions that can go live.
  List<Slot, &Slot::in_complete> swaps_;     ///< Reloads that can.
  List<Slot, &Slot::in_cramped> cramped_;    ///< Reloads that found no room.
  IdleList expired_;
  List<Ticket, &Ticket::in_callbacks> callbacks_;
  std::uint64_t visit_ = 0;
  std::int64_t arrivals_ = 0;
};

}  // namespace galley::runtime
