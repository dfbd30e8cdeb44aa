// Results that wait for the manifest on disk to show them. The project's mutex guards all but the counts.
#pragma once

#include <atomic>
#include <condition_variable>
#include <vector>

#include "pipeline/schedule/mailbox.h"

namespace galley {

struct Outbox {
  struct Item {
    ImportEvent event;
    Audience audience;
  };

  std::vector<Item> items;
  std::vector<BatchId> batches;  ///< To release.
  bool urgent = false;           ///< Someone is waiting, or there is nothing else to wait for.
  std::condition_variable_any changed;

  std::atomic<std::size_t> unfinished = 0;  ///< Sources between being queued and being posted.
  std::atomic<std::size_t> completed = 0;
  std::atomic<std::size_t> failed = 0;

  bool IsEmpty() const { return items.empty() && batches.empty(); }

  void Hurry() {
    urgent = true;
    changed.notify_all();
  }
};

}  // namespace galley
