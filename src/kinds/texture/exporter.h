#pragma once

#include "galley/exporter.h"

namespace galley {

class TextureExporter : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override;
  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override;
  bool CanCompare() const override { return true; }
  Result<SourceComparison> Compare(ByteSpan product, ByteSpan cooked, JobContext& context) const override;
  Result<std::optional<double>> MeasurePsnr(ByteSpan product, ByteSpan cooked,
                                            JobContext& context) const override;
};

}  // namespace galley
