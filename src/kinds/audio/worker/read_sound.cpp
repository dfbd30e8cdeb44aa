#include "kinds/audio/worker/read_sound.h"

#include <fmt/core.h>
#include <sndfile.h>

#include <cstdio>
#include <mutex>

#include "base/try.h"
#include "kinds/audio/worker/containers.h"
#include "kinds/audio/worker/sample_spool.h"

namespace galley::audio {
namespace {

/// A WAV or AIFF file that libsndfile has open.
struct SndfileReading {
  explicit SndfileReading(SourceFile opened) : source(std::move(opened)) {}

  static SndfileReading& Of(void* self) { return *static_cast<SndfileReading*>(self); }
  static sf_count_t Size(void* self) { return static_cast<sf_count_t>(Of(self).source.Size().bytes); }
  static sf_count_t Tell(void* self) { return Of(self).position; }
  static sf_count_t Seek(sf_count_t offset, int from, void* self) {
    const sf_count_t base = from == SEEK_SET ? 0 : from == SEEK_CUR ? Tell(self) : Size(self);
    return Of(self).position = base + std::clamp(offset, -base, Size(self) - base);
  }
  static sf_count_t Read(void* out, sf_count_t size, void* self) {
    size = std::clamp<sf_count_t>(size, 0, Size(self) - Tell(self));
    if (!Of(self).source.Read(static_cast<std::uint64_t>(Tell(self)),
                              {static_cast<std::uint8_t*>(out), static_cast<std::size_t>(size)}))
      return 0;
    Of(self).position += size;
    return size;
  }

  Error Damaged() const {
    return Invalid(
        fmt::format("the sound is damaged ({})",
                    sf_error(file.get()) != SF_ERR_NO_ERROR ? sf_strerror(file.get()) : "it ends too soon"),
        "save or export it again");
  }

  SourceFile source;
  sf_count_t position = 0;
  std::unique_ptr<SNDFILE, decltype(&sf_close)> file{nullptr, sf_close};
  std::mutex mutex;
};

/// True if each frame has the same size in the file, so that any can be read without those before it.
bool HasPlainSamples(const SF_INFO& info) {
  constexpr std::array kPlain = {SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16,
                                 SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT,
                                 SF_FORMAT_DOUBLE, SF_FORMAT_ULAW,   SF_FORMAT_ALAW};
  return std::ranges::count(kPlain, info.format & SF_FORMAT_SUBMASK) > 0 && info.frames < SF_COUNT_MAX;
}

Result<Sound> ReadWithSndfile(SourceFile source, WorkerContext& context) {
  const auto reading = std::make_shared<SndfileReading>(std::move(source));
  SF_VIRTUAL_IO calls{SndfileReading::Size, SndfileReading::Seek, SndfileReading::Read, nullptr,
                      SndfileReading::Tell};
  SF_INFO info{};
  reading->file.reset(sf_open_virtual(&calls, SFM_READ, &info, reading.get()));
  if (!reading->file)
    return Invalid(fmt::format("the sound cannot be read ({})", sf_strerror(nullptr)),
                   "save it again as WAV or FLAC");
  Sound sound{static_cast<std::uint32_t>(info.samplerate), static_cast<std::uint32_t>(info.channels),
              info.frames};
  if (info.frames < SF_COUNT_MAX)
    GALLEY_TRY(CheckLength(static_cast<std::uint64_t>(info.frames), sound.channels, context));
  if (HasPlainSamples(info)) {
    sound.read = [reading, channels = info.channels](std::int64_t first, std::span<float> out) -> Status {
      const std::lock_guard lock(reading->mutex);
      const sf_count_t frames = std::ssize(out) / channels;
      if (sf_seek(reading->file.get(), first, SEEK_SET) == first &&
          sf_readf_float(reading->file.get(), out.data(), frames) == frames)
        return {};
      return reading->Damaged();
    };
    return sound;
  }

  // The header's count of compressed frames is only a guess.
  constexpr std::size_t kFramesAtOnce = 16384;
  SampleSpool spool(context);
  std::vector<float> run(kFramesAtOnce * sound.channels);
  for (sf_count_t frames = 1; frames > 0;) {
    frames = sf_readf_float(reading->file.get(), run.data(), kFramesAtOnce);
    if (sf_error(reading->file.get()) != SF_ERR_NO_ERROR) return reading->Damaged();
    GALLEY_TRY(spool.Append(std::span(run).first(static_cast<std::size_t>(frames) * sound.channels)));
  }
  return spool.Finish(sound.sample_rate, sound.channels);
}

Result<Sound> ReadWav(SourceFile file, Markings& markings, WorkerContext& context) {
  GALLEY_ASSIGN(const WavFacts facts, ScanWav(file, markings));
  GALLEY_ASSIGN(Sound sound,
                facts.mp3 ? ReadMp3(*facts.mp3, context) : ReadWithSndfile(std::move(file), context));
  // The last block of a compressed WAV is padded. Some programs state half of a stereo sound's length.
  const auto decoded = static_cast<std::uint64_t>(sound.frames);
  if (facts.frames && *facts.frames < decoded && decoded - *facts.frames <= facts.block_frames)
    sound.frames = static_cast<std::int64_t>(*facts.frames);
  return sound;
}

Status ReadByFormat(SourceSound& read, WorkerContext& context) {
  SourceFile file(context);
  GALLEY_TRY(TakeId3Tags(file, read.markings));
  GALLEY_ASSIGN(const Bytes first_bytes, file.ReadUpTo(0, 64));
  const std::string_view start = AsText(first_bytes);
  const bool is_ogg = start.starts_with("OggS");
  if (is_ogg) GALLEY_TRY(ScanOgg(file, read.markings));
  if (start.starts_with("fLaC") || (is_ogg && start.find("fLaC") != std::string_view::npos)) {
    GALLEY_ASSIGN(read.sound, ReadFlac(file, is_ogg, read.markings, context));
  } else if (is_ogg) {
    const bool is_whole_file = file.Size() == context.MainInputSize();
    GALLEY_ASSIGN(AudioDecoder decoder, AudioDecoder::Open(std::make_unique<SourceFile>(std::move(file))));
    const AudioInfo info = decoder.Info();
    GALLEY_TRY(CheckLength(sound_layout::Count(info.end), info.channels, context));
    if (!is_whole_file)
      return Invalid("the Ogg file starts with an ID3 tag", "export it again, or remove the tag");
    read.sound = SoundOf(std::move(decoder));
    read.ogg_codec = info.codec;
    read.is_lossy = true;
  } else if (start.starts_with("RIFF") || start.starts_with("RIFX") || start.starts_with("RF64")) {
    GALLEY_ASSIGN(read.sound, ReadWav(std::move(file), read.markings, context));
  } else if (start.starts_with("FORM")) {
    GALLEY_TRY(ScanAiff(file, read.markings));
    GALLEY_ASSIGN(read.sound, ReadWithSndfile(std::move(file), context));
  } else {
    GALLEY_ASSIGN(const Bytes frames, ScanMp3(file, read.markings));
    GALLEY_ASSIGN(read.sound, ReadMp3(frames, context));
    read.is_lossy = true;
  }
  return {};
}

}  // namespace

Result<SourceSound> ReadSound(WorkerContext& context) {
  SourceSound read;
  GALLEY_TRY(ReadByFormat(read, context));
  if (read.sound.frames == 0)
    return Invalid("the sound has no samples", "export it again, or have galley.toml ignore it");
  return read;
}

}  // namespace galley::audio
