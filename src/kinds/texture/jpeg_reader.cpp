#include <array>
#include <csetjmp>
#include <cstdio>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

struct JpegDecoder {
  jpeg_decompress_struct state{};
  jpeg_error_mgr errors{};
  std::jmp_buf escape{};
};

[[noreturn]] void Fail(j_common_ptr state) {
  std::longjmp(static_cast<JpegDecoder*>(state->client_data)->escape, 1);
}

/// libjpeg only warns of missing or damaged data, and fills the rest of the picture with gray.
void FailOnDamage(j_common_ptr state, int level) {
  const int code = state->err->msg_code;
  const bool in_header = static_cast<JpegDecoder*>(state->client_data)->state.input_scan_number == 0;
  const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
                        (code == JWRN_EXTRANEOUS_DATA && in_header);
  if (level < 0 && !harmless) Fail(state);
}

/// Adobe's programs store the light that each ink leaves, and others the ink.
void InksToRgb(bool inverted, std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) {
    const Pixel light = inverted ? pixel : ~pixel;
    const auto channel = [&](int c) {
      return (std::uint32_t{ChannelOf(light, c)} * ChannelOf(light, 3) + 127) / 255;
    };
    pixel = MakePixel(channel(0), channel(1), channel(2));
  }
}

class JpegRows final : public RowDecoder<Pixel> {
 public:
  explicit JpegRows(ByteSpan file) : file_(file) {
    decoder_.state.err = jpeg_std_error(&decoder_.errors);
    decoder_.state.client_data = &decoder_;
    decoder_.errors.error_exit = Fail;
    decoder_.errors.emit_message = FailOnDamage;
  }
  JpegRows(const JpegRows&) = delete;
  JpegRows& operator=(const JpegRows&) = delete;
  ~JpegRows() override { jpeg_destroy_decompress(&decoder_.state); }

  /// libjpeg leaves by longjmp, so nothing here may have a destructor.
  bool DecodeUpTo(std::uint32_t end_row, Image& image) override {
    jpeg_decompress_struct& state = decoder_.state;
    if (setjmp(decoder_.escape) != 0) return false;
    if (state.output_scanline == 0) Start(image.Size());
    while (state.output_scanline < end_row) {
      const std::span<Pixel> pixels = image.Row(state.output_scanline);
      auto* row = reinterpret_cast<JSAMPROW>(pixels.data());
      jpeg_read_scanlines(&state, &row, 1);
      if (state.out_color_space == JCS_CMYK) InksToRgb(state.saw_Adobe_marker != 0, pixels);
    }
    if (end_row == state.output_height) jpeg_finish_decompress(&state);
    return true;
  }

  /// Returns why DecodeUpTo failed.
  Error Fault() {
    std::array<char, JMSG_LENGTH_MAX> message{};
    decoder_.errors.format_message(reinterpret_cast<j_common_ptr>(&decoder_.state), message.data());
    if (decoder_.errors.msg_code == JERR_OUT_OF_MEMORY) return Error{ErrorCode::kSystem, "out of memory"};
    return decoder_.errors.msg_code == JWRN_JPEG_EOF ? CutShort("JPEG") : Corrupt("JPEG", message.data());
  }

 private:
  void Start(Extent size) {
    jpeg_decompress_struct& state = decoder_.state;
    jpeg_create_decompress(&state);
    jpeg_mem_src(&state, file_.data(), static_cast<unsigned long>(file_.size()));
    jpeg_read_header(&state, TRUE);
    if (Extent{state.image_width, state.image_height} != size) ERREXIT(&state, JERR_SOF_DUPLICATE);
    if (state.out_color_space != JCS_CMYK) state.out_color_space = JCS_EXT_RGBA;
    state.dct_method = JDCT_ISLOW;  // The one method that gives the same pixels on every CPU.
    jpeg_start_decompress(&state);
  }

  ByteSpan file_;
  JpegDecoder decoder_;
};

bool StartsFrame(std::uint8_t marker) {
  return (marker & 0xf0) == 0xc0 && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
}

}  // namespace

bool LooksLikeJpeg(ByteSpan file) {
  return AsText(file).starts_with("\xff\xd8\xff");
}

Result<ImageHeader> ReadJpegHeader(ByteSpan file) {
  constexpr std::uint8_t kExifMarker = 0xe1;
  constexpr std::string_view kExifTag("Exif\0\0", 6);
  bool rotated = false;
  for (std::size_t at = 2; InBounds(at, 4, file.size());) {
    const std::uint8_t marker = file[at + 1];
    if (file[at] != 0xff || marker == 0xff || marker == 0) {
      ++at;
      continue;
    }
    const std::size_t size = BigEndianAt(file, at + 2, 2);
    if (size < 2) return Corrupt("JPEG", "a segment has no length");
    if (!InBounds(at + 2, size, file.size())) break;
    const ByteSpan segment = file.subspan(at + 4, size - 2);
    if (marker == kExifMarker && AsText(segment).starts_with(kExifTag))
      rotated = ExifRotates(segment.subspan(kExifTag.size()));
    if (StartsFrame(marker)) {
      if (segment.size() < 6) return Corrupt("JPEG", "its frame header is too short");
      if (segment[0] != 8) return Unsupported("the JPEG does not have 8 bits a channel", "save it as PNG");
      return ImageHeader{"JPEG", {BigEndianAt(segment, 3, 2), BigEndianAt(segment, 1, 2)}, rotated};
    }
    at += 2 + size;
  }
  return CutShort("JPEG");
}

Status DecodeJpeg(ByteSpan file, Image& image) {
  JpegRows rows(file);
  return rows.DecodeUpTo(image.Size().height, image) ? Status() : rows.Fault();
}

std::unique_ptr<RowDecoder<Pixel>> OpenJpegRows(ByteSpan file) {
  return std::make_unique<JpegRows>(file);
}

std::string JpegLibraryVersion() {
  return "libjpeg-turbo " + std::to_string(LIBJPEG_TURBO_VERSION_NUMBER);
}

}  // namespace galley
