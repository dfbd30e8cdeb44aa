#include <fmt/core.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

Error ExplainWebp(VP8StatusCode code) {
  if (code == VP8_STATUS_OUT_OF_MEMORY)
    return {ErrorCode::kSystem, "there is not enough memory to read the WebP"};
  return code == VP8_STATUS_NOT_ENOUGH_DATA || code == VP8_STATUS_SUSPENDED
             ? CutShort("WebP")
             : Corrupt("WebP", "its data cannot be decoded");
}

Status DecodeFirstFrame(ByteSpan file, Image& image) {
  const WebPData data{file.data(), file.size()};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&data, nullptr), &WebPAnimDecoderDelete);
  WebPAnimInfo info{};
  std::uint8_t* canvas = nullptr;
  int time = 0;
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0 ||
      Extent{info.canvas_width, info.canvas_height} != image.Size() ||
      WebPAnimDecoderGetNext(decoder.get(), &canvas, &time) == 0)
    return Corrupt("WebP", "its first frame cannot be decoded");
  std::memcpy(image.Pixels().data(), canvas, image.View().size());
  return {};
}

}  // namespace

bool LooksLikeWebp(ByteSpan file) {
  return file.size() >= 12 && AsText(file).starts_with("RIFF") && AsText(file).substr(8).starts_with("WEBP");
}

Result<ImageHeader> ReadWebpHeader(ByteSpan file) {
  if (LoadAt<std::uint32_t>(file, 4) > file.size() - 8) return CutShort("WebP");
  WebPBitstreamFeatures features{};
  if (const VP8StatusCode code = WebPGetFeatures(file.data(), file.size(), &features); code != VP8_STATUS_OK)
    return ExplainWebp(code);
  return ImageHeader{
      .format = "WebP",
      .size = {static_cast<std::uint32_t>(features.width), static_cast<std::uint32_t>(features.height)},
      .animated = features.has_animation != 0};
}

Status DecodeWebp(ByteSpan file, Image& image) {
  GALLEY_ASSIGN(const ImageHeader header, ReadWebpHeader(file));
  if (header.animated) return DecodeFirstFrame(file, image);
  const std::uint8_t* decoded =
      WebPDecodeRGBAInto(file.data(), file.size(), reinterpret_cast<std::uint8_t*>(image.Pixels().data()),
                         image.View().size(), static_cast<int>(image.Row(0).size_bytes()));
  return decoded != nullptr ? Status() : ExplainWebp(VP8_STATUS_BITSTREAM_ERROR);
}

std::string WebpLibraryVersion() {
  return fmt::format("libwebp {:x}", WebPGetDecoderVersion());
}

}  // namespace galley
