#include <nlohmann/json.hpp>

#include "base/byte_io.h"
#include "base/try.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "kinds/audio/settings.h"
#include "kinds/audio/wav_writer.h"
#include "kinds/audio/waveform.h"

namespace galley {
namespace {

/// A sound's canonical data is its file, undecoded.
class AudioImporter final : public Importer {
 public:
  StepInfo Info() const override { return {.name = "sound", .version = 2, .reads_in_pieces = true}; }

  bool CanImport(std::string_view extension) const override {
    constexpr std::array<std::string_view, 9> kExtensions = {"wav", "flac", "ogg",  "oga", "opus",
                                                             "aif", "aiff", "aifc", "mp3"};
    return std::ranges::count(kExtensions, extension) > 0;
  }

  bool IsQuick(std::string_view /*extension*/, ByteSize /*size*/) const override { return true; }

  Status Import(ImportContext& context) const override {
    const std::string_view extension = context.Extension();
    const std::uint64_t growth = extension == "wav" || extension.starts_with("aif") ? 8
                                 : extension == "flac"                              ? 16
                                                                                    : 64;
    // A short sound is held as floats. Of a long one only the cooked file is held, which may be PCM.
    const std::uint64_t as_floats = context.MainInputSize().bytes * growth;
    context.Add({.kind = Kind(kAudioKind),
                 .product_is_source = true,
                 .cook_memory = {std::min(as_floats, Mebibytes(96).bytes + as_floats / 8)}});
    return {};
  }
};

class AudioCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kAudioKind),
            .version = audio::kCookSoundTask.version,
            .libraries = GALLEY_AUDIO_VERSIONS,
            .settings = SpecsOf<audio::AudioSettings>(),
            .reads_in_pieces = true};
  }

  Result<Bytes> Cook(CookContext& context) const override {
    return context.RunInWorker(audio::kCookSoundTask, {});
  }

  bool HasPreviews() const override { return true; }
  Result<Bytes> MakePreview(ByteSpan cooked) const override { return audio::DrawWaveform(cooked); }
};

class AudioExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    using sound_layout::Count;
    GALLEY_ASSIGN(const AudioDecoder decoder, AudioDecoder::Open(asset.bytes));
    const AudioInfo& info = decoder.Info();
    nlohmann::ordered_json keys = {{"codec", audio::NameOf(info.codec)},
                                   {"sample_rate", info.sample_rate},
                                   {"channels", info.channels},
                                   {"frames", Count(info.end)},
                                   {"loop", nullptr}};
    if (info.loop) keys["loop"] = {{"start", Count(info.loop->start)}, {"end", Count(info.loop->end)}};
    return keys;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension == "png") return audio::DrawWaveform(asset.bytes);
    if (options.extension != "wav")
      return Unsupported("a sound cannot be exported as ." + options.extension,
                         "use .wav, or .png for its waveform");
    GALLEY_ASSIGN(AudioDecoder decoder, AudioDecoder::Open(asset.bytes));
    if (decoder.Info().codec == AudioCodec::kPcm) return Bytes(asset.bytes.begin(), asset.bytes.end());
    ByteWriter file;
    GALLEY_TRY(audio::WritePcmWav(audio::SoundOf(std::move(decoder)), 16, nullptr, [&](ByteSpan bytes) {
      file.Append(bytes);
      return Status();
    }));
    return file.Take();
  }
};

}  // namespace

Module MakeAudioModule() {
  return {.importers = {std::make_shared<AudioImporter>()},
          .cooker = std::make_shared<AudioCooker>(),
          .exporter = std::make_shared<AudioExporter>(),
          .look = {0x55b07a, "M4 11v2M8 8v8M12 4v16M16 9v6M20 11v2"}};
}

}  // namespace galley
