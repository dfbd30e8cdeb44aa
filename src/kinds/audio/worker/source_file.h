#pragma once

#include "galley/asset_stream.h"
#include "galley/job.h"

namespace galley::audio {

/// A job's main input, from some offset on. Decoders read a few bytes at a time, and each read of the context
/// is a message to another process, so this keeps the last block. Use it on one thread at a time.
class SourceFile final : public AssetStream {
 public:
  explicit SourceFile(JobContext& job) : job_(&job) {}

  ByteSize Size() const override { return {job_->MainInputSize().bytes - start_}; }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) override;

  /// Returns `size` bytes from `offset`, or as many as there are.
  Result<Bytes> ReadUpTo(std::uint64_t offset, std::uint64_t size);

  /// Makes the file start `size` bytes later.
  void DropStart(std::uint64_t size) { start_ += std::min(size, Size().bytes); }

 private:
  JobContext* job_;
  std::uint64_t start_ = 0;
  std::uint64_t block_offset_ = 0;
  Bytes block_;
};

}  // namespace galley::audio
