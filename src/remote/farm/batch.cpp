#include "remote/farm/batch.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"

namespace galley::remote {
namespace {

/// Raise it with any change to a batch or a report.
constexpr std::uint32_t kBatchVersion = 1;

}  // namespace

std::vector<SentBlob> FarmJob::Blobs() const {
  std::map<Hash, ByteSize> sizes = {{main.hash, main.size}};
  for (const SentInput& input : inputs) sizes.emplace(input.product.hash, input.product.size);
  for (const SentRead& read : reads) sizes.emplace(read.content.hash, read.content.size);
  std::vector<SentBlob> blobs;
  blobs.reserve(sizes.size());
  for (const auto& [hash, size] : sizes) blobs.push_back({hash, size});
  return blobs;
}

std::string BuildOf(const StepTable& steps) {
  return fmt::format("galley {} (build {:.8})", GALLEY_VERSION,
                     HashOfPacked(kBatchVersion, kRecordVersion, steps.Identity()).ToString());
}

std::pair<std::string, ByteSpan> ReadSigned(ByteSpan bytes, const std::string& build) {
  std::string signer;
  ByteSpan message;
  Unpacker unpacker(bytes);
  unpacker(signer, message);
  return {ValidUtf8(signer.substr(0, 80)), signer == build ? message : ByteSpan()};
}

}  // namespace galley::remote
