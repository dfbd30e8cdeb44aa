// Writes an EXR with a chosen compression for the acceptance tests, since Python has no library that can.
//
//   write-exr FILE COMPRESSION SIDE
#include <ImfHeader.h>
#include <ImfRgbaFile.h>

#include <cmath>
#include <cstdio>
#include <exception>
#include <map>
#include <string>
#include <vector>

namespace {

void WriteWaves(const char* path, Imf::Compression compression, int side) {
  std::vector<Imf::Rgba> pixels;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto wave = [&](double pace) {
        return static_cast<float>(std::exp(2 * std::sin(pace * x * (y + 9))));
      };
      pixels.emplace_back(wave(0.003), wave(0.005), wave(0.011), 1.0F);
    }
  }
  Imf::Header header(side, side);
  header.compression() = compression;
  Imf::RgbaOutputFile file(path, header, Imf::WRITE_RGB);
  file.setFrameBuffer(pixels.data(), 1, static_cast<std::size_t>(side));
  file.writePixels(side);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  try {
    const std::map<std::string, Imf::Compression> compressions = {
        {"none", Imf::NO_COMPRESSION},     {"zip", Imf::ZIP_COMPRESSION}, {"piz", Imf::PIZ_COMPRESSION},
        {"pxr24", Imf::PXR24_COMPRESSION}, {"b44", Imf::B44_COMPRESSION}, {"dwaa", Imf::DWAA_COMPRESSION},
        {"dwab", Imf::DWAB_COMPRESSION}};
    WriteWaves(argv[1], compressions.at(argv[2]), std::stoi(argv[3]));
    return 0;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "%s: %s\n", argv[1], error.what());
    return 1;
  }
}
