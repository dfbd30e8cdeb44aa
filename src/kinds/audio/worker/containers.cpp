#include "kinds/audio/worker/containers.h"

#include <fmt/core.h>
#include <ogg/ogg.h>

#include "base/try.h"
#include "formats/audio/sound_layout.h"
#include "kinds/audio/mp3_tags.h"

namespace galley::audio {
namespace {

Error CutShort(std::string_view format, std::string_view how) {
  return Invalid(fmt::format("the {} file is cut short or damaged: {}", format, how),
                 "save or export it again");
}

struct ChunkedFile {
  Chunks chunks;
  std::uint64_t samples_offset =
      0;  ///< Where the body of the chunk with the samples starts. It is never zero.
  std::uint64_t samples_size = 0;
};

/// `samples` names the chunk that must be there.
Result<ChunkedFile> WalkChunks(SourceFile& file, std::string_view format, std::string_view samples) {
  constexpr std::uint64_t kUnknownSize = 0xffffffff;
  const std::uint64_t file_size = file.Size().bytes;
  GALLEY_ASSIGN(const Bytes start, file.ReadUpTo(0, 8));
  const bool is_big_endian = AsText(start).starts_with("RIFX") || AsText(start).starts_with("FORM");
  ChunkedFile walked{{is_big_endian}};
  // What follows the size that the header states is not the file's own.
  const std::uint64_t stated_end = FieldReader{start, is_big_endian}.At(4, 4) + 8;
  for (std::uint64_t at = sound_layout::kFirstChunk;
       at + 8 <= file_size && (at < stated_end || walked.samples_offset == 0);) {
    std::array<std::uint8_t, 8> header{};
    GALLEY_TRY(file.Read(at, header));
    const std::string_view name = AsText(header).substr(0, 4);
    const std::uint64_t rest = file_size - at - 8;
    std::uint64_t size = FieldReader{header, is_big_endian}.At(4, 4);
    if (name == samples && size == kUnknownSize)
      size = walked.chunks.bodies.contains("ds64") ? walked.chunks.Body("ds64").At(8, 8) : rest;
    // Stray bytes after the samples are no chunk, unless the file also falls short of its stated size.
    if (size > rest && walked.samples_offset > 0 && stated_end <= file_size) break;
    if (size > rest) return CutShort(format, fmt::format("a chunk has {} of its {} bytes", rest, size));
    GALLEY_ASSIGN(const Bytes body,
                  file.ReadUpTo(at + 8, Chunks::NeedsBody(name) ? size : std::min<std::uint64_t>(size, 4)));
    walked.chunks.Add(name, body);
    if (name == samples && walked.samples_offset == 0) {
      walked.samples_offset = at + 8;
      walked.samples_size = size;
    }
    at += 8 + size + size % 2;
  }
  if (walked.samples_offset == 0) return CutShort(format, "its samples are missing");
  // Some programs count the header, or a last byte of padding that they do not write.
  if (stated_end > file_size + 8 && stated_end < kUnknownSize)
    return CutShort(format, fmt::format("it has {} of its {} bytes", file_size, stated_end));
  return walked;
}

/// Collects the first two packets of an Ogg file's Vorbis or Opus stream, and reads the comments in the
/// second.
class OggCommentFinder {
 public:
  OggCommentFinder() = default;
  OggCommentFinder(const OggCommentFinder&) = delete;
  OggCommentFinder& operator=(const OggCommentFinder&) = delete;
  ~OggCommentFinder() { ogg_stream_clear(&stream_); }

  void Take(ogg_page& page, Markings& markings) {
    const std::string_view body = AsText({page.body, static_cast<std::size_t>(page.body_len)});
    if (!has_stream_ && ogg_page_bos(&page) != 0 &&
        (body.starts_with("\1vorbis") || body.starts_with("OpusHead")))
      has_stream_ = ogg_stream_init(&stream_, ogg_page_serialno(&page)) == 0;
    // The library refuses the pages of any other stream.
    if (!has_stream_ || packets_ == 2 || ogg_stream_pagein(&stream_, &page) != 0) return;
    for (ogg_packet packet; packets_ < 2 && ogg_stream_packetout(&stream_, &packet) == 1;) {
      if (++packets_ == 2)
        ReadCommentPacket({packet.packet, static_cast<std::size_t>(packet.bytes)}, markings);
    }
  }

 private:
  ogg_stream_state stream_{};
  bool has_stream_ = false;
  int packets_ = 0;
};

ByteSpan WithoutId3(ByteSpan bytes) {
  while (const std::size_t size = SizeOfId3Tag(bytes)) bytes = bytes.subspan(std::min(bytes.size(), size));
  return bytes;
}

/// Returns zero unless a frame of MPEG layer III starts here.
std::size_t SizeOfMp3Frame(ByteSpan bytes) {
  constexpr std::array<std::array<std::size_t, 16>, 2> kKilobits = {
      {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0},
       {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0}}};
  constexpr std::array<std::size_t, 3> kRates = {44100, 48000, 32000};
  const std::uint64_t header = FieldReader{bytes}.At(0, 4);
  const std::uint64_t version = header >> 19U & 3U;
  const std::size_t kilobits = kKilobits[version == 3 ? 1 : 0][header >> 12U & 15U];
  const std::uint64_t rate = header >> 10U & 3U;
  if (header >> 21U != 0x7ff || version == 1 || (header >> 17U & 3U) != 1 || kilobits == 0 || rate == 3)
    return 0;
  // MPEG 2 halves both the rate and the frame, and 2.5 halves the rate again.
  return 144000 * kilobits * (version == 0 ? 2 : 1) / kRates[rate] + (header >> 9U & 1U);
}

/// Returns where the first frame of an MP3 file is, if there is one near the start.
Result<std::size_t> FindFirstMp3Frame(SourceFile& source) {
  constexpr std::size_t kMostLeadingBytes = 65536;
  GALLEY_ASSIGN(const Bytes bytes, source.ReadUpTo(0, 2 * kMostLeadingBytes));
  const ByteSpan file = bytes;
  for (std::size_t at = 0; at < std::min(file.size(), kMostLeadingBytes); ++at) {
    const std::size_t size = SizeOfMp3Frame(file.subspan(at));
    if (size > 0 && (at == 0 || (at + size < file.size() && SizeOfMp3Frame(file.subspan(at + size)) > 0)))
      return at;
  }
  return Invalid("this is not a WAV, FLAC, Ogg, AIFF or MP3 file", "save it again as WAV");
}

}  // namespace

