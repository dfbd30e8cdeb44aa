#include "kinds/audio/worker/sample_spool.h"

#include "base/byte_io.h"
#include "base/try.h"
#include "platform/file_reads.h"

namespace galley::audio {

Status SampleSpool::Append(std::span<const float> samples) {
  constexpr std::size_t kMostHeldSamples = Mebibytes(32).bytes / sizeof(float);
  count_ += samples.size();
  GALLEY_TRY(CheckLength(count_, 1, context_));
  if (held_.size() + samples.size() > kMostHeldSamples) GALLEY_TRY(Spill());
  held_.insert(held_.end(), samples.begin(), samples.end());
  return {};
}

Status SampleSpool::Spill() {
  if (!file_) {
    GALLEY_ASSIGN(std::string folder, context_.ScratchFolder());
    GALLEY_ASSIGN(file_, BeginWrite(DiskPath(std::move(folder)) / "samples"));
  }
  GALLEY_TRY(file_->Append(BytesOf(held_)));
  held_.clear();
  return {};
}

Result<Sound> SampleSpool::Finish(std::uint32_t sample_rate, std::uint32_t channels) {
  assert(channels > 0 && count_ % channels == 0);
  Sound sound{sample_rate, channels, static_cast<std::int64_t>(count_ / channels)};
  if (!file_) {
    const auto samples = std::make_shared<const std::vector<float>>(std::move(held_));
    sound.read = [samples, channels](std::int64_t first, std::span<float> out) {
      std::copy_n(samples->begin() + first * channels, out.size(), out.begin());
      return Status();
    };
    return sound;
  }
  GALLEY_TRY(Spill());
  held_ = std::vector<float>();
  // No other program knows of the file, so it is safe to map. The writer removes it when the sound goes.
  struct MappedSamples {
    std::shared_ptr<FileWriter> file;
    std::unique_ptr<Mapping> mapping;
  };
  const auto samples = std::make_shared<MappedSamples>(MappedSamples{std::move(file_)});
  GALLEY_ASSIGN(samples->mapping, samples->file->Map());
  sound.read = [samples, channels](std::int64_t first, std::span<float> out) {
    const ByteSpan all = samples->mapping->View();
    std::memcpy(out.data(), &all[static_cast<std::size_t>(first) * channels * sizeof(float)],
                out.size_bytes());
    // The system also maps pages around those that were touched, so all are let go.
    PageOut(all);
    return Status();
  };
  return sound;
}

Result<Sound> Spooled(const Sound& sound, WorkerContext& context) {
  SampleSpool spool(context);
  GALLEY_TRY(ForEachClip(sound, nullptr, [&](const Clip& clip) { return spool.Append(clip.samples); }));
  GALLEY_ASSIGN(Sound spooled, spool.Finish(sound.sample_rate, sound.channels));
  spooled.loop = sound.loop;
  return spooled;
}

}  // namespace galley::audio
