#include "kinds/texture/stated_color.h"

#include <fmt/core.h>

#include <map>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/icc_profile.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/stored_texture.h"
#include "kinds/texture/unpacking.h"

namespace galley {
namespace stated_color {
namespace {

/// The largest profiles, which are those of printers, take a few MiB.
constexpr std::size_t kLargestProfile = std::size_t{32} << 20U;

constexpr Chromaticities kBt2020 = {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, kD65}};
constexpr Chromaticities kDisplayP3 = {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, kD65}};
constexpr Chromaticities kAdobeRgb = {{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, kD65}};
constexpr Chromaticities kPal = {{{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}, kD65}};
constexpr Chromaticities kSmpteC = {{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}, kD65}};
constexpr Chromaticities kAces = {{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, {0.32168, 0.33767}}};
constexpr Chromaticities kAcesCg = {{{0.713, 0.293}, {0.165, 0.830}, {0.128, 0.044}, {0.32168, 0.33767}}};

Result<StatedColor> FromProfile(ByteSpan profile, std::size_t channels) {
  if (profile.empty()) return StatedColor{.channels = channels};
  GALLEY_ASSIGN(ColorSpace space, ReadIccProfile(profile));
  // Programs leave an RGB profile on a picture that they save as gray, and it still applies.
  if (space.curves.size() != channels && (space.curves.size() != 3 || channels != 1))
    return Invalid(
        fmt::format("it is for {} channels of colour, and the image has {}", space.curves.size(), channels));
  return StatedColor{std::move(space), channels};
}

Result<StatedColor> FromCurve(const ToneCurve& curve, const Chromaticities& primaries) {
  GALLEY_ASSIGN(const ColorMatrix to_srgb, MatrixToSrgb(primaries));
  return StatedColor{ColorSpace{.curves = std::vector(3, curve), .to_srgb = to_srgb}};
}

