#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

#include "galley/exporter.h"
#include "galley/setting_fields.h"
#include "modules.h"

namespace {

using galley::Bytes;

/// Turns the text into three bytes for each colour. It stands for a library that may crash on a damaged file,
/// and so runs in a worker process.
galley::Result<Bytes> ParsePalette(galley::ByteSpan source, galley::WorkerContext& context) {
  std::string_view text = galley::AsText(source);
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
  return colours;
}

constexpr galley::WorkerTask kParseTask{"parse-palette", 1, ParsePalette};

/// Reads the artist's format. Its product is the same for every platform.
class PaletteImporter final : public galley::Importer {
 public:
  galley::StepInfo Info() const override { return {.name = "palette-text", .version = kParseTask.version}; }
  bool CanImport(std::string_view extension) const override { return extension == "palette"; }

  galley::Status Import(galley::ImportContext& context) const override {
    galley::Result<Bytes> colours = context.RunInWorker(kParseTask, context.Source());
    if (!colours) return colours.GetError();
    context.Add({.kind = galley::Kind("palette"), .product = *std::move(colours)});
    return {};
  }
};

struct PaletteSettings : galley::SettingFields {
  std::uint8_t opacity = Integer<std::uint8_t>("opacity", 255, {0, 255}, "The alpha of every colour.");
};

/// Defines the kind. Raise its version whenever the same product and settings would give other bytes.
class PaletteCooker final : public galley::Cooker {
 public:
  galley::StepInfo Info() const override {
    return {.name = "palette", .version = 1, .settings = galley::SpecsOf<PaletteSettings>()};
  }

  galley::Result<Bytes> Cook(galley::CookContext& context) const override {
    const auto settings = galley::ReadSettings<PaletteSettings>(context.GetSettings());
    const galley::ByteSpan rgb = context.Product();
    Bytes rgba;
    for (std::size_t at = 0; at < rgb.size(); at += 3)
      rgba.insert(rgba.end(), {rgb[at], rgb[at + 1], rgb[at + 2], settings.opacity});
    return rgba;
  }
};

/// Answers `info` and `export`, and gives the dashboard its facts.
class PaletteExporter final : public galley::Exporter {
 public:
  galley::Result<nlohmann::ordered_json> Describe(const galley::CookedAsset& asset) const override {
    return nlohmann::ordered_json{{"colours", asset.bytes.size() / 4}};
  }

  galley::Result<Bytes> Export(const galley::CookedAsset& asset,
                               const galley::ExportOptions& options) const override {
    if (options.extension != "pam")
      return galley::Error{galley::ErrorCode::kUnsupported,
                           "a palette cannot be exported as ." + options.extension, "use .pam"};
    const std::string header = "P7\nWIDTH " + std::to_string(asset.bytes.size() / 4) +
                               "\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
    Bytes file(header.begin(), header.end());
    file.insert(file.end(), asset.bytes.begin(), asset.bytes.end());
    return file;
  }
};

}  // namespace

galley::Module PaletteModule() {
  return {.importers = {std::make_shared<PaletteImporter>()},
          .cooker = std::make_shared<PaletteCooker>(),
          .exporter = std::make_shared<PaletteExporter>(),
          .worker_tasks = {kParseTask},
          .look = {.color = 0xd1568c, .icon = "M4 6h16v12H4zM9.3 6v12M14.7 6v12"}};
}
