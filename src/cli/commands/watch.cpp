#include <charconv>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/cook_report.h"
#include "cli/output.h"
#include "cli/project_options.h"
#include "dashboard/dashboard.h"
#include "pipeline/config/settings_file.h"
#include "pipeline/coordinator.h"
#include "pipeline/project_folders.h"
#include "pipeline/watch/project_folder.h"
#include "platform/system.h"

namespace galley::cli {
namespace {

/// Reports the first cook as `cook` does, and after that each change.
class WatchReport final : public CookReport {
 public:
  WatchReport(ProjectCoordinator& coordinator, Warnings warnings, bool json, bool ready)
      : CookReport(coordinator, warnings), watched_(coordinator), json_(json), ready_(ready) {}

  void Ready() {
    checked_config_ = watched_.View().Config();
    Finish(json_ || ready_ ? Summary::kNone : Summary::kText, {});
    if (ready_) return;
    json_ ? PrintJson({{"event", "ready"}}) : PrintLine("Watching for changes. Ctrl-C stops.");
    ready_ = true;
  }

  /// Null for none.
  void SetShowing(std::unique_ptr<dashboard::Showing> showing) { showing_ = std::move(showing); }

  void PumpAndShow() {
    Pump();
    if (showing_) showing_->OnTick();
    WarnOfEditedRules();
  }

  void OnProblem(const Diagnostic& problem) override {
    CookReport::OnProblem(problem);
    if (showing_) showing_->Observer().OnProblem(problem);
  }

  void OnProgress(std::string_view path, float fraction) override {
    CookReport::OnProgress(path, fraction);
    if (showing_) showing_->Observer().OnProgress(path, fraction);
  }

  void OnFinished(const ImportEvent& event) override {
    CookReport::OnFinished(event);
    if (showing_) showing_->Observer().OnFinished(event);
    const bool failed = HasFailed(event);
    if (!failed && failed_.erase(event.path) == 0 && event.outcome == ImportOutcome::kUnchanged &&
        !event.manifest_changed)
      return;
    if (failed) failed_.insert(event.path);
    if (!ready_ || event.outcome == ImportOutcome::kCancelled) return;

    if (!event.moved_from.empty()) Say("removed", event.moved_from, event);
    Say(failed                                     ? "failed"
        : event.outcome == ImportOutcome::kRemoved ? "removed"
                                                   : "cooked",
        event.path, event);
  }

 private:
  /// Prints the warnings about the rules of galley.toml, once the cook that follows an edit of it has ended.
  void WarnOfEditedRules() {
    if (!checked_config_ || !watched_.GetProgress().IsIdle()) return;
    const std::shared_ptr<const ProjectConfig> config = watched_.View().Config();
    if (std::exchange(checked_config_, config) == config) return;
    for (const Diagnostic& warning : watched_.View().RuleWarnings()) CookReport::OnProblem(warning);
  }

  void Say(std::string_view what, const std::string& path, const ImportEvent& event) {
    ClearProgress();
    if (!json_) {
      const bool ran_a_job = what == "cooked" && event.outcome == ImportOutcome::kCooked;
      return PrintLine(std::string(what) + ' ' + path +
                       (ran_a_job ? " (" + TimeText(event.job_time) + ')' : ""));
    }
    Json line = {{"event", what}, {"path", path}};
    if (what != "removed") {
      line["id"] = event.id.ToString();
      line["job_seconds"] = std::chrono::duration<double>(event.job_time).count();
      line["diagnostics"] = ToJson(WithoutNotes(event.diagnostics));
    }
    PrintJson(line);
  }

  ProjectCoordinator& watched_;
  bool json_;
  bool ready_;
  std::shared_ptr<const ProjectConfig> checked_config_;  ///< It is null until the first cook has ended.
  std::set<std::string> failed_;
  std::unique_ptr<dashboard::Showing> showing_;
};

/// A coordinator keeps the cache that it was opened with, so a change to [cache] needs a new one.
class CacheSettings {
 public:
  CacheSettings(DiskPath project, const remote::CacheChoice& choice)
      : project_(std::move(project)), choice_(choice), text_(Text()), in_use_(Parse()) {}

  /// Says so if the new ones are unusable, and then keeps the old.
  bool HaveChanged() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return false;
    next_look_ = now + std::chrono::milliseconds(100);
    if (const Bytes old = std::exchange(text_, Text()); old == text_) return false;
    const std::optional<Table> table = Parse();
    if (!table || table == in_use_) return false;
    const auto team = remote::JoinTeam(project_, choice_);
    if (!team)
      PrintDiagnostic(
          {Severity::kError, std::string(kConfigFile), 0, team.GetError().message, team.GetError().help});
    return static_cast<bool>(team);
  }

 private:
  using Table = std::tuple<std::string, std::string, std::chrono::milliseconds>;

  Bytes Text() const {
    Result<FileContent> file = ReadSettingsFile(*MountFolder(project_), VirtualPath().Child(kConfigFile));
    return file ? std::move(file->bytes) : Bytes();
  }

  std::optional<Table> Parse() const {
    const Result<ProjectConfig> config = ReadConfig(*MountFolder(project_));
    if (!config) return std::nullopt;
    return Table(config->team.cache.url, config->team.cache.mode, config->team.cache.timeout);
  }

