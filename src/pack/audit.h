#pragma once

#include "base/thread_pool.h"
#include "formats/layer_stack.h"
#include "galley/diagnostic.h"

namespace galley {

/// Decodes and hashes every content of every pak, hidden ones too, and follows every reference. A
/// reference that is on demand may lead into a group that is absent.
std::vector<Diagnostic> AuditPaks(const LayerStack& paks, ThreadPool& pool);

}  // namespace galley
