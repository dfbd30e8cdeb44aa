// A worker whose importer misbehaves as the last line of a toy source tells it to.
#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "worker/host/serve.h"

namespace galley {
namespace {

class UnrulyImporter final : public Importer {
 public:
  StepInfo Info() const override { return {.name = "unruly"}; }
  bool CanImport(std::string_view /*extension*/) const override { return true; }

  Status Import(ImportContext& context) const override {
    const std::string_view text = AsText(context.Source());
    if (text.ends_with("crash")) std::abort();
    if (text.ends_with("be killed")) std::raise(SIGKILL);
    if (text.ends_with("hang")) std::this_thread::sleep_for(std::chrono::hours(1));
    Bytes product(text.ends_with("gorge") ? std::size_t{1} << 30U : 0);
    const Result<ByteSpan> input = context.Read("input.txt", PathSearch::kRelative);
    if (input) product = Bytes(input->begin(), input->end());
    context.Add({.kind = Kind("toy"), .product = std::move(product)});
    return {};
  }
};

}  // namespace
}  // namespace galley

int main(int argc, char** argv) {
  const std::array<std::unique_ptr<galley::Importer>, 1> importers = {
      std::make_unique<galley::UnrulyImporter>()};
  return galley::ServeImports(argc, argv, importers);
}
