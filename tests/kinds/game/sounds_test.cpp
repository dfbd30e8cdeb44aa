#include <cmath>

#include "base/byte_io.h"
#include "galley/audio_decoder.h"
#include "kinds/game/game_project.h"

namespace galley::test {
namespace {

constexpr std::uint32_t kSoundFrames = 96'000;

/// Its period divides both ends of the loop.
double ToneAt(std::size_t frame) {
  return 0.4 * std::sin(static_cast<double>(frame % 100) * 0.02 * 3.141592653589793) * (frame < 1000 ? 0 : 1);
}

Bytes ToneAsWav() {
  ByteWriter file;
  file.Append(AsBytes("RIFF"));
  file.Write(36 + 2 * kSoundFrames);
  file.Append(AsBytes("WAVEfmt "));
  file.Write(std::array<std::uint32_t, 5>{16, 0x00010001, 48'000, 96'000, 0x00100002});
  file.Append(AsBytes("data"));
  file.Write(2 * kSoundFrames);
  for (std::size_t frame = 0; frame < kSoundFrames; ++frame)
    file.Write(static_cast<std::int16_t>(std::lround(ToneAt(frame) * 32768)));
  return file.Take();
}

class Sounds : public GameProject, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    WriteBytes(folder / "a.wav", ToneAsWav());
    Write("galley.toml",
          std::string("[settings]\nloop_start = 20025\nloop_end = 70025\ncodec = '") + GetParam() + "'");
    Cook();
  }

  /// A slip of one frame would be 0.025.
  static void ExpectTone(AudioDecoder& decoder, std::size_t first, std::size_t frames) {
    std::vector<float> heard(frames);
    ASSERT_EQ(Ok(decoder.Read(heard)), frames);
    for (std::size_t i = 0; i < frames; ++i) ASSERT_NEAR(heard[i], ToneAt(first + i), 0.018) << first + i;
  }
};

TEST_P(Sounds, AStreamSeeksAndLoopsToTheFrame) {
  AudioDecoder decoder = Ok(AudioDecoder::Open(Ok(game->OpenStream(AID("a.wav")))));
  EXPECT_EQ(decoder.Info().end, FrameIndex{kSoundFrames});
  EXPECT_EQ(decoder.Info().loop, (AudioLoop{FrameIndex{20'025}, FrameIndex{70'025}}));
  for (const std::size_t frame : {50'001U, 9'013U, 60'077U}) {
    Ok(decoder.Seek(FrameIndex{frame}));
    ExpectTone(decoder, frame, 500);
  }
  ExpectTone(decoder, 60'577, 120'000);
  EXPECT_EQ(decoder.Position(), FrameIndex{180'577 - 3 * 50'000});

  decoder.SetLooping(false);
  std::vector<float> rest(kSoundFrames);
  EXPECT_EQ(Ok(decoder.Read(rest)), kSoundFrames - 30'577);
  EXPECT_EQ(Ok(decoder.Read(rest)), 0U);
  EXPECT_EQ(game->Stats().memory, ByteSize{});
}

TEST_P(Sounds, DamagedBytesAreRefusedOrSafeToRead) {
  const AssetHandle handle = Ok(game->Load(AID("a.wav")));
  const ByteSpan whole = Ok(handle.Data(kAudioKind)).Head();
  std::vector<float> heard(4096);
  int refused = 0;
  for (std::size_t at = 0; at < 140; ++at) {
    Bytes changed(whole.begin(), whole.end());
    changed[at] ^= 0x81U;
    Result<AudioDecoder> decoder = AudioDecoder::Open(changed);
    refused +=
        decoder && decoder->Read(heard) && decoder->Seek(FrameIndex{90'000}) && decoder->Read(heard) ? 0 : 1;
    EXPECT_FALSE(AudioDecoder::Open(whole.first(at))) << at;
  }
  EXPECT_GT(refused, 10);
}

INSTANTIATE_TEST_SUITE_P(Codecs, Sounds, testing::Values("vorbis", "opus", "adpcm", "pcm"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace galley::test
