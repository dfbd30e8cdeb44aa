// Steps that read a large source in pieces: see `StepInfo::reads_in_pieces`.
#include <gtest/gtest.h>

#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

constexpr std::size_t kReelSize = (5U << 20U) + 77;

class ReelImporter final : public Importer {
 public:
  StepInfo Info() const override { return {.name = "reel", .reads_in_pieces = true}; }
  bool CanImport(std::string_view extension) const override { return extension == "reel"; }

  Status Import(ImportContext& context) const override {
    EXPECT_EQ(context.Source().empty(), context.MainInputSize() > Mebibytes(4));
    context.Add({.kind = Kind("reel"), .product_is_source = true});
    return {};
  }
};

/// Copies its source in two reads, and takes no notice of their errors.
class ReelCooker final : public Cooker {
 public:
  StepInfo Info() const override { return {.name = "reel", .reads_in_pieces = true}; }

  Result<Bytes> Cook(CookContext& context) const override {
    EXPECT_EQ(context.Product().empty(), context.MainInputSize() > Mebibytes(4));
    Bytes copy(context.MainInputSize().bytes);
    EXPECT_FALSE(context.ReadMainInput(1, copy));
    const std::size_t half = copy.size() / 2;
    (void)context.ReadMainInput(0, std::span(copy).first(half));
    if (const auto meddle = std::exchange(between_reads, nullptr)) meddle();
    (void)context.ReadMainInput(half, std::span(copy).subspan(half));
    if (const auto meddle = std::exchange(after_reads, nullptr)) meddle();
    return copy;
  }

  mutable std::function<void()> between_reads;
  mutable std::function<void()> after_reads;
};

std::string Reel(std::size_t size, unsigned period) {
  std::string text(size, 0);
  for (std::size_t i = 0; i < size; ++i) text[i] = static_cast<char>(i % period);
  return text;
}

class LargeSource : public testing::Test {
 protected:
  /// The hash of the cooked bytes.
  Hash Cook() {
    const auto coordinator = project.Open();
    Ok(coordinator->RegisterModule({.importers = {std::make_shared<ReelImporter>()}, .cooker = cooker}));
    const BatchId batch = Ok(coordinator->Scan());
    TickUntil(*coordinator, [&] { return coordinator->GetBatch(batch).finished; });
    TickUntilIdle(*coordinator);
    Ok(coordinator->Close());
    EXPECT_TRUE(coordinator->GetRegistry().Diagnostics().empty());
    return Hash::Of(project.Published()["a.reel"].bytes);
  }

  const std::string first = Reel(kReelSize, 251);
  ToyProject project{Files{{"a.reel", first}}};
  std::shared_ptr<ReelCooker> cooker = std::make_shared<ReelCooker>();
};

TEST_F(LargeSource, IsReadInPiecesWithoutBeingHeld) {
  EXPECT_EQ(Cook(), Hash::Of(first));
  project.Write("a.reel", "short");
  EXPECT_EQ(Cook(), Hash::Of("short"));
}

TEST_F(LargeSource, ThatIsRewrittenDuringItsCookCooksAgain) {
  const std::string second = Reel(kReelSize, 241);
  cooker->between_reads = [&] { project.Write("a.reel", second); };
  EXPECT_EQ(Cook(), Hash::Of(second));
  // The cook that was disturbed must have left nothing under the first content's key.
  project.Write("a.reel", first);
  EXPECT_EQ(Cook(), Hash::Of(first));
}

TEST_F(LargeSource, ThatIsTruncatedDuringItsCookCooksAgain) {
  cooker->between_reads = [&] { std::filesystem::resize_file(project.folder / "a.reel", 1000); };
  EXPECT_EQ(Cook(), Hash::Of(first.substr(0, 1000)));
}

TEST_F(LargeSource, ThatChangesAndChangesBackIsNotMixed) {
  cooker->between_reads = [&] { project.Write("a.reel", Reel(kReelSize, 241)); };
  cooker->after_reads = [&] { project.Write("a.reel", first); };
  EXPECT_EQ(Cook(), Hash::Of(first));
}

}  // namespace
}  // namespace galley::test
