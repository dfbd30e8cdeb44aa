#include "kinds/audio/markings.h"

#include <fmt/core.h>

#include <charconv>

#include "base/byte_io.h"
#include "base/text.h"
#include "formats/audio/sound_layout.h"
#include "kinds/audio/mp3_tags.h"

namespace galley::audio {
namespace {

// These lists hold names of four letters each, with a comma after each.
constexpr std::string_view kChunksWithBodies =
    "fmt ,fact,ds64,smpl,wsmp,cue ,id3 ,ID3 ,MARK,INST,ANNO,COMT,LIST,";

/// Padding, descriptions, the labels of cue points, overviews, a sampler's key range, tempo, and the private
/// state of editors.
constexpr std::string_view kQuietChunks =
    "data,COMM,SSND,FVER,JUNK,junk,JUNQ,PAD "
    ",FLLR,filr,free,Fake,INFO,adtl,exif,CSET,DISP,bext,cart,iXML,axml,"
    "aXML,_PMX,XMP ,afsp,umid,MD5 ,qlty,mext,NAME,AUTH,(c) "
    ",AESD,PEAK,levl,ovwf,LGWV,inst,acid,strc,"
    "tlst,basc,trns,cate,APPL,minf,elm1,elmo,regn,DGDA,AFAn,AFmd,ResU,SMED,CDif,SAUR,SyLp,Cr8r,chrp,muma,";

bool IsListedChunk(std::string_view list, std::string_view name) {
  for (std::size_t at = 0; at < list.size(); at += 5) {
    if (list.substr(at, 4) == name) return true;
  }
  return false;
}

void AccountForChunks(const Chunks& chunks, Markings& markings) {
  ReadId3Tag(chunks.Body("id3 ").bytes, markings);
  ReadId3Tag(chunks.Body("ID3 ").bytes, markings);
  for (const auto& [name, body] : chunks.bodies) {
    // A name that is not text comes from stray bytes after the last chunk.
    const bool is_text = std::ranges::all_of(name, [](char each) { return each >= ' ' && each <= '~'; });
    if (is_text && !Chunks::NeedsBody(name) && !IsListedChunk(kQuietChunks, name))
      markings.unused.insert(fmt::format("its chunk \"{}\"", name));
  }
}

/// Calls `read` with each whole record of a table. The table's count is the four bytes at `count_at`.
void ForEachRecord(FieldReader chunk, std::size_t count_at, std::uint64_t first, std::size_t size,
                   const auto& read) {
  for (std::uint64_t i = 0; i < chunk.At(count_at, 4) && InBounds(first + i * size, size, chunk.bytes.size());
       ++i)
    read(FieldReader{chunk.bytes.subspan(first + i * size, size), chunk.is_big_endian});
}

/// The markers of an AIFF file stand between frames. Each has an id, a position and a padded name.
std::map<std::uint64_t, FrameIndex> AiffMarkers(FieldReader chunk) {
  std::map<std::uint64_t, FrameIndex> markers;
  for (std::size_t at = 2, left = chunk.At(0, 2); left > 0 && at < chunk.bytes.size();
       --left, at += 6 + (chunk.At(at + 6, 1) + 2) / 2 * 2)
    markers[chunk.At(at, 2)] = FrameIndex{chunk.At(at + 2, 4)};
  return markers;
}

/// The list of a WAV file's descriptions starts with its type, and holds chunks of text.
void ReadInfoList(FieldReader list, Markings& markings) {
  const std::string_view text = AsText(list.bytes);
  for (std::uint64_t at = 4; at + 8 <= text.size(); at += 8 + (list.At(at + 4, 4) + 1) / 2 * 2) {
    if (text.substr(at, 4) == "ICMT") ReadRemark(text.substr(at + 8, list.At(at + 4, 4)), markings);
  }
}

/// Each comment of an AIFF file has a time, a marker, a size and padded text.
void ReadAiffComments(FieldReader chunk, Markings& markings) {
  for (std::size_t at = 2; at + 8 <= chunk.bytes.size(); at += 8 + (chunk.At(at + 6, 2) + 1) / 2 * 2)
    ReadRemark(AsText(chunk.bytes).substr(at + 8, chunk.At(at + 6, 2)), markings);
}

/// Returns the size of the name of a loop tag at the start of `text`, which is in lower case, with the = or :
/// after it. It returns zero if there is none.
std::size_t SizeOfLoopLabel(std::string_view text) {
  constexpr std::size_t kLongest = 16;
  const std::size_t mark = text.substr(0, kLongest).find_first_of("=:");
  if (!text.starts_with("loop") || mark == std::string_view::npos) return 0;
  return sound_layout::IsLoopTag(text.substr(0, mark)) ? mark + 1 : 0;
}

}  // namespace

std::uint64_t FieldReader::At(std::size_t offset, std::size_t size) const {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < size && InBounds(offset, size, bytes.size()); ++i)
    number = number << 8U | bytes[offset + (is_big_endian ? i : size - 1 - i)];
  return number;
}

bool Chunks::NeedsBody(std::string_view name) {
  return IsListedChunk(kChunksWithBodies, name);
}

void Chunks::Add(std::string_view name, ByteSpan body) {
  constexpr std::size_t kMostNames = 64;
  const bool is_list = name == "LIST";
  const bool is_needed = is_list ? AsText(body).starts_with("INFO") : NeedsBody(name);
  if (is_list) name = AsText(body).substr(0, 4);
  if (!is_needed) body = {};
  if (!name.empty() && (is_needed || bodies.size() < kMostNames))
    bodies.try_emplace(std::string(name), body.begin(), body.end());
}

