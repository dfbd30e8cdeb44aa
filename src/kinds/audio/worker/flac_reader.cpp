// libsndfile cannot read every depth that FLAC has.
#include <FLAC/stream_decoder.h>

#include <cmath>

#include "base/try.h"
#include "kinds/audio/worker/read_sound.h"
#include "kinds/audio/worker/sample_spool.h"

namespace galley::audio {
namespace {

struct FlacReading {
  SourceFile& file;
  Markings& markings;
  WorkerContext& job;
  SampleSpool spool{job};
  std::uint64_t position = 0;
  std::uint32_t sample_rate = 0;
  std::uint32_t channels = 0;
  std::uint64_t stated_frames = 0;
  bool is_damaged = false;
  Status outcome;  ///< The first failure that is not the decoder's own.
  std::vector<float> samples;

  // `flac --keep-foreign-metadata` keeps each chunk of the file that it compressed in a block of its own.
  Chunks wav_chunks;
  Chunks aiff_chunks{true};

  bool IsShort() const { return channels == 0 || spool.SampleCount() / channels < stated_frames; }

  void TakeForeignChunk(std::string_view application, ByteSpan chunk) {
    const std::string_view name = AsText(chunk).substr(0, 4);
    if (application != "riff" && application != "aiff") {
      markings.unused.insert("a block of another program's data");
    } else if (chunk.size() >= 8 && name != "RIFF" && name != "RF64" && name != "FORM") {
      (application == "riff" ? wav_chunks : aiff_chunks).Add(name, chunk.subspan(8));
    }
  }

  static FLAC__StreamDecoderReadStatus Read(const FLAC__StreamDecoder* /*decoder*/, FLAC__byte* out,
                                            std::size_t* size, void* self) {
    FlacReading& reading = *static_cast<FlacReading*>(self);
    *size = std::min<std::uint64_t>(*size, reading.file.Size().bytes - reading.position);
    if (reading.outcome) reading.outcome = reading.file.Read(reading.position, {out, *size});
    if (!reading.outcome) return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
    reading.position += *size;
    return *size > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                     : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
  }

  static FLAC__StreamDecoderWriteStatus Write(const FLAC__StreamDecoder* /*decoder*/,
                                              const FLAC__Frame* frame, const FLAC__int32* const* planes,
                                              void* self) {
    FlacReading& reading = *static_cast<FlacReading*>(self);
    const FLAC__FrameHeader& header = frame->header;
    if (header.channels != reading.channels || header.sample_rate != reading.sample_rate || !reading.outcome)
      return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    const float scale = std::ldexp(1.0F, 1 - static_cast<int>(header.bits_per_sample));
    reading.samples.resize(std::size_t{header.blocksize} * header.channels);
    for (std::size_t i = 0; i < header.blocksize; ++i) {
      for (std::size_t channel = 0; channel < header.channels; ++channel)
        reading.samples[i * header.channels + channel] = static_cast<float>(planes[channel][i]) * scale;
    }
    reading.outcome = reading.spool.Append(reading.samples);
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
  }

  static void Describe(const FLAC__StreamDecoder* /*decoder*/, const FLAC__StreamMetadata* block,
                       void* self) {
    FlacReading& reading = *static_cast<FlacReading*>(self);
    if (block->type == FLAC__METADATA_TYPE_STREAMINFO) {
      if (reading.channels > 0) return;
      reading.sample_rate = block->data.stream_info.sample_rate;
      reading.channels = block->data.stream_info.channels;
      reading.stated_frames = block->data.stream_info.total_samples;
      reading.outcome = CheckLength(reading.stated_frames, reading.channels, reading.job);
    } else if (block->type == FLAC__METADATA_TYPE_VORBIS_COMMENT) {
      for (const auto& comment :
           std::span(block->data.vorbis_comment.comments, block->data.vorbis_comment.num_comments))
        ReadComment(AsText({comment.entry, comment.length}), reading.markings);
    } else if (block->type == FLAC__METADATA_TYPE_APPLICATION && block->length >= 4) {
      reading.TakeForeignChunk(AsText(block->data.application.id),
                               {block->data.application.data, block->length - 4});
    } else if (block->type == FLAC__METADATA_TYPE_CUESHEET) {
      reading.markings.unused.insert("its cue sheet");
    } else {
      reading.markings.unused.insert("a block of an unknown type");
    }
  }

  /// What follows the last frame, such as a tag, is no harm.
  static void Complain(const FLAC__StreamDecoder* /*decoder*/, FLAC__StreamDecoderErrorStatus /*status*/,
                       void* self) {
    FlacReading& reading = *static_cast<FlacReading*>(self);
    reading.is_damaged = reading.is_damaged || reading.stated_frames == 0 || reading.IsShort();
  }
};

}  // namespace

Result<Sound> ReadFlac(SourceFile& file, bool is_in_ogg, Markings& markings, WorkerContext& context) {
  FlacReading reading{file, markings, context};
  const std::unique_ptr<FLAC__StreamDecoder, decltype(&FLAC__stream_decoder_delete)> decoder(
      FLAC__stream_decoder_new(), FLAC__stream_decoder_delete);
  if (!decoder) return Error{ErrorCode::kSystem, "there is no memory for a decoder"};
  FLAC__stream_decoder_set_metadata_respond_all(decoder.get());
  for (const auto quiet :
       {FLAC__METADATA_TYPE_PADDING, FLAC__METADATA_TYPE_SEEKTABLE, FLAC__METADATA_TYPE_PICTURE})
    FLAC__stream_decoder_set_metadata_ignore(decoder.get(), quiet);
  const auto begin = is_in_ogg ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream;
  const bool is_read =
      begin(decoder.get(), FlacReading::Read, nullptr, nullptr, nullptr, nullptr, FlacReading::Write,
            FlacReading::Describe, FlacReading::Complain, &reading) == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
      FLAC__stream_decoder_process_until_end_of_stream(decoder.get()) != 0;
  GALLEY_TRY(reading.outcome);
  if (!is_read || reading.is_damaged || reading.sample_rate == 0 || reading.IsShort())
    return Invalid("the FLAC file is damaged or cut short", "save or export it again");
  ReadWavChunks(reading.wav_chunks, markings);
  ReadAiffChunks(reading.aiff_chunks, markings);
  return reading.spool.Finish(reading.sample_rate, reading.channels);
}

}  // namespace galley::audio
