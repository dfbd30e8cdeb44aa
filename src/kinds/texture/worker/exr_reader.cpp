// The worker task that decodes an OpenEXR file's first part, at its largest level, to plain pixels.
#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfIO.h>
#include <ImfRgbaFile.h>
#include <fmt/core.h>

#include <ImfFrameBuffer.h>
#include <ImfTiledInputFile.h>
#include "base/text.h"
#include "base/try.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/plain_image.h"

namespace galley {
namespace {

class MemoryStream final : public Imf::IStream {
 public:
  explicit MemoryStream(ByteSpan bytes) : IStream("image"), bytes_(bytes) {}

  bool read(char* to, int count) override {
    const auto size = static_cast<std::size_t>(count);
    if (at_ > bytes_.size() || size > bytes_.size() - at_) throw Iex::InputExc("it ends too soon");
    std::memcpy(to, bytes_.data() + at_, size);
    at_ += size;
    return at_ < bytes_.size();
  }

  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t position) override { at_ = position; }

 private:
  ByteSpan bytes_;
  std::uint64_t at_ = 0;
};

/// Renderers put a pass's name before each channel's. The first pass with colour is taken.
std::string LayerOf(const Imf::Header& header) {
  std::set<std::string> layers;
  header.channels().layers(layers);
  layers.insert("");
  for (const std::string& layer : layers) {
    for (const char* channel : {"R", "G", "B", "Y"}) {
      if (header.channels().findChannel(layer + (layer.empty() ? "" : ".") + channel) != nullptr)
        return layer;
    }
  }
  return {};
}

/// Only the largest level is cooked, but a fault in any other means that the file was damaged.
void ReadSmallerLevels(ByteSpan source) {
  MemoryStream stream(source);
  Imf::TiledInputFile file(stream, 0);
  std::vector<float> tile(std::size_t{file.tileXSize()} * file.tileYSize());
  Imf::FrameBuffer scratch;
  scratch.insert("R", Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(tile.data()), sizeof(float),
                                 sizeof(float) * file.tileXSize(), 1, 1, 0, true, true));
  file.setFrameBuffer(scratch);
  for (int y = 0; y < file.numYLevels(); ++y) {
    for (int x = y == 0 ? 1 : 0; x < file.numXLevels(); ++x) {
      if (file.isValidLevel(x, y)) file.readTiles(0, file.numXTiles(x) - 1, 0, file.numYTiles(y) - 1, x, y);
    }
  }
}

/// The library allocates for lines and tiles as it opens a file, so this comes first.
Status CheckStatedSizes(ImportContext& context) {
  MemoryStream stream(context.Source());
  std::array<int, 2> magic_and_version{};
  stream.read(reinterpret_cast<char*>(magic_and_version.data()), sizeof(magic_and_version));
  Imf::Header header;
  header.readFrom(stream, magic_and_version[1]);
  const auto side = [](std::int64_t first, std::int64_t last) {
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(last - first + 1, 0, UINT32_MAX));
  };
  const Imath::Box2i window = header.dataWindow();
  GALLEY_TRY(CheckImageLimits({side(window.min.x, window.max.x), side(window.min.y, window.max.y)}, context));
  if (!header.hasTileDescription()) return {};
  return CheckImageLimits({header.tileDescription().xSize, header.tileDescription().ySize}, context);
}

Result<FloatImage> DecodeExr(ImportContext& context) {
  GALLEY_TRY(CheckStatedSizes(context));
  MemoryStream stream(context.Source());
  Imf::RgbaInputFile file(stream, 0);
  file.setLayerName(LayerOf(file.header()));
  if ((file.channels() & (Imf::WRITE_RGB | Imf::WRITE_Y)) == 0)
    return Unsupported("the EXR has no R, G, B or Y channel", "save the pass that you want as RGB");
  const Imath::Box2i window = file.dataWindow();
  const Extent size = {static_cast<std::uint32_t>(window.size().x) + 1,
                       static_cast<std::uint32_t>(window.size().y) + 1};
  if (window != file.displayWindow())
    context.Note("the EXR's display window is ignored, and all of its data is cooked", {});

  std::vector<Imf::Rgba> pixels(size.Area());
  file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, size.width);
  file.readPixels(window.min.y, window.max.y);
  if (file.header().hasTileDescription()) ReadSmallerLevels(context.Source());
  FloatImage image(size);
  std::ranges::transform(pixels, image.Pixels().begin(), [&](const Imf::Rgba& pixel) {
    return Light{pixel.r, pixel.g, pixel.b, pixel.a};
  });
  return image;
}

Result<Bytes> ImportExr(ByteSpan /*input*/, WorkerContext& worker) {
  ImportContext& context = *worker.Import();
  try {
    GALLEY_ASSIGN(const FloatImage image, DecodeExr(context));
    AddMainImage(context, {.size = image.Size(), .samples = SampleType::kFloat}, ToImageFile(image));
    return Bytes();
  } catch (const Iex::BaseExc& error) {
    return Invalid(fmt::format("the EXR is cut short or corrupt ({})", ValidUtf8(error.what())),
                   "copy or save it again");
  }
}

}  // namespace

std::vector<WorkerTask> TextureWorkerTasks() {
  return {{kExrTask.name, kExrTask.version, ImportExr}};
}

}  // namespace galley
