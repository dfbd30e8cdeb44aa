#include "kinds/material/importer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/try.h"
#include "kinds/material/canonical.h"
#include "kinds/material/map_packing.h"
#include "kinds/material/packing_setting.h"
#include "kinds/material/spellings.h"
#include "kinds/shader/stage.h"
#include "kinds/shader/users.h"
#include "kinds/texture/canonical.h"
#include "steps/toml_values.h"

namespace galley {
namespace {

constexpr std::int64_t kMaterialFileVersion = 1;
constexpr std::array kUsages = {"color", "normal", "data"};  // In the order of TextureUsage.

constexpr NumberRange kUnitRange{0, 1};

/// A factor multiplies its texture, so one that has a texture starts at 1, and one that has none at what is
/// plainest.
Status ReadFactors(const toml::table& root, const toml::table& textures, MaterialFactors& factors) {
  if (!textures.contains(texture_role::kMetallicRoughness) && !textures.contains(texture_role::kMetallic))
    factors.metallic = 0;
  if (textures.contains(texture_role::kEmissive)) factors.emissive = {1, 1, 1};
  GALLEY_TRY(ReadNumbers(root, "base_color", factors.base_color, kUnitRange, 1));
  GALLEY_TRY(ReadNumbers(root, "emissive", factors.emissive, {.min = 0}));
  GALLEY_TRY(ReadNumbers(root, "metallic", {&factors.metallic, 1}, kUnitRange));
  GALLEY_TRY(ReadNumbers(root, "roughness", {&factors.roughness, 1}, kUnitRange));
  GALLEY_TRY(ReadNumbers(root, "normal_scale", {&factors.normal_scale, 1}));
  GALLEY_TRY(ReadNumbers(root, "occlusion_strength", {&factors.occlusion_strength, 1}, kUnitRange));
  return ReadNumbers(root, "alpha_cutoff", {&factors.alpha_cutoff, 1}, kUnitRange);
}

Status ReadSampling(const toml::table& table, TextureBinding& binding) {
  GALLEY_TRY(CheckKeys(table, {"source", "usage", "uv_set", "offset", "scale", "rotation", "wrap", "wrap_u",
                               "wrap_v", "mag_filter", "min_filter", "mip_filter"}));
  if (const toml::node* set = table.get("uv_set")) {
    const std::int64_t number = set->value_exact<std::int64_t>().value_or(-1);
    if (number != 0 && number != 1) return ErrorAt(*set, "uv_set must be 0 or 1");
    binding.uv_set = static_cast<std::uint8_t>(number);
  }
  GALLEY_TRY(ReadNumbers(table, "offset", binding.transform.offset));
  GALLEY_TRY(ReadNumbers(table, "scale", binding.transform.scale));
  GALLEY_TRY(ReadNumbers(table, "rotation", {&binding.transform.rotation, 1}));
  TextureSampler& sampler = binding.sampler;
  GALLEY_TRY(ReadChoice(table, "wrap", kWraps, sampler.wrap_u));
  sampler.wrap_v = sampler.wrap_u;
  GALLEY_TRY(ReadChoice(table, "wrap_u", kWraps, sampler.wrap_u));
  GALLEY_TRY(ReadChoice(table, "wrap_v", kWraps, sampler.wrap_v));
  GALLEY_TRY(ReadChoice(table, "mag_filter", std::span(kFilters).first(2), sampler.mag_filter));
  GALLEY_TRY(ReadChoice(table, "min_filter", std::span(kFilters).first(2), sampler.min_filter));
  return ReadChoice(table, "mip_filter", kFilters, sampler.mip_filter);
}

/// A role of the file's own must say its usage, which also tells it from a misspelling.
Status CheckRole(std::string_view role, const toml::node& node, const toml::table& options) {
  namespace roles = texture_role;
  const std::vector<std::string> known = {roles::kBaseColor, roles::kMetallicRoughness, roles::kNormal,
                                          roles::kOcclusion, roles::kEmissive,          roles::kMetallic,
                                          roles::kRoughness, roles::kOpacity,           roles::kHeight};
  if (options.contains("usage") || std::ranges::count(known, role) > 0) return {};
  return ErrorAt(
      node,
      fmt::format(R"(unknown texture role "{}"; did you mean "{}"?)", role,
                  role == "albedo" || role == "diffuse" ? roles::kBaseColor : Nearest(role, known)),
      fmt::format(R"(a role of your own needs a usage, as in {} = {{ source = "a.png", usage = "data" }})",
                  role));
}

/// Adds the binding to `material`, and returns the reference for its slot.
Result<Reference> ReadTexture(const toml::table& textures, std::string_view role,
                              CanonicalMaterial& material) {
  const toml::node& node = *textures.get(role);
  const toml::table no_options;
  const toml::table& options = node.is_table() ? *node.as_table() : no_options;
  TextureBinding binding{.role = std::string(role)};
  GALLEY_TRY(ReadSampling(options, binding));
  GALLEY_TRY(CheckRole(role, node, options));
  GALLEY_ASSIGN(const auto source, node.is_table() ? TextAt(options, "source") : TextAt(textures, role));
  if (!source)
    return ErrorAt(node, fmt::format("the texture {} has no source", role),
                   R"(add source = "path/to/image.png")");

  Result<Reference> reference = Reference::Parse(Kind(kTextureKind), *source);
  if (!reference) {
    return ErrorAt(node.is_table() ? *options.get("source") : node, reference.GetError().message,
                   reference.GetError().help);
  }
  TextureRequest request = RequestFor(binding, material);
  GALLEY_TRY(ReadChoice(options, "usage", kUsages, request.usage));
  reference->request = ToSettings(request);
  material.textures.push_back(std::move(binding));
  return reference;
}

/// Each key within a table is a parameter of its own, as "table.key".
Status ReadParameters(const toml::table& table, const std::string& prefix,
                      std::vector<CanonicalParameter>& out) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (const toml::table* inner = node.as_table()) {
      GALLEY_TRY(ReadParameters(*inner, name + '.', out));
    } else if (std::ranges::count(out, name, &CanonicalParameter::name) > 0) {
      return ErrorAt(node, fmt::format("the parameter {} is given twice", name));
    } else if (const auto* flag = node.as_boolean()) {
      out.push_back({name, ParameterType::kFlag, {flag->get() ? 1.0F : 0.0F}});
    } else if (const auto* text = node.as_string()) {
      out.push_back({name, ParameterType::kText, {}, text->get()});
    } else {
      GALLEY_ASSIGN(std::vector<float> numbers, NumbersIn(node, name));
      if (numbers.size() > kMostParameterNumbers)
        return ErrorAt(node, fmt::format("{} has more than {} numbers", name, kMostParameterNumbers),
                       "split it in two");
      out.push_back({name, ParameterType::kNumbers, std::move(numbers)});
    }
  }
  return {};
}

