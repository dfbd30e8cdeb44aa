#include "remote/cache/object.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "remote/farm/balance.h"

namespace galley::remote {
namespace {

TEST(CacheObject, AnyDamageOrAnotherNameOrTooMuchIsRefused) {
  for (const std::string& text : {std::string(), std::string("too short to pack"), std::string(3000, 'a')}) {
    for (const ObjectName::Shelf shelf : {ObjectName::Shelf::kRecords, ObjectName::Shelf::kBlobs}) {
      const ObjectName name{shelf, Hash::Of(text)};
      const ByteSize size{text.size()};
      Bytes object = EncodeObject(name, AsBytes(text));
      EXPECT_LE(object.size(), std::min<std::uint64_t>(LargestObject(size).bytes, 100));
      EXPECT_EQ(AsText(DecodeObject(name, object, size).value()), text);
      EXPECT_FALSE(DecodeObject({shelf, Hash::Of("another")}, object, size));
      EXPECT_TRUE(text.empty() || !DecodeObject(name, object, {text.size() - 1}));
      for (std::size_t at = 0; at < object.size(); ++at) {
        EXPECT_FALSE(DecodeObject(name, ByteSpan(object).first(at), size)) << at;
        object[at] ^= 0x01U;
        // zstd has bits that mean nothing.
        EXPECT_EQ(AsText(DecodeObject(name, object, Mebibytes(1)).value_or(Bytes(text.begin(), text.end()))),
                  text)
            << at;
        EXPECT_TRUE(at >= 32 || !DecodeObject(name, object, Mebibytes(1))) << at;
        object[at] ^= 0x01U;
      }
    }
  }
}

TEST(Balance, EveryJobIsInOneBatchAndBatchesDifferByLessThanOneJob) {
  std::minstd_rand random(9);
  for (const std::size_t count : {1, 3, 50, 5000}) {
    std::vector<ByteSize> memories(count);
    for (ByteSize& memory : memories) memory = Mebibytes(1 + random() % 100);
    const std::vector<std::vector<std::size_t>> batches = Balance(memories, 4);
    EXPECT_GE(batches.size(), std::min<std::size_t>(count, 8));
    std::vector<int> uses(count);
    std::vector<std::uint64_t> loads;
    for (const std::vector<std::size_t>& batch : batches) {
      ASSERT_FALSE(batch.empty());
      loads.push_back(std::accumulate(batch.begin(), batch.end(), std::uint64_t{0},
                                      [&](std::uint64_t sum, std::size_t job) {
                                        ++uses[job];
                                        return sum + memories[job].bytes;
                                      }));
    }
    EXPECT_THAT(uses, testing::Each(1));
    EXPECT_LT(std::ranges::max(loads) - std::ranges::min(loads), Mebibytes(100).bytes);
  }
}

}  // namespace
}  // namespace galley::remote
