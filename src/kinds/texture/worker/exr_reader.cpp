// The worker task that decodes an OpenEXR file's first part, at its largest level, to plain pixels.
#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledInputFile.h>
#include <ImfVersion.h>
#include <fmt/format.h>

#include "base/text.h"
#include "base/try.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/plain_image.h"
#include "kinds/texture/worker/exr_channels.h"

namespace galley {
namespace {

/// The picture is read in bands of this many rows, which is whole chunks under every compression.
constexpr std::uint32_t kExrBandRows = 256;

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

Extent SizeOf(const Imf::Header& header) {
  const auto side = [](std::int64_t first, std::int64_t last) {
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(last - first + 1, 0, UINT32_MAX));
  };
  const Imath::Box2i& window = header.dataWindow();
  return {side(window.min.x, window.max.x), side(window.min.y, window.max.y)};
}

/// The library allocates for lines and tiles as it opens a file, so this comes first. It returns the name of
/// each part after the first.
Result<std::vector<std::string>> CheckStatedSizes(ByteSpan source, JobContext& context) {
  MemoryStream stream(source);
  std::array<int, 2> magic_and_version{};
  stream.read(reinterpret_cast<char*>(magic_and_version.data()), sizeof(magic_and_version));
  std::vector<std::string> parts;
  do {
    Imf::Header header;
    header.readFrom(stream, magic_and_version[1]);
    GALLEY_TRY(CheckImageLimits(SizeOf(header), context));
    if (header.hasTileDescription())
      GALLEY_TRY(CheckImageLimits({header.tileDescription().xSize, header.tileDescription().ySize}, context));
    parts.push_back(
        fmt::format("the part {}", header.hasName() ? header.name() : std::to_string(parts.size())));
    // A zero ends the list of headers.
  } while (Imf::isMultiPart(magic_and_version[1]) && stream.tellg() < source.size() &&
           source[stream.tellg()] != 0);
  parts.erase(parts.begin());
  return parts;
}

/// Fills `band`, which starts as opaque black, with the pixels within `box`.
void ReadBand(Imf::InputFile& file, const ExrChannels& channels, const Imath::Box2i& box,
              std::span<Light> band) {
  const std::size_t row_size = sizeof(Light) * SizeOf(file.header()).width;
  Imf::FrameBuffer buffer;
  for (std::size_t c = 0; c < 4; ++c) {
    if (!channels.names[c].empty())
      buffer.insert(channels.names[c],
                    Imf::Slice::Make(Imf::FLOAT, &band[0][c], box, sizeof(Light), row_size));
  }
  file.setFrameBuffer(buffer);
  file.readPixels(box.min.y, box.max.y);
  if (!channels.is_gray) return;
  for (Light& pixel : band) pixel[1] = pixel[2] = pixel[0];
}

/// Luminance and chroma are always halves, and only this interface of the library makes colours of them.
void ReadBand(Imf::RgbaInputFile& file, const Imath::Box2i& box, std::span<Light> band) {
  std::vector<Imf::Rgba> halves(band.size());
  file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), box), 1, SizeOf(file.header()).width);
  file.readPixels(box.min.y, box.max.y);
  std::ranges::transform(halves, band.begin(), [](const Imf::Rgba& pixel) {
    return Light{pixel.r, pixel.g, pixel.b, pixel.a};
  });
}

/// What the pixels show about how the file was written.
struct ExrFindings {
  bool has_partial_alpha = false;
  bool has_color_where_clear = false;  ///< Premultiplying leaves none, so such a file is taken as straight.
  float largest = 0;

  void Add(std::span<const Light> pixels) {
    for (const Light& pixel : pixels) {
      const float most = std::max({pixel[0], pixel[1], pixel[2]});
      largest = std::max(largest, most);
      has_partial_alpha = has_partial_alpha || (pixel[3] > 0 && pixel[3] < 1);
      // The margin is for lossy compression.
      has_color_where_clear = has_color_where_clear || (pixel[3] == 0 && most > 0.02F);
    }
  }
};

PlainDescription DescriptionOf(const Imf::Header& header, const ExrChannels& channels) {
  PlainDescription description{
      .size = SizeOf(header), .samples = SampleType::kFloat, .has_one_channel = channels.is_gray};
  if (Imf::hasChromaticities(header) && !channels.is_gray) {
    const Imf::Chromaticities& stated = Imf::chromaticities(header);
    description.color_space.chromaticities = {stated.red.x,  stated.red.y,  stated.green.x, stated.green.y,
                                              stated.blue.x, stated.blue.y, stated.white.x, stated.white.y};
  }
  return description;
}