Status TakeId3Tags(SourceFile& file, Markings& markings) {
  while (true) {
    GALLEY_ASSIGN(const Bytes header, file.ReadUpTo(0, kId3HeaderSize));
    if (SizeOfId3Tag(header) == 0) return {};
    GALLEY_ASSIGN(const Bytes tag, file.ReadUpTo(0, SizeOfId3Tag(header)));
    ReadId3Tag(tag, markings);
    file.DropStart(tag.size());
  }
}

Result<WavFacts> ScanWav(SourceFile& file, Markings& markings) {
  constexpr std::uint64_t kMicrosoftAdpcmTag = 2;
  constexpr std::uint64_t kMp3Tag = 0x55;
  GALLEY_ASSIGN(const ChunkedFile walked, WalkChunks(file, "WAV", "data"));
  ReadWavChunks(walked.chunks, markings);
  WavFacts facts;
  const std::uint64_t tag = walked.chunks.Body("fmt ").At(0, 2);
  if (tag == kMp3Tag) {
    GALLEY_ASSIGN(facts.mp3, file.ReadUpTo(walked.samples_offset, walked.samples_size));
  }
  const std::uint64_t stated_frames = walked.chunks.Body("fact").At(0, 4);
  if ((tag == sound_layout::kImaAdpcmTag || tag == kMicrosoftAdpcmTag) && stated_frames > 0) {
    facts.frames = stated_frames;
    facts.block_frames = walked.chunks.Body("fmt ").At(18, 2);
  }
  return facts;
}

Status ScanAiff(SourceFile& file, Markings& markings) {
  GALLEY_ASSIGN(const ChunkedFile walked, WalkChunks(file, "AIFF", "SSND"));
  ReadAiffChunks(walked.chunks, markings);
  return {};
}

Result<Bytes> ScanMp3(SourceFile& file, Markings& markings) {
  constexpr std::size_t kLastTagSize = 128;
  GALLEY_ASSIGN(const std::size_t start, FindFirstMp3Frame(file));
  GALLEY_ASSIGN(Bytes stream, file.ReadUpTo(start, file.Size().bytes));
  ByteSpan rest = stream;

  // An encoder's first frame is silent, and may count the others.
  const std::string_view first = AsText(rest).substr(0, 64);
  const std::size_t tag = std::min(first.find("Xing"), first.find("Info"));
  const std::uint64_t stated = tag != std::string_view::npos && FieldReader{rest}.At(tag + 4, 4) % 2 == 1
                                   ? FieldReader{rest}.At(tag + 8, 4)
                                   : 0;
  std::uint64_t frames = 0;
  for (std::size_t size = 0; (size = SizeOfMp3Frame(rest)) > 0; ++frames, rest = rest.subspan(size)) {
    if (size > rest.size()) return CutShort("MP3", "its last frame is incomplete");
  }
  // The decoder stops where the count does.
  const ByteSpan next =
      WithoutId3(AsText(rest).starts_with("TAG") ? rest.subspan(std::min(rest.size(), kLastTagSize)) : rest);
  if (stated > 0 && (frames > stated + 2 || SizeOfMp3Frame(next) > 0))
    return sound_layout::JoinedSounds("MP3");
  if (frames < stated) return CutShort("MP3", fmt::format("it has {} of its {} frames", frames, stated));
  if (!rest.empty() && rest.size() < 4 && rest[0] == 0xff)
    return CutShort("MP3", "its last frame is incomplete");
  ReadTrailingTags(rest, markings);
  return stream;
}

Status ScanOgg(SourceFile& file, Markings& markings) {
  constexpr std::size_t kHeader = 27;
  constexpr std::size_t kMostSegments = 255;
  OggCommentFinder comments;
  bool has_ended = false;
  for (std::uint64_t at = 0;;) {
    GALLEY_ASSIGN(const Bytes header, file.ReadUpTo(at, kHeader + kMostSegments));
    if (!AsText(header).starts_with("OggS")) break;
    const std::size_t header_size = kHeader + FieldReader{header}.At(kHeader - 1, 1);
    std::size_t size = header_size;
    for (std::size_t i = kHeader; i < std::min(header_size, header.size()); ++i) size += header[i];
    GALLEY_ASSIGN(Bytes bytes, file.ReadUpTo(at, size));
    if (bytes.size() < size) return CutShort("Ogg", "its last page is incomplete");
    ogg_page page{bytes.data(), static_cast<long>(header_size), bytes.data() + header_size,
                  static_cast<long>(size - header_size)};
    ogg_page_checksum_set(&page);
    if (!std::equal(header.begin(), header.begin() + kHeader, bytes.begin()))
      return CutShort("Ogg", "a page's checksum is wrong");
    if (has_ended && ogg_page_bos(&page) != 0) return sound_layout::JoinedSounds("Ogg");
    has_ended = ogg_page_eos(&page) != 0;
    comments.Take(page, markings);
    at += size;
  }
  return has_ended ? Status() : CutShort("Ogg", "its end is missing");
}

}  // namespace galley::audio
