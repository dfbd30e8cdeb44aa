#include "kinds/shader/importer.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "formats/shader/variant_table.h"
#include "kinds/shader/settings.h"
#include "kinds/shader/source_text.h"
#include "kinds/shader/stage.h"
#include "kinds/shader/value_names.h"
#include "kinds/shader/variant_pragmas.h"
#include "steps/ignored_file.h"

namespace galley::shader {
namespace {

constexpr std::size_t kMostFiles = 4096;

/// Joins two paths and resolves `.` and `..`, so that a file has one path however it is reached.
std::string JoinedPath(std::string_view folder, std::string written) {
  std::ranges::replace(written, '\\', '/');
  const std::string whole = written.starts_with('/') ? written : std::string(folder) + written;
  std::vector<std::string_view> names;
  ForEachPiece(whole, '/', [&](std::string_view name) {
    if (name == ".." && !names.empty() && names.back() != "..") return names.pop_back();
    if (name != ".") names.push_back(name);
  });
  return fmt::format("{}{}", whole.starts_with('/') ? "/" : "", fmt::join(names, "/"));
}

/// Reads the source and, depth first, every file that any of its variants could include.
class Gatherer {
 public:
  Gatherer(ImportContext& context, CanonicalShader& shader) : context_(context), shader_(shader) {}

  Status Run() {
    GALLEY_TRY(AddFile({}, AsText(context_.Source()), 0));
    GALLEY_ASSIGN(shader_.variants, BuildVariantTable(pragmas_, shader_));
    GALLEY_ASSIGN(shader_.value_macros, value_names_.Macros(VariantTable(shader_.variants)));
    return {};
  }

 private:
  ShaderFile& FileAt(FileIndex index) { return shader_.files[static_cast<std::size_t>(index)]; }

  Status AddFile(std::string path, std::string_view raw, std::uint32_t reached_at) {
    const FileIndex index{static_cast<std::uint32_t>(shader_.files.size())};
    shader_.files.push_back({std::move(path), CleanText(raw), {}, reached_at});
    if (LooksLikeUtf16(raw)) return ErrorAt(shader_, {index, 1}, "is saved as UTF-16", "save it as UTF-8");
    if (raw.find('\0') != std::string_view::npos)
      return ErrorAt(shader_, {index, 1}, "is not a text file",
                     "save it as UTF-8, or have galley.toml ignore it");
    if (const std::size_t at = ('\n' + FileAt(index).text).find("\n<<<<<<< "); at != std::string::npos) {
      const auto line =
          static_cast<std::uint32_t>(1 + std::ranges::count(FileAt(index).text.substr(0, at), '\n'));
      return ErrorAt(shader_, {index, line}, "has merge-conflict markers", "finish the merge");
    }
    for (const Directive& directive : DirectivesIn(FileAt(index).text))
      GALLEY_TRY(Take(directive, {index, directive.line}));
    return {};
  }