Bytes ReadPixels(ByteSpan source, Imf::InputFile& file, const ExrChannels& channels, JobContext& context) {
  MemoryStream chroma_stream(source);
  std::optional<Imf::RgbaInputFile> chroma_file;
  if (channels.is_luminance_chroma) chroma_file.emplace(chroma_stream, channels.layer, 0);

  const Imf::Header& header = file.header();
  const Extent size = SizeOf(header);
  PlainImageWriter writer(DescriptionOf(header, channels));
  ExrFindings findings;
  std::vector<Light> band;
  for (std::uint32_t top = 0; top < size.height; top += kExrBandRows) {
    const std::uint32_t rows = std::min(kExrBandRows, size.height - top);
    Imath::Box2i box = header.dataWindow();
    box.min.y += static_cast<int>(top);
    box.max.y = box.min.y + static_cast<int>(rows - 1);
    band.assign(std::size_t{rows} * size.width, Light{0, 0, 0, 1});
    if (chroma_file) {
      ReadBand(*chroma_file, box, band);
    } else {
      ReadBand(file, channels, box, band);
    }
    findings.Add(band);
    writer.Add(band);
  }
  if (header.channels()[channels.names[channels.names[0].empty() ? 1 : 0]].type == Imf::UINT &&
      findings.largest > 0x1p24F) {
    context.Warn("the EXR has integers above 16777216, which are rounded to the nearest float",
                 "if they are ids, number them from 0");
  }
  writer.SetPremultiplied(findings.has_partial_alpha && !findings.has_color_where_clear);
  return writer.Take();
}

void ReportLeftOut(const ExrChannels& channels, const std::vector<std::string>& other_parts,
                   JobContext& context) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> left_out = channels.left_out;
  left_out.insert(left_out.end(), other_parts.begin(), other_parts.end());
  if (left_out.empty()) return;
  if (const std::size_t count = left_out.size(); count > kMostNamed) {
    left_out.resize(kMostNamed - 1);
    left_out.push_back(fmt::format("and {} more", count - left_out.size()));
  }
  std::vector<std::string> read(channels.names.begin(), channels.names.end());
  std::erase(read, "");
  context.Note(ValidUtf8(fmt::format("of the EXR's channels, only {} {} read. These are left out: {}",
                                     fmt::join(read, ", "), read.size() == 1 ? "is" : "are",
                                     fmt::join(left_out, ", "))),
               "save each layer that the game needs as a file of its own");
}

Result<Bytes> DecodeExr(ByteSpan source, JobContext& context) {
  GALLEY_ASSIGN(const std::vector<std::string> other_parts, CheckStatedSizes(source, context));
  MemoryStream stream(source);
  Imf::InputFile file(stream, 0);
  const Imf::Header& header = file.header();
  std::vector<std::string> names;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
    names.emplace_back(channel.name());
  if (names.empty()) return Invalid("the EXR has no channels", "save it again");
  const ExrChannels channels = ChooseExrChannels(names);
  for (const std::string& name : channels.names) {
    const Imf::Channel* channel = header.channels().findChannel(name);
    if (channel != nullptr && !channels.is_luminance_chroma &&
        (channel->xSampling > 1 || channel->ySampling > 1))
      return Unsupported(fmt::format("the EXR's channel {} is subsampled", ValidUtf8(name)),
                         "save it as RGB");
  }

  Bytes plain = ReadPixels(source, file, channels, context);
  if (header.hasTileDescription()) ReadSmallerLevels(source);
  if (header.dataWindow() != header.displayWindow())
    context.Note("the EXR's display window is ignored, and all of its data is cooked", {});
  ReportLeftOut(channels, other_parts, context);
  return plain;
}

Result<Bytes> RunExrTask(ByteSpan input, WorkerContext& worker) {
  try {
    if (!input.empty()) return DecodeExr(input, worker);
    ImportContext& context = *worker.Import();
    GALLEY_ASSIGN(Bytes plain, DecodeExr(context.Source(), context));
    GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(plain));
    AddMainImage(context, header, std::move(plain));
    return Bytes();
  } catch (const Iex::BaseExc& error) {
    return Invalid(fmt::format("the EXR is cut short or corrupt ({})", ValidUtf8(error.what())),
                   "copy or save it again");
  }
}

}  // namespace

std::vector<WorkerTask> TextureWorkerTasks() {
  return {{kExrTask.name, kExrTask.version, RunExrTask}};
}

}  // namespace galley
