// Each reader ends with every entry in a heap block of its own.
#include <fmt/core.h>
#include <physfs.h>
#include <zstd.h>

#include <algorithm>
#include <fstream>
#include <functional>

#include "base/hash.h"
#include "platform/file_reads.h"
#include "runtime_bench.h"

namespace galley::bench {
namespace {

constexpr int kRuns = 9;

using Block = std::unique_ptr<std::uint8_t[]>;  // NOLINT(modernize-avoid-c-arrays): a vector would be zeroed.

Block NewBlock(std::size_t size) {
  return Block(new std::uint8_t[size]);
}

void Require(bool holds, const char* fault) {
  if (!holds) throw std::runtime_error(fault);
}

/// The best time of each. They take turns, so that all meet the same machine.
std::vector<double> Race(const std::vector<std::function<double()>>& runners) {
  std::vector<double> best(runners.size(), 1e9);
  for (int run = 0; run < kRuns; ++run) {
    for (std::size_t i = 0; i < runners.size(); ++i) best[i] = std::min(best[i], runners[i]());
  }
  return best;
}

struct Frame {
  std::uint64_t offset = 0;
  std::size_t stored_size = 0;
  std::size_t size = 0;
  std::uint64_t checksum = 0;
};

std::vector<Frame> WriteFrames(const fs::path& scratch) {
  std::vector<Frame> frames;
  std::ofstream file(scratch / "frames", std::ios::binary);
  for (std::size_t i = 0; i < kMixedCount; ++i) {
    const Bytes entry = ReadWhole(scratch / "entries" / EntryName(i));
    Bytes stored(ZSTD_compressBound(entry.size()));
    stored.resize(ZSTD_compress(stored.data(), stored.size(), entry.data(), entry.size(), 3));
    frames.push_back(
        {static_cast<std::uint64_t>(file.tellp()), stored.size(), entry.size(), Hash::Of(stored).Short()});
    file << AsText(stored);
  }
  return frames;
}

double ReadFrames(const fs::path& scratch, const std::vector<Frame>& frames) {
  const auto file = Must(ReadableFile::Open(DiskPath((scratch / "frames").string())));
  const auto reader = BatchReader::Make(ReadMethod::kOneByOne);
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd(ZSTD_createDCtx(), ZSTD_freeDCtx);
  Bytes buffer(Mebibytes(1).bytes);
  std::vector<Block> blocks;
  const Clock::time_point start = Clock::now();
  for (const Frame& frame : frames) {
    FileRead read{file.get(), frame.offset, std::span(buffer).first(frame.stored_size)};
    reader->Read({&read, 1});
    Require(Hash::Of(ByteSpan(read.into)).Short() == frame.checksum, "a frame is damaged");
    blocks.push_back(NewBlock(frame.size));
    ZSTD_decompressDCtx(zstd.get(), blocks.back().get(), frame.size, buffer.data(), frame.stored_size);
  }
  return SecondsSince(start);
}

class Zip {
 public:
  explicit Zip(const fs::path& scratch) {
    Require(PHYSFS_init(nullptr) != 0, "PhysicsFS does not start");
    const Clock::time_point start = Clock::now();
    Require(PHYSFS_mount((scratch / "entries.zip").c_str(), nullptr, 1) != 0,
            "PhysicsFS cannot mount the zip");
    mount_seconds = SecondsSince(start);
  }
  Zip(const Zip&) = delete;
  Zip& operator=(const Zip&) = delete;
  ~Zip() { PHYSFS_deinit(); }

  double mount_seconds = 0;
};

double ReadZip(const fs::path& scratch, const std::vector<std::string>& names) {
  const Zip zip(scratch);
  std::vector<Block> blocks;
  const Clock::time_point start = Clock::now();
  for (const std::string& name : names) {
    PHYSFS_File* file = PHYSFS_openRead(name.c_str());
    Require(file != nullptr, "the zip lacks an entry");
    const auto size = static_cast<std::size_t>(PHYSFS_fileLength(file));
    blocks.push_back(NewBlock(size));
    Require(PHYSFS_readBytes(file, blocks.back().get(), size) > 0, "PhysicsFS cannot read an entry");
    PHYSFS_close(file);
  }
  return SecondsSince(start);
}

enum class Manner : std::uint8_t { kOneByOne, kAllAtOnce };

double ReadPak(const fs::path& scratch, const std::vector<std::string>& names, Manner manner) {
  AssetManager assets;
  Must(assets.Mount((scratch / "mixed").string()));
  std::vector<AssetHandle> handles;
  const Clock::time_point start = Clock::now();
  for (const std::string& name : names) {
    const AssetName key = AssetName::Of(name);
    handles.push_back(Must(manner == Manner::kOneByOne ? assets.Load(key) : assets.RequestStream(key)));
  }
  for (const AssetHandle& handle : handles) Must(assets.Wait(handle));
  return SecondsSince(start);
}

double MountPak(const fs::path& scratch) {
  AssetManager assets;
  const Clock::time_point start = Clock::now();
  Must(assets.Mount((scratch / "many").string()));
  const double seconds = SecondsSince(start);
  Must(assets.Load(AssetName::Of(EntryName(kMountedCount - 1))));
  return seconds;
}

}  // namespace

void TimeReading(const fs::path& scratch) {
  const std::vector<Frame> frames = WriteFrames(scratch);
  std::vector<std::string> names(kMixedCount);
  double megabytes = 0;
  for (std::size_t i = 0; i < kMixedCount; ++i) {
    names[i] = EntryName(i);
    megabytes += static_cast<double>(frames[i].size) / 1e6;
  }
  const std::vector<double> seconds =
      Race({[&] { return ReadZip(scratch, names); }, [&] { return ReadFrames(scratch, frames); },
            [&] { return ReadPak(scratch, names, Manner::kOneByOne); },
            [&] { return ReadPak(scratch, names, Manner::kAllAtOnce); }});
  fmt::print("  {} entries, {:.0f} MB, {:.0f} MB in zstd\n", kMixedCount, megabytes,
             static_cast<double>(frames.back().offset) / 1e6);
  constexpr std::array kReaders = {"PhysicsFS", "bare zstd", "galley, Load of each",
                                   "galley, RequestStream of all"};
  for (std::size_t i = 0; i < seconds.size(); ++i)
    fmt::print("  {:<34}{:6.0f} MB/s {:6.1f} of PhysicsFS {:6.2f} of bare zstd\n", kReaders.at(i),
               megabytes / seconds[i], seconds[0] / seconds[i], seconds[1] / seconds[i]);
}

void TimeMounting(const fs::path& scratch) {
  const std::vector<double> seconds =
      Race({[&] { return Zip(scratch).mount_seconds; }, [&] { return MountPak(scratch); }});
  fmt::print("  {:<34}{:6.2f} ms\n", "PhysicsFS mounts 10,000", seconds[0] * 1e3);
  fmt::print("  {:<34}{:6.2f} ms, 1/{:.0f} of that\n", "galley mounts 100,000", seconds[1] * 1e3,
             seconds[0] / seconds[1]);
}

}  // namespace galley::bench
