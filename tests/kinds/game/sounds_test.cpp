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

/// Two low tones, whose periods divide 32,000 frames.
double HumAt(std::size_t frame) {
  const double turn = static_cast<double>(frame) * 2 * 3.141592653589793 / 32'000;
  return 0.4 * std::sin(41 * turn + 1) + 0.3 * std::sin(67 * turn + 2);
}

Bytes AsWav(double (*sample_at)(std::size_t)) {
  ByteWriter file;
  file.Append(AsBytes("RIFF"));
  file.Write(36 + 2 * kSoundFrames);
  file.Append(AsBytes("WAVEfmt "));
  file.Write(std::array<std::uint32_t, 5>{16, 0x00010001, 48'000, 96'000, 0x00100002});
  file.Append(AsBytes("data"));
  file.Write(2 * kSoundFrames);
  for (std::size_t frame = 0; frame < kSoundFrames; ++frame)
    file.Write(static_cast<std::int16_t>(std::lround(sample_at(frame) * 32768)));
  return file.Take();
}

class Sounds : public GameProject, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    WriteBytes(folder / "a.wav", AsWav(ToneAt));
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

TEST_P(Sounds, ALoopPlaysWithNoStepWhereverItLies) {
  for (const std::size_t start : {0U, 5'001U, 40'003U, 64'000U}) {
    const std::string name = std::to_string(start) + ".wav";
    WriteBytes(folder / name, AsWav(HumAt));
    Write(name + ".meta", "[settings]\nloop_start = " + std::to_string(start) +
                              "\nloop_end = " + std::to_string(start + 32'000));
    Cook();
    AudioDecoder decoder = Ok(AudioDecoder::Open(Ok(game->OpenStream(SpeltName(name)))));
    std::vector<float> heard(start + 64'100);
    ASSERT_EQ(Ok(decoder.Read(heard)), heard.size());
    const auto bend_at = [&](std::size_t i) { return std::abs(heard[i - 1] - 2 * heard[i] + heard[i + 1]); };
    float usual = 0.0005F;
    for (std::size_t i = start + 4'000; i < start + 28'000; ++i) usual = std::max(usual, bend_at(i));
    for (const std::size_t seam : {start + 32'000, start + 64'000})
      EXPECT_LE(std::max(bend_at(seam - 1), bend_at(seam)), 1.5F * usual) << start;
  }
}

INSTANTIATE_TEST_SUITE_P(Codecs, Sounds, testing::Values("vorbis", "opus", "adpcm", "pcm"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace galley::test