  Status Take(const Directive& directive, SourcePlace place) {
    if (directive.name == "include") return TakeInclude(directive.rest, place);
    const std::vector<std::string_view> words = WordsIn(directive.rest);
    value_names_.Take(directive);
    if (directive.name != "pragma" || words.empty()) return {};

    if (words.front().starts_with("variant")) {
      Pragma& pragma = pragmas_.emplace_back(Pragma{place});
      ForEachPiece(directive.rest, ' ', [&](std::string_view word) { pragma.words.emplace_back(word); });
    } else if (words.front() == "shader_stage") {
      shader_.stated_stage = ParseStage(words.back());
      if (!shader_.stated_stage)
        return ErrorAt(shader_, place, "#pragma shader_stage names no stage",
                       fmt::format("the stages are {}", fmt::join(kStageNames, ", ")));
    } else if (words.front() == "once") {
      FileAt(place.file).is_once = true;
    } else {
      return {};
    }
    std::string& text = FileAt(place.file).text;
    for (std::size_t at = directive.begin; at < directive.end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
    return {};
  }

  Status TakeInclude(const std::string& written, SourcePlace place) {
    // The compiler reports one that is malformed.
    const bool is_quoted = written.starts_with('"') && written.ends_with('"');
    if (written.size() < 3 || !(is_quoted || (written.starts_with('<') && written.ends_with('>')))) return {};
    const std::string own = FileAt(place.file).path;
    std::vector<std::string> folders;
    if (is_quoted) folders.push_back(own.substr(0, own.rfind('/') + 1));
    for (const std::string& folder : settings_.include_paths) folders.push_back('/' + folder + '/');
    folders.emplace_back("/");

    IncludeLine include{written};
    for (const std::string& folder : folders) {
      const std::string path = JoinedPath(folder, written.substr(1, written.size() - 2));
      GALLEY_TRY(TryInclude(path, place, include));
      if (include.file) break;
    }
    FileAt(place.file).includes.push_back(std::move(include));
    return {};
  }

  Status TryInclude(const std::string& path, SourcePlace place, IncludeLine& include) {
    const bool is_from_root = path.starts_with('/');
    const Result<ByteSpan> bytes = context_.Read(
        path.substr(is_from_root ? 1 : 0), is_from_root ? PathSearch::kFromRoot : PathSearch::kRelative);
    if (!bytes) {
      if (include.why_not.empty() || IsInIgnoredFolder(bytes.GetError()))
        include.why_not = bytes.GetError().message;
      return {};
    }
    include.why_not.clear();
    if ((include.file = FindKnown(path, Hash::Of(*bytes)))) return {};
    include.file = FileIndex{static_cast<std::uint32_t>(shader_.files.size())};
    known_.emplace(Hash::Of(*bytes), *include.file);
    if (shader_.files.size() == kMostFiles)
      return ErrorAt(shader_, place, fmt::format("it includes more than {} files", kMostFiles));
    GALLEY_TRY(context_.CheckLimit(Limit::kNesting, ++depth_));
    GALLEY_TRY(AddFile(path, AsText(*bytes),
                       place.file == FileIndex::kSource ? place.line : FileAt(place.file).reached_at));
    --depth_;
    return {};
  }

  /// The import cannot tell where its source is, so a path from there and one from the project's folder are
  /// one file if they end alike and have the same text.
  std::optional<FileIndex> FindKnown(const std::string& path, const Hash& content) const {
    const auto [first, last] = known_.equal_range(content);
    for (auto each = first; each != last; ++each) {
      const std::string& other = shader_.At(each->second).path;
      std::string_view relative = path.starts_with('/') ? other : path;
      const std::string& rooted = path.starts_with('/') ? path : other;
      while (relative.starts_with("../")) relative.remove_prefix(3);
      if (other == path || (rooted.starts_with('/') && rooted.ends_with('/' + std::string(relative))))
        return each->second;
    }
    return std::nullopt;
  }

  ImportContext& context_;
  CanonicalShader& shader_;
  const IncludeSettings settings_ = ReadSettings<IncludeSettings>(context_.GetSettings());
  std::multimap<Hash, FileIndex> known_;
  std::vector<Pragma> pragmas_;
  ValueNames value_names_;
  std::size_t depth_ = 0;
};

class ShaderImporter final : public Importer {
 public:
  StepInfo Info() const override { return ImporterInfo(); }

  bool CanImport(std::string_view extension) const override {
    return extension == "glsl" || extension == "hlsl" || extension == "spv" || StageOfExtension(extension);
  }

  std::optional<Tool> GetTool(const Settings& settings) const override {
    return WantsDxil(settings) ? std::optional(DxcTool()) : std::nullopt;
  }

  IncludeTest GetIncludeTest() const override { return TestForInclude; }

  bool IsQuick(std::string_view /*extension*/, ByteSize /*size*/) const override { return true; }

  Status Import(ImportContext& context) const override {
    CanonicalShader shader{.dxc_version = std::string(context.ToolVersion())};
    if (context.Extension() == "spv") {
      shader.language = Language::kSpirv;
      shader.files.push_back({.text = std::string(AsText(context.Source()))});
      GALLEY_ASSIGN(shader.variants, BuildVariantTable({}, shader));
    } else {
      shader.language = context.Extension() == "hlsl" ? Language::kHlsl : Language::kGlsl;
      GALLEY_TRY(Gatherer(context, shader).Run());
    }
    context.Add({.kind = Kind(ShaderView::kKind), .product = Pack(shader), .cook_memory = Mebibytes(64)});
    return {};
  }
};

}  // namespace

std::unique_ptr<Importer> MakeShaderImporter() {
  return std::make_unique<ShaderImporter>();
}

}  // namespace galley::shader
