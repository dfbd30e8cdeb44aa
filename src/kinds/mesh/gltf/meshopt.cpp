// The filters are our own, since meshoptimizer's round differently on each instruction set.
#include "kinds/mesh/gltf/meshopt.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <bit>
#include <cstring>

#include "base/byte_io.h"
#include "base/try.h"
#include "geometry/vectors.h"
#include "kinds/mesh/gltf/vertex_codec.h"

namespace galley::mesh::gltf {
namespace {

// At best, version 0 of the vertex codec spends two bits on 16 bytes, and version 1 on 256. The index codecs
// spend more.
constexpr std::uint64_t kBestRatio = 64;
constexpr std::uint64_t kBestRatioOfCodec1 = 1024;

template <typename Element>
void FilterEach(Bytes& bytes, const auto& filter) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Element)) {
    const auto decoded = filter(LoadAt<Element>(bytes, at));
    static_assert(sizeof(decoded) == sizeof(Element));
    std::memcpy(&bytes[at], &decoded, sizeof(decoded));
  }
}

template <typename Integer>
Vector FirstThree(const std::array<Integer, 4>& packed) {
  return {static_cast<double>(packed[0]), static_cast<double>(packed[1]), static_cast<double>(packed[2])};
}

template <typename Integer>
Integer ToSnorm(double value) {
  return static_cast<Integer>(std::round(std::clamp(value, -1.0, 1.0) * std::numeric_limits<Integer>::max()));
}

/// Two coordinates on an unfolded octahedron, the number that stands for 1, and a component that is left
/// alone.
template <typename Integer>
std::array<Integer, 4> FromOctahedral(std::array<Integer, 4> packed) {
  Vector point = FirstThree(packed);
  point.z -= std::abs(point.x) + std::abs(point.y);
  const double fold = std::min(point.z, 0.0);
  point.x += point.x < 0 ? -fold : fold;
  point.y += point.y < 0 ? -fold : fold;
  point = Normalized(point);
  return {ToSnorm<Integer>(point.x), ToSnorm<Integer>(point.y), ToSnorm<Integer>(point.z), packed[3]};
}

/// The three smallest components, then the number that stands for 1, whose low bits place the largest.
std::array<std::int16_t, 4> FromSmallestThree(std::array<std::int16_t, 4> packed) {
  const Vector small = FirstThree(packed) * (std::sqrt(0.5) / (packed[3] | 3));
  const std::array turned = {std::sqrt(std::max(0.0, 1 - Dot(small, small))), small.x, small.y, small.z};
  const auto largest = static_cast<std::size_t>(packed[3] & 3);
  std::array<std::int16_t, 4> rotation{};
  for (std::size_t i = 0; i < 4; ++i) rotation[(largest + i) % 4] = ToSnorm<std::int16_t>(turned[i]);
  return rotation;
}

/// A signed exponent of 8 bits, above a signed mantissa of 24.
float FromExponential(std::int32_t packed) {
  return std::ldexp(static_cast<float>(packed << 8 >> 8), packed >> 24);
}

/// Luma, two signed chromas and alpha, each of K bits. Alpha's highest bit is always set, which gives K.
template <typename Integer>
std::array<Integer, 4> FromYCoCg(std::array<Integer, 4> packed) {
  using Signed = std::make_signed_t<Integer>;
  const std::int64_t one = std::max((std::int64_t{1} << std::bit_width(packed[3])) - 1, std::int64_t{1});
  const std::int64_t luma = packed[0];
  const std::int64_t orange = std::int64_t{static_cast<Signed>(packed[1])};
  const std::int64_t green = std::int64_t{static_cast<Signed>(packed[2])};
  const std::int64_t alpha = packed[3] & (one >> 1);
  const auto widen = [&](std::int64_t value) {
    return static_cast<Integer>(
        (2 * std::clamp(value, std::int64_t{0}, one) * std::numeric_limits<Integer>::max() + one) /
        (2 * one));
  };
  return {widen(luma + orange - green), widen(luma + green), widen(luma - orange - green),
          widen(alpha << 1 | (alpha & 1))};
}

