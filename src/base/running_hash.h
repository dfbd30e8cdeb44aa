#pragma once

#include <memory>

#include "base/hash.h"

struct XXH3_state_s;

namespace galley {

/// Gives the same result as `Hash::Of`, for data that arrives in pieces.
class RunningHash {
 public:
  RunningHash();

  void Add(ByteSpan data);

  /// The hash of all that has been added so far.
  Hash Get() const;

 private:
  struct FreeState {
    void operator()(XXH3_state_s* state) const;
  };
  std::unique_ptr<XXH3_state_s, FreeState> state_;
};

}  // namespace galley
