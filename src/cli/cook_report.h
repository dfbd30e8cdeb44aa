// Follows a coordinator while it cooks, prints diagnostics as they come, and sums up.
#pragma once

#include <chrono>
#include <map>
#include <set>
#include <unordered_map>

#include "cli/command.h"
#include "cli/progress_line.h"
#include "cli/project_options.h"

namespace galley::cli {

enum class Summary : std::uint8_t { kNone, kText, kJson };

class CookReport : public ImportObserver {
 public:
  CookReport(ImportCoordinator& coordinator, Warnings warnings, const remote::Team* team = nullptr);
  CookReport(const CookReport&) = delete;
  CookReport& operator=(const CookReport&) = delete;
  ~CookReport() override;

  /// Ticks, after waiting a moment for something to do.
  void Pump();

  /// Ticks until `batch` has finished and nothing else is under way. False if it was interrupted.
  bool RunUntilIdle(BatchId batch);

  /// Prints the errors of earlier cooks that still hold, the warnings about galley.toml, and the summary.
  ExitCode Finish(Summary summary, const Status& closed);

  /// Says so, in place of a summary.
  ExitCode Interrupted(const CommonOptions& common);

  void OnFinished(const ImportEvent& event) override;
  void OnProblem(const Diagnostic& problem) override;
  void OnLog(std::string_view path, std::string_view line) override;
  void OnProgress(std::string_view path, float fraction) override { progress_.SetJob(path, fraction); }

  void ClearProgress() { progress_.Clear(); }

 protected:
  bool HasFailed(const ImportEvent& event) const;

 private:
  struct Totals;

  Diagnostic Judged(Diagnostic diagnostic) const;
  void Print(const Diagnostic& diagnostic);
  Totals Sum(const std::vector<Diagnostic>& diagnostics) const;
  void PrintSummary(const Totals& totals, const std::vector<Diagnostic>& diagnostics) const;

  ImportCoordinator& coordinator_;
  Warnings warnings_;
  const remote::Team* team_;
  std::vector<Diagnostic> team_problems_;
  std::vector<Diagnostic> announcements_;  ///< Notes on what this run did, which the registry does not keep.
  ProgressLine progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::unordered_map<std::string, ImportOutcome> outcomes_;
  std::set<std::pair<std::string, std::string>> printed_;
  std::map<std::string, std::size_t> jobs_;
  ByteSize bytes_in_;
  ByteSize bytes_out_;
  bool finished_ =
      false;  ///< After the summary, as under `watch`, a diagnostic is printed each time that it recurs.
};

}  // namespace galley::cli
