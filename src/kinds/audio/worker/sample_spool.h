#pragma once

#include "kinds/audio/sound.h"
#include "platform/files.h"

namespace galley::audio {

/// Keeps the samples of a format that can only be decoded in order, so that they can then be read in any
/// order. Those of a long sound go to a scratch file.
class SampleSpool {
 public:
  explicit SampleSpool(WorkerContext& context) : context_(context) {}

  /// Takes whole frames, and holds the sound to the limit on unpacked size.
  Status Append(std::span<const float> samples);
  std::uint64_t SampleCount() const { return count_; }

  /// Hands all the samples over to a sound.
  Result<Sound> Finish(std::uint32_t sample_rate, std::uint32_t channels);

 private:
  Status Spill();

  WorkerContext& context_;
  std::uint64_t count_ = 0;
  std::vector<float> held_;  ///< The samples that are not in the file.
  std::shared_ptr<FileWriter> file_;
};

/// Reads a sound once, in order, and returns one that is quick to read again.
Result<Sound> Spooled(const Sound& sound, WorkerContext& context);

}  // namespace galley::audio
