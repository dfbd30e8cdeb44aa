#pragma once

#include <exception>
#include <new>
#include <string>

#include "galley/result.h"

namespace galley {

/// Calls `step`, which returns a Result, and turns anything that it throws into an error. Running out of
/// memory gets the code `out_of_memory`, since whose fault that is depends on where the step runs.
auto Guarded(const auto& step, ErrorCode out_of_memory = ErrorCode::kSystem) -> decltype(step()) {
  try {
    return step();
  } catch (const std::bad_alloc&) {
    return Error{out_of_memory, "ran out of memory",
                 "free some memory, cook with fewer jobs (-j), or make the file smaller"};
  } catch (const std::exception& exception) {
    return Error{ErrorCode::kInvalid, std::string("a step failed unexpectedly: ") + exception.what()};
  } catch (...) {
    return Error{ErrorCode::kInvalid, "a step failed unexpectedly"};
  }
}

}  // namespace galley
