#define OV_EXCLUDE_STATIC_CALLBACKS
#include <opusfile.h>
#include <vorbis/vorbisfile.h>

#include <algorithm>
#include <cstdio>
#include <numeric>

#include "audio/frame_reader.h"
#include "formats/audio/sound_layout.h"

namespace galley::audio {
namespace {

constexpr std::size_t kMostAtOnce = 1U << 20U;

/// A stream as the libraries want a file.
struct StreamCursor {
  AssetStream& stream;
  std::int64_t position = 0;
  std::optional<Error> failure;

  std::int64_t Size() const { return static_cast<std::int64_t>(stream.Size().bytes); }
  Error Explain() const { return failure.value_or(DamagedSound()); }

  static std::size_t Read(void* self, void* out, std::size_t size) {
    auto& cursor = *static_cast<StreamCursor*>(self);
    size = std::min(size, static_cast<std::size_t>(cursor.Size() - cursor.position));
    const Status read = cursor.stream.Read(static_cast<std::uint64_t>(cursor.position),
                                           {static_cast<std::uint8_t*>(out), size});
    if (!read) cursor.failure = read.GetError();
    cursor.position += read ? static_cast<std::int64_t>(size) : 0;
    return read ? size : 0;
  }

  template <typename Offset>
  static int Seek(void* self, Offset offset, int from) {
    auto& cursor = *static_cast<StreamCursor*>(self);
    const std::int64_t base = from == SEEK_SET ? 0 : from == SEEK_CUR ? cursor.position : cursor.Size();
    if (offset < -base || offset > cursor.Size() - base) return -1;
    cursor.position = base + offset;
    return 0;
  }

  template <typename Offset>
  static Offset Tell(void* self) {
    return static_cast<Offset>(static_cast<StreamCursor*>(self)->position);
  }
};

std::optional<AudioLoop> LoopOfComments(char** texts, const int* sizes, int count,
                                        std::uint32_t sample_rate) {
  std::vector<std::string_view> comments(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < comments.size(); ++i)
    comments[i] = {texts[i], static_cast<std::size_t>(sizes[i])};
  return sound_layout::ReadLoopComments(comments, sample_rate).loop;
}

/// Whether `page` starts with all of a page that ends a stream.
bool IsLastPage(ByteSpan page) {
  constexpr std::size_t kHeader = 27;
  constexpr std::uint8_t kEndOfStream = 4;
  if (page.size() < kHeader || page[4] != 0 || (page[5] & kEndOfStream) == 0) return false;
  const std::size_t segments = page[kHeader - 1];
  if (page.size() < kHeader + segments) return false;
  const ByteSpan sizes = page.subspan(kHeader, segments);
  return std::accumulate(sizes.begin(), sizes.end(), kHeader + segments) <= page.size();
}

/// The libraries take a file that is cut short for a shorter sound. A tag of any size may follow its end.
Status CheckOggEnd(AssetStream& stream) {
  const std::uint64_t size = stream.Size().bytes;
  for (std::uint64_t wanted = 8192;; wanted *= 8) {
    Bytes tail(std::min(wanted, size));
    GALLEY_TRY(stream.Read(size - tail.size(), tail));
    const std::string_view text = AsText(tail);
    for (std::size_t at = text.find("OggS"); at != std::string_view::npos; at = text.find("OggS", at + 1)) {
      if (IsLastPage(ByteSpan(tail).subspan(at))) return {};
    }
    if (wanted >= size) return DamagedSound();
  }
}

class VorbisReader final : public FrameReader {
 public:
  explicit VorbisReader(AssetStream& stream) : cursor_{stream} {}
  ~VorbisReader() override { ov_clear(&file_); }

  Status Open() {
    const ov_callbacks callbacks = {[](void* out, std::size_t size, std::size_t count, void* self) {
                                      return StreamCursor::Read(self, out, size * count);
                                    },
                                    StreamCursor::Seek<ogg_int64_t>, nullptr, StreamCursor::Tell<long>};
    if (ov_open_callbacks(&cursor_, &file_, nullptr, 0, callbacks) != 0 || cursor_.failure ||
        ov_pcm_total(&file_, -1) < 0)
      return cursor_.Explain();
    if (ov_streams(&file_) != 1) return sound_layout::JoinedSounds("Ogg");
    const vorbis_comment& comments = *ov_comment(&file_, 0);
    const auto rate = static_cast<std::uint32_t>(ov_info(&file_, 0)->rate);
    info_ = {AudioCodec::kVorbis, rate, static_cast<std::uint32_t>(ov_info(&file_, 0)->channels),
             static_cast<FrameIndex>(ov_pcm_total(&file_, -1)),
             LoopOfComments(comments.user_comments, comments.comment_lengths, comments.comments, rate)};
    return {};
  }

  AudioInfo Info() const override { return info_; }

