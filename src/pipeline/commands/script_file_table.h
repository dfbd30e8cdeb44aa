// The hashes of the files around commands' scripts, and which of those files the commands write themselves.
//
// A file that a command writes, such as a cache or a report, must not count as its input, or every run would
// call for another. Nothing tells galley who wrote a file, so it goes by when the file changed:
//
//  - A file that appears while a command runs is the command's output. Code is the exception, if it is
//    still there once no command is running: a script's temporary code has gone by then.
//  - A file that was there already is output once it has changed in three runs in a row on the same source.
//    Each of those runs is dropped and repeated, so a person who saves during a run is not mistaken for it.
//  - A file that changes while no command runs is an input, whatever it was taken for before. But while
//    another platform is being cooked, an output stays one. That process runs the same commands, and each
//    would otherwise take the other's runs for edits, for ever.
//
// The table is kept in `.galley/`, so that the next cook knows the same. For one thread at a time.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "pipeline/files/stamp.h"
#include "vfs/virtual_path.h"

namespace galley {

class ScriptFileTable {
 public:
  /// Numbers the looks at the disk, in order.
  enum class Pass : std::uint64_t {};

  explicit ScriptFileTable(std::function<bool()> may_run_elsewhere)
      : may_run_elsewhere_(std::move(may_run_elsewhere)) {}

  /// Takes what `Save` gave. Damaged bytes leave the table empty.
  void Load(ByteSpan saved);

  /// Nothing if the table has not changed since it was last saved or loaded.
  std::optional<Bytes> Save();

  /// Between these two, call `InputHash` for each file of interest. All other files are then forgotten.
  void BeginPass();
  void EndPass();

  /// Nothing if `file` is not a file, or a run made it. Any other output counts as a person last left it,
  /// since the script may read it too. The file is read only if its stamp has changed.
  std::optional<Hash> InputHash(const DiskPath& file);

  /// A pass must come just before each of these. `EndRun` takes what `BeginRun` gave. It returns true if it
  /// has changed which files are outputs, so that another pass is needed.
  Pass BeginRun();
  bool EndRun(const VirtualPath& source, Pass begun);

 private:
  struct Entry {
    Stamp stamp = Stamp::kNone;
    Hash content;
    std::optional<Hash> authored;  ///< The content as a person last left it. Nothing if a run made the file.
    bool is_output = false;
    Pass seen{};
    Pass changed{};
  };

  /// True for code that appeared during a run.
  static bool IsNewCode(const std::string& path, const Entry& entry);

  /// How many runs in a row each file has changed in.
  using Streaks = std::map<std::string, unsigned>;

  std::function<bool()> may_run_elsewhere_;
  std::map<std::string, Entry> entries_;
  std::map<VirtualPath, Streaks> streaks_;  ///< Only for sources during whose last run a file changed.
  Pass pass_{};
  unsigned running_ = 0;
  FileTime running_since_;
  bool is_unsaved_ = false;
};

}  // namespace galley
