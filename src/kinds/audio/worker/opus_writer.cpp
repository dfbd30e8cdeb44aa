#include <opusenc.h>

#include "kinds/audio/worker/ogg_writers.h"

namespace galley::audio {

Result<Bytes> WriteOpus(const Sound& sound, double quality, JobContext& context) {
  Bytes file;
  const OpusEncCallbacks callbacks = {[](void* bytes, const unsigned char* data, opus_int32 size) {
                                        static_cast<Bytes*>(bytes)->insert(static_cast<Bytes*>(bytes)->end(),
                                                                           data, data + size);
                                        return 0;
                                      },
                                      [](void* /*bytes*/) { return 0; }};
  const std::unique_ptr<OggOpusComments, decltype(&ope_comments_destroy)> comments(ope_comments_create(),
                                                                                   ope_comments_destroy);
  for (const std::string& comment : sound_layout::CommentsOf(sound.loop))
    ope_comments_add_string(comments.get(), comment.c_str());
  const auto channels = static_cast<int>(sound.channels);
  const std::unique_ptr<OggOpusEnc, decltype(&ope_encoder_destroy)> encoder(
      ope_encoder_create_callbacks(&callbacks, &file, comments.get(), sound_layout::kOpusRate, channels,
                                   channels > 2 ? 1 : 0, nullptr),
      ope_encoder_destroy);
  if (!encoder) return CannotEncode(sound, "Opus");
  ope_encoder_ctl(encoder.get(), OPE_SET_SERIALNO_REQUEST, kSerialNumber);
  ope_encoder_ctl(encoder.get(), OPE_SET_COMMENT_PADDING_REQUEST, 0);
  ope_encoder_ctl(encoder.get(), OPUS_SET_BITRATE_REQUEST,
                  channels * static_cast<int>(16000 + 80000 * quality));
  std::vector<float> run(kEncodedAtOnce * sound.channels);
  for (std::size_t first = 0; first < sound.Frames(); first += kEncodedAtOnce) {
    if (first % kFramesInReport == 0)
      context.SetProgress(static_cast<float>(first) / static_cast<float>(sound.Frames()));
    const std::size_t count = std::min(kEncodedAtOnce, sound.Frames() - first);
    for (std::size_t i = 0; i < count * sound.channels; ++i)
      run[i] = sound.samples[(first + i / sound.channels) * sound.channels +
                             sound_layout::WavChannelOf(i % sound.channels, sound.channels)];
    if (ope_encoder_write_float(encoder.get(), run.data(), static_cast<int>(count)) != OPE_OK)
      return CannotEncode(sound, "Opus");
  }
  if (ope_encoder_drain(encoder.get()) != OPE_OK) return CannotEncode(sound, "Opus");
  return file;
}

}  // namespace galley::audio
