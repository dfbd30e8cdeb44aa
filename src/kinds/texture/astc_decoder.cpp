#include "kinds/texture/astc_decoder.h"

#include <astcenc.h>

#include <mutex>
#include <vector>

#include "base/try.h"

namespace galley {
namespace {

constexpr astcenc_swizzle kUnswizzled = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

Error AstcError(astcenc_error code) {
  return {ErrorCode::kSystem, std::string("astcenc failed: ") + astcenc_get_error_string(code)};
}

struct AstcKind {
  Extent block;
  astcenc_profile profile;

  friend bool operator==(const AstcKind&, const AstcKind&) = default;
};

/// Making a context takes longer than a small texture does, so they are kept, and lent to one thread at a
/// time.
class AstcContexts {
 public:
  static Status Use(AstcKind kind, const auto& work) {
    GALLEY_ASSIGN(Kept kept, Shared().Take(kind));
    const astcenc_error code = work(kept.context.get());
    const std::lock_guard lock(Shared().mutex_);
    Shared().idle_.push_back(std::move(kept));
    return code == ASTCENC_SUCCESS ? Status() : AstcError(code);
  }

 private:
  struct Kept {
    AstcKind kind;
    std::shared_ptr<astcenc_context> context;
  };

  static AstcContexts& Shared() {
    static AstcContexts contexts;
    return contexts;
  }

  // astcenc fills tables of its own as it makes a context, with no lock.
  Result<Kept> Take(AstcKind kind) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(idle_, kind, &Kept::kind);
    if (found != idle_.end()) {
      Kept kept = std::move(*found);
      idle_.erase(found);
      return kept;
    }
    astcenc_config config{};
    astcenc_context* context = nullptr;
    astcenc_error code = astcenc_config_init(kind.profile, kind.block.width, kind.block.height, 1,
                                             ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY, &config);
    if (code == ASTCENC_SUCCESS) code = astcenc_context_alloc(&config, 1, &context);
    if (code != ASTCENC_SUCCESS) return AstcError(code);
    return Kept{kind, {context, &astcenc_context_free}};
  }

  std::mutex mutex_;
  std::vector<Kept> idle_;
};

template <typename P>
Result<BasicImage<P>> DecodeAstcAs(AstcKind kind, astcenc_type type, ByteSpan blocks, Extent size) {
  BasicImage<P> decoded(size);
  void* pixels = decoded.Pixels().data();
  astcenc_image image{size.width, size.height, 1, type, &pixels};
  GALLEY_TRY(AstcContexts::Use(kind, [&](astcenc_context* codec) {
    return astcenc_decompress_image(codec, blocks.data(), blocks.size(), &image, &kUnswizzled, 0);
  }));
  return decoded;
}

}  // namespace

Result<Image> DecodeAstc(Extent block, bool is_srgb, ByteSpan blocks, Extent size) {
  return DecodeAstcAs<Pixel>({block, is_srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR}, ASTCENC_TYPE_U8,
                             blocks, size);
}

Result<FloatImage> DecodeAstcHdr(Extent block, ByteSpan blocks, Extent size) {
  return DecodeAstcAs<Light>({block, ASTCENC_PRF_HDR}, ASTCENC_TYPE_F32, blocks, size);
}

std::string AstcLibraryVersion() {
  return "astcenc " GALLEY_ASTCENC_VERSION;
}

}  // namespace galley
