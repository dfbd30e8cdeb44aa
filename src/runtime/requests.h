// Handles and leases.
#pragma once

#include "runtime/graph.h"

namespace galley::runtime {

Demand DemandOf(const StreamOptions& options);
float WeightOf(StreamPriority priority);

class Requests {
 public:
  Requests(const RuntimeOptions& options, Graph& graph);

  const Table<Ticket>& Tickets() const { return tickets_; }
  Table<Owner>& Owners() { return owners_; }

  /// An empty `kind` means any. The ticket has one reference, which is the caller's.
  Result<Ticket*> Open(const AssetKey& key, std::string_view kind, const Demand& demand);
  Result<Ticket*> Open(Slot& slot, std::string_view kind, const Demand& demand);

  /// The owner's ticket for the asset, with one more reference.
  Result<Ticket*> Lease(Owner& owner, const AssetKey& key, const Demand& demand);
  Ticket* FindLease(const Owner& owner, const AssetKey& key) const;

  /// Also by a name that has since left the manifest.
  Ticket* FindLeaseToEnd(const Owner& owner, const AssetKey& key) const;

  /// It hears at once of a state that the asset is already in.
  void SetCallback(Ticket& ticket, AssetCallback callback);
  void SetDemand(Ticket& ticket, const Demand& demand);

  void Release(Ticket& ticket);

  /// However many references it has.
  void End(Ticket& ticket);
  void End(Owner& owner);

 private:
  std::optional<ListedAsset> Look(const AssetKey& key) const;

  Graph& graph_;
  Table<Ticket> tickets_;
  Table<Owner> owners_;
  HashIndex<Ticket, &Ticket::next_lease> leases_;
};

}  // namespace galley::runtime
