#include "galley/environment_view.h"

#include <algorithm>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/environment/harmonics.h"
#include "formats/texture/ktx2.h"

namespace galley {

Result<EnvironmentView> EnvironmentView::Open(const SlicedBytes& sliced) {
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(sliced));
  const ByteSpan harmonics = Ktx2Irradiance(sliced.Head());
  if (!texture.IsCube() || harmonics.size() != sizeof(Harmonics))
    return Invalid("this texture is not an environment map");
  return EnvironmentView(texture, LoadAt<Harmonics>(harmonics, 0));
}

std::array<float, 3> EnvironmentView::Irradiance(const std::array<float, 3>& normal) const {
  const std::array<float, 9> terms = HarmonicTerms(normal[0], normal[1], normal[2]);
  std::array<float, 3> sum{};
  for (std::size_t c = 0; c < 3; ++c) {
    for (std::size_t i = 0; i < terms.size(); ++i) sum[c] += harmonics_[i][c] * terms[i];
    sum[c] = std::max(sum[c], 0.0F);
  }
  return sum;
}

}  // namespace galley
