#include "dashboard/skipped_files.h"

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "pipeline/commands/converter_advice.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/files/scanner.h"
#include "pipeline/files/spelling.h"
#include "reports/history.h"

namespace galley::dashboard {
namespace {

constexpr std::size_t kMostSkippedShown = 200;
constexpr std::size_t kMostReadersShown = 5;

// An ignored folder may hold a whole engine. Folders are walked from the top down, so this cuts off the
// deepest.
constexpr std::size_t kMostIgnoredFiles = 50'000;

// Walking takes at most this share of one core's time, however fast someone types.
constexpr int kRestPerWalk = 10;

struct Verdict {
  std::string_view why;
  std::string message;
  std::string help;
};

Verdict Judge(const ProjectView& project, const VirtualPath& path, bool has_readers) {
  for (const Diagnostic& problem : project.FileProblems()) {
    if (problem.path == path.Text()) return {"unusable", problem.message, problem.help};
  }
  if (IsClutter(path)) {
    return {"hidden", "its name is that of a hidden, temporary or backup file, and galley passes over those",
            "if it is meant for the game, rename it"};
  }
  if (has_readers) return {"input", "it is no asset itself, but other files read it", ""};

  if (project.FindSource(path)) return {"new", "it is new, and is about to cook", ""};
  if (project.Config()->Ignores(path))
    return {"ignored", "the ignore list in galley.toml matches it", "move it, or change that list"};
  if (const Status usable = project.CheckCanBeSource(path); !usable) {
    const Error& error = usable.GetError();
    if (error.code != ErrorCode::kUnsupported) return {"unusable", error.message, error.help};
    if (const std::optional<Include> advice = AdviseConverter(path))
      return {"no_importer", error.message, advice->help};
    return {"no_importer", error.message,
            "export it in a format that galley reads, or have galley.toml give it an importer"};
  }
  const auto working = project.FindPassedOver(path);
  if (!working) {
    return {"new", "galley has not taken it in yet; it may still be open for writing",
            "on a network drive, galley needs --poll to see new files"};
  }
  if (const std::optional<Diagnostic>& note = working->note)
    return {"working_file", note->message, note->help};
  return {"input", "it is an include, and nothing includes it yet", ""};
}

}  // namespace

reports::Json SkippedFiles::Search(const Query& query) {
  const std::lock_guard lock(mutex_);
  if (const auto start = std::chrono::steady_clock::now(); start >= next_walk_) {
    Walk();
    next_walk_ = start + kRestPerWalk * (std::chrono::steady_clock::now() - start);
  }
  std::size_t total = 0;
  reports::Json shown = reports::Json::array();
  for (const Skipped& file : files_) {
    if (query.Matches(file.search_text) && ++total <= kMostSkippedShown) shown.push_back(Explain(file.path));
  }
  return {{"total", total}, {"files", std::move(shown)}};
}

reports::Json SkippedFiles::Explain(const VirtualPath& path) const {
  reports::Names readers = project_.ReadersOf(path);
  const std::size_t reader_count = readers.size();
  while (readers.size() > kMostReadersShown) readers.erase(std::prev(readers.end()));
  const Verdict verdict = Judge(project_, path, reader_count > 0);
  return {{"path", path.Text()},  {"why", verdict.why}, {"message", verdict.message},
          {"help", verdict.help}, {"readers", readers}, {"reader_count", reader_count}};
}

void SkippedFiles::Walk() {
  const std::shared_ptr<const ProjectConfig> config = project_.Config();

  files_.clear();
  std::size_t ignored_count = 0;
  for (std::deque<VirtualPath> folders(1); !folders.empty() && !closing_; folders.pop_front()) {
    const VirtualPath& folder = folders.front();
    if (ignored_count >= kMostIgnoredFiles && config->Ignores(Composed(folder))) continue;
    const auto listing = project_.SourceFolder().List(folder);
    for (std::size_t i = 0; listing && i < (*listing)->Count(); ++i) {
      const std::string_view name = (*listing)->Name(i);
      const VirtualPath on_disk = folder.Child(name);
      if (IsSidecar(on_disk) || name.starts_with(kTemporaryPrefix)) continue;
      if (folder.IsRoot() && (name == kStateFolder || name == kOutputFolder || name == kConfigFile)) continue;
      const VirtualPath path = Composed(on_disk);
      if (project_.FindSource(path)) continue;
      const Result<FileInfo> info = (*listing)->Stat(i);
      const bool is_clutter = IsClutter(path);
      if (info && info->type == FileType::kFolder && !is_clutter) {
        folders.push_back(on_disk);
        continue;
      }
      // What lies behind a linked folder is listed where it really is.
      if (project_.IsLinkToFolder(path)) continue;
      const bool is_ignored = config->Ignores(path);
      ignored_count += is_ignored ? 1 : 0;
      const bool is_read = project_.HasReaders(path);
      files_.push_back({path, Folded(ValidUtf8(path.Text())), is_clutter || is_ignored || is_read});
    }
  }
  std::sort(files_.begin(), files_.end(), [](const Skipped& a, const Skipped& b) {
    return std::tie(a.is_expected, a.path) < std::tie(b.is_expected, b.path);
  });
}

}  // namespace galley::dashboard