  DiskPath project_;
  const remote::CacheChoice& choice_;
  Bytes text_;
  std::optional<Table> in_use_;
  std::chrono::steady_clock::time_point next_look_;
};

class Watch final : public Command {
 public:
  CommandSpec Spec() override {
    CommandSpec spec{"watch", "Cook, then keep cooking on each change", options_.Spec()};
    spec.arguments.push_back({"--poll", "Look for changes by scanning, as a network drive needs", &poll_});
    spec.arguments.push_back(
        {"--ui",
         "Serve a dashboard on this machine, at the port that follows. Default: 7420, or the next free one",
         &ui_});
    return spec;
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const std::optional<std::uint16_t> port, TakePort());
    GALLEY_ASSIGN(CoordinatorOptions options, options_.Resolve(common));
    options.previews = true;
    std::unique_ptr<dashboard::Dashboard> ui;
    if (ui_) {
      GALLEY_ASSIGN(ui, dashboard::Dashboard::Start(options, port));
    }
    CatchInterrupts();
    const DiskPath folder(options_.folder);
    const DiskPath given = PathAsGiven(
        folder.IsAbsolute() ? folder : DiskPath(common.project) / folder.Text(), DiskPath(options.project));
    GALLEY_ASSIGN(SessionEnd end, WatchWhileLocked(given, options, common, ui.get(), false));
    for (std::string last_problem; !WasInterrupted();) {
      if (end.needs_settling && !AwaitSettledFolder(given, WasInterrupted)) break;
      Result<SessionEnd> next = WatchWhileLocked(given, options, common, ui.get(), true);
      // The new folder may be another writer's for a while, or have a galley.toml that someone will mend.
      const std::string problem = next ? "" : next.GetError().message;
      if (std::exchange(last_problem, problem) != problem && !next)
        PrintDiagnostic({Severity::kError, "", 0, problem + "; watch keeps trying", next.GetError().help});
      end = next ? *std::move(next) : SessionEnd{.needs_settling = true};
    }
    return end.closed ? ExitCode::kDone : Fail(common, "", end.closed.GetError());
  }

 private:
  struct SessionEnd {
    Status closed;
    bool needs_settling = false;  ///< Someone may still be deleting the project's files, or copying them in.
  };

  /// In `watch --ui assets`, what follows the flag is the project's folder.
  Result<std::optional<std::uint16_t>> TakePort() {
    if (!ui_ || ui_->empty()) return std::nullopt;
    const std::string& text = *ui_;
    if (options_.folder.empty() && text.find_first_not_of("0123456789") != std::string::npos) {
      options_.folder = text;
      return std::nullopt;
    }
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
    if (error == std::errc() && end == text.data() + text.size()) return port;
    return Invalid("--ui: \"" + text + "\" is not a port",
                   "give a number up to 65535, or 0 for any that is free");
  }

  /// Returns when it is interrupted, when its cache changes, or when the folder or the lock is no longer the
  /// one that it opened.
  Result<SessionEnd> WatchWhileLocked(const DiskPath& given, CoordinatorOptions options,
                                      const CommonOptions& common, dashboard::Dashboard* ui, bool again) {
    using Fate = OpenedFolder::Fate;
    GALLEY_ASSIGN(const DiskPath root, FindProjectFolder(given));
    options.project = root.Text();
    OpenedFolder folder(given, root);
    CacheSettings cache(root, options_.cache);
    GALLEY_ASSIGN(const auto team, remote::JoinTeam(root, options_.cache));
    GALLEY_ASSIGN(const auto coordinator, OpenCoordinator(options, team));
    folder.NoteLock();
    WatchReport report(*coordinator, options_.GetWarnings(), common.json, has_been_ready_);
    if (ui != nullptr && !again)
      common.json ? PrintJson({{"event", "ui"}, {"url", ui->Url()}})
                  : PrintLine("The dashboard is at " + ui->Url());

    // Not until it is idle: a stream of saves must not put off "ready".
    GALLEY_ASSIGN(const BatchId batch,
                  coordinator->Watch(poll_ ? WatchMethod::kPolling : WatchMethod::kEvents));
    if (ui != nullptr) report.SetShowing(ui->Show(*coordinator));
    Fate fate = Fate::kSame;
    std::chrono::milliseconds last_check{};
    const auto goes_on = [&] {
      // A large cook comes here once for each source, which is too often to look at the disk.
      const std::chrono::milliseconds now = CoarseTime();
      const bool is_due = std::exchange(last_check, now) != now || WasInterrupted();
      if (is_due && fate == Fate::kSame) fate = folder.Check();
      return fate == Fate::kSame && !WasInterrupted();
    };
    while (goes_on() && !coordinator->GetBatch(batch).finished) report.PumpAndShow();
    coordinator->Tick(0);
    if (goes_on()) {
      report.Ready();
      has_been_ready_ = true;
    }
    while (goes_on() && !cache.HaveChanged()) report.PumpAndShow();

    report.SetShowing(nullptr);
    report.ClearProgress();
    if (fate != Fate::kSame) {
      coordinator->ForgoLastPublication();
      WarnOf(fate);
    }
    return SessionEnd{coordinator->Close(), fate != Fate::kSame};
  }

  static void WarnOf(OpenedFolder::Fate fate) {
    if (fate == OpenedFolder::Fate::kLockLost)
      return PrintDiagnostic(
          {Severity::kWarning, std::string(kStateFolder), 0, "was deleted, and is being made again"});
    PrintDiagnostic(
        {Severity::kWarning, "", 0,
         "the project's folder was moved, deleted or replaced, so the next folder at its path is watched"});
  }

  CookOptions options_;
  bool poll_ = false;
  bool has_been_ready_ = false;
  std::optional<std::string> ui_;
};

}  // namespace

std::unique_ptr<Command> MakeWatch() {
  return std::make_unique<Watch>();
}

}  // namespace galley::cli