FieldReader Chunks::Body(std::string_view name) const {
  const auto found = bodies.find(name);
  return {found != bodies.end() ? ByteSpan(found->second) : ByteSpan(), is_big_endian};
}

void ReadWavChunks(const Chunks& chunks, Markings& markings) {
  // A loop has an id, a type, its first and last frames, a fraction, and the number of times that it plays.
  ForEachRecord(chunks.Body("smpl"), 28, 36, 24, [&](FieldReader loop) {
    markings.loops.push_back({{FrameIndex{loop.At(8, 4)}, FrameIndex{loop.At(12, 4) + 1}},
                              static_cast<LoopDirection>(std::min<std::uint64_t>(loop.At(4, 4), 3)),
                              static_cast<std::uint32_t>(loop.At(20, 4))});
  });
  // The chunk of DirectMusic starts with its own size, and gives a loop as a start and a length.
  const FieldReader wave_sample = chunks.Body("wsmp");
  ForEachRecord(wave_sample, 16, wave_sample.At(0, 4), 16, [&](FieldReader loop) {
    markings.loops.push_back({{FrameIndex{loop.At(8, 4)}, FrameIndex{loop.At(8, 4) + loop.At(12, 4)}}});
  });
  ForEachRecord(chunks.Body("cue "), 0, 4, 24,
                [&](FieldReader cue) { markings.cues.insert(FrameIndex{cue.At(20, 4)}); });
  ReadInfoList(chunks.Body("INFO"), markings);
  const FieldReader format = chunks.Body("fmt ");
  if (format.At(0, 2) == sound_layout::kExtensibleTag)
    markings.speakers = static_cast<std::uint32_t>(format.At(20, 4));
  AccountForChunks(chunks, markings);
}

void ReadAiffChunks(const Chunks& chunks, Markings& markings) {
  const std::map<std::uint64_t, FrameIndex> markers = AiffMarkers(chunks.Body("MARK"));
  for (const auto& [id, frame] : markers) markings.cues.insert(frame);
  // The sustain loop and then the release loop each have a mode and the ids of two markers.
  const FieldReader instrument = chunks.Body("INST");
  for (const std::size_t at : {8U, 14U}) {
    const std::uint64_t mode = instrument.At(at, 2);
    if (mode == 0) continue;
    const auto start = markers.find(instrument.At(at + 2, 2));
    const auto end = markers.find(instrument.At(at + 4, 2));
    if (start == markers.end() || end == markers.end()) {
      markings.unused.insert("a loop whose markers are missing");
    } else {
      markings.loops.push_back({{start->second, end->second},
                                mode <= 2 ? static_cast<LoopDirection>(mode - 1) : LoopDirection::kUnknown});
    }
  }
  ReadRemark(AsText(chunks.Body("ANNO").bytes), markings);
  ReadAiffComments(chunks.Body("COMT"), markings);
  AccountForChunks(chunks, markings);
}

void ReadRemark(std::string_view text, Markings& markings) {
  const std::string lower = AsciiLower(text);
  const auto next_label = [&](std::size_t from) {
    std::size_t at = lower.find("loop", from);
    while (at != std::string::npos && SizeOfLoopLabel(std::string_view(lower).substr(at)) == 0)
      at = lower.find("loop", at + 1);
    return std::min(at, lower.size());
  };
  for (std::size_t at = next_label(0), next = 0; at < text.size(); at = next) {
    const std::size_t mark = at + SizeOfLoopLabel(std::string_view(lower).substr(at)) - 1;
    next = next_label(mark);
    std::string_view value = text.substr(mark + 1, next - mark - 1);
    value = value.substr(0, value.find_first_of(std::string_view(";|)]\r\n\0", 7)));
    value.remove_prefix(std::min(value.size(), value.find_first_not_of(' ')));
    // In prose, such as "loop start: 12 bars", a unit may follow the number. It is left in the value, which
    // is then reported and not taken for frames.
    if (text[mark] == '=') value = value.substr(0, value.find_first_of(" \t"));
    value = value.substr(0, value.find_last_not_of(" \t,.") + 1);
    markings.remarks.push_back(fmt::format("{}={}", text.substr(at, mark - at), value));
  }
}

void ReadTextTag(std::string_view name, std::string_view value, Markings& markings) {
  // Any other tag describes the sound, as its title or its ReplayGain does.
  const std::string lower = AsciiLower(name);
  if (lower.starts_with("loop")) {
    markings.comments.push_back(fmt::format("{}={}", name, value));
  } else if (lower.starts_with("comment") || lower == "description") {
    ReadRemark(value, markings);
  } else if (lower.starts_with("chapter") || lower == "cuesheet") {
    markings.unused.insert("its chapters");
  } else if (lower == "waveformatextensible_channel_mask" && value.size() > 2) {
    std::from_chars(value.data() + 2, value.data() + value.size(), markings.speakers, 16);
  }
}

void ReadComment(std::string_view comment, Markings& markings) {
  const std::size_t mark = comment.find('=');
  if (mark != std::string_view::npos)
    ReadTextTag(comment.substr(0, mark), comment.substr(mark + 1), markings);
}

void ReadCommentPacket(ByteSpan packet, Markings& markings) {
  ByteReader reader(packet);
  reader.Take(AsText(packet).starts_with("OpusTags") ? 8 : 7);
  reader.Take(reader.Read<std::uint32_t>());  // This is the encoder's name.
  for (auto left = reader.Read<std::uint32_t>(); left > 0 && !reader.Failed(); --left)
    ReadComment(AsText(reader.Take(reader.Read<std::uint32_t>())), markings);
}

}  // namespace galley::audio
