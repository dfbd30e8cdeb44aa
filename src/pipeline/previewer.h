// Makes a small picture of each cooked asset whose kind has one, when nothing else needs the pool.
//
// A preview is .galley/previews/<platform>/<hash of the cooked bytes>.png, so it can never be stale. One that
// cannot be made is left out: the asset itself is fine.
#pragma once

#include <deque>

#include "pipeline/project.h"

namespace galley {

/// The path on disk, or nothing if there is none yet.
std::string FindPreview(const Project& project, const Hash& output);

/// The PNG that has been made, if it is a plain file. Safe on any thread.
std::optional<Bytes> ReadPreview(const Project& project, const Hash& output);

/// Makes the PNG now, on this thread, and keeps it.
Result<Bytes> MakePreview(const Project& project, const Cooker& cooker, const Hash& output);

/// Every method is safe on any thread.
class Previewer {
 public:
  Previewer(const Project& project, ThreadPool& pool);

  void Offer(const ManifestAsset& asset);

  /// Drops what is waiting, and removes the previews of what `manifest` lacks.
  void Finish(const ManifestFile& manifest);

 private:
  struct Request {
    const Cooker* cooker = nullptr;
    Hash output;
  };

  void MakeNext();

  const Project& project_;
  ThreadPool& pool_;
  std::unique_ptr<Mount> folder_;
  std::mutex mutex_;
  std::condition_variable stopped_;
  std::deque<Request> waiting_;
  bool running_ = false;
};

}  // namespace galley