  Result<std::size_t> Read(std::span<float> out) override {
    float** planes = nullptr;
    const long frames = ov_read_float(
        &file_, &planes, static_cast<int>(std::min(out.size() / info_.channels, kMostAtOnce)), nullptr);
    if (frames == 0 && !cursor_.failure && IsInLastBlock()) {
      const std::size_t silent = out.size() / info_.channels;
      std::ranges::fill(out.first(silent * info_.channels), 0.0F);
      return silent;
    }
    if (frames <= 0) return cursor_.Explain();
    for (std::size_t channel = 0; channel < info_.channels; ++channel) {
      float* to = &out[sound_layout::WavChannelOf(channel, info_.channels)];
      for (long frame = 0; frame < frames; ++frame) to[frame * info_.channels] = planes[channel][frame];
    }
    return static_cast<std::size_t>(frames);
  }

  Status Seek(FrameIndex frame) override {
    return ov_pcm_seek(&file_, static_cast<ogg_int64_t>(frame)) == 0 ? Status() : cursor_.Explain();
  }

 private:
  /// Some versions of FFmpeg state a length that is up to one block more than the packets hold. Those frames
  /// are read as silence, so that the sound has the length that every other program reports.
  bool IsInLastBlock() {
    return ov_pcm_total(&file_, -1) - ov_pcm_tell(&file_) <= vorbis_info_blocksize(ov_info(&file_, 0), 1);
  }

  StreamCursor cursor_;
  OggVorbis_File file_{};
  AudioInfo info_;
};

class OpusReader final : public FrameReader {
 public:
  explicit OpusReader(AssetStream& stream) : cursor_{stream} {}
  ~OpusReader() override { op_free(file_); }

  Status Open() {
    const OpusFileCallbacks callbacks = {
        [](void* self, unsigned char* out, int size) {
          return static_cast<int>(StreamCursor::Read(self, out, static_cast<std::size_t>(size)));
        },
        StreamCursor::Seek<opus_int64>, StreamCursor::Tell<opus_int64>, nullptr};
    file_ = op_open_callbacks(&cursor_, &callbacks, nullptr, 0, nullptr);
    if (file_ == nullptr || cursor_.failure || op_pcm_total(file_, -1) < 0) return cursor_.Explain();
    if (op_link_count(file_) != 1) return sound_layout::JoinedSounds("Ogg");
    const OpusTags& comments = *op_tags(file_, 0);
    info_ = {AudioCodec::kOpus, sound_layout::kOpusRate,
             static_cast<std::uint32_t>(op_channel_count(file_, 0)),
             static_cast<FrameIndex>(op_pcm_total(file_, -1)),
             LoopOfComments(comments.user_comments, comments.comment_lengths, comments.comments,
                            sound_layout::kOpusRate)};
    return {};
  }

  AudioInfo Info() const override { return info_; }

  Result<std::size_t> Read(std::span<float> out) override {
    const int frames =
        op_read_float(file_, out.data(), static_cast<int>(std::min(out.size(), kMostAtOnce)), nullptr);
    if (frames <= 0) return cursor_.Explain();
    const std::size_t channels = info_.channels;
    std::array<float, sound_layout::kMostOrderedChannels> held{};
    for (std::size_t at = 0; channels > 2 && at < static_cast<std::size_t>(frames) * channels;
         at += channels) {
      std::copy_n(&out[at], channels, held.begin());
      for (std::size_t channel = 0; channel < channels; ++channel)
        out[at + sound_layout::WavChannelOf(channel, channels)] = held[channel];
    }
    return static_cast<std::size_t>(frames);
  }

  /// libopusfile starts decoding 80 ms early, which leaves a tone 8% too quiet: a click at each loop.
  Status Seek(FrameIndex frame) override {
    constexpr std::uint64_t kRunUp = sound_layout::kOpusRate / 5;
    std::uint64_t early = std::min(sound_layout::Count(frame), kRunUp);
    if (op_pcm_seek(file_, static_cast<ogg_int64_t>(sound_layout::Count(frame) - early)) != 0)
      return cursor_.Explain();
    std::array<float, 2048> unheard{};
    while (early > 0) {
      GALLEY_ASSIGN(
          const std::size_t frames,
          Read(std::span(unheard).first(std::min<std::size_t>(early * info_.channels, unheard.size()))));
      early -= frames;
    }
    return {};
  }

 private:
  StreamCursor cursor_;
  OggOpusFile* file_ = nullptr;
  AudioInfo info_;
};

template <typename Reader>
Result<std::unique_ptr<FrameReader>> OpenOgg(AssetStream& stream) {
  auto reader = std::make_unique<Reader>(stream);
  GALLEY_TRY(reader->Open());
  GALLEY_TRY(CheckOggEnd(stream));
  return reader;
}

}  // namespace

Result<std::unique_ptr<FrameReader>> OpenVorbis(AssetStream& stream) {
  return OpenOgg<VorbisReader>(stream);
}

Result<std::unique_ptr<FrameReader>> OpenOpus(AssetStream& stream) {
  return OpenOgg<OpusReader>(stream);
}

}  // namespace galley::audio
