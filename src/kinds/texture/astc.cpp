#include "kinds/texture/astc.h"

#include <astcenc.h>

#include <array>
#include <mutex>
#include <vector>

#include "base/try.h"

namespace galley {
namespace {

constexpr astcenc_swizzle kUnswizzled = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

Error AstcError(astcenc_error code) {
  return {ErrorCode::kSystem, std::string("astcenc failed: ") + astcenc_get_error_string(code)};
}

/// Making a context takes longer than a small texture does, so they are kept, and lent to one thread at a
/// time.
class AstcContexts {
 public:
  static Status Use(AstcFormat format, Quality quality, const auto& work) {
    GALLEY_ASSIGN(Kept kept, Shared().Take(format, quality));
    const astcenc_error code = work(kept.context.get());
    const std::lock_guard lock(Shared().mutex_);
    Shared().idle_.push_back(std::move(kept));
    return code == ASTCENC_SUCCESS ? Status() : AstcError(code);
  }

 private:
  struct Kept {
    AstcFormat format;
    Quality quality;
    std::shared_ptr<astcenc_context> context;
  };

  static AstcContexts& Shared() {
    static AstcContexts contexts;
    return contexts;
  }

  // astcenc fills tables of its own as it makes a context, with no lock.
  Result<Kept> Take(AstcFormat format, Quality quality) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(
        idle_, [&](const Kept& kept) { return kept.format == format && kept.quality == quality; });
    if (found != idle_.end()) {
      Kept kept = std::move(*found);
      idle_.erase(found);
      return kept;
    }
    const std::array efforts = {ASTCENC_PRE_FASTEST, ASTCENC_PRE_FAST, ASTCENC_PRE_THOROUGH};
    astcenc_config config{};
    astcenc_context* context = nullptr;
    astcenc_error code = astcenc_config_init(format.srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR,
                                             format.block_side, format.block_height, 1,
                                             efforts.at(static_cast<std::size_t>(quality)), 0, &config);
    if (code == ASTCENC_SUCCESS) code = astcenc_context_alloc(&config, 1, &context);
    if (code != ASTCENC_SUCCESS) return AstcError(code);
    return Kept{format, quality, {context, &astcenc_context_free}};
  }

  std::mutex mutex_;
  std::vector<Kept> idle_;
};

}  // namespace

Status EncodeAstc(AstcFormat format, Quality quality, Image& image, std::span<std::uint8_t> out) {
  void* pixels = image.Pixels().data();
  astcenc_image described{image.Size().width, image.Size().height, 1, ASTCENC_TYPE_U8, &pixels};
  return AstcContexts::Use(format, quality, [&](astcenc_context* codec) {
    return astcenc_compress_image(codec, &described, &kUnswizzled, out.data(), out.size(), 0);
  });
}

Result<Image> DecodeAstc(AstcFormat format, ByteSpan blocks, Extent size) {
  Image decoded(size);
  void* pixels = decoded.Pixels().data();
  astcenc_image image{size.width, size.height, 1, ASTCENC_TYPE_U8, &pixels};
  GALLEY_TRY(AstcContexts::Use(format, Quality::kFast, [&](astcenc_context* codec) {
    return astcenc_decompress_image(codec, blocks.data(), blocks.size(), &image, &kUnswizzled, 0);
  }));
  return decoded;
}

std::string AstcLibraryVersion() {
  return "astcenc " GALLEY_ASTCENC_VERSION;
}

}  // namespace galley
