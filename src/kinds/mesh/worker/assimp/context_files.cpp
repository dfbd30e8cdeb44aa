#include "kinds/mesh/worker/assimp/context_files.h"

#include <assimp/MemoryIOWrapper.h>
#include <fmt/core.h>

#include "base/text.h"

namespace galley::assimp {
namespace {

class IoSystem final : public Assimp::IOSystem {
 public:
  explicit IoSystem(ContextFiles& files) : files_(files) {}

  bool Exists(const char* /*name*/) const override { return true; }
  char getOsSeparator() const override { return '/'; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const ByteSpan bytes = files_.Read(name);
    return new Assimp::MemoryIOStream(bytes.data(), bytes.size());
  }

  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  ContextFiles& files_;
};

}  // namespace

std::string ContextFiles::SourceName() const {
  return fmt::format("$source.{}", context_.Extension());
}

std::unique_ptr<Assimp::IOSystem> ContextFiles::MakeIoSystem() {
  return std::make_unique<IoSystem>(*this);
}

ByteSpan ContextFiles::Read(const std::string& name) {
  if (name == SourceName()) return AsBytes(source_);
  const auto [text, is_new] = texts_.try_emplace(name);
  if (is_new) text->second = PlainMtl(AsText(ReadReferenced(name)), mtl_materials_);
  return AsBytes(text->second);
}

ByteSpan ContextFiles::ReadReferenced(const std::string& path) {
  const Result<ByteSpan> bytes = context_.Read(path, PathSearch::kNearby);
  if (bytes && LooksLikeUtf16(AsText(*bytes))) {
    failure_ =
        Invalid(fmt::format("its materials file \"{}\" is UTF-16 text", ValidUtf8(path)), "save it as UTF-8");
    return {};
  }
  if (bytes && bytes->empty())
    context_.Warn(
        fmt::format("the model's materials are plain, because \"{}\" is an empty file", ValidUtf8(path)),
        "export the model again");
  if (bytes) return *bytes;
  const Error& error = bytes.GetError();
  if (error.code == ErrorCode::kSystem || error.code == ErrorCode::kCancelled ||
      error.code == ErrorCode::kUnsupported) {
    failure_ = error;
  } else {
    context_.Warn("the model's materials are plain, because their file cannot be read: " + error.message,
                  fmt::format("copy {} beside the model", ValidUtf8(path)));
  }
  return {};
}

}  // namespace galley::assimp
