#include <nlohmann/json.hpp>

#include "formats/lightmap/lightmap_layout.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "kinds/lightmap/layout.h"
#include "kinds/material/canonical.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"
#include "kinds/texture/block_grids.h"
#include "kinds/texture/encode.h"
#include "kinds/texture/encoding_settings.h"
#include "kinds/texture/export.h"
#include "kinds/texture/image_file.h"
#include "steps/json_file.h"

namespace galley {
namespace {

/// The default number of paths for each texel, by Quality.
constexpr std::array<std::uint32_t, 3> kSamples = {32, 128, 512};

Result<Bytes> TraceAndEncode(const bake::TraceJob& job, ByteSpan packed, TextureFormat format,
                             Quality quality, CookContext& context) {
  // The traced light is kept apart from its encoding, so that platforms with different formats share it.
  GALLEY_ASSIGN(const Bytes texels, context.RunPart("lightmap_trace", packed, [&] {
    return context.RunInWorker(bake::kTraceTask, packed);
  }));
  const Extent size{job.page_side, job.page_side};
  const std::size_t page_bytes = size.Area() * sizeof(HalfPixel);
  if (texels.size() != page_bytes * job.page_count)
    return Error{ErrorCode::kSystem, "galley-worker gave a lightmap of another size",
                 "install both from the same build"};
  std::vector<HalfImage> pages;
  pages.reserve(job.page_count);
  for (std::size_t page = 0; page < job.page_count; ++page)
    pages.push_back(HalfImage::CopyOf(ByteSpan(texels).subspan(page * page_bytes), size));
  GALLEY_ASSIGN(CookedTexture cooked, EncodeTexture({.format = format,
                                                     .width = size.width,
                                                     .height = size.height,
                                                     .usage = "hdr",
                                                     .layers = job.page_count},
                                                    pages, quality, context));
  return std::move(cooked.ktx2);
}

std::vector<LightmapRegion> RegionsOf(const bake::Scene& scene, const bake::TraceJob& job) {
  const auto share = [&](std::uint32_t texels) {
    return static_cast<float>(texels) / static_cast<float>(job.page_side);
  };
  std::vector<LightmapRegion> regions;
  for (std::size_t i = 0; const bake::TracedInstance& each : job.instances) {
    const ActorId id = scene.instances[i++].id;
    if (each.side > 0) regions.push_back({id, each.page, share(each.side), {share(each.x), share(each.y)}});
  }
  std::ranges::sort(regions, {}, &LightmapRegion::instance);
  return regions;
}

class LightmapCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    StepInfo info = BakeStepInfo(LightmapView::kKind);
    info.version = bake::kTraceTask.version;
    info.libraries = "embree " GALLEY_EMBREE_VERSION ", " + ImageLibraryVersions();
    // Texels are the same in any space, so the cooker takes no SpaceSettings.
    info.settings = SpecsOf<QualitySetting, HdrFormatSetting>();
    info.input_kinds.insert(info.input_kinds.end(), {Kind(kMaterialKind), Kind(TextureView::kKind)});
    return info;
  }

  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override {
    CookPlan plan{.settings = input.chosen};
    plan.settings.Set("hdr_format",
                      ToString(ReadSettings<HdrFormatSetting>(input.chosen).On(input.platform)));
    QualitySetting::AddTo(plan, input);
    if (input.wants_origins) plan.origins.push_back(OriginOfFormat("hdr_format", "hdr", input));
    return std::vector{std::move(plan)};
  }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(bake::Scene scene, bake::Scene::Of(context));
    const auto keys = ReadSettings<bake::LightmapKeys>(scene.recipe.keys);
    const TextureFormat format = ToTextureFormat(
        ReadSettings<HdrFormatSetting>(context.GetSettings()).format.value_or(HdrFormat::kBc6h));
    // A format with no blocks takes the layout of BC6H, so that desktop and mobile share the traced light.
    const std::uint32_t block_side = std::max(InfoOf(format).block_side, 4U);
    GALLEY_ASSIGN(bake::TraceJob job, bake::LayOutLightmap(scene, keys, block_side, context));
    const Quality quality = ReadSettings<QualitySetting>(context.GetSettings()).quality;
    const auto samples = static_cast<std::uint32_t>(keys.samples);
    job.samples = samples > 0 ? samples : kSamples[static_cast<std::size_t>(quality)];
    job.bounces = static_cast<std::uint32_t>(keys.bounces);
    if (job.lights.empty())
      context.Warn("there is no baked light, so it is black", R"(add [[lights]] with type = "sky")");

    // An edit to a prefab or a texture often leaves the job as it was, and then the store has the texture.
    const Bytes packed = Pack(job);
    GALLEY_ASSIGN(const Bytes ktx2, context.RunPart({}, Pack(Hash::Of(packed), format, quality), [&] {
      return TraceAndEncode(job, packed, format, quality, context);
    }));
    ByteWriter file;
    lightmap_layout::Header header;
    file.Write(header);
    header.regions = AppendTable(file, RegionsOf(scene, job));
    file.AlignTo(16);
    header.ktx2 = AppendTable(file, ktx2);
    return FinishFile(file, header);
  }

  std::vector<BlockGrid> Blocks(ByteSpan cooked) const override {
    if (!LightmapView::Open(cooked)) return {};
    const ByteSpan ktx2 = LoadAt<lightmap_layout::Header>(cooked, 0).ktx2.In(cooked);
    return FindBlockGrids(ktx2, {static_cast<std::uint64_t>(ktx2.data() - cooked.data())});
  }
};

class LightmapExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const LightmapView lightmap, LightmapView::Open(asset.bytes));
    const TextureView& texture = lightmap.Texture();
    return nlohmann::ordered_json{{"format", InfoOf(texture.Format()).name},
                                  {"width", texture.Width()},
                                  {"height", texture.Height()},
                                  {"layers", texture.LayerCount()},
                                  {"regions", lightmap.RegionCount()}};
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    GALLEY_ASSIGN(const LightmapView lightmap, LightmapView::Open(asset.bytes));
    if (options.extension != "json")
      return ExportTexture(LoadAt<lightmap_layout::Header>(asset.bytes, 0).ktx2.In(asset.bytes),
                           options.extension, options.mip);
    GALLEY_ASSIGN(nlohmann::ordered_json json, Describe(asset));
    json["regions"] = nlohmann::ordered_json::array();
    for (std::uint32_t i = 0; i < lightmap.RegionCount(); ++i) {
      const LightmapRegion region = lightmap.Region(i);
      json["regions"].push_back({{"instance", region.instance.ToString()},
                                 {"layer", region.layer},
                                 {"scale", AsPrinted(region.scale)},
                                 {"offset", AsPrinted(region.offset)}});
    }
    return AsJsonFile(json);
  }
};

}  // namespace

Module MakeLightmapModule() {
  return {.cooker = std::make_shared<LightmapCooker>(),
          .exporter = std::make_shared<LightmapExporter>(),
          .look = {0x3db4bd,
                   "M4 4h16v16H4zM12 9a3 3 0 100 6 3 3 0 000-6zM7 7l1.5 1.5M17 7l-1.5 1.5M7 17l1.5-1.5M17 "
                   "17l-1.5-1.5"},
          .bake = std::make_shared<LevelBakeInfo>(
              LevelBakeInfo{.table = "lightmap",
                            .help = "Bakes the light that falls on the static actors.",
                            .keys = SpecsOf<bake::LightmapKeys>(),
                            .uses_lighting = true,
                            .mesh_request = {{{std::string(mesh::kLightmapUvs), true}}},
                            .listed_as = LevelBake::kLightmap})};
}

}  // namespace galley
