// A quick look at a few objects of a cache. It makes one attempt and reports no fault, so a cook that has no
// other use for the cache is neither held up nor warned when the cache is down.
#pragma once

#include <span>

#include "remote/cache/object.h"
#include "remote/cache/transport.h"

namespace galley::remote {

enum class SpotCheck : std::uint8_t {
  kNoneMissing,  ///< The cache has all of the objects that it answered for. A fault counts as an answer.
  kSomeMissing,
  kSilent,  ///< Not one request had ended in time.
};

/// Probes all of `names` at once, and waits for the answers until `longest` has passed or `must_stop` is
/// true.
SpotCheck RunSpotCheck(Transport& transport, std::span<const ObjectName> names,
                       std::chrono::milliseconds longest, const std::function<bool()>& must_stop);

}  // namespace galley::remote
