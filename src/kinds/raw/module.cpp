#include <algorithm>

#include "base/try.h"
#include "galley/module.h"
#include "kinds/raw/fonts.h"
#include "steps/product_cooker.h"

namespace galley {
namespace {

constexpr std::string_view kRawKind = "raw";

bool IsFont(std::string_view extension) {
  constexpr std::array<std::string_view, 6> kFonts = {"ttf", "otf", "ttc", "otc", "woff", "woff2"};
  return std::ranges::count(kFonts, extension) > 0;
}

class RawImporter final : public Importer {
 public:
  StepInfo Info() const override { return {.name = std::string(kRawKind), .version = 2}; }

  bool CanImport(std::string_view extension) const override {
    // The other is a Vulkan pipeline cache that the game has saved.
    return IsFont(extension) || extension == "vkcache";
  }

  bool IsQuick(std::string_view /*extension*/, ByteSize /*size*/) const override { return true; }

  Status Import(ImportContext& context) const override {
    if (IsFont(context.Extension())) GALLEY_TRY(CheckFontIsWhole(context.Source()));
    context.Add(
        {.kind = Kind(kRawKind), .product_is_source = true, .cook_memory = {2 * context.Source().size()}});
    return {};
  }
};

}  // namespace

Module MakeRawModule() {
  return {.importers = {std::make_shared<RawImporter>()},
          .cooker = std::make_shared<ProductCooker>(kRawKind)};
}

}  // namespace galley
