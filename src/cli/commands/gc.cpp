#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "cli/catalog.h"
#include "pipeline/upkeep/garbage.h"

namespace galley::cli {
namespace {

/// "500", "500k", "2 GB" or "2GiB".
Result<ByteSize> ParseSize(const std::string& text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  std::string unit = AsciiLower(end);
  std::erase(unit, ' ');
  if (unit.ends_with('b')) unit.pop_back();
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit.front()) + 1;
  const bool is_binary = unit.size() == 2 && unit.back() == 'i';
  if (error != std::errc() || (!unit.empty() && (power == 0 || (unit.size() > 1 && !is_binary))))
    return Invalid("--max-size " + text + " is not a size",
                   "write it as a whole number with a unit, such as 500MB or 2GiB");
  for (std::size_t i = 0; i < power; ++i)
    count = std::min(count, UINT64_MAX / 1024) * (is_binary ? 1024 : 1000);
  return ByteSize{count};
}

class Gc final : public Command {
 public:
  CommandSpec Spec() override {
    return {
        "gc",
        "Trim the store, oldest first, keeping all that a manifest needs",
        {{"--max-size", "Such as 500MB or 0. Default: store_mib in galley.toml, else 10GiB", &max_size_}}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    std::optional<ByteSize> limit;
    if (!max_size_.empty()) {
      GALLEY_ASSIGN(limit, ParseSize(max_size_));
    }
    GALLEY_ASSIGN(const DiskPath root, FindProject(common));
    GALLEY_ASSIGN(const TrimReport report, CollectGarbage(root, limit));
    if (common.json) {
      PrintJson({{"removed", report.removed},
                 {"bytes_before", report.before.bytes},
                 {"bytes_after", report.after.bytes}});
    } else {
      PrintLine(fmt::format("the store went from {} to {}", SizeText(report.before), SizeText(report.after)));
    }
    return ExitCode::kDone;
  }

 private:
  std::string max_size_;
};

}  // namespace

std::unique_ptr<Command> MakeGc() {
  return std::make_unique<Gc>();
}

}  // namespace galley::cli