/// One shader, or one for each of several stages.
Status ReadShaders(const toml::table& root, CanonicalMaterial& material, std::vector<Reference>& references) {
  GALLEY_ASSIGN(const toml::table* keywords, TableAt(root, "keywords"));
  GALLEY_ASSIGN(material.keywords, shader::ReadSelector(*keywords, shader::Values::kOne));
  if (!keywords->empty()) material.keywords_line = keywords->source().begin.line;
  std::vector<const toml::node*> nodes;
  if (const toml::array* several = root["shader"].as_array()) {
    for (const toml::node& node : *several) nodes.push_back(&node);
  } else if (root.contains("shader")) {
    nodes.push_back(root.get("shader"));
  }
  if (nodes.empty() && !keywords->empty())
    return ErrorAt(*keywords, "there are keywords, and no shader",
                   R"(above every table, add shader = "path/to/a.frag")");
  if (nodes.size() > shader::kStageNames.size())
    return ErrorAt(*nodes.back(), "there are more shaders than stages");
  for (const toml::node* node : nodes) {
    GALLEY_ASSIGN(references.emplace_back(), shader::ReadShaderReference(*node, {material.keywords}));
  }
  material.shader_count = static_cast<std::uint8_t>(nodes.size());
  return {};
}

/// The pictures of a .material file. Each of its textures has one, whose index is the texture's slot.
class NamedFiles final : public MapFiles {
 public:
  NamedFiles(ImportContext& context, std::span<const Reference> references)
      : context_(context), references_(references) {}

