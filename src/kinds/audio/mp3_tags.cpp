#include "kinds/audio/mp3_tags.h"

#include "base/byte_io.h"

namespace galley::audio {
namespace {

constexpr unsigned kId3Unsynchronised = 0x80;
constexpr unsigned kId3HasExtendedHeader = 0x40;
constexpr unsigned kId3HasFooter = 0x10;
constexpr std::size_t kApeFooterSize = 32;

/// Reads a number with seven bits in each byte.
std::size_t SynchsafeNumber(ByteSpan bytes) {
  std::size_t number = 0;
  for (const std::uint8_t byte : bytes) number = number << 7U | (byte & 0x7fU);
  return number;
}

/// A writer may put a zero after each 0xff, so that nothing in a tag looks like the start of an MP3 frame.
Bytes WithoutInsertedZeros(ByteSpan bytes, bool has_them) {
  Bytes plain;
  plain.reserve(bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (!has_them || i == 0 || bytes[i] != 0 || bytes[i - 1] != 0xff) plain.push_back(bytes[i]);
  }
  return plain;
}

/// Takes a string that ends with a zero. The names and values of loop tags are ASCII, so UTF-16 of either
/// byte order is narrowed, with a question mark for any other character.
std::string TakeId3Text(ByteReader& reader, std::uint8_t encoding) {
  const bool is_wide = encoding == 1 || encoding == 2;
  std::string text;
  while (reader.Remaining() > 0) {
    const unsigned unit = is_wide ? reader.Read<std::uint16_t>() : reader.Read<std::uint8_t>();
    if (unit == 0) break;
    const unsigned letter = unit % 256 == 0 ? unit / 256 : unit;
    if (unit != 0xfeff && unit != 0xfffe) text += letter < 128 ? static_cast<char>(letter) : '?';
  }
  return text;
}

void ReadId3Frame(std::string_view name, ByteSpan body, unsigned version, unsigned flags,
                  Markings& markings) {
  if (name == "CHAP") markings.unused.insert("its chapters");
  if (name == "ETCO" || name == "ETC") markings.unused.insert("its timed events");
  // Only these two sorts of frame have names that a person chooses. The rest describe the sound.
  const bool is_comment = name == "COMM" || name == "COM";
  if (name != "TXXX" && name != "TXX" && !is_comment) return;
  const bool is_newest = version == 4;
  if ((flags & (is_newest ? 0x0cU : 0xc0U)) != 0) {
    markings.unused.insert("a compressed or encrypted ID3 frame");
    return;
  }
  const Bytes plain = WithoutInsertedZeros(body, is_newest && (flags & 0x02U) != 0);
  ByteReader reader(plain);
  if ((flags & (is_newest ? 0x40U : 0x20U)) != 0) reader.Take(1);  // The frame's group.
  if (is_newest && (flags & 0x01U) != 0) reader.Take(4);           // Its size without the zeros.
  const auto encoding = reader.Read<std::uint8_t>();
  if (is_comment) reader.Take(3);  // Its language.
  const std::string description = TakeId3Text(reader, encoding);
  ReadTextTag(description.empty() ? "comment" : description, TakeId3Text(reader, encoding), markings);
}

/// `bytes` end with the tag's footer, which has its size and the number of its items.
void ReadApeTag(ByteSpan bytes, Markings& markings) {
  const FieldReader footer{bytes.last(kApeFooterSize), false};
  if (footer.At(12, 4) > bytes.size()) return;
  ByteReader reader(bytes.last(footer.At(12, 4)));
  for (std::uint64_t left = footer.At(16, 4); left > 0 && !reader.Failed(); --left) {
    const auto size = reader.Read<std::uint32_t>();
    reader.Take(4);  // The item's flags.
    const std::string name = TakeId3Text(reader, 0);
    ReadTextTag(name, AsText(reader.Take(size)), markings);
  }
}

}  // namespace

std::size_t SizeOfId3Tag(ByteSpan bytes) {
  if (bytes.size() < kId3HeaderSize || !AsText(bytes).starts_with("ID3")) return 0;
  return SynchsafeNumber(bytes.subspan(6, 4)) + ((bytes[5] & kId3HasFooter) != 0 ? 2 : 1) * kId3HeaderSize;
}

void ReadId3Tag(ByteSpan bytes, Markings& markings) {
  if (SizeOfId3Tag(bytes) == 0) return;
  const unsigned version = bytes[3];
  const bool is_unsynchronised = (bytes[5] & kId3Unsynchronised) != 0;
  const bool is_extended = (bytes[5] & kId3HasExtendedHeader) != 0;
  // In version 2.2 that flag means that the tag is compressed.
  if (version < 2 || version > 4 || (version == 2 && is_extended)) {
    markings.unused.insert("an ID3 tag of an unknown sort");
    return;
  }
  // Version 2.4 inserts the zeros into each frame by itself, and counts them in the frame's size.
  const Bytes frames = WithoutInsertedZeros(
      bytes.subspan(kId3HeaderSize,
                    std::min(bytes.size() - kId3HeaderSize, SynchsafeNumber(bytes.subspan(6, 4)))),
      is_unsynchronised && version < 4);
  ByteReader reader(frames);
  const std::size_t width = version == 2 ? 3 : 4;
  const auto take_size = [&]() -> std::uint64_t {
    const ByteSpan size = reader.Take(width);
    return version == 4 ? SynchsafeNumber(size) : FieldReader{size}.At(0, width);
  };
  if (is_extended) reader.Take(take_size() - (version == 4 ? 4 : 0));
  while (!reader.Failed() && reader.Remaining() > 2 * width) {
    const std::string_view name = AsText(reader.Take(width));
    if (name.front() == 0) return;  // The rest is padding.
    const std::uint64_t size = take_size();
    const unsigned flags = version == 2 ? 0U : reader.Read<std::uint16_t>() / 256U;
    ReadId3Frame(name, reader.Take(size), version, flags | (version == 4 && is_unsynchronised ? 0x02U : 0U),
                 markings);
  }
  if (reader.Failed()) markings.unused.insert("the damaged end of its ID3 tag");
}

void ReadTrailingTags(ByteSpan bytes, Markings& markings) {
  ReadId3Tag(bytes, markings);
  const std::size_t footer = AsText(bytes).rfind("APETAGEX");
  if (footer != std::string_view::npos && InBounds(footer, kApeFooterSize, bytes.size()))
    ReadApeTag(bytes.first(footer + kApeFooterSize), markings);
}

}  // namespace galley::audio
