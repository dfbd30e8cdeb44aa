#include <array>
#include <csetjmp>
#include <cstdio>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/color_profile.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

struct JpegDecoder {
  JpegDecoder();
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&state); }

  /// Returns why libjpeg left by `escape`.
  Error Fault();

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

JpegDecoder::JpegDecoder() {
  state.err = jpeg_std_error(&errors);
  state.client_data = this;
  errors.error_exit = Fail;
  errors.emit_message = FailOnDamage;
}

Error JpegDecoder::Fault() {
  std::array<char, JMSG_LENGTH_MAX> message{};
  errors.format_message(reinterpret_cast<j_common_ptr>(&state), message.data());
  if (errors.msg_code == JERR_OUT_OF_MEMORY) return Error{ErrorCode::kSystem, "out of memory"};
  return errors.msg_code == JWRN_JPEG_EOF ? CutShort("JPEG") : Corrupt("JPEG", message.data());
}

class JpegRows final : public RowDecoder<Pixel> {
 public:
  explicit JpegRows(ByteSpan file) : file_(file) {}

  /// libjpeg leaves by longjmp, so nothing here may have a destructor.
  bool DecodeUpTo(std::uint32_t end_row, Image& image) override {
    jpeg_decompress_struct& state = decoder_.state;
    if (setjmp(decoder_.escape) != 0) return false;
    if (state.output_scanline == 0) Start(image.Size());
    while (state.output_scanline < end_row) {
      const std::span<Pixel> pixels = image.Row(state.output_scanline);
      auto* row = reinterpret_cast<JSAMPROW>(pixels.data());
      jpeg_read_scanlines(&state, &row, 1);
      if (state.out_color_space == JCS_CMYK) InksToRgb(pixels);
    }
    if (end_row == state.output_height) jpeg_finish_decompress(&state);
    return true;
  }

  /// Returns why DecodeUpTo failed.
  Error Fault() { return decoder_.Fault(); }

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

  /// Adobe's programs store the light that each ink leaves, and others the ink.
  void InksToRgb(std::span<Pixel> pixels) {
    if (!inks_) inks_ = FindInkConversion(file_);
    for (Pixel& pixel : pixels) pixel = decoder_.state.saw_Adobe_marker != 0 ? ~pixel : pixel;
    inks_->Apply(pixels);
  }

  ByteSpan file_;
  std::unique_ptr<ColorConversion> inks_;
  JpegDecoder decoder_;
};

/// libjpeg leaves by longjmp, so nothing here may have a destructor.
bool ReadJpegSamples(const JpegInTiff& jpeg, JpegDecoder& decoder, std::span<std::uint8_t> out) {
  jpeg_decompress_struct& state = decoder.state;
  if (setjmp(decoder.escape) != 0) return false;
  jpeg_create_decompress(&state);
  if (!jpeg.tables.empty()) {
    jpeg_mem_src(&state, jpeg.tables.data(), static_cast<unsigned long>(jpeg.tables.size()));
    jpeg_read_header(&state, FALSE);
  }
  jpeg_mem_src(&state, jpeg.stream.data(), static_cast<unsigned long>(jpeg.stream.size()));
  jpeg_read_header(&state, TRUE);
  const std::size_t row_size = jpeg.size.width * jpeg.channels;
  if (state.image_width != jpeg.size.width || state.image_height < jpeg.size.height ||
      state.image_height > out.size() / row_size ||
      static_cast<std::size_t>(state.num_components) != jpeg.channels)
    ERREXIT(&state, JERR_BAD_LENGTH);
  state.jpeg_color_space = jpeg.is_ycbcr ? JCS_YCbCr : JCS_UNKNOWN;
  state.out_color_space = jpeg.is_ycbcr ? JCS_EXT_RGB : JCS_UNKNOWN;
  state.dct_method = JDCT_ISLOW;
  jpeg_start_decompress(&state);
  while (state.output_scanline < jpeg.size.height) {
    JSAMPROW row = &out[state.output_scanline * row_size];
    jpeg_read_scanlines(&state, &row, 1);
  }
  return true;
}

bool StartsFrame(std::uint8_t marker) {
  return (marker & 0xf0) == 0xc0 && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
}

}  // namespace

bool LooksLikeJpeg(ByteSpan file) {
  return AsText(file).starts_with("\xff\xd8\xff");
}

Result<JpegHead> ReadJpegHead(ByteSpan file) {
  constexpr std::uint8_t kScanMarker = 0xda;
  JpegHead head;
  for (std::size_t at = 2; InBounds(at, 4, file.size());) {
    const std::uint8_t marker = file[at + 1];
    if (file[at] != 0xff || marker == 0xff || marker == 0) {
      ++at;
      continue;
    }
    const std::size_t size = BigEndianAt(file, at + 2, 2);
    if (size < 2) return Corrupt("JPEG", "a segment has no length");
    if (marker == kScanMarker || !InBounds(at + 2, size, file.size())) break;
    const ByteSpan segment = head.segments.emplace_back(marker, file.subspan(at + 4, size - 2)).second;
    if (StartsFrame(marker) && head.frame.empty()) {
      if (segment.size() < 6) return Corrupt("JPEG", "its frame header is too short");
      head.frame = segment;
    }
    at += 2 + size;
  }
  if (head.frame.empty()) return CutShort("JPEG");
  return head;
}

Result<ImageHeader> ReadJpegHeader(ByteSpan file) {
  constexpr std::uint8_t kExifMarker = 0xe1;
  constexpr std::string_view kExifTag("Exif\0\0", 6);
  GALLEY_ASSIGN(const JpegHead head, ReadJpegHead(file));
  if (head.frame[0] != 8) return Unsupported("the JPEG does not have 8 bits a channel", "save it as PNG");
  ImageHeader header{"JPEG", {BigEndianAt(head.frame, 3, 2), BigEndianAt(head.frame, 1, 2)}};
  for (const auto& [marker, data] : head.segments) {
    if (marker == kExifMarker && AsText(data).starts_with(kExifTag))
      header.rotated = ExifRotates(data.subspan(kExifTag.size()));
  }
  return header;
}

Status DecodeJpegSamples(const JpegInTiff& jpeg, std::span<std::uint8_t> out) {
  JpegDecoder decoder;
  return ReadJpegSamples(jpeg, decoder, out) ? Status()
                                             : Within("a strip or tile of the TIFF", decoder.Fault());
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
