#include "pipeline/commands/script_file_table.h"

#include <algorithm>
#include <cassert>

#include "base/serial.h"
#include "pipeline/commands/scripts.h"

namespace galley {
namespace {

constexpr unsigned kRunsThatProveOutput = 3;

struct SavedScriptFile {
  std::string path;
  Stamp stamp = Stamp::kNone;
  Hash content;
  std::optional<Hash> authored;
  bool is_output = false;
};

void Fields(auto& visit, Is<SavedScriptFile> auto& file) {
  visit(file.path, file.stamp, file.content, file.authored, file.is_output);
}

struct SavedScriptFiles {
  std::vector<SavedScriptFile> files;
  Hash checksum;
};

void Fields(auto& visit, Is<SavedScriptFiles> auto& saved) {
  visit(saved.files, saved.checksum);
}

/// A file that cannot be read has no content for the script either, so that is no error.
Hash HashOfScriptFile(const DiskPath& file, const FileInfo& info) {
  constexpr ByteSize kLargestToRead = Mebibytes(1024);
  if (info.size > kLargestToRead) return HashOfPacked(StampOf(info));
  const Result<FileContent> content = ReadFile(file);
  return content ? Hash::Of(content->bytes) : Hash();
}

}  // namespace

void ScriptFileTable::Load(ByteSpan saved) {
  assert(entries_.empty());
  const std::optional<SavedScriptFiles> unpacked = Unpack<SavedScriptFiles>(saved);
  if (!unpacked || unpacked->checksum != HashOfPacked(unpacked->files)) return;
  for (const SavedScriptFile& file : unpacked->files)
    entries_[file.path] = {file.stamp, file.content, file.authored, file.is_output};
}

std::optional<Bytes> ScriptFileTable::Save() {
  if (!std::exchange(is_unsaved_, false)) return std::nullopt;
  SavedScriptFiles saved;
  for (const auto& [path, entry] : entries_)
    saved.files.push_back({path, entry.stamp, entry.content, entry.authored, entry.is_output});
  saved.checksum = HashOfPacked(saved.files);
  return Pack(saved);
}

void ScriptFileTable::BeginPass() {
  pass_ = Pass{static_cast<std::uint64_t>(pass_) + 1};
}

void ScriptFileTable::EndPass() {
  if (std::erase_if(entries_, [&](const auto& entry) { return entry.second.seen != pass_; }) > 0)
    is_unsaved_ = true;
}

std::optional<Hash> ScriptFileTable::InputHash(const DiskPath& file) {
  const FileTime now = Now();
  const Result<FileInfo> info = StatFile(file);
  if (!info || info->type != FileType::kFile) return std::nullopt;
  const auto [found, is_new] = entries_.try_emplace(file.Text());
  Entry& entry = found->second;
  // Two commands may share a file, and must agree on its content.
  if (std::exchange(entry.seen, pass_) != pass_ && entry.stamp != StampOf(*info)) {
    const Hash content = HashOfScriptFile(file, *info);
    if (is_new || content != entry.content) {
      entry.changed = pass_;
      // An old file can be new to the table, as when an edit to a script names it.
      const bool was_made_by_run = is_new && IsYoung(*info, running_since_);
      const bool may_be_running = running_ > 0 || (entry.is_output && may_run_elsewhere_());
      entry.is_output = may_be_running && (entry.is_output || was_made_by_run);
      if (!may_be_running || (is_new && !entry.is_output)) entry.authored = content;
    }
    entry.content = content;
    entry.stamp = content.IsZero() ? Stamp::kUnsure : TrustedStampOf(*info, now);
    is_unsaved_ = is_unsaved_ || entry.changed == pass_ || entry.stamp != Stamp::kUnsure;
  }
  if (running_ == 0 && IsNewCode(file.Text(), entry)) {
    entry.is_output = false;
    entry.authored = entry.content;
    is_unsaved_ = true;
  }
  return entry.is_output ? entry.authored : entry.content;
}

ScriptFileTable::Pass ScriptFileTable::BeginRun() {
  if (running_++ == 0) running_since_ = Now();
  return pass_;
}

bool ScriptFileTable::EndRun(const VirtualPath& source, Pass begun) {
  assert(running_ > 0 && begun <= pass_);
  --running_;
  Streaks before = std::move(streaks_[source]);
  streaks_.erase(source);
  bool found_output = false;
  for (auto& [path, entry] : entries_) {
    if (entry.is_output) continue;
    if (entry.changed <= begun) {
      // This run left the file alone, so its last change was a person's.
      if (std::exchange(entry.authored, entry.content) != entry.content) is_unsaved_ = true;
      continue;
    }
    const unsigned streak = streaks_[source][path] = before[path] + 1;
    entry.is_output = streak >= kRunsThatProveOutput;
    found_output = found_output || entry.is_output;
  }
  is_unsaved_ = is_unsaved_ || found_output;
  const auto is_new_code = [](const auto& file) { return IsNewCode(file.first, file.second); };
  return found_output || (running_ == 0 && std::ranges::any_of(entries_, is_new_code));
}

bool ScriptFileTable::IsNewCode(const std::string& path, const Entry& entry) {
  return !entry.authored && IsCodeName(path);
}

}  // namespace galley
