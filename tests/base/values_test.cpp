#include <gtest/gtest.h>

#include "base/hash.h"
#include "base/serial.h"
#include "base/text.h"
#include "galley/asset_id.h"

namespace galley {
namespace {

TEST(Hash, OfNothingIsXxHashsPublishedValue) {
  EXPECT_EQ(Hash::Of("").ToString(), "99aa06d3014798d86001c324468d497f");
}

TEST(Hash, ParsesOnlyItsOwnSpelling) {
  EXPECT_EQ(Hash::Parse("99aa06d3014798d86001c324468d497f"), Hash::Of(""));
  EXPECT_FALSE(Hash::Parse("99AA06D3014798D86001C324468D497F"));
  EXPECT_FALSE(Hash::Parse("99aa"));
}

TEST(AssetId, ReadsEitherCaseAndWritesLower) {
  EXPECT_EQ(AssetId::Parse("00112233-4455-6677-8899-AABBccddeeff")->ToString(),
            "00112233-4455-6677-8899-aabbccddeeff");
  EXPECT_FALSE(AssetId::Parse("00112233-4455-6677-8899-aabbccddeefg"));
  EXPECT_FALSE(AssetId::Parse("001122334-455-6677-8899-aabbccddeeff"));
}

TEST(AssetName, IsFnv1a) {
  EXPECT_EQ(AID("foobar").hash, 0x85944171f73967e8U);
}

struct Sample {
  std::string name;
  std::vector<std::uint32_t> numbers;
  std::vector<std::string> words;
  std::optional<float> weight;
  bool operator==(const Sample&) const = default;
};

void Fields(auto& visit, Is<Sample> auto& sample) {
  visit(sample.name, sample.numbers, sample.words, sample.weight);
}

TEST(Serial, RoundTripsAndRefusesEveryPrefix) {
  const Sample sample{std::string(200, 'x'), {1, 2, 3}, {"a", ""}, 0.5F};
  const Bytes packed = Pack(sample);
  EXPECT_EQ(Unpack<Sample>(packed), sample);
  for (std::size_t size = 0; size < packed.size(); ++size) {
    EXPECT_FALSE(Unpack<Sample>(ByteSpan(packed).first(size))) << size;
  }
}

TEST(Serial, NeighbouringStringsDoNotRunTogether) {
  EXPECT_NE(HashOfPacked(std::string("ab"), std::string("c")),
            HashOfPacked(std::string("a"), std::string("bc")));
}

TEST(Text, MendsMalformedUtf8) {
  EXPECT_EQ(ValidUtf8("caf\xc3\xa9 \xf0\x9f\x8d\xb2"), "caf\xc3\xa9 \xf0\x9f\x8d\xb2");
  EXPECT_EQ(ValidUtf8("caf\xe9"), "caf\xef\xbf\xbd");
  EXPECT_EQ(ValidUtf8("\xc0\xaf"), "\xef\xbf\xbd\xef\xbf\xbd");
}

TEST(Text, FindsTheNearestWord) {
  const std::vector<std::string> words = {"format", "max_size", "mips"};
  EXPECT_EQ(Nearest("MaxSize", words), "max_size");
  EXPECT_EQ(Nearest("fromat", words), "format");
}

}  // namespace
}  // namespace galley
