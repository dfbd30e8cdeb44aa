// The requests that handles and leases stand for, and the owners of leases. The core's lock guards them.
#pragma once

#include "runtime/graph.h"

namespace galley::runtime {

Demand DemandOf(const StreamOptions& options);
float WeightOf(StreamPriority priority);

class RequestTable {
 public:
  RequestTable(const RuntimeOptions& options, Graph& graph);

  const Table<Request>& Requests() const { return requests_; }
  Table<Owner>& Owners() { return owners_; }

  /// Makes a request with one reference, which belongs to the caller. An empty `kind` accepts any kind.
  Result<Request*> Open(const AssetKey& key, std::string_view kind, const Demand& demand);
  Result<Request*> Open(AssetEntry& entry, std::string_view kind, const Demand& demand);

  /// Returns the owner's request for the asset, making it if necessary, and adds a reference for the caller.
  Result<Request*> Lease(Owner& owner, const AssetKey& key, const Demand& demand);
  Request* FindLease(const Owner& owner, const AssetKey& key) const;

  /// As FindLease, but also finds a lease by a name that has since left the manifest.
  Request* FindLeaseToEnd(const Owner& owner, const AssetKey& key) const;

  /// If the asset is already ready or has failed, the new callback is told so in the next Update.
  void SetCallback(Request& request, AssetCallback callback);
  void SetDemand(Request& request, const Demand& demand);

  void Release(Request& request);

  /// Ends a request, however many references it has.
  void End(Request& request);
  void End(Owner& owner);

 private:
  std::optional<ListedAsset> Look(const AssetKey& key) const;

  Graph& graph_;
  Table<Request> requests_;
  Table<Owner> owners_;
  HashIndex<Request, &Request::next_lease> leases_;
};

}  // namespace galley::runtime
