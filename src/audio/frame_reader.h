// One codec's part of a decoder.
#pragma once

#include "base/try.h"
#include "galley/audio_decoder.h"

namespace galley::audio {

class FrameReader {
 public:
  FrameReader() = default;
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  virtual ~FrameReader() = default;

  virtual AudioInfo Info() const = 0;

  /// At least one frame. `out` holds whole frames, and no more than are left.
  virtual Result<std::size_t> Read(std::span<float> out) = 0;
  virtual Status Seek(FrameIndex frame) = 0;
};

/// The stream must outlive the reader.
Result<std::unique_ptr<FrameReader>> OpenVorbis(AssetStream& stream);
Result<std::unique_ptr<FrameReader>> OpenOpus(AssetStream& stream);
Result<std::unique_ptr<FrameReader>> OpenWav(AssetStream& stream);

inline Error DamagedSound() {
  return Invalid("the sound is damaged or cut short", "save or export it again");
}

}  // namespace galley::audio
