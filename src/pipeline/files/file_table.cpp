// FileTable: questions about files, and their hashes.
#include "pipeline/files/file_table.h"

#include <algorithm>
#include <mutex>

#include "base/serial.h"
#include "base/try.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/files/spelling.h"
#include "pipeline/registry/registry_file.h"
#include "steps/guarded.h"
#include "steps/input_limits.h"

namespace galley {
namespace {

// Opening a file costs about as much as reading this much of it.
constexpr ByteSize kLargestKeptFile{16 << 10};
constexpr ByteSize kMostKeptBytes = Mebibytes(32);

struct FileRow {
  Stamp stamp = Stamp::kNone;
  Hash content;
};
static_assert(sizeof(FileRow) == 24);

}  // namespace

FileFacts FileTable::FactsOf(const VirtualPath& path, const Entry& entry) const {
  const SeenSidecar* sidecar = SidecarOf(path, entry).seen;
  return {entry.seen != Stamp::kNone, entry.size, sidecar != nullptr ? sidecar->stamp : Stamp::kNone,
          entry.content_is_current ? entry.content : Hash{}};
}

FileFacts FileTable::Facts(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  // A thread usually asks about the same file again, or goes through all the files in order.
  thread_local std::size_t cursor = 0;
  const Entry* entry = entries_.FindInOrder(path, cursor);
  FileFacts facts = entry == nullptr ? FileFacts{} : FactsOf(path, *entry);
  if (facts.size > size_limit_.load()) facts.content = {};
  return facts;
}

Stamp FileTable::ScannedStamp(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  const Entry* entry = entries_.Find(SourceOfSidecar(path));
  if (entry == nullptr) return Stamp::kNone;
  const std::string_view suffix = SidecarSuffixOf(path.Text());
  if (suffix.empty()) return entry->seen;
  if (suffix == kSidecarSuffix) return entry->sidecar.stamp;
  const auto odd = odd_sidecars_.find(SourceOfSidecar(path));
  return odd != odd_sidecars_.end() && odd->second.suffix == suffix ? odd->second.stamp : Stamp::kNone;
}

void FileTable::ForEach(const std::function<void(const VirtualPath&, const FileFacts&)>& visit) const {
  const std::shared_lock lock(mutex_);
  entries_.ForEach([&](const VirtualPath& path, const Entry& entry) { visit(path, FactsOf(path, entry)); });
}

VirtualPath FileTable::ThroughLinks(VirtualPath path) const {
  const std::shared_lock lock(mutex_);
  // A target has no link in it, so each turn of the loop uses up at least one name of the path.
  for (VirtualPath folder = path.Parent(); !links_.empty() && !folder.IsRoot();) {
    const auto link = links_.find(folder);
    if (link != links_.end() && link->second.type == FileType::kFolder) {
      path = Composed(link->second.target).Child(path.RelativeTo(folder));
      folder = path;
    }
    folder = folder.Parent();
  }
  return path;
}

std::optional<VirtualPath> FileTable::TargetOfLink(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  const auto link = links_.find(path);
  return link != links_.end() ? std::optional(Composed(link->second.target)) : std::nullopt;
}

std::vector<VirtualPath> FileTable::LinksInto(const std::vector<VirtualPath>& changed) const {
  const std::shared_lock lock(mutex_);
  std::vector<VirtualPath> found;
  for (const auto& entry : links_) {
    const Scan::Link& link = entry.second;
    const auto holds_target = [&](const VirtualPath& root) { return link.target.IsWithin(root); };
    if (std::any_of(changed.begin(), changed.end(), holds_target)) found.push_back(link.path);
  }
  return found;
}

std::vector<VirtualPath> FileTable::DoubtfulLinks() const {
  const std::shared_lock lock(mutex_);
  std::vector<VirtualPath> paths;
  for (const auto& [path, link] : links_) paths.push_back(link.path);
  for (const auto& [path, problem] : problems_) {
    if (problem.severity == Severity::kWarning) paths.push_back(path);
  }
  return paths;
}

VirtualPath FileTable::Spelled(const VirtualPath& path) const {
  const auto found = spellings_.empty() ? spellings_.end() : spellings_.find(path);
  return found == spellings_.end() ? path : found->second;
}

VirtualPath FileTable::OnDisk(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  return Spelled(path);
}

std::vector<Diagnostic> FileTable::Problems() const {
  const std::shared_lock lock(mutex_);
  std::vector<Diagnostic> problems;
  for (const auto* found : {&problems_, &case_warnings_}) {
    for (const auto& [path, problem] : *found) problems.push_back(problem);
  }
  std::ranges::stable_sort(problems, {}, &Diagnostic::path);
  return problems;
}

Status FileTable::CheckSize(ByteSize size) const {
  const ByteSize limit = size_limit_;
  if (size <= limit) return {};
  constexpr std::uint64_t kUnit = Mebibytes(1).bytes;
  return PastLimit("is a file of " + std::to_string(WholeUnits(size.bytes, kUnit)) + " MiB", "file_mib",
                   limit.bytes / kUnit, "split it");
}

Result<HashedBytes> FileTable::Read(const VirtualPath& path) {
  GALLEY_TRY(CheckSize(Facts(path).size));
  const FileTime now = Now();
  const std::uint32_t scan_before = scan_number_;
  Result<FileContent> read = Guarded([&] { return mount_.Read(OnDisk(path)); });
  if (!read) return NoteFailure(path, read.GetError());
  FileContent& file = *read;
  GALLEY_TRY(CheckSize(file.info.size));
  const Hash hash = Hash::Of(file.bytes);
  NoteHash(path, file.info, hash, now, scan_before);
  return HashedBytes{std::move(file.bytes), hash};
}

Result<BlockHashes> FileTable::HashBlocks(const VirtualPath& path) {
  GALLEY_TRY(CheckSize(Facts(path).size));
  const FileTime now = Now();
  const std::uint32_t scan_before = scan_number_;
  Result<BlockHashes> hashes = HashInBlocks(mount_, OnDisk(path));
  if (!hashes) return NoteFailure(path, hashes.GetError());
  GALLEY_TRY(CheckSize(hashes->info.size));
  NoteHash(path, hashes->info, hashes->content, now, scan_before);
  return hashes;
}

void FileTable::NoteHash(const VirtualPath& path, const FileInfo& info, const Hash& hash, FileTime now,
                         std::uint32_t scan_before) {
  const Stamp stamp = TrustedStampOf(info, now);
  const std::unique_lock lock(mutex_);
  if (Entry* found = entries_.Find(path)) {
    Entry& entry = *found;
    if (entry.hashed != stamp || entry.content != hash) changed_rows_.push_back(path);
    entry.hashed = stamp;
    entry.content = hash;
    // A scan that came in during the read may have seen a newer file.
    entry.content_is_current =
        scan_number_ == scan_before || (stamp != Stamp::kUnsure && stamp == entry.seen);
    entry.Meet(StampOf(info));
  }
}

Result<Hash> FileTable::Content(const VirtualPath& path) {
  const Hash known = Facts(path).content;
  return known.IsZero() ? Verify(path) : known;
}

Result<Hash> FileTable::ReadAhead(const VirtualPath& path) {
  const FileFacts facts = Facts(path);
  if (!facts.content.IsZero()) return facts.content;
  if (facts.size > kLargestWholeRead) return Verify(path);
  GALLEY_ASSIGN(HashedBytes file, Read(path));
  const Hash hash = file.hash;
  KeepBytes(std::move(file));
  return hash;
}

void FileTable::KeepBytes(HashedBytes file) {
  const ByteSize size{file.bytes.size()};
  const std::lock_guard lock(kept_mutex_);
  if (size <= kLargestKeptFile && kept_size_ + size <= kMostKeptBytes &&
      kept_bytes_.FindOrAdd(file.hash, std::move(file.bytes)).second)
    kept_size_ += size;
}

Result<HashedBytes> FileTable::TakeOrRead(const VirtualPath& path) {
  const Hash content = Facts(path).content;
  std::unique_lock lock(kept_mutex_);
  Bytes* kept = kept_bytes_.Find(content);
  if (kept == nullptr) {
    lock.unlock();
    return Read(path);
  }
  HashedBytes file{std::move(*kept), content};
  kept_bytes_.Erase(content);
  kept_size_.bytes -= file.bytes.size();
  return file;
}

Result<Hash> FileTable::Verify(const VirtualPath& path) {
  const Result<FileInfo> info = mount_.Stat(OnDisk(path), Links::kFollow);
  if (!info) return NoteFailure(path, info.GetError());
  GALLEY_TRY(CheckSize(info->size));
  const Stamp stamp = StampOf(*info);
  {
    const std::shared_lock lock(mutex_);
    const Entry* entry = entries_.Find(path);
    if (entry != nullptr && entry->hashed == stamp && (entry->seen == stamp || entry->seen == Stamp::kUnsure))
      return entry->content;
  }
  if (info->size > kLargestWholeRead) {
    GALLEY_ASSIGN(const BlockHashes hashes, HashBlocks(path));
    return hashes.content;
  }
  GALLEY_ASSIGN(const HashedBytes file, Read(path));
  return file.hash;
}

const Error& FileTable::NoteFailure(const VirtualPath& path, const Error& error) {
  const std::unique_lock lock(mutex_);
  Entry* entry = entries_.Find(path);
  if (entry != nullptr && error.code == ErrorCode::kNotFound) entry->Meet(Stamp::kNone);
  return error;
}

void FileTable::DoubtFile(const VirtualPath& path) {
  const std::unique_lock lock(mutex_);
  if (Entry* entry = entries_.Find(path)) entry->Meet(Stamp::kUnsure);
}

bool FileTable::Load(RegistryFile& file, std::size_t expected_count) {
  entries_.Reserve(expected_count);
  using Loaded = std::pair<VirtualPath, FileRow>;
  const auto parse = [&](ByteSpan key, ByteSpan value) -> std::optional<Loaded> {
    const auto row = Unpack<FileRow>(value);
    if (!row) return std::nullopt;
    VirtualPath path = VirtualPath::Trusted(std::string(AsText(key)));
    entries_.Prefetch(path);
    return Loaded(std::move(path), *row);
  };
  return file.LoadAll(Table::kFiles, parse, [&](Loaded& loaded) {
    const FileRow& row = loaded.second;
    Entry& entry = Add(std::move(loaded.first));
    if (entry.seen == Stamp::kNone) ++file_count_;
    entry = {.seen = row.stamp, .hashed = row.stamp, .content = row.content, .content_is_current = true};
    return true;
  });
}

std::vector<Row> FileTable::TakeChangedRows(RowSelection selection) {
  const std::unique_lock lock(mutex_);
  if (selection == RowSelection::kAll) {
    entries_.ForEach([&](const VirtualPath& path, const Entry& /*entry*/) { changed_rows_.push_back(path); });
  }
  std::sort(changed_rows_.begin(), changed_rows_.end());
  std::vector<Row> rows;
  for (const VirtualPath& path : std::exchange(changed_rows_, {})) {
    const Entry* entry = entries_.Find(path);
    Row& row = rows.emplace_back(Row{path.Text()});
    if (entry != nullptr && entry->hashed != Stamp::kNone)
      row.value = Pack(FileRow{entry->hashed, entry->content});
  }
  return rows;
}

}  // namespace galley
