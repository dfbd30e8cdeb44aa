#include "pipeline/upkeep/new_id.h"

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"
#include "pipeline/config/sidecar.h"

namespace galley::cli {
namespace {

/// Tells the owner of each source that refers to the old id what that reference now means.
std::vector<Diagnostic> WarnReferrers(const IdChange& change, const VirtualPath& source) {
  const std::string meaning = change.holder ? "which now means only " + change.holder->Text()
                                            : std::string("which no source has now");
  std::vector<Diagnostic> warnings;
  warnings.reserve(change.referrers.size());
  for (const VirtualPath& referrer : change.referrers) {
    warnings.push_back({Severity::kWarning, referrer.Text(), 0, "refers to the old id, " + meaning,
                        "if it means " + source.Text() + ", write asset:" + change.new_id.ToString() +
                            " instead, or for a sub-asset the id that `galley list` shows after a cook"});
  }
  return warnings;
}

class NewId final : public Command {
 public:
  CommandSpec Spec() override {
    return {"new-id",
            "Give a source a fresh id, to settle a clash with another's",
            {{"SOURCE", "The source's path from the project's folder", &source_, Argument::Need::kRequired},
             platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    // The error that sends people here names the sidecar, so that is taken to mean its source.
    const Result<SourceStatus> source =
        catalog.FindSource(SourceOfSidecar(VirtualPath::Trusted(source_)).Text());
    if (!source) return Fail(common, "", source.GetError());
    const VirtualPath& path = source->path;

    const Result<IdChange> change = GiveFreshId(catalog.GetProject(), path);
    if (!change) return Fail(common, path.Text(), change.GetError());

    // Nothing is cooked here, since a reference that meant this source is wrong until someone has edited it.
    const std::vector<Diagnostic> warnings = WarnReferrers(*change, path);
    for (const Diagnostic& warning : warnings) PrintDiagnostic(warning);
    if (common.json) {
      PrintJson({{"source", path.Text()},
                 {"id", change->new_id.ToString()},
                 {"old_id", change->old_id.IsNil() ? Json() : Json(change->old_id.ToString())},
                 {"diagnostics", ToJson(warnings)}});
    } else {
      PrintLine(path.Text() + " now has the id " + change->new_id.ToString());
    }
    return ExitCode::kDone;
  }

 private:
  std::string source_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeNewId() {
  return std::make_unique<NewId>();
}

}  // namespace galley::cli
