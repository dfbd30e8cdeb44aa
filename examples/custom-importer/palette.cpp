#include "palette.h"

#include <charconv>
#include <sstream>

namespace {

using galley::Bytes;

/// Reads the artist's format. Its product, three bytes for each colour, is the same for every platform.
class PaletteImporter final : public galley::Importer {
 public:
  galley::StepInfo Info() const override { return {.name = "palette-text", .version = 1}; }
  bool CanImport(std::string_view extension) const override { return extension == "palette"; }

  galley::Status Import(galley::ImportContext& context) const override {
    std::string_view text = galley::AsText(context.Source());
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);

    Bytes colours;
    std::istringstream lines{std::string(text)};
    std::uint32_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (line.ends_with('\r')) line.pop_back();
      if (line.empty()) continue;
      std::uint32_t rgb = 0;
      const char* end = line.data() + line.size();
      if (line.size() != 7 || line[0] != '#' || std::from_chars(line.data() + 1, end, rgb, 16).ptr != end)
        return galley::Error{galley::ErrorCode::kInvalid, '"' + line + "\" is not a colour",
                             "write it as #rrggbb", number};
      for (const unsigned shift : {16U, 8U, 0U}) colours.push_back(static_cast<std::uint8_t>(rgb >> shift));
    }
    context.Log("read " + std::to_string(colours.size() / 3) + " colours");
    context.Add({.kind = galley::Kind("palette"), .product = std::move(colours)});
    return {};
  }
};

/// Defines the kind. Raise its version whenever the same product and settings would give other bytes.
class PaletteCooker final : public galley::Cooker {
 public:
  galley::StepInfo Info() const override {
    const galley::SettingSpec opacity{
        .name = "opacity", .type = galley::SettingType::kInteger, .min = 0, .max = 255};
    return {.name = "palette", .version = 1, .settings = {opacity}};
  }

  galley::Result<Bytes> Cook(galley::CookContext& context) const override {
    const auto alpha =
        static_cast<std::uint8_t>(context.GetSettings().Get<std::int64_t>("opacity").value_or(255));
    const galley::ByteSpan rgb = context.Product();
    Bytes rgba;
    for (std::size_t at = 0; at < rgb.size(); at += 3)
      rgba.insert(rgba.end(), {rgb[at], rgb[at + 1], rgb[at + 2], alpha});
    return rgba;
  }
};

}  // namespace

galley::Status RegisterPalettes(galley::ImportCoordinator& coordinator) {
  const galley::Status registered = coordinator.RegisterImporter(std::make_unique<PaletteImporter>());
  return registered ? coordinator.RegisterCooker(std::make_unique<PaletteCooker>()) : registered;
}
