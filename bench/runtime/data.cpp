#include <cmath>
#include <cstring>
#include <fstream>
#include <random>
#include <set>

#include "pack/pack.h"
#include "runtime_bench.h"

namespace galley::bench {
namespace {

using SliceSizes = std::vector<std::size_t>;

void WriteWhole(const fs::path& file, ByteSpan bytes) {
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << AsText(bytes);
}

/// Real cooked bytes, of which each asset gets the next piece.
class Stock {
 public:
  explicit Stock(const fs::path& cooked) {
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(cooked), {})) {
      const Bytes bytes = ReadWhole(file);
      bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    }
  }

  /// Numbered, so that no two are the same.
  Bytes Take(std::size_t size) {
    Bytes piece(size);
    for (std::uint8_t& byte : piece) byte = bytes_[next_++ % bytes_.size()];
    std::memcpy(piece.data(), &next_, sizeof(next_));
    return piece;
  }

 private:
  Bytes bytes_;
  std::size_t next_ = 0;
};

void Pack(Stock& stock, const std::vector<SliceSizes>& sizes, const fs::path& out,
          const fs::path& plain = {}) {
  const std::unique_ptr<Mount> loose = MountMemory();
  std::vector<std::string> names(sizes.size());
  std::vector<std::vector<ManifestSlice>> slices(sizes.size());
  std::vector<ManifestAsset> rows;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    Bytes bytes;
    for (const std::size_t size : sizes[i]) {
      const Bytes slice = stock.Take(size);
      bytes.insert(bytes.end(), slice.begin(), slice.end());
      if (sizes[i].size() > 1) slices[i].push_back({{{bytes.size()}}, Hash::Of(slice).Short()});
    }
    names[i] = EntryName(i);
    rows.push_back({.id = {Hash::Of(names[i]).bytes},
                    .name = names[i],
                    .kind = "mixed",
                    .source = names[i],
                    .output = Hash::Of(bytes),
                    .size = {bytes.size()},
                    .slices = slices[i]});
    Must(loose->Write(VirtualPath().Child(rows.back().output.ToString()), bytes, WriteMode::kReplace));
    if (!plain.empty()) WriteWhole(plain / names[i], bytes);
  }
  const Bytes manifest = WriteManifest(rows);
  ThreadPool pool(1);
  const PackOptions options = {{{"main", {}, {PakCodec::kZstd, 3}}}};
  const std::vector<ShippedAsset> shipped = Must(SelectAssets({Must(ManifestView::Open(manifest))}, options));
  Must(PackAssets(shipped, {*loose}, options, DiskPath(out.string()), pool));
}

}  // namespace

Bytes ReadWhole(const fs::path& file) {
  Bytes bytes(fs::file_size(file));
  std::ifstream(file, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

void MakeData(const fs::path& cooked, const fs::path& scratch) {
  Stock stock(cooked);
  std::mt19937 random(1);
  std::vector<SliceSizes> mixed(kMixedCount);
  // From 256 bytes to 64 KiB, with as many in each octave.
  for (SliceSizes& sizes : mixed)
    sizes = {static_cast<std::size_t>(256 * std::exp2(static_cast<double>(random() % 8000) / 1000))};
  Pack(stock, mixed, scratch / "mixed", scratch / "entries");
  Pack(stock, std::vector<SliceSizes>(kMountedCount, {64}), scratch / "many");
  Pack(stock, std::vector<SliceSizes>(kStreamedCount, {5'600, 16'384, 65'536, 262'144}),
       scratch / "streamed");
}

}  // namespace galley::bench
