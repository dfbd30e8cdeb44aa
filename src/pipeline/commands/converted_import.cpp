#include "pipeline/commands/converted_import.h"

#include <list>
#include <mutex>

#include "base/try.h"
#include "steps/forwarding_import.h"
#include "vfs/mount.h"

namespace galley {
namespace {

class ConvertedImport final : public ForwardingImport {
 public:
  ConvertedImport(ImportContext& job, const StepInfo& step, std::string_view extension,
                  const CommandResult& converted)
      : ForwardingImport(job),
        job_(job),
        settings_(SettingsForStep(job.GetSettings(), step)),
        extension_(extension),
        output_(converted.output),
        folder_(MountFolder(converted.folder->Path())) {}

  const Settings& GetSettings() const override { return settings_; }
  ByteSpan Source() const override { return output_; }
  std::string_view Extension() const override { return extension_; }
  Result<std::vector<std::string>> List(std::string_view glob) override { return job_.List(glob); }

  Result<ByteSpan> Read(std::string_view path, PathSearch search) override {
    const std::optional<VirtualPath> beside = VirtualPath::Parse(path);
    Result<FileContent> file =
        beside && search != PathSearch::kFromRoot ? folder_->Read(*beside) : NotFound("");
    if (!file) return job_.Read(path, search);
    const std::lock_guard lock(mutex_);
    return ByteSpan(side_files_.emplace_back(std::move(file->bytes)));
  }

  void Add(ImportedAsset asset) override {
    if (std::exchange(asset.product_is_source, false)) asset.product.assign(output_.begin(), output_.end());
    for (const Reference& reference : asset.references) {
      const std::optional<VirtualPath> beside = VirtualPath::Parse(reference.path);
      if (beside && !beside->IsRoot() && folder_->Stat(*beside, Links::kDoNotFollow))
        Warn("the converter wrote \"" + reference.path + "\" beside its output, and such a file is no asset",
             "have it embed the file, or refer to one in the project");
    }
    job_.Add(std::move(asset));
  }

 private:
  ImportContext& job_;
  Settings settings_;
  std::string_view extension_;
  ByteSpan output_;
  std::unique_ptr<Mount> folder_;
  std::mutex mutex_;
  std::list<Bytes> side_files_;
};

}  // namespace

Status ImportConverted(const Registered<Importer>& importer, std::string_view extension,
                       const CommandResult& converted, ImportContext& context) {
  ConvertedImport inner(context, importer.info, extension, converted);
  if (const std::optional<Tool> tool = importer.step->GetTool(inner.GetSettings()))
    return Unsupported("a converted file cannot go on to " + tool->name, "have the command do that too");
  const Status imported = importer.step->Import(inner);
  if (imported) return {};
  // The line is one of the converted file, which nobody has seen.
  Error error = Within("once converted to ." + std::string(extension), imported.GetError());
  error.line = 0;
  return error;
}

}  // namespace galley
