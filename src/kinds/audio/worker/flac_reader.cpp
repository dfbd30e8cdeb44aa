// libsndfile cannot read every depth that FLAC has.
#include <FLAC/stream_decoder.h>

#include <cmath>

#include "base/try.h"
#include "kinds/audio/worker/read_sound.h"

namespace galley::audio {
namespace {

struct FlacReading {
  JobContext& job;
  ByteSpan rest;
  Sound sound;
  std::uint64_t stated_frames = 0;
  bool is_damaged = false;

  Status CheckSize() const {
    return CheckLength(std::max<std::uint64_t>(stated_frames, sound.channels == 0 ? 0 : sound.Frames()),
                       sound.channels, job);
  }

  static FLAC__StreamDecoderReadStatus Read(const FLAC__StreamDecoder* /*decoder*/, FLAC__byte* out,
                                            std::size_t* size, void* self) {
    ByteSpan& rest = static_cast<FlacReading*>(self)->rest;
    *size = std::min(*size, rest.size());
    std::copy_n(rest.begin(), *size, out);
    rest = rest.subspan(*size);
    return *size > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                     : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
  }

  static FLAC__StreamDecoderWriteStatus Write(const FLAC__StreamDecoder* /*decoder*/,
                                              const FLAC__Frame* frame, const FLAC__int32* const* planes,
                                              void* self) {
    Sound& sound = static_cast<FlacReading*>(self)->sound;
    const FLAC__FrameHeader& header = frame->header;
    if (header.channels != sound.channels || header.sample_rate != sound.sample_rate ||
        !static_cast<FlacReading*>(self)->CheckSize())
      return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    const float scale = std::ldexp(1.0F, 1 - static_cast<int>(header.bits_per_sample));
    for (std::size_t i = 0; i < header.blocksize; ++i) {
      for (std::size_t channel = 0; channel < sound.channels; ++channel)
        sound.samples.push_back(static_cast<float>(planes[channel][i]) * scale);
    }
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
  }

  static void Describe(const FLAC__StreamDecoder* /*decoder*/, const FLAC__StreamMetadata* block,
                       void* self) {
    FlacReading& reading = *static_cast<FlacReading*>(self);
    if (block->type == FLAC__METADATA_TYPE_STREAMINFO && reading.sound.channels == 0) {
      reading.sound.sample_rate = block->data.stream_info.sample_rate;
      reading.sound.channels = block->data.stream_info.channels;
      reading.stated_frames = block->data.stream_info.total_samples;
    } else if (block->type == FLAC__METADATA_TYPE_VORBIS_COMMENT) {
      std::vector<std::string_view> comments;
      for (const auto& comment :
           std::span(block->data.vorbis_comment.comments, block->data.vorbis_comment.num_comments))
        comments.push_back(AsText({comment.entry, comment.length}));
      reading.sound.loop = sound_layout::LoopOfComments(comments);
    }
  }

  /// What follows the last frame, such as a tag, is no harm.
  static void Complain(const FLAC__StreamDecoder* /*decoder*/, FLAC__StreamDecoderErrorStatus /*status*/,
                       void* self) {
    FlacReading& reading = *static_cast<FlacReading*>(self);
    reading.is_damaged =
        reading.is_damaged || reading.stated_frames == 0 || reading.sound.Frames() < reading.stated_frames;
  }
};

}  // namespace

Result<Sound> ReadFlac(ByteSpan file, JobContext& context) {
  FlacReading reading{context, file};
  const std::unique_ptr<FLAC__StreamDecoder, decltype(&FLAC__stream_decoder_delete)> decoder(
      FLAC__stream_decoder_new(), FLAC__stream_decoder_delete);
  if (!decoder) return Error{ErrorCode::kSystem, "there is no memory for a decoder"};
  FLAC__stream_decoder_set_metadata_respond(decoder.get(), FLAC__METADATA_TYPE_VORBIS_COMMENT);
  const auto begin = AsText(file).starts_with("OggS") ? FLAC__stream_decoder_init_ogg_stream
                                                      : FLAC__stream_decoder_init_stream;
  const bool is_read =
      begin(decoder.get(), FlacReading::Read, nullptr, nullptr, nullptr, nullptr, FlacReading::Write,
            FlacReading::Describe, FlacReading::Complain, &reading) == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
      FLAC__stream_decoder_process_until_end_of_stream(decoder.get()) != 0;
  const Sound& sound = reading.sound;
  GALLEY_TRY(reading.CheckSize());
  if (!is_read || reading.is_damaged || sound.channels == 0 || sound.sample_rate == 0 ||
      sound.Frames() < reading.stated_frames)
    return Invalid("the FLAC file is damaged or cut short", "save or export it again");
  return std::move(reading.sound);
}

}  // namespace galley::audio
