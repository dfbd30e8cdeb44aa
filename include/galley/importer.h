// Import: from one source, in its own format, to canonical data that is the same for every platform.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_id.h"
#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

/// How a path that is written in a source finds its file. Either way `\` counts as `/`, a path in the wrong
/// letter case resolves with a warning if one file fits, and nothing outside the project is found.
enum class PathSearch : std::uint8_t {
  kRelative,  ///< From the source's folder.
  kNearby,  ///< As relative, then by bare name near the source: for formats that store an artist's own paths.
  kFromRoot,  ///< From the project's folder.
  kOnDisk,    ///< The same, as another program finds it: not by a name that the file had before `galley mv`.
};

/// An asset's references come in this order.
enum class ReferenceUse : std::uint8_t {
  kLoaded,    ///< It is loaded with the asset.
  kOnDemand,  ///< It ships with the asset, and the game loads it when it likes.
  kCookOnly,  ///< Only the asset's cook reads it, and the manifest has no slot for it.
};

/// One asset's use of another. Its place in `ImportedAsset::references` is its slot, which is how cooked
/// bytes name it. The manifest maps slots to ids.
struct Reference {
  Kind kind;  ///< What the target must be. With no name, any kind of main asset, or whatever has the id.
  std::string path;  ///< The target's source, as written in this one. Empty for this source, or with an id.
  std::string name;  ///< The target's name within its source. Empty for the main asset.
  PathSearch search = PathSearch::kRelative;
  Settings request;  ///< Goes to the target's `Cooker::Plan`. The pipeline does not look inside.
  AssetId id;        ///< Unless nil, the target, wherever it is: a source's main asset or any sub-asset.
  ReferenceUse use = ReferenceUse::kLoaded;
  bool passes_requests = false;  ///< What is requested of this source is also requested of the target.
  std::uint32_t line = 0;        ///< In the source, for errors.

  /// Reads what a person writes: `asset:<id>`, or a path that may end in `#<kind>/<name>`. A path with a
  /// leading slash starts at the project's folder, and may also have `asset:` before it. If `kind` has no
  /// name, the text's own is taken.
  static Result<Reference> Parse(const Kind& kind, std::string_view text);

  bool NamesOwnSource() const { return path.empty() && id.IsNil(); }

  friend bool operator==(const Reference&, const Reference&) = default;
};

struct ImportedAsset {
  Kind kind;
  /// Empty for the source's main asset. A sub-asset's id comes from its kind and name, so the name must be
  /// unique within the kind, and should survive a re-export.
  std::string name;
  Bytes product;                   ///< The canonical data, and all that the kind's cooker gets.
  bool product_is_source = false;  ///< The source's own bytes are the product, and are not stored again.
  std::vector<Reference> references;
  ByteSize cook_memory;  ///< Roughly the most that cooking it takes. Bounds how many jobs run at once.
};

class ImportContext : public JobContext {
 public:
  virtual ByteSpan Source() const = 0;

  /// The source's extension, in lower case and without the dot.
  virtual std::string_view Extension() const = 0;

  /// Reads another file of the project. The source is imported again when that file changes or, after
  /// `ErrorCode::kNotFound`, appears. The bytes last as long as the context.
  virtual Result<ByteSpan> Read(std::string_view path, PathSearch search) = 0;

  /// Reads another file as `Read` does, and returns what `derive` makes of its bytes. When many sources ask
  /// for the same thing, the file is read and `derive` is called only for the first. So `derive` may depend
  /// only on those bytes, on `key`, and on further files that it reads through this context. It must not
  /// report diagnostics or add assets. No other thread may use the context meanwhile.
  virtual Result<Bytes> ReadDerived(std::string_view path, PathSearch search, ByteSpan /*key*/,
                                    const std::function<Result<Bytes>(ByteSpan)>& derive) {
    const Result<ByteSpan> file = Read(path, search);
    return file ? derive(*file) : file.GetError();
  }

  /// The files that a glob matches, sorted, each written as the glob is: from the source's folder. The source
  /// is imported again when that list changes. Not in a worker.
  virtual Result<std::vector<std::string>> List(std::string_view /*glob*/) {
    return Error{ErrorCode::kUnsupported, "this importer cannot list files here"};
  }

  /// Of the importer's Tool, if it has one.
  virtual std::string_view ToolVersion() const { return {}; }

  /// Adds an asset to the result. Every source has exactly one main asset.
  virtual void Add(ImportedAsset asset) = 0;

  // galley-worker has only galley's own steps, so what follows is for those alone, and may change.

  /// The path of an empty folder, which is removed when the import ends, however it ends. Only in a worker.
  virtual Result<std::string> ScratchFolder() {
    return Error{ErrorCode::kUnsupported, "this importer cannot have a folder here"};
  }

  /// Hands this import to the importer of that name in `galley-worker`, under limits on time and memory.
  virtual Status ImportInWorker(std::string_view importer) { return ImportInWorkerFor(importer, *this); }

  /// The same for an importer that runs another: the worker sees `inner`, which reads through this context.
  virtual Status ImportInWorkerFor(std::string_view /*importer*/, ImportContext& /*inner*/) {
    return Error{ErrorCode::kUnsupported, "this importer cannot use a worker here"};
  }
};

/// An installed program that an importer runs. Its version joins the key of each import, and without it they
/// fail.
struct Tool {
  std::string name;
  std::string program;   ///< Looked for on PATH.
  std::string variable;  ///< An environment variable that names it instead.
  /// Its version is the first line of `--version` that has this. If empty, it is the program's own bytes.
  std::string version_mark;
  std::string alternative;         ///< What someone who cannot install it may do instead.
  std::vector<std::string> files;  ///< Full paths of scripts that it runs. Their bytes join its version.
};

/// What artists export a working file as. It is skipped, with a note, while one of the same name is beside
/// it.
struct Exports {
  std::vector<std::string> extensions;
  std::string setting;  ///< If true, the working file is cooked all the same.
};

/// A file that sources read, and that is none itself.
struct Include {
  std::string note;  ///< Unless empty, it might have been meant as a source, and people are told this.
  std::string help;
};

/// Asked of a file with no sidecar, when an importer's sources share extensions with what they include.
using IncludeTest = std::optional<Include> (*)(std::string_view file_name, ByteSpan content,
                                               const Settings& settings);

/// Stateless: one object serves every thread.
class Importer {
 public:
  virtual ~Importer() = default;

  virtual StepInfo Info() const = 0;

  /// `extension` is in lower case, without the dot. The first registered importer that accepts it wins.
  virtual bool CanImport(std::string_view extension) const = 0;

  virtual std::optional<Tool> GetTool(const Settings& /*settings*/) const { return std::nullopt; }
  virtual std::optional<Exports> GetExports() const { return std::nullopt; }
  virtual IncludeTest GetIncludeTest() const { return nullptr; }

  /// Whether such a source takes under a millisecond, and so is not worth asking a shared cache for.
  virtual bool IsQuick(std::string_view /*extension*/, ByteSize /*size*/) const { return false; }

  virtual Status Import(ImportContext& context) const = 0;
};

}  // namespace galley
