#include "kinds/audio/wav_writer.h"

#include <cmath>

#include "base/byte_io.h"
#include "base/try.h"

namespace galley::audio {
namespace {

namespace layout = sound_layout;

constexpr std::size_t kBlocksInChunk = 8;
constexpr std::size_t kBlocksInBatch = 1024;

/// The number of frames before a block of ADPCM that are coded to find its step.
constexpr std::size_t kRunUp = 32;

int RoundSample(float sample, unsigned bits) {
  const double full = 1U << (bits - 1);
  return static_cast<int>(std::clamp(std::floor(sample * full + 0.5), -full, full - 1));
}

void AppendChunk(ByteWriter& file, std::string_view name, ByteSpan body) {
  file.Append(AsBytes(name));
  file.Write(static_cast<std::uint32_t>(body.size()));
  file.Append(body);
  file.AlignTo(2);
}

/// Returns all that comes before the samples. `extension` is what follows the format's fixed part.
Bytes WavHeader(const Sound& sound, const layout::WavFormat& format, ByteSpan extension,
                std::size_t data_size) {
  ByteWriter description;
  description.Write(format);
  if (!extension.empty()) description.Write(static_cast<std::uint16_t>(extension.size()));
  description.Append(extension);

  ByteWriter file;
  file.Append(AsBytes("RIFFsizeWAVE"));
  AppendChunk(file, "fmt ", description.View());
  const auto frames = static_cast<std::uint32_t>(sound.frames);
  if (format.tag == layout::kImaAdpcmTag) AppendChunk(file, "fact", BytesOf(std::span(&frames, 1)));
  if (sound.loop) {
    const layout::Sampler sampler{.first = static_cast<std::uint32_t>(sound.loop->start),
                                  .last = static_cast<std::uint32_t>(sound.loop->end) - 1};
    AppendChunk(file, "smpl", BytesOf(std::span(&sampler, 1)));
  }
  file.Append(AsBytes("data"));
  file.Write(static_cast<std::uint32_t>(data_size));
  file.Overwrite(
      4, static_cast<std::uint32_t>(file.Size() + data_size + data_size % 2 - sizeof(layout::ChunkHeader)));
  return file.Take();
}

/// Of the codes around the nearest, the one that also leaves the next sample within best reach.
int ChooseCode(const layout::AdpcmState& state, int sample, int next) {
  const auto nearest = [](const layout::AdpcmState& from, int to) {
    return std::min(4 * std::abs(to - from.sample) / from.StepSize(), 7) + (to < from.sample ? 8 : 0);
  };
  const auto cost = [&](int code) {
    const layout::AdpcmState after = state.After(code);
    const std::int64_t now = after.sample - sample;
    const std::int64_t then = after.After(nearest(after, next)).sample - next;
    return now * now + then * then;
  };
  const int code = nearest(state, sample);
  const std::array around = {code, code % 8 == 7 ? code : code + 1, code % 8 == 0 ? code ^ 8 : code - 1};
  return *std::ranges::min_element(around, {}, cost);
}

/// The step is found by coding the frames before the block, so that blocks do not depend on each other.
void EncodeBlock(const Clip& clip, std::size_t block, std::size_t channel, std::span<std::uint8_t> out) {
  const auto at = [&](std::size_t frame) {
    return RoundSample(clip.At(std::min(static_cast<std::int64_t>(frame), clip.end - 1), channel), 16);
  };
  const std::size_t first = block * layout::kAdpcmBlockFrames;
  const std::size_t run_up = first - std::min(first, kRunUp);
  layout::AdpcmState state{at(run_up)};
  for (std::size_t frame = run_up + 1; frame <= run_up + kRunUp; ++frame)
    state = state.After(ChooseCode(state, at(frame), at(frame + 1)));
  state.sample = at(first);
  out[4 * channel] = static_cast<std::uint8_t>(state.sample);
  out[4 * channel + 1] = static_cast<std::uint8_t>(state.sample >> 8);
  out[4 * channel + 2] = static_cast<std::uint8_t>(state.step);
  for (std::size_t i = 0; i + 1 < layout::kAdpcmBlockFrames; ++i) {
    const int code = ChooseCode(state, at(first + i + 1), at(first + i + 2));
    out[layout::AdpcmByteOf(i, channel, clip.channels)] |= static_cast<std::uint8_t>(code << (i % 2 * 4));
    state = state.After(code);
  }
}

Bytes PcmHeader(const Sound& sound, std::uint16_t bits, std::size_t data_size) {
  const auto block_size = static_cast<std::uint16_t>(sound.channels * bits / 8U);
  const bool is_plain = sound.channels <= 2;
  const layout::WavFormat format{is_plain ? layout::kPcmTag : layout::kExtensibleTag,
                                 static_cast<std::uint16_t>(sound.channels),
                                 sound.sample_rate,
                                 sound.sample_rate * block_size,
                                 block_size,
                                 bits};
  if (is_plain) return WavHeader(sound, format, {}, data_size);

  // The extension ends with the GUID of PCM.
  ByteWriter extension;
  extension.Write(bits);
  extension.Write(layout::UsualSpeakers(sound.channels));
  extension.Write(std::array<std::uint32_t, 4>{layout::kPcmTag, 0x00100000, 0xaa000080, 0x719b3800});
  return WavHeader(sound, format, extension.View(), data_size);
}

/// Returns the blocks of ADPCM from `first` to before `end`.
Result<Bytes> EncodeBlocks(const Sound& sound, std::size_t first, std::size_t end, JobContext& context) {
  const auto frame_of = [](std::size_t block) {
    return static_cast<std::int64_t>(block * layout::kAdpcmBlockFrames);
  };
  // The choice of a code looks one frame ahead.
  GALLEY_ASSIGN(const Clip clip,
                ReadClip(sound, std::max<std::int64_t>(frame_of(first) - std::int64_t{kRunUp}, 0),
                         std::min(frame_of(end) + 1, sound.frames), &context));
  const std::size_t block_size = sound.channels * layout::kAdpcmBlockBytes;
  Bytes data((end - first) * block_size);
  context.ParallelFor((end - first + kBlocksInChunk - 1) / kBlocksInChunk, [&](std::size_t chunk) {
    for (std::size_t i = chunk * kBlocksInChunk; i < std::min(end - first, (chunk + 1) * kBlocksInChunk);
         ++i) {
      for (std::size_t channel = 0; channel < sound.channels; ++channel)
        EncodeBlock(clip, first + i, channel, std::span(data).subspan(i * block_size, block_size));
    }
  });
  return data;
}

}  // namespace

Status WritePcmWav(const Sound& sound, std::uint16_t bits, JobContext* context, const WriteBytes& write) {
  const std::size_t size = bits / 8U;
  const std::size_t data_size = static_cast<std::size_t>(sound.frames) * sound.channels * size;
  GALLEY_TRY(write(PcmHeader(sound, bits, data_size)));
  GALLEY_TRY(ForEachClip(sound, context, [&](const Clip& clip) {
    Bytes data(clip.samples.size() * size);
    for (std::size_t i = 0; i < clip.samples.size(); ++i) {
      const int sample = RoundSample(clip.samples[i], bits);
      std::memcpy(&data[i * size], &sample, size);
    }
    if (context != nullptr)
      context->SetProgress(static_cast<float>(clip.end) / static_cast<float>(sound.frames));
    return write(data);
  }));
  return write(Bytes(data_size % 2));
}

Status WriteAdpcmWav(const Sound& sound, JobContext& context, const WriteBytes& write) {
  const std::size_t blocks =
      (static_cast<std::size_t>(sound.frames) + layout::kAdpcmBlockFrames - 1) / layout::kAdpcmBlockFrames;
  const auto block_size = static_cast<std::uint16_t>(sound.channels * layout::kAdpcmBlockBytes);
  const layout::WavFormat format{
      layout::kImaAdpcmTag,
      static_cast<std::uint16_t>(sound.channels),
      sound.sample_rate,
      static_cast<std::uint32_t>(std::uint64_t{sound.sample_rate} * block_size / layout::kAdpcmBlockFrames),
      block_size,
      4};
  const std::uint16_t block_frames = layout::kAdpcmBlockFrames;
  GALLEY_TRY(write(WavHeader(sound, format, BytesOf(std::span(&block_frames, 1)), blocks * block_size)));
  for (std::size_t first = 0; first < blocks; first += kBlocksInBatch) {
    context.SetProgress(static_cast<float>(first) / static_cast<float>(blocks));
    GALLEY_ASSIGN(const Bytes data,
                  EncodeBlocks(sound, first, std::min(blocks, first + kBlocksInBatch), context));
    GALLEY_TRY(write(data));
  }
  return {};
}

}  // namespace galley::audio
