// A worker whose task misbehaves as the last line of a toy source tells it to.
#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "galley/importer.h"
#include "worker/serve.h"

namespace galley {
namespace {

Result<Bytes> Misbehave(ByteSpan /*input*/, WorkerContext& worker) {
  ImportContext& context = *worker.Import();
  const std::string_view text = AsText(context.Source());
  if (text.ends_with("crash")) std::abort();
  if (text.ends_with("be killed")) std::raise(SIGKILL);
  if (text.ends_with("hang")) std::this_thread::sleep_for(std::chrono::hours(1));
  Bytes product(text.ends_with("gorge") ? std::size_t{1} << 30U : 0);
  const Result<ByteSpan> input = context.Read("input.txt", PathSearch::kRelative);
  if (input) product = Bytes(input->begin(), input->end());
  context.Add({.kind = Kind("toy"), .product = std::move(product)});
  return Bytes();
}

}  // namespace
}  // namespace galley

int main(int argc, char** argv) {
  const std::array tasks = {galley::WorkerTask{"unruly", 1, galley::Misbehave}};
  return galley::ServeTasks(argc, argv, tasks).value_or(2);
}
