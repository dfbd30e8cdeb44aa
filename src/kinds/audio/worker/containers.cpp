#include "kinds/audio/worker/containers.h"

#include <fmt/core.h>
#include <ogg/ogg.h>

#include <map>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/audio/sound_layout.h"

namespace galley::audio {
namespace {

Error CutShort(std::string_view format, std::string_view how) {
  return Invalid(fmt::format("the {} file is cut short or damaged: {}", format, how),
                 "save or export it again");
}

/// Numbers past the end are zero.
struct FieldReader {
  ByteSpan bytes;
  bool is_big_endian = true;

  std::uint64_t At(std::size_t offset, std::size_t size) const {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < size && InBounds(offset, size, bytes.size()); ++i)
      number = number << 8U | bytes[offset + (is_big_endian ? i : size - 1 - i)];
    return number;
  }
};

using Chunks = std::map<std::string_view, FieldReader>;

/// The first of each name. `samples` names the one that must be there.
Result<Chunks> ChunksOf(FieldReader file, std::string_view format, std::string_view samples) {
  constexpr std::uint64_t kUnknownSize = 0xffffffff;
  Chunks chunks;
  // What follows the size that the header states is not the file's own.
  const std::uint64_t stated_end = file.At(4, 4) + 8;
  for (std::size_t at = sound_layout::kFirstChunk;
       at + 8 <= file.bytes.size() && (at < stated_end || !chunks.contains(samples));) {
    const std::string_view name = AsText(file.bytes.subspan(at, 4));
    const ByteSpan rest = file.bytes.subspan(at + 8);
    std::uint64_t size = file.At(at + 4, 4);
    if (name == samples && size == kUnknownSize)
      size = chunks.contains("ds64") ? chunks.at("ds64").At(8, 8) : rest.size();
    // Stray bytes after the samples are no chunk, unless the file also falls short of its stated size.
    if (size > rest.size() && chunks.contains(samples) && stated_end <= file.bytes.size()) break;
    if (size > rest.size())
      return CutShort(format, fmt::format("a chunk has {} of its {} bytes", rest.size(), size));
    chunks.emplace(name, FieldReader{rest.first(size), file.is_big_endian});
    at += 8 + size + size % 2;
  }
  if (!chunks.contains(samples)) return CutShort(format, "its samples are missing");
  // Some programs count the header, or a last byte of padding that they do not write.
  if (stated_end > file.bytes.size() + 8 && stated_end < kUnknownSize)
    return CutShort(format, fmt::format("it has {} of its {} bytes", file.bytes.size(), stated_end));
  return chunks;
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

}  // namespace

ByteSpan WithoutId3(ByteSpan file) {
  constexpr std::size_t kHeader = 10;
  while (file.size() >= kHeader && AsText(file).starts_with("ID3")) {
    std::size_t size = 0;
    for (std::size_t i = 6; i < kHeader; ++i) size = size << 7U | (file[i] & 0x7fU);
    file = file.subspan(std::min(file.size(), size + ((file[5] & 0x10U) != 0 ? 2 : 1) * kHeader));
  }
  return file;
}

Result<ContainerFacts> ScanWav(ByteSpan file) {
  constexpr std::uint64_t kMicrosoftAdpcmTag = 2;
  constexpr std::uint64_t kMp3Tag = 0x55;
  GALLEY_ASSIGN(Chunks chunks, ChunksOf({file, AsText(file).starts_with("RIFX")}, "WAV", "data"));
  ContainerFacts facts;
  const FieldReader sampler = chunks["smpl"];
  using sound_layout::Sampler;
  if (sampler.bytes.size() >= sizeof(Sampler))
    facts.loop =
        Sampler{.loop_count = static_cast<std::uint32_t>(sampler.At(offsetof(Sampler, loop_count), 4)),
                .first = static_cast<std::uint32_t>(sampler.At(offsetof(Sampler, first), 4)),
                .last = static_cast<std::uint32_t>(sampler.At(offsetof(Sampler, last), 4))}
            .Loop();
  const std::uint64_t tag = chunks["fmt "].At(0, 2);
  if (tag == kMp3Tag) facts.mp3 = chunks["data"].bytes;
  if ((tag == sound_layout::kImaAdpcmTag || tag == kMicrosoftAdpcmTag) && chunks["fact"].At(0, 4) > 0) {
    facts.frames = chunks["fact"].At(0, 4);
    facts.block_frames = chunks["fmt "].At(18, 2);
  }
  return facts;
}

Result<ContainerFacts> ScanAiff(ByteSpan file) {
  GALLEY_ASSIGN(Chunks chunks, ChunksOf({file}, "AIFF", "SSND"));
  // The instrument's sustain loop names two markers, which stand between frames.
  const FieldReader marks = chunks["MARK"];
  std::map<std::uint64_t, FrameIndex> places;
  for (std::size_t at = 2, left = marks.At(0, 2); left > 0 && at < marks.bytes.size();
       --left, at += 6 + (marks.At(at + 6, 1) + 2) / 2 * 2)
    places[marks.At(at, 2)] = FrameIndex{marks.At(at + 2, 4)};
  const FieldReader instrument = chunks["INST"];
  if (instrument.At(8, 2) == 0) return ContainerFacts{};
  return ContainerFacts{AudioLoop{places[instrument.At(10, 2)], places[instrument.At(12, 2)]}};
}

Result<ContainerFacts> ScanMp3(ByteSpan file) {
  constexpr std::size_t kMostLeadingBytes = 65536;
  constexpr std::size_t kLastTagSize = 128;
  const auto starts_a_run = [&](std::size_t at) {
    const std::size_t size = SizeOfMp3Frame(file.subspan(at));
    return size > 0 && (at == 0 || (at + size < file.size() && SizeOfMp3Frame(file.subspan(at + size)) > 0));
  };
  std::size_t start = 0;
  while (start < std::min(file.size(), kMostLeadingBytes) && !starts_a_run(start)) ++start;
  ByteSpan rest = file.subspan(start);
  const ContainerFacts facts{.mp3 = rest};
  if (SizeOfMp3Frame(rest) == 0)
    return Invalid("this is not a WAV, FLAC, Ogg, AIFF or MP3 file", "save it again as WAV");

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
  return facts;
}

Status CheckOgg(ByteSpan file) {
  constexpr std::size_t kHeader = 27;
  bool has_ended = false;
  while (AsText(file).starts_with("OggS")) {
    const std::size_t header_size = kHeader + FieldReader{file}.At(kHeader - 1, 1);
    std::size_t size = header_size;
    for (std::size_t i = kHeader; i < std::min(header_size, file.size()); ++i) size += file[i];
    if (size > file.size()) return CutShort("Ogg", "its last page is incomplete");
    Bytes copy(file.begin(), file.begin() + static_cast<std::ptrdiff_t>(size));
    ogg_page page{copy.data(), static_cast<long>(header_size), copy.data() + header_size,
                  static_cast<long>(size - header_size)};
    ogg_page_checksum_set(&page);
    if (!std::ranges::equal(copy, file.first(size))) return CutShort("Ogg", "a page's checksum is wrong");
    if (has_ended && ogg_page_bos(&page) != 0) return sound_layout::JoinedSounds("Ogg");
    has_ended = ogg_page_eos(&page) != 0;
    file = file.subspan(size);
  }
  return has_ended ? Status() : CutShort("Ogg", "its end is missing");
}

}  // namespace galley::audio
