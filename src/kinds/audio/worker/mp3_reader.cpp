// libsndfile can read MP3 too, but it lets libmpg123 choose a decoder for the CPU, and each decoder rounds
// differently. Only the library's own interface can name one.
#include <fmt/core.h>
#include <mpg123.h>

#include <cassert>
#include <cstring>

#include "base/try.h"
#include "kinds/audio/worker/read_sound.h"
#include "kinds/audio/worker/sample_spool.h"

namespace galley::audio {
namespace {

using Mp3Decoder = std::unique_ptr<mpg123_handle, decltype(&mpg123_delete)>;

/// A decoder that writes floats at the stream's own rate, using only the library's portable C code.
Result<Mp3Decoder> OpenPortableMp3Decoder() {
  int error = MPG123_OK;
  Mp3Decoder decoder(mpg123_new("generic", &error), mpg123_delete);
  constexpr long kFlags = MPG123_FORCE_FLOAT | MPG123_GAPLESS | MPG123_NO_FRANKENSTEIN | MPG123_QUIET;
  if (decoder) error = mpg123_param(decoder.get(), MPG123_FLAGS, kFlags, 0);
  if (error == MPG123_OK) error = mpg123_open_feed(decoder.get());
  if (error == MPG123_OK) return decoder;
  return Error{ErrorCode::kSystem, fmt::format("libmpg123 cannot start ({})", mpg123_plain_strerror(error)),
               "install a build of libmpg123 that has its generic decoder"};
}

Error DamagedMp3(std::string_view cause) {
  return Invalid(fmt::format("the MP3 file is damaged ({})", cause), "save or export it again");
}

/// Takes the rate and channels of the stream's first frame. Later frames must agree with them.
Status TakeMp3Format(mpg123_handle& decoder, const SampleSpool& spool, Sound& sound) {
  long rate = 0;
  int channels = 0;
  int encoding = 0;
  if (mpg123_getformat(&decoder, &rate, &channels, &encoding) != MPG123_OK || encoding != MPG123_ENC_FLOAT_32)
    return Error{ErrorCode::kSystem, "this build of libmpg123 cannot decode to 32-bit floats"};
  if (spool.SampleCount() > 0)
    return Invalid("the MP3 file changes its sample rate or its channels part of the way through",
                   "if it is several files joined, export them again as one");
  sound.sample_rate = static_cast<std::uint32_t>(rate);
  sound.channels = static_cast<std::uint32_t>(channels);
  return {};
}

}  // namespace

Result<Sound> ReadMp3(ByteSpan stream, WorkerContext& context) {
  // The library copies what it is fed, so it gets a piece at a time.
  constexpr std::size_t kBytesAtOnce = 65536;
  GALLEY_ASSIGN(const Mp3Decoder decoder, OpenPortableMp3Decoder());
  Sound sound;
  SampleSpool spool(context);
  std::vector<float> samples;
  while (true) {
    unsigned char* decoded = nullptr;
    std::size_t size = 0;
    const int outcome = mpg123_decode_frame(decoder.get(), nullptr, &decoded, &size);
    if (outcome == MPG123_DONE || (outcome == MPG123_NEED_MORE && stream.empty())) break;
    if (outcome == MPG123_NEED_MORE) {
      const ByteSpan piece = stream.first(std::min(stream.size(), kBytesAtOnce));
      if (mpg123_feed(decoder.get(), piece.data(), piece.size()) != MPG123_OK)
        return Error{ErrorCode::kSystem, "there is not enough memory to decode it"};
      stream = stream.subspan(piece.size());
    } else if (outcome == MPG123_NEW_FORMAT) {
      GALLEY_TRY(TakeMp3Format(*decoder, spool, sound));
    } else if (outcome != MPG123_OK) {
      return DamagedMp3(mpg123_strerror(decoder.get()));
    } else if (size > 0) {
      assert(sound.channels > 0 && size % (sound.channels * sizeof(float)) == 0);
      samples.resize(size / sizeof(float));
      std::memcpy(samples.data(), decoded, size);
      GALLEY_TRY(spool.Append(samples));
    }
  }
  if (sound.channels == 0) return DamagedMp3("none of its frames can be decoded");
  return spool.Finish(sound.sample_rate, sound.channels);
}

}  // namespace galley::audio
