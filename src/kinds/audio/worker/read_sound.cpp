#include "kinds/audio/worker/read_sound.h"

#include <fmt/core.h>
#include <sndfile.h>

#include <cstdio>

#include "base/try.h"
#include "kinds/audio/worker/containers.h"

namespace galley::audio {
namespace {

struct MemoryFile {
  ByteSpan bytes;
  sf_count_t position = 0;

  static MemoryFile& Of(void* self) { return *static_cast<MemoryFile*>(self); }
  static sf_count_t Size(void* self) { return std::ssize(Of(self).bytes); }
  static sf_count_t Tell(void* self) { return Of(self).position; }
  static sf_count_t Seek(sf_count_t offset, int from, void* self) {
    const sf_count_t base = from == SEEK_SET ? 0 : from == SEEK_CUR ? Tell(self) : Size(self);
    return Of(self).position = base + std::clamp(offset, -base, Size(self) - base);
  }
  static sf_count_t Read(void* out, sf_count_t size, void* self) {
    size = std::min(size, Size(self) - Tell(self));
    std::copy_n(Of(self).bytes.begin() + Tell(self), size, static_cast<std::uint8_t*>(out));
    Of(self).position += size;
    return size;
  }
};

Result<Sound> ReadWithSndfile(ByteSpan bytes, JobContext& context) {
  constexpr std::size_t kFramesAtOnce = 16384;
  MemoryFile memory{bytes};
  SF_VIRTUAL_IO calls{MemoryFile::Size, MemoryFile::Seek, MemoryFile::Read, nullptr, MemoryFile::Tell};
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, decltype(&sf_close)> file(sf_open_virtual(&calls, SFM_READ, &info, &memory),
                                                           sf_close);
  if (!file)
    return Invalid(fmt::format("the sound cannot be read ({})", sf_strerror(nullptr)),
                   "save it again as WAV or FLAC");
  Sound sound{static_cast<std::uint32_t>(info.samplerate), static_cast<std::uint32_t>(info.channels)};
  if (info.frames < SF_COUNT_MAX)
    GALLEY_TRY(CheckLength(static_cast<std::uint64_t>(info.frames), sound.channels, context));
  // The header's count is only a guess, and may be a lie.
  sound.samples.reserve(
      (std::min<std::uint64_t>(static_cast<std::uint64_t>(info.frames), bytes.size() * 16 / sound.channels) +
       kFramesAtOnce) *
      sound.channels);
  for (sf_count_t frames = 1; frames > 0;) {
    const std::size_t before = sound.samples.size();
    GALLEY_TRY(CheckLength(sound.Frames(), sound.channels, context));
    sound.samples.resize(before + kFramesAtOnce * sound.channels);
    frames = sf_readf_float(file.get(), &sound.samples[before], kFramesAtOnce);
    if (sf_error(file.get()) != SF_ERR_NO_ERROR)
      return Invalid(fmt::format("the sound is damaged ({})", sf_strerror(file.get())),
                     "save or export it again");
    sound.samples.resize(before + static_cast<std::size_t>(frames) * sound.channels);
  }
  return sound;
}

Result<SourceSound> ReadByFormat(ByteSpan file, JobContext& context) {
  const std::string_view start = AsText(WithoutId3(file));
  if (start.starts_with("OggS")) GALLEY_TRY(CheckOgg(file));
  if (start.starts_with("fLaC") ||
      (start.starts_with("OggS") && start.substr(0, 64).find("fLaC") != std::string_view::npos)) {
    GALLEY_ASSIGN(Sound sound, ReadFlac(file, context));
    return SourceSound{std::move(sound)};
  }
  if (start.starts_with("OggS")) {
    GALLEY_ASSIGN(AudioDecoder decoder, AudioDecoder::Open(file));
    GALLEY_TRY(CheckLength(sound_layout::Count(decoder.Info().end), decoder.Info().channels, context));
    GALLEY_ASSIGN(Sound sound, DecodeAll(decoder));
    return SourceSound{std::move(sound), decoder.Info().codec, true};
  }
  const bool is_wav = start.starts_with("RIFF") || start.starts_with("RIFX") || start.starts_with("RF64");
  const bool is_aiff = start.starts_with("FORM");
  GALLEY_ASSIGN(const ContainerFacts facts, is_wav    ? ScanWav(AsBytes(start))
                                            : is_aiff ? ScanAiff(AsBytes(start))
                                                      : ScanMp3(AsBytes(start)));
  GALLEY_ASSIGN(Sound sound,
                facts.mp3 ? ReadMp3(*facts.mp3, context) : ReadWithSndfile(AsBytes(start), context));
  sound.loop = facts.loop;
  // The last block of a compressed WAV is padded. Some programs state half of a stereo sound's length.
  if (facts.frames && *facts.frames < sound.Frames() && sound.Frames() - *facts.frames <= facts.block_frames)
    sound.samples.resize(*facts.frames * sound.channels);
  return SourceSound{std::move(sound), std::nullopt, !is_wav && !is_aiff};
}

}  // namespace

Result<SourceSound> ReadSound(ByteSpan file, JobContext& context) {
  GALLEY_ASSIGN(SourceSound read, ReadByFormat(file, context));
  if (read.sound.samples.empty())
    return Invalid("the sound has no samples", "export it again, or have galley.toml ignore it");
  return read;
}

}  // namespace galley::audio
