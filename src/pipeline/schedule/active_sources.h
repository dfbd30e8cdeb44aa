// The sources that are queued or under way: who they are, how urgent each is, and who waits to hear of it.
#pragma once

#include "base/stable_map.h"
#include "pipeline/schedule/active_source.h"
#include "pipeline/schedule/import_queue.h"

namespace galley {

class ActiveSources {
 public:
  explicit ActiveSources(SchedulerParts& parts) : parts_(parts) {}

  /// Returns null if the source is neither queued nor under way.
  ActiveSource* Find(const VirtualPath& path);

  /// Does what `Find` does, and is quicker for sources that come in the order in which they were queued.
  ActiveSource* FindInOrder(const VirtualPath& path);

  /// Makes room for `count` more sources.
  void Reserve(std::size_t count);

  /// Starts to fetch the memory that joining or removing the source will need.
  void Prefetch(const VirtualPath& path) const { sources_.Prefetch(path); }

  bool IsEmpty() const { return sources_.IsEmpty(); }
  bool IsStopped() const { return stopped_; }

  /// Queues the source, or adds the demand to it if it is active already. Returns null once stopped.
  ActiveSource* Join(SourceEntry& entry, const Demand& demand, ImportCallback callback = {});

  /// Joins `target` on behalf of `needer`, and sends it to the pool without waiting for a tick.
  ActiveSource* PullIn(SourceEntry& target, const ActiveSource& needer);

  /// Raises the priority of the source, and of all that it waits for, however deep.
  void Raise(ActiveSource& active, Priority priority);

  /// Abandons the present attempt, and sends the source to the pool again.
  void Restart(ActiveSource& active);

  /// Tells the source's recipients that it was cancelled, and removes it.
  void Drop(ActiveSource& active);

  /// Removes a source whose recipients have been taken care of.
  void Remove(ActiveSource& active);

  /// Drops every source, now and from now on.
  void Stop();

  // These need no lock.
  void Admit(std::size_t max_sources);
  bool HasSourcesToAdmit() const;
  std::size_t QueuedCount() const { return queue_.Size(); }
  void LeaveQueue(const VirtualPath& path) { queue_.Remove(path); }
  ByteSize ImportMemory(const VirtualPath& path) const;

 private:
  void SubmitImport(VirtualPath path, Priority priority);
  void Abandon(ActiveSource& active);

  SchedulerParts& parts_;
  ImportQueue queue_;
  StableMap<VirtualPath, ActiveSource> sources_;
  std::size_t cursor_ = 0;  ///< Where `FindInOrder` looks first.
  bool stopped_ = false;
};

}  // namespace galley
