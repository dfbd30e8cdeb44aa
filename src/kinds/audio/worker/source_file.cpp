#include "kinds/audio/worker/source_file.h"

#include "base/byte_io.h"
#include "base/try.h"

namespace galley::audio {

Status SourceFile::Read(std::uint64_t offset, std::span<std::uint8_t> out) {
  constexpr std::uint64_t kBlockSize = 256U << 10U;
  if (!InBounds(offset, out.size(), Size().bytes))
    return Invalid("the sound is cut short", "save or export it again");
  for (offset += start_; !out.empty();) {
    if (offset < block_offset_ || offset - block_offset_ >= block_.size()) {
      block_offset_ = offset / kBlockSize * kBlockSize;
      Bytes block = std::exchange(block_, {});
      block.resize(std::min(kBlockSize, job_->MainInputSize().bytes - block_offset_));
      GALLEY_TRY(job_->ReadMainInput(block_offset_, block));
      block_ = std::move(block);
    }
    const ByteSpan held = ByteSpan(block_).subspan(offset - block_offset_);
    const std::size_t count = std::min(held.size(), out.size());
    std::copy_n(held.begin(), count, out.begin());
    out = out.subspan(count);
    offset += count;
  }
  return {};
}

Result<Bytes> SourceFile::ReadUpTo(std::uint64_t offset, std::uint64_t size) {
  offset = std::min(offset, Size().bytes);
  Bytes bytes(std::min(size, Size().bytes - offset));
  GALLEY_TRY(Read(offset, bytes));
  return bytes;
}

}  // namespace galley::audio