  Result<ByteSpan> File(std::size_t image) override {
    const Reference& reference = references_[image];
    if (reference.path.empty() || !reference.name.empty() || AsciiLower(reference.path).ends_with(".texture"))
      return Unsupported("it is an asset, and no image file");
    return context_.Read(reference.path, reference.search);
  }

  bool AreSame(std::size_t first, std::size_t second) const override {
    const Reference& a = references_[first];
    const Reference& b = references_[second];
    return a.path == b.path && a.search == b.search && a.name == b.name && a.id == b.id;
  }

 private:
  ImportContext& context_;
  std::span<const Reference> references_;
};

/// Adds the packed maps as sub-assets, and returns the references for the material's new slots.
Result<std::vector<Reference>> PackTextures(ImportContext& context, CanonicalMaterial& material,
                                            const std::vector<Reference>& references) {
  std::vector<MapUse> uses(references.size());
  for (std::size_t slot = 0; slot < uses.size(); ++slot) uses[slot].image = slot;
  NamedFiles files(context, references);
  MapPacker packer(context, files, references.size());
  GALLEY_TRY(packer.Pack(material, uses, {}));
  const std::vector<MadeMap> maps = packer.Finish();
  for (const MadeMap& map : maps) {
    GALLEY_ASSIGN(ImportedAsset texture, EmbeddedTexture(map.name, map.file));
    context.Add(std::move(texture));
  }
  std::vector<Reference> packed;
  packed.reserve(uses.size());
  for (const MapUse& use : uses) {
    packed.push_back(use.image < references.size()
                         ? references[use.image]
                         : Reference{.kind = Kind(kTextureKind),
                                     .name = maps[use.image - references.size()].name,
                                     .request = ToSettings(use.request)});
  }
  return packed;
}

class MaterialImporter final : public Importer {
 public:
  StepInfo Info() const override {
    return {.name = "material_file",
            .version = 3,
            .libraries = InputPictureVersions(),
            .settings = SpecsOf<PackingSetting>(),
            .uses_requests = true};
  }
  bool CanImport(std::string_view extension) const override { return extension == "material"; }

  bool IsQuick(std::string_view /*extension*/, ByteSize size) const override { return size < kQuickToml; }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(const toml::table root,
                  ParseToml(AsText(context.Source()), kMaterialFileVersion, &context));
    GALLEY_TRY(CheckKeys(root, {"version", "base_color", "emissive", "metallic", "roughness", "normal_scale",
                                "occlusion_strength", "alpha_mode", "alpha_cutoff", "double_sided", "unlit",
                                "textures", "parameters", "shader", "keywords"}));
    GALLEY_ASSIGN(const toml::table* textures, TableAt(root, "textures"));
    GALLEY_ASSIGN(const toml::table* parameters, TableAt(root, "parameters"));
    CanonicalMaterial material;
    GALLEY_TRY(ReadFactors(root, *textures, material.factors));
    GALLEY_TRY(ReadChoice(root, "alpha_mode", kAlphaModes, material.alpha_mode));
    GALLEY_TRY(ReadFlag(root, "double_sided", material.double_sided));
    GALLEY_TRY(ReadFlag(root, "unlit", material.unlit));
    GALLEY_TRY(ReadParameters(*parameters, "", material.parameters));

    std::vector<Reference> references;
    for (const auto& [role, node] : *textures) {
      GALLEY_ASSIGN(Reference reference, ReadTexture(*textures, role.str(), material));
      references.push_back(std::move(reference));
    }
    if (ReadSettings<PackingSetting>(context.GetSettings()).pack_maps) {
      GALLEY_ASSIGN(references, PackTextures(context, material, references));
    }
    GALLEY_TRY(ReadShaders(root, material, references));
    context.Add(
        {.kind = Kind(kMaterialKind), .product = Pack(material), .references = std::move(references)});
    return {};
  }
};

}  // namespace

std::unique_ptr<Importer> MakeMaterialImporter() {
  return std::make_unique<MaterialImporter>();
}

}  // namespace galley
