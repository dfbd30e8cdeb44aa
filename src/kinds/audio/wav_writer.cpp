#include "kinds/audio/wav_writer.h"

#include <cmath>

#include "base/byte_io.h"

namespace galley::audio {
namespace {

namespace layout = sound_layout;

constexpr std::size_t kBlocksInChunk = 8;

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

/// `extension` is what follows the format's fixed part.
Bytes WriteWav(const Sound& sound, const layout::WavFormat& format, ByteSpan extension, ByteSpan data) {
  ByteWriter description;
  description.Write(format);
  if (!extension.empty()) description.Write(static_cast<std::uint16_t>(extension.size()));
  description.Append(extension);

  ByteWriter file;
  file.Append(AsBytes("RIFFsizeWAVE"));
  AppendChunk(file, "fmt ", description.View());
  const auto frames = static_cast<std::uint32_t>(sound.Frames());
  if (format.tag == layout::kImaAdpcmTag) AppendChunk(file, "fact", BytesOf(std::span(&frames, 1)));
  if (sound.loop) {
    const layout::Sampler sampler{.first = static_cast<std::uint32_t>(sound.loop->start),
                                  .last = static_cast<std::uint32_t>(sound.loop->end) - 1};
    AppendChunk(file, "smpl", BytesOf(std::span(&sampler, 1)));
  }
  AppendChunk(file, "data", data);
  file.Overwrite(4, static_cast<std::uint32_t>(file.Size() - sizeof(layout::ChunkHeader)));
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
void EncodeBlock(const Sound& sound, std::size_t block, std::size_t channel, std::span<std::uint8_t> out) {
  constexpr std::size_t kRunUp = 32;
  const auto at = [&](std::size_t frame) {
    return RoundSample(sound.samples[std::min(frame, sound.Frames() - 1) * sound.channels + channel], 16);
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
    out[layout::AdpcmByteOf(i, channel, sound.channels)] |= static_cast<std::uint8_t>(code << (i % 2 * 4));
    state = state.After(code);
  }
}

}  // namespace

Bytes WritePcmWav(const Sound& sound, std::uint16_t bits) {
  const std::size_t size = bits / 8U;
  Bytes data(sound.samples.size() * size);
  for (std::size_t i = 0; i < sound.samples.size(); ++i) {
    const int sample = RoundSample(sound.samples[i], bits);
    std::memcpy(&data[i * size], &sample, size);
  }
  const auto block_size = static_cast<std::uint16_t>(sound.channels * size);
  const bool is_plain = sound.channels <= 2;
  const layout::WavFormat format{is_plain ? layout::kPcmTag : layout::kExtensibleTag,
                                 static_cast<std::uint16_t>(sound.channels),
                                 sound.sample_rate,
                                 sound.sample_rate * block_size,
                                 block_size,
                                 bits};
  if (is_plain) return WriteWav(sound, format, {}, data);

  // The speakers of 3.0, quad, 5.0, 5.1, 6.1 and 7.1, and then the GUID of PCM.
  constexpr std::array<std::uint32_t, 9> kSpeakers = {0, 0, 0, 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f};
  ByteWriter extension;
  extension.Write(bits);
  extension.Write(sound.channels < kSpeakers.size() ? kSpeakers[sound.channels] : 0U);
  extension.Write(std::array<std::uint32_t, 4>{layout::kPcmTag, 0x00100000, 0xaa000080, 0x719b3800});
  return WriteWav(sound, format, extension.View(), data);
}

Bytes WriteAdpcmWav(const Sound& sound, JobContext& context) {
  const std::size_t blocks = (sound.Frames() + layout::kAdpcmBlockFrames - 1) / layout::kAdpcmBlockFrames;
  const auto block_size = static_cast<std::uint16_t>(sound.channels * layout::kAdpcmBlockBytes);
  Bytes data(blocks * block_size);
  context.ParallelFor((blocks + kBlocksInChunk - 1) / kBlocksInChunk, [&](std::size_t chunk) {
    for (std::size_t block = chunk * kBlocksInChunk; block < std::min(blocks, (chunk + 1) * kBlocksInChunk);
         ++block) {
      for (std::size_t channel = 0; channel < sound.channels; ++channel)
        EncodeBlock(sound, block, channel, std::span(data).subspan(block * block_size, block_size));
    }
  });
  const layout::WavFormat format{
      layout::kImaAdpcmTag,
      static_cast<std::uint16_t>(sound.channels),
      sound.sample_rate,
      static_cast<std::uint32_t>(std::uint64_t{sound.sample_rate} * block_size / layout::kAdpcmBlockFrames),
      block_size,
      4};
  const std::uint16_t block_frames = layout::kAdpcmBlockFrames;
  return WriteWav(sound, format, BytesOf(std::span(&block_frames, 1)), data);
}

}  // namespace galley::audio
