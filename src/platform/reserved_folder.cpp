#include "platform/reserved_folder.h"

#include <cassert>
#include <mutex>
#include <set>

namespace galley {
namespace {

struct Reservations {
  std::mutex mutex;
  std::multiset<std::string> folders;
};

Reservations& ReservationsOfProcess() {
  static Reservations reservations;
  return reservations;
}

}  // namespace

ReservedFolder::ReservedFolder(DiskPath folder) : folder_(std::move(folder)) {
  Reservations& all = ReservationsOfProcess();
  const std::lock_guard lock(all.mutex);
  all.folders.insert(folder_.Text());
}

ReservedFolder::~ReservedFolder() {
  Reservations& all = ReservationsOfProcess();
  const std::lock_guard lock(all.mutex);
  const auto found = all.folders.find(folder_.Text());
  assert(found != all.folders.end());
  all.folders.erase(found);
}

bool ReservedFolder::Exists(const DiskPath& folder) {
  Reservations& all = ReservationsOfProcess();
  const std::lock_guard lock(all.mutex);
  return all.folders.contains(folder.Text());
}

}  // namespace galley