/// The codes of this and the next function are those of ITU-T H.273.
Result<Chromaticities> PrimariesOfCode(std::uint8_t code) {
  if (code == 1) return kSrgbPrimaries;
  if (code == 4) return Chromaticities{{{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, {0.310, 0.316}}};
  if (code == 5) return kPal;
  if (code == 6 || code == 7) return kSmpteC;
  if (code == 9) return kBt2020;
  if (code == 11) return Chromaticities{kDisplayP3[0], kDisplayP3[1], kDisplayP3[2], {0.314, 0.351}};
  if (code == 12) return kDisplayP3;
  return Unsupported(fmt::format("its cICP chunk names primaries {}, which galley does not know", code));
}

Result<ToneCurve> CurveOfCode(std::uint8_t code) {
  if (code == 13) return SrgbCurve();
  if (code == 1 || code == 6 || code == 14 || code == 15)
    return ToneCurve{
        .gamma = 1 / 0.45, .scale = 1 / 1.099, .offset = 0.099 / 1.099, .slope = 1 / 4.5, .knee = 0.081};
  if (code == 4 || code == 5) return ToneCurve{.gamma = code == 4 ? 2.2 : 2.8};
  if (code == 8) return ToneCurve{};
  if (code == 16 || code == 18) return Unsupported("its cICP chunk names a curve for HDR displays");
  return Unsupported(fmt::format("its cICP chunk names curve {}, which galley does not know", code));
}

Result<StatedColor> FromCodePoints(ByteSpan chunk) {
  GALLEY_ASSIGN(const Chromaticities primaries, PrimariesOfCode(chunk[0]));
  GALLEY_ASSIGN(const ToneCurve curve, CurveOfCode(chunk[1]));
  if (chunk[3] != 0) return FromCurve(curve, primaries);
  // In the narrow range of video, black is 16 and white is 235.
  ToneCurve narrow{.samples = std::vector<float>(4 * 255 + 1)};
  for (std::size_t i = 0; i < narrow.samples.size(); ++i)
    narrow.samples[i] = static_cast<float>(curve((static_cast<double>(i) / 4 - 16) / 219));
  return FromCurve(narrow, primaries);
}

/// An iCCP chunk is a name, two zeros and a zlib stream.
Result<StatedColor> FromPackedProfile(ByteSpan chunk, std::size_t channels) {
  const std::size_t end_of_name = AsText(chunk).find('\0');
  if (end_of_name == std::string_view::npos || end_of_name + 2 > chunk.size())
    return Invalid("it is damaged");
  const ByteSpan stream = chunk.subspan(end_of_name + 2);
  for (std::size_t room = 4096; room <= kLargestProfile; room *= 2) {
    Bytes profile(room);
    if (const std::optional<std::size_t> size = UnpackZlib(stream, profile))
      return FromProfile(ByteSpan(profile).first(*size), channels);
    // Deflate cannot shrink anything by more than about this ratio.
    if (room > 1032 * stream.size()) break;
  }
  return Invalid("it is damaged");
}

Result<StatedColor> FromGammaAndPrimaries(ByteSpan gamma, ByteSpan chromaticities) {
  constexpr double kUnit = 100000;
  ToneCurve curve = SrgbCurve();
  // Programs write a gamma of 1/2.2, rounded in various ways, for pictures that are sRGB.
  const std::uint32_t stated = gamma.size() == 4 ? BigEndianAt(gamma, 0, 4) : 0;
  if (stated != 0 && (stated < 45000 || stated > 46000)) curve = {.gamma = kUnit / stated};
  Chromaticities primaries = kSrgbPrimaries;
  for (std::size_t i = 0; i < 8 && chromaticities.size() == 32; ++i)  // The chunk has white first.
    primaries[(i / 2 + 3) % 4][i % 2] = BigEndianAt(chromaticities, 4 * i, 4) / kUnit;
  return FromCurve(curve, primaries);
}

/// The chunks count in the order of precedence that the third edition of the PNG specification gives.
Result<StatedColor> OfPng(ByteSpan file) {
  const auto chunk = [&](std::string_view type) { return FindPngChunk(file, type).value_or(ByteSpan()); };
  if (const ByteSpan codes = chunk("cICP"); codes.size() == 4) return FromCodePoints(codes);
  const bool has_color = (file[25] & 2U) != 0;
  if (const ByteSpan profile = chunk("iCCP"); !profile.empty())
    return FromPackedProfile(profile, has_color ? 3 : 1);
  const ByteSpan gamma = chunk("gAMA");
  const ByteSpan chromaticities = chunk("cHRM");
  if (!chunk("sRGB").empty() || (gamma.empty() && chromaticities.empty())) return StatedColor{};
  return FromGammaAndPrimaries(gamma, chromaticities);
}

/// A JPEG holds its profile in numbered parts.
Result<StatedColor> OfJpeg(ByteSpan file) {
  constexpr std::uint8_t kProfileMarker = 0xe2;
  constexpr std::string_view kTag("ICC_PROFILE\0", 12);
  GALLEY_ASSIGN(const JpegHead head, ReadJpegHead(file));
  std::map<std::uint8_t, ByteSpan> parts;
  for (const auto& [marker, data] : head.segments) {
    if (marker == kProfileMarker && data.size() >= kTag.size() + 2 && AsText(data).starts_with(kTag))
      parts.emplace(data[kTag.size()], data.subspan(kTag.size() + 2));
  }
  ByteWriter profile;
  for (const auto& [number, part] : parts) profile.Append(part);
  return FromProfile(profile.View(), head.frame[5]);
}

Result<StatedColor> OfWebp(ByteSpan file) {
  for (ByteReader reader(file.subspan(12)); reader.Remaining() > 0;) {
    const std::string_view type = AsText(reader.Take(4));
    const ByteSpan data = reader.Take(reader.Read<std::uint32_t>());
    if (type == "ICCP") return FromProfile(data, 3);
    reader.Take(data.size() % 2);
  }
  return StatedColor{};
}

/// Only the newest header of a BMP, which starts at byte 14, can point to a profile.
Result<StatedColor> OfBmp(ByteSpan file) {
  if (file.size() < 138 || LoadAt<std::uint32_t>(file, 14) != 124 || AsText(file.subspan(70, 4)) != "DEBM")
    return StatedColor{};
  ByteReader reader(file.subspan(14));
  reader.Take(LoadAt<std::uint32_t>(file, 126));
  const ByteSpan profile = reader.Take(LoadAt<std::uint32_t>(file, 130));
  if (reader.Failed()) return Invalid("it is damaged");
  return FromProfile(profile, 3);
}

/// The codes are those of the Khronos Data Format Specification.
Result<StatedColor> OfKtx2(ByteSpan file) {
  constexpr std::array<const Chromaticities*, 12> kPrimaries = {
      &kSrgbPrimaries, &kSrgbPrimaries, &kPal,   &kSmpteC, &kBt2020,    nullptr,
      &kAces,          &kAcesCg,        nullptr, nullptr,  &kDisplayP3, &kAdobeRgb};
  GALLEY_ASSIGN(const StoredTexture texture, ParseKtx2(file));
  if (texture.primaries >= kPrimaries.size() || kPrimaries[texture.primaries] == nullptr)
    return Unsupported(fmt::format("it names primaries {}, which galley does not know", texture.primaries));
  return FromCurve(texture.transfer == Transfer::kLinear ? ToneCurve{} : SrgbCurve(),
                   *kPrimaries[texture.primaries]);
}

}  // namespace
}  // namespace stated_color

Result<StatedColor> FindStatedColor(ByteSpan image_file) {
  if (LooksLikePng(image_file)) return stated_color::OfPng(image_file);
  if (LooksLikeJpeg(image_file)) return stated_color::OfJpeg(image_file);
  if (LooksLikeWebp(image_file)) return stated_color::OfWebp(image_file);
  if (LooksLikeBmp(image_file)) return stated_color::OfBmp(image_file);
  if (LooksLikeKtx2(image_file)) return stated_color::OfKtx2(image_file);
  if (!LooksLikeTiff(image_file) && !LooksLikePsd(image_file)) return StatedColor{};
  GALLEY_ASSIGN(const EmbeddedProfile found,
                LooksLikeTiff(image_file) ? FindTiffProfile(image_file) : FindPsdProfile(image_file));
  return stated_color::FromProfile(found.profile, found.channels);
}

}  // namespace galley
