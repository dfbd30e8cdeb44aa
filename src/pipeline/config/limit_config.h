// The table [limits] of galley.toml. The manual's table, in docs/settings.md, is made from these
// declarations.
#pragma once

#include "base/serial.h"
#include "pipeline/config/config_fields.h"
#include "steps/input_limits.h"

namespace galley {

/// The limits that a job carries with it, to a worker or to a farm.
struct JobLimits : ConfigFields {
  InputLimits inputs = ReadInputLimits();
  std::chrono::seconds job_time = Seconds("job_seconds", 21600, "The most time that one job may take.");
  std::chrono::seconds worker_time =
      Seconds("worker_seconds", 300,
              "The most time for one run of a command, or for a worker with no sign of progress.");
  ByteSize worker_memory = Size("worker_memory_mib", 8192,
                                "The most address space of `galley-worker`, and of a project's command.");

  /// Returns the error for `subject` having run for longer than `worker_time`.
  Error PastWorkerTime(std::string_view subject) const {
    return PastLimit(std::string(subject) + " took too long", "worker_seconds",
                     static_cast<std::uint64_t>(worker_time.count()), "simplify the file");
  }

  bool operator==(const JobLimits&) const = default;

 private:
  InputLimits ReadInputLimits() const {
    InputLimits limits;
    if (Reader() == nullptr) return limits;
    for (const LimitSpec& spec : kLimitSpecs) {
      const Range range{static_cast<double>(spec.least), static_cast<double>(spec.most)};
      limits.Set(spec.limit, Integer<std::uint32_t>(spec.key, spec.usual, range, spec.help));
    }
    return limits;
  }
};

void Fields(auto& visit, Is<JobLimits> auto& limits) {
  visit(limits.inputs, limits.job_time, limits.worker_time, limits.worker_memory);
}

struct LimitConfig : ConfigFields {
  ByteSize file_limit = Size("file_mib", 4096, "The largest source, or file that a source reads.");
  JobLimits job_limits = Group<JobLimits>();
  ByteSize zip_limit =
      Size("zip_mib", 16384, "The most that a `.zip` given to `galley import` may unpack to.");
  ByteSize store_limit = Size("store_mib", 10240, "The size above which the store drops its oldest entries.");
};

}  // namespace galley