bool DecodeElements(std::string_view mode, ByteSpan packed, std::size_t stride, Bytes& bytes) {
  const std::size_t count = bytes.size() / stride;
  if (mode == "TRIANGLES")
    return meshopt_decodeIndexBuffer(bytes.data(), count, stride, packed.data(), packed.size()) == 0;
  if (mode == "INDICES")
    return meshopt_decodeIndexSequence(bytes.data(), count, stride, packed.data(), packed.size()) == 0;
  if (packed[0] == kVertexCodec1) return DecodeVertexCodec1(packed, stride, bytes);
  return meshopt_decodeVertexBuffer(bytes.data(), count, stride, packed.data(), packed.size()) == 0;
}

Status Unfilter(const Json& packing, std::size_t stride, Bytes& bytes) {
  const std::string_view filter = packing["filter"].Text("NONE");
  if (filter == "OCTAHEDRAL" && stride == 4) {
    FilterEach<std::array<std::int8_t, 4>>(bytes, FromOctahedral<std::int8_t>);
  } else if (filter == "OCTAHEDRAL" && stride == 8) {
    FilterEach<std::array<std::int16_t, 4>>(bytes, FromOctahedral<std::int16_t>);
  } else if (filter == "QUATERNION" && stride == 8) {
    FilterEach<std::array<std::int16_t, 4>>(bytes, FromSmallestThree);
  } else if (filter == "EXPONENTIAL") {
    FilterEach<std::int32_t>(bytes, FromExponential);
  } else if (filter == "COLOR" && stride == 4) {
    FilterEach<std::array<std::uint8_t, 4>>(bytes, FromYCoCg<std::uint8_t>);
  } else if (filter == "COLOR" && stride == 8) {
    FilterEach<std::array<std::uint16_t, 4>>(bytes, FromYCoCg<std::uint16_t>);
  } else if (filter != "NONE") {
    return packing["filter"].Reject(fmt::format("is not a filter for elements of {} bytes", stride));
  }
  return {};
}

}  // namespace

Result<Bytes> DecodeMeshopt(const Json& packing, ByteSpan packed) {
  const std::string_view mode = packing.Required("mode").Text();
  const std::uint64_t stride = packing.Required("byteStride").Whole();
  const std::uint64_t count = packing.Required("count").Whole();
  GALLEY_TRY(packing.Check());
  const bool is_attributes = mode == "ATTRIBUTES";
  const bool is_triangles = mode == "TRIANGLES";
  if (!is_attributes && !is_triangles && mode != "INDICES")
    return packing["mode"].Reject("must be ATTRIBUTES, TRIANGLES or INDICES");
  if (is_attributes ? stride == 0 || stride % 4 != 0 || stride > 256 : stride != 2 && stride != 4)
    return packing["byteStride"].Reject(fmt::format("is {}, which {} does not allow", stride, mode));
  if (!is_attributes && packing["filter"].Text("NONE") != "NONE")
    return packing["filter"].Reject("must be NONE for indices");
  const std::uint64_t best_ratio =
      !packed.empty() && packed[0] == kVertexCodec1 ? kBestRatioOfCodec1 : kBestRatio;
  if (count == 0 || count * stride > packed.size() * best_ratio || (is_triangles && count % 3 != 0))
    return packing["count"].Reject(fmt::format("is {}, which its data cannot hold", count));

  Bytes bytes(static_cast<std::size_t>(count * stride));
  if (!DecodeElements(mode, packed, static_cast<std::size_t>(stride), bytes))
    return packing.Reject("cannot be decoded");
  if (is_attributes) GALLEY_TRY(Unfilter(packing, static_cast<std::size_t>(stride), bytes));
  return bytes;
}

}  // namespace galley::mesh::gltf
