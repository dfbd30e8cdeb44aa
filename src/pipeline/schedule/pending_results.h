// The results that have been settled, and that nobody may hear of until the manifest on disk shows them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <vector>

#include "pipeline/schedule/mailbox.h"

namespace galley {

/// The scheduler adds to this and the publisher takes from it. The project's mutex guards all but the counts.
struct PendingResults {
  struct Item {
    ImportEvent event;
    Recipients recipients;
  };

  std::list<Item> items;         ///< A list, so that an item can be made before the mutex is taken.
  std::vector<BatchId> batches;  ///< These may finish once the next publication is over.
  bool urgent = false;           ///< Someone is waiting, or there is nothing else to wait for.
  std::condition_variable_any changed;

  std::atomic<std::size_t> unfinished =
      0;  ///< Counts each source from being queued until its event is posted.
  std::atomic<std::size_t> completed = 0;
  std::atomic<std::size_t> failed = 0;

  bool IsEmpty() const { return items.empty() && batches.empty(); }

  /// Asks for a publication now, instead of at the end of the interval.
  void Hurry() {
    urgent = true;
    changed.notify_all();
  }
};

}  // namespace galley
