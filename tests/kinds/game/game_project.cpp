#include "kinds/game/game_project.h"

#include "galley/builtin_kinds.h"

namespace galley::test {

void GameProject::CopyFromCorpus(const std::filesystem::path& source) const {
  WriteBytes(folder / source.filename().string(), ReadBytes(Corpus().value_or("") / source));
}

JobCounts GameProject::Cook(unsigned threads) {
  const auto pipeline = Ok(ImportCoordinator::Open(
      {.project = folder.Path().string(), .quality = Quality::kFast, .threads = threads}));
  Ok(RegisterBuiltinKinds(*pipeline));
  pipeline->SetObserver(this);
  const BatchId batch = Ok(pipeline->Scan());
  while (!pipeline->GetBatch(batch).finished || !pipeline->GetProgress().IsIdle()) {
    pipeline->WaitForTick(std::chrono::milliseconds(10));
    pipeline->Tick(64);
  }
  pipeline->Tick();
  for (const Diagnostic& diagnostic : pipeline->GetRegistry().Diagnostics()) {
    if (diagnostic.severity == Severity::kError)
      throw std::runtime_error(diagnostic.path + ": " + diagnostic.message);
  }
  Ok(pipeline->Close());
  game = std::make_unique<AssetManager>(RuntimeOptions{.grace = {}});
  Ok(game->Mount((folder / "GameData/desktop").string()));
  return std::exchange(jobs_, {});
}

void GameProject::OnFinished(const ImportEvent& event) {
  for (const Kind& kind : event.cook_jobs) ++jobs_[kind.Name()];
}

ActorId GameProject::IdOfActor(unsigned number) {
  ActorId id;
  id.bytes[14] = static_cast<std::uint8_t>(number >> 8U);
  id.bytes[15] = static_cast<std::uint8_t>(number);
  return id;
}

std::string GameProject::ActorText(unsigned number, std::string_view lines) {
  return ("[[actors]]\nid = '" + IdOfActor(number).ToString() + "'\n").append(lines) + '\n';
}

}  // namespace galley::test
