#include "samples.h"

#include <cmath>
#include <fstream>

#include "base/try.h"
#include "kinds/texture/image_readers.h"

namespace galley::bench {
namespace {

template <typename P>
double PsnrOf(const BasicImage<P>& a, const BasicImage<P>& b, int channels, double peak,
              const auto& channel_of) {
  double sum = 0;
  for (std::size_t i = 0; i < a.Pixels().size(); ++i) {
    for (int c = 0; c < channels; ++c) {
      const double miss = channel_of(a.Pixels()[i], c) - channel_of(b.Pixels()[i], c);
      sum += miss * miss;
    }
  }
  return 10 *
         std::log10(peak * peak * channels * static_cast<double>(a.Pixels().size()) / std::max(sum, 1.0));
}

}  // namespace

Result<Samples> LoadSamples(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<std::filesystem::path> paths(std::filesystem::recursive_directory_iterator(folder, error), {});
  std::ranges::sort(paths);
  Samples samples;
  QuietJob job;
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != ".png" && path.extension() != ".hdr") continue;
    std::ifstream stream(path, std::ios::binary);
    Bytes file(std::istreambuf_iterator<char>(stream), {});
    GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(file));
    const Extent whole = {header.size.width / 4 * 4, header.size.height / 4 * 4};
    if (whole.Area() == 0) continue;
    if (header.samples == SampleType::kFloat) {
      GALLEY_ASSIGN(const FloatImage light, DecodeFloatImage(file, job));
      const HalfImage image = ToHalfImage(light);
      samples.hdrs.push_back({path.filename().string(), std::move(file), image.Cut(0, 0, whole)});
    } else {
      GALLEY_ASSIGN(const Image image, DecodeImage(file, job));
      samples.pngs.push_back({path.filename().string(), std::move(file), image.Cut(0, 0, whole)});
    }
  }
  if (samples.pngs.empty() && samples.hdrs.empty())
    return NotFound(folder.string() + " has no PNG or HDR files");
  return samples;
}

double Psnr(const Image& a, const Image& b, int channels) {
  return PsnrOf(a, b, channels, 255, ChannelOf);
}

double Psnr(const HalfImage& a, const HalfImage& b, int channels) {
  return PsnrOf(a, b, channels, 65535,
                [](const HalfPixel& pixel, int c) { return pixel[static_cast<std::size_t>(c)]; });
}

}  // namespace galley::bench
