// Opens paks on disk. A game, `patch` and `verify` all mount them through this, so they see the same assets.
#pragma once

#include <map>
#include <set>

#include "formats/layer_stack.h"
#include "platform/file_reads.h"

namespace galley::runtime {

enum class PakAccess : std::uint8_t {
  kRead,    ///< The index is copied into memory and the rest is read, so no change to the file can cause a
            ///< crash.
  kMapped,  ///< The whole file is mapped. It must not be written in place while it is mounted.
};

struct OpenedPak {
  std::unique_ptr<ReadableFile> file;
  ByteSpan mapped;  ///< The whole file with `PakAccess::kMapped`, and otherwise empty.
};

/// Reads as many bytes as a header can take, or the whole of a shorter file.
Result<Bytes> ReadPakStart(const ReadableFile& file);

/// An error names `path`.
Result<Layer> OpenPak(const DiskPath& path, PakAccess access = PakAccess::kRead);

/// `layer` must come from `OpenPak`.
const OpenedPak& OpenedPakOf(const Layer& layer);

/// Reads from `layer`'s file. The function must not outlive the layer.
ReadStored ReaderOf(const Layer& layer);

struct MountErrors {
  std::vector<Error> refused;  ///< Files that are damaged or missing, or that can never be used.
  std::vector<Error> unused;   ///< Files that this mount has left out of use. A later mount may change that.

  std::vector<Error> All() const;
};

/// The paks of one mount. They stay open, so that a stack can be built again from them when another mount
/// leaves.
class PakSource {
 public:
  /// Opens one pak, or all the paks in a folder.
  PakSource(const DiskPath& path, PakAccess access, MountId mount = MountId::kNone);

  /// `name` stands for the pak in messages.
  PakSource(std::string name, std::shared_ptr<const PakReader> reader, MountId mount);

  /// If a patch for main leaves an installed group out of date, the group's own patch is taken from beside it
  /// on the disk: update.dlc.pak from beside update.pak.
  MountErrors AddTo(LayerStack& stack);

 private:
  void Open(const DiskPath& file);
  Result<Layer> AsOwn(Result<Layer> pak) const;

  std::string path_;
  PakAccess access_ = PakAccess::kRead;
  MountId mount_;
  bool is_folder_ = false;
  std::set<std::string> listed_paths_;  ///< These are the paths of `paks_`, also of those that did not open.
  std::vector<Result<Layer>> paks_;
  std::map<std::string, Layer> group_patches_;  ///< These were found beside a patch for main, by their paths.
};

inline MountErrors MountPaks(const DiskPath& path, LayerStack& stack) {
  return PakSource(path, PakAccess::kRead).AddTo(stack);
}

}  // namespace galley::runtime
