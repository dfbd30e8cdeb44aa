#include <fmt/core.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "base/thread_pool.h"
#include "base/try.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/project_options.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/convert.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/settings.h"
#include "pipeline/config/setting_check.h"
#include "pipeline/jobs/reads.h"
#include "pipeline/jobs/worker_pool.h"

namespace galley::cli {
namespace {

/// A job with no project around it. It is an import only so that a worker can decode for it.
class LoneJob final : public ImportContext {
 public:
  LoneJob(std::string path, ByteSpan file, Settings settings, unsigned threads)
      : path_(std::move(path)), file_(file), settings_(std::move(settings)), pool_(threads - 1) {}

  const Settings& GetSettings() const override { return settings_; }
  Status CheckLimit(Limit limit, std::uint64_t amount) override {
    const Status allowed = InputLimits().Check(limit, amount);
    if (allowed) return {};
    return Unsupported(allowed.GetError().message,
                       "scale it down, or cook it in a project, whose galley.toml can raise the limit");
  }
  void Warn(std::string message, std::string help) override {
    Print({Severity::kWarning, path_, 0, std::move(message), std::move(help)});
  }
  void Note(std::string message, std::string help) override {
    Print({Severity::kNote, path_, 0, std::move(message), std::move(help)});
  }
  void SetProgress(float /*fraction*/) override {}
  void Log(std::string_view /*line*/) override {}
  bool IsCancelled() const override { return false; }
  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    pool_.ParallelFor(count, chunk);
  }

  ByteSpan Source() const override { return file_; }
  std::string_view Extension() const override { return {}; }
  Result<ByteSpan> Read(std::string_view path, PathSearch /*search*/) override {
    return NotFound(std::string(path));
  }
  void Add(ImportedAsset asset) override { product_ = std::move(asset.product); }

  /// The image, in a format that this process reads.
  Result<ByteSpan> ImageFile() {
    if (!LooksLikeExr(file_)) return file_;
    GALLEY_TRY(WorkerPool({}, pool_).Run(kExrTask, {}, {}, *this, this));
    return ByteSpan(product_);
  }

 private:
  void Print(const Diagnostic& diagnostic) {
    const std::lock_guard lock(mutex_);
    PrintDiagnostic(diagnostic);
  }

  std::string path_;
  ByteSpan file_;
  Bytes product_;
  Settings settings_;
  std::mutex mutex_;
  ThreadPool pool_;
};

class Texture final : public Command {
 public:
  CommandSpec Spec() override {
    return {
        "texture",
        "Convert one image to .dds or .ktx2, with no project",
        {{"IN", "The image", &input_, Argument::Need::kRequired},
         {"-o,--output", "A .dds or .ktx2 file", &output_, Argument::Need::kRequired},
         {"--format",
          "bc1, bc3, bc4, bc5, bc6h, bc7, etc2, astc4x4, astc5x5, astc6x6, astc8x8, astc_hdr4x4, "
          "astc_hdr6x6, "
          "r8, rg8, rgba8, r16, rg16, rgba16, rgba16f, r32f, rgba32f or rgb9e5. Default: what suits the "
          "usage",
          &format_},
         QualityArgument(quality_, "How hard the encoder tries. Default: normal"),
         {"--rdo", "From 0 to 100: how much error to trade for a smaller size in a pak. Default: 0", &rdo_},
         {"--usage", "color, normal, data, hdr or ui. Default: what the file's name says", &usage_},
         {"--no-mips", "Only the full size", &no_mips_}}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    const std::string extension = ExtensionOf(output_);
    if (extension != "dds" && extension != "ktx2")
      return Invalid("the output must end in .dds or .ktx2, which " + output_ + " does not");
    const Result<FileContent> image = ReadFile(DiskPath(input_));
    if (!image) return Fail(common, "", image.GetError());
    if (const Status real = CheckNotLfsPointer(image->bytes); !real)
      return Fail(common, input_, real.GetError());

    LoneJob job(input_, image->bytes, Chosen(), common.Threads());
    if (const Status known = CheckSettings(job.GetSettings()); !known) return known.GetError();
    const Result<ByteSpan> file = job.ImageFile();
    const Result<ConvertedImage> converted =
        file ? ConvertImage(*file, DiskPath(input_).Name(), extension, job) : file.GetError();
    if (!converted) return Fail(common, input_, converted.GetError());
    const OutputFile output{.path = DiskPath(output_), .command = "galley texture", .subject = input_};
    GALLEY_TRY(WriteOutputOf(DiskPath(input_), output, converted->file));

    if (common.json) {
      PrintJson({{"width", converted->width},
                 {"height", converted->height},
                 {"format", converted->format},
                 {"encode_seconds", converted->encode_time.count()}});
    } else {
      PrintLine(fmt::format("wrote {} ({}x{}, {}, {}), encoded in {}", output_, converted->width,
                            converted->height, converted->format, SizeText({converted->file.size()}),
                            TimeText(converted->encode_time)));
    }
    return ExitCode::kDone;
  }

 private:
  Settings Chosen() const {
    Settings settings;
    if (!format_.empty()) settings.Set("format", format_);
    if (!quality_.empty()) settings.Set("quality", quality_);
    if (!usage_.empty()) settings.Set("usage", usage_);
    if (rdo_ > 0) settings.Set("rdo", std::int64_t{rdo_});
    if (no_mips_) settings.Set("mips", false);
    return settings;
  }

  static Status CheckSettings(const Settings& settings) {
    const std::vector<SettingSpec> specs = SpecsOf<TextureSettings>();
    for (const auto& [name, value] : settings.values) GALLEY_TRY(CheckSetting(name, value, specs, {}));
    return {};
  }

  std::string input_;
  std::string output_;
  std::string format_;
  std::string quality_;
  std::string usage_;
  unsigned rdo_ = 0;
  bool no_mips_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeTexture() {
  return std::make_unique<Texture>();
}

}  // namespace galley::cli
