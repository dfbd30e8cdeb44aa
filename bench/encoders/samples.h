// The pictures that a benchmark runs on, and the measures that it takes.
#pragma once

#include <ctime>
#include <filesystem>
#include <limits>
#include <vector>

#include "codecs/half_image.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley::bench {

class QuietJob final : public JobContext {
 public:
  const Settings& GetSettings() const override { return settings_; }
  Status CheckLimit(Limit /*limit*/, std::uint64_t /*amount*/) override { return {}; }
  void Warn(std::string /*message*/, std::string /*help*/) override {}
  void Note(std::string /*message*/, std::string /*help*/) override {}
  void SetProgress(float /*fraction*/) override {}
  void Log(std::string_view /*line*/) override {}
  bool IsCancelled() const override { return false; }
  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    for (std::size_t index = 0; index < count; ++index) chunk(index);
  }

 private:
  Settings settings_;
};

template <typename P>
struct Sample {
  std::string name;
  Bytes file;
  BasicImage<P> image;  ///< Cut down to whole blocks, which some peers need.
};

struct Samples {
  std::vector<Sample<Pixel>> pngs;
  std::vector<Sample<HalfPixel>> hdrs;
};

Result<Samples> LoadSamples(const std::filesystem::path& folder);

/// CPU time: the best of three runs, or one run if that is slow.
double BestSeconds(const auto& work) {
  double best = std::numeric_limits<double>::max();
  for (int run = 0; run < 3 && (run == 0 || best < 1); ++run) {
    const std::clock_t start = std::clock();
    work();
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

/// An exact copy counts as one wrong step in one pixel, so that a mean stays finite.
double Psnr(const Image& a, const Image& b, int channels);

/// Of the bits of the halves, with 65535 as the peak.
double Psnr(const HalfImage& a, const HalfImage& b, int channels);

}  // namespace galley::bench
