// FileTable: questions about files, and their hashes.
#include "pipeline/files/file_table.h"

#include <algorithm>
#include <mutex>

#include "base/serial.h"
#include "base/try.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/files/spelling.h"
#include "steps/guarded.h"
#include "steps/input_limits.h"

namespace galley {
namespace {

struct FileRow {
  Stamp stamp = Stamp::kNone;
  Hash content;
};
static_assert(sizeof(FileRow) == 24);

}  // namespace

FileFacts FileTable::Facts(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  const Entry* entry = entries_.Find(path);
  FileFacts facts = entry == nullptr ? FileFacts{} : entry->Facts();
  if (facts.size > size_limit_.load()) facts.content = {};
  return facts;
}

Stamp FileTable::ScannedStamp(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  const Entry* entry = entries_.Find(SourceOfSidecar(path));
  return entry == nullptr ? Stamp::kNone : IsSidecar(path) ? entry->sidecar : entry->seen;
}

void FileTable::ForEach(const std::function<void(const VirtualPath&, const FileFacts&)>& visit) const {
  const std::shared_lock lock(mutex_);
  entries_.ForEach([&](const VirtualPath& path, const Entry& entry) { visit(path, entry.Facts()); });
}

std::vector<VirtualPath> FileTable::Named(const std::string& folded_name) const {
  const std::unique_lock lock(mutex_);
  if (!by_name_) {
    by_name_.emplace();
    entries_.ForEach([&](const VirtualPath& path, const Entry& entry) {
      if (entry.seen != Stamp::kNone) (*by_name_)[Folded(path.Name())].push_back(path);
    });
  }
  const auto found = by_name_->find(folded_name);
  if (found == by_name_->end()) return {};
  std::sort(found->second.begin(), found->second.end());
  return found->second;
}

VirtualPath FileTable::ThroughLinks(VirtualPath path) const {
  const std::shared_lock lock(mutex_);
  // A target has no link in it, so each step uses up at least one name of the path.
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

VirtualPath FileTable::SidecarOnDisk(const VirtualPath& source) const {
  const bool exists = Facts(source).sidecar != Stamp::kNone;
  return exists ? OnDisk(SidecarPath(source)) : SidecarPath(OnDisk(source));
}

std::vector<Diagnostic> FileTable::Problems() const {
  const std::shared_lock lock(mutex_);
  std::vector<Diagnostic> problems;
  problems.reserve(problems_.size());
  for (const auto& [path, problem] : problems_) problems.push_back(problem);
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
  const Stamp stamp = TrustedStampOf(file.info, now);

  const std::unique_lock lock(mutex_);
  if (Entry* found = entries_.Find(path)) {
    Entry& entry = *found;
    if (entry.hashed != stamp || entry.content != hash) changed_rows_.push_back(path);
    entry.hashed = stamp;
    entry.content = hash;
    // A scan that came in during the read may have seen a newer file.
    entry.content_is_current =
        scan_number_ == scan_before || (stamp != Stamp::kUnsure && stamp == entry.seen);
    entry.Meet(StampOf(file.info));
  }
  return HashedBytes{std::move(file.bytes), hash};
}

Result<Hash> FileTable::Content(const VirtualPath& path) {
  const Hash known = Facts(path).content;
  return known.IsZero() ? Verify(path) : known;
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
  GALLEY_ASSIGN(const HashedBytes file, Read(path));
  return file.hash;
}

const Error& FileTable::NoteFailure(const VirtualPath& path, const Error& error) {
  const std::unique_lock lock(mutex_);
  Entry* entry = entries_.Find(path);
  if (entry != nullptr && error.code == ErrorCode::kNotFound) entry->Meet(Stamp::kNone);
  return error;
}

void FileTable::DoubtSidecar(const VirtualPath& source) {
  const std::unique_lock lock(mutex_);
  if (Entry* entry = entries_.Find(source)) entry->sidecar_is_young = true;
}

void FileTable::NoteSidecar(const VirtualPath& source, Stamp stamp) {
  const std::unique_lock lock(mutex_);
  Entry* entry = entries_.Find(source);
  if (entry == nullptr || entry->sidecar != Stamp::kNone) return;
  entry->sidecar = stamp;
  entry->sidecar_is_young = false;
  if (const VirtualPath spelled = Spelled(source); spelled != source)
    spellings_[SidecarPath(source)] = SidecarPath(spelled);
}

bool FileTable::LoadRow(ByteSpan key, ByteSpan value) {
  const auto row = Unpack<FileRow>(value);
  if (!row) return false;
  entries_.FindOrAdd(VirtualPath::Trusted(std::string(AsText(key)))).first.second = {
      .seen = row->stamp, .hashed = row->stamp, .content = row->content, .content_is_current = true};
  return true;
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
