// An importer reads one source, in the artist's format, and turns it into canonical data that is the same for
// every platform. The canonical data of one asset is called its product.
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

/// How a path that is written in a source finds its file. In every case a backslash counts as `/`, a path in
/// the wrong letter case resolves with a warning if only one file fits, and no file outside the project is
/// found.
enum class PathSearch : std::uint8_t {
  kRelative,  ///< The path starts at the source's folder.

  /// The path is tried as a relative one, and then its file name is looked for near the source. This suits
  /// formats that store paths from the artist's own disk.
  kNearby,
  kFromRoot,  ///< The path starts at the project's folder.

  /// The path starts at the project's folder, and finds only what another program would find. It does not
  /// find a file by the name that the file had before `galley mv`.
  kOnDisk,
};

/// Says when the target of a reference is needed. An asset must list its references in this order.
enum class ReferenceUse : std::uint8_t {
  kLoaded,    ///< The target is loaded with the asset.
  kOnDemand,  ///< The target ships with the asset, and the game loads it when it chooses.
  kCookOnly,  ///< Only the asset's cook reads the target, and the manifest has no slot for it.
};

/// One asset's use of another. The reference's index in `ImportedAsset::references` is its slot. Cooked bytes
/// name a reference by its slot, and the manifest maps slots to ids.
struct Reference {
  /// The kind that the target must be. An empty kind accepts any main asset, or any asset that has `id`.
  Kind kind;

  /// The path of the target's source, as this source writes it. It is empty if the target is in this same
  /// source, or if `id` names the target.
  std::string path;
  std::string name;  ///< The target's name within its source. It is empty for the source's main asset.
  PathSearch search = PathSearch::kRelative;
  Settings request;  ///< What this asset needs of the target. It is passed to the target's `Cooker::Plan`.
  AssetId id;        ///< Unless it is nil, this id names the target, which may be a sub-asset.
  ReferenceUse use = ReferenceUse::kLoaded;
  bool passes_requests =
      false;               ///< If true, whatever is requested of this source is requested of the target.
  std::uint32_t line = 0;  ///< The line of the source that makes the reference, for error messages.
  std::string
      help;  ///< What to do if the target is missing. If it is empty, the pipeline's own advice is given.

  /// Parses a reference as a person writes it: `asset:<id>`, or a path that may end in `#<kind>/<name>`. A
  /// path with a leading slash starts at the project's folder, and may also have `asset:` before it. If
  /// `kind` is empty, the kind that the text names is used.
  static Result<Reference> Parse(const Kind& kind, std::string_view text);

  /// True if the target is an asset of the same source.
  bool NamesOwnSource() const { return path.empty() && id.IsNil(); }

  friend bool operator==(const Reference&, const Reference&) = default;
};

/// One asset that an importer has found in a source.
struct ImportedAsset {
  Kind kind;

  /// The name is empty for the source's main asset. A sub-asset's id is made from its kind and its name, so
  /// the name must be unique within the kind, and should stay the same when the artist exports again.
  std::string name;
  Bytes product;  ///< The canonical data. The kind's cooker gets nothing else from the source.

  /// Set this in place of `product` if the product is the source's own bytes, which saves storing them again.
  bool product_is_source = false;
  std::vector<Reference> references;

  /// An estimate of the most memory that cooking the asset takes. It limits how many jobs run at once.
  ByteSize cook_memory;
};

/// What an importer reads its source through, and gives its assets to.
class ImportContext : public JobContext {
 public:
  /// Returns the source's bytes, which last as long as the context.
  virtual ByteSpan Source() const = 0;

  /// Returns the source's extension, in lower case and without the dot.
  virtual std::string_view Extension() const = 0;

  /// Reads another file of the project. The source is imported again when that file changes or, after
  /// `ErrorCode::kNotFound`, when it appears. The bytes last as long as the context.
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

  /// Returns the sorted paths of the files that a glob matches. The glob and the paths start at the source's
  /// folder. The source is imported again when the list changes. A worker task cannot call this.
  virtual Result<std::vector<std::string>> List(std::string_view /*glob*/) {
    return Error{ErrorCode::kUnsupported, "this importer cannot list files here"};
  }

  /// Returns the version of the program that `Importer::GetTool` named, or nothing if it named none.
  virtual std::string_view ToolVersion() const { return {}; }

  /// Adds an asset to the import's result. Every source must give exactly one main asset.
  virtual void Add(ImportedAsset asset) = 0;

 private:
  ByteSpan MainInputInMemory() const override { return Source(); }
};

/// An installed program that an importer runs. The program's version is part of the key of each import, and
/// the imports fail if the program is not found.
struct Tool {
  std::string name;      ///< What messages call the program.
  std::string program;   ///< The program's file name, which is looked for on PATH.
  std::string variable;  ///< The name of an environment variable that can give the program's path instead.

  /// The program's version is the first line printed by `--version` that contains this text. If the text is
  /// empty, a hash of the program's file serves as its version.
  std::string version_mark;
  std::string alternative;  ///< Tells someone who cannot install the program what to do instead.
  std::vector<std::string>
      files;  ///< The full paths of scripts that it runs. They count towards its version.
};

/// Marks an importer's sources as working files that artists also export. Such a source is skipped, with a
/// note, while an export with the same name is beside it.
struct Exports {
  std::vector<std::string> extensions;  ///< The extensions that an export may have.
  std::string setting;  ///< The name of a flag that makes the working file cook even beside an export.
};

/// Says that a file is a side file, such as a shader include: sources read it, but it is not cooked itself.
struct Include {
  std::string note;  ///< A note to show if the file might have been meant as a source. It may be empty.
  std::string help;  ///< Says how to make the file a source.
};

/// Decides whether a file with no sidecar is a side file, for an importer whose sources have the same
/// extensions as the files that they include. It returns nothing for a source.
using IncludeTest = std::optional<Include> (*)(std::string_view file_name, ByteSpan content,
                                               const Settings& settings);

/// Reads sources of some formats. An importer must keep no state, because one object serves every thread.
class Importer {
 public:
  virtual ~Importer() = default;

  virtual StepInfo Info() const = 0;

  /// `extension` is in lower case, without the dot. The first registered importer that accepts it is used.
  virtual bool CanImport(std::string_view extension) const = 0;

  /// Returns the program that an import with these settings runs, if it runs one.
  virtual std::optional<Tool> GetTool(const Settings& /*settings*/) const { return std::nullopt; }

  /// Returns what a source's path tells its import, as settings. They give way to those that people chose. A
  /// job never sees its path, so a move imports the source again only if these change. It must be quick.
  virtual Settings SettingsFromPath(std::string_view /*path*/) const { return {}; }

  virtual std::optional<Exports> GetExports() const { return std::nullopt; }
  virtual IncludeTest GetIncludeTest() const { return nullptr; }

  /// Returns true if such a source imports in under a millisecond, which is sooner than a shared cache could
  /// answer.
  virtual bool IsQuick(std::string_view /*extension*/, ByteSize /*size*/) const { return false; }

  /// Reads the source, and adds its assets to the context.
  virtual Status Import(ImportContext& context) const = 0;
};

}  // namespace galley
