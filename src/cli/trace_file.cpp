#include "cli/trace_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace galley::cli {
namespace {

std::string JsonString(std::string_view text) {
  return nlohmann::json(ValidUtf8(text)).dump();
}

std::int64_t WholeMicroseconds(Trace::Clock::duration time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(time).count();
}

}  // namespace

Bytes TraceFile(const Trace& trace) {
  std::vector<Trace::Span> spans = trace.Spans();
  std::ranges::sort(spans, [](const Trace::Span& a, const Trace::Span& b) {
    return a.start != b.start ? a.start < b.start : a.length > b.length;
  });
  std::string text(kTraceStart);
  for (const Trace::Span& span : spans) {
    // Both ends are rounded, not the length, so that spans still nest.
    const std::int64_t start = WholeMicroseconds(span.start);
    text += fmt::format(
        ",\n"
        R"({{"ph":"X","pid":1,"tid":{},"ts":{},"dur":{},"cat":{},"name":{},"args":{{"source":{}}}}})",
        span.thread, start, WholeMicroseconds(span.start + span.length) - start, JsonString(span.activity),
        JsonString(span.source.empty() ? span.activity : span.activity + ": " + span.source),
        JsonString(span.source));
  }
  text += "\n]}\n";
  return {text.begin(), text.end()};
}

}  // namespace galley::cli
