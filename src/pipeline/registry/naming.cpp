#include "pipeline/registry/naming.h"

namespace galley {
namespace {

/// A version 8 UUID (RFC 9562) from XXH3-128 of the parent's 16 bytes and then `text`.
AssetId Derive(AssetId parent, std::string_view text) {
  AssetId id{Hash::Of(std::string(AsText(parent.bytes)).append(text)).bytes};
  id.bytes[6] = (id.bytes[6] & 0x0fU) | 0x80U;
  id.bytes[8] = (id.bytes[8] & 0x3fU) | 0x80U;
  return id;
}

}  // namespace

AssetId DeriveSourceId(AssetId id_namespace, const VirtualPath& path, const Hash& content,
                       std::uint32_t attempt) {
  // No path holds a zero byte, so what follows it cannot pass for part of another path.
  return Derive(id_namespace, (path.Text() + '\0').append(AsText(content.bytes)) + std::to_string(attempt));
}

AssetId DeriveSubAssetId(AssetId source, const Kind& kind, std::string_view name) {
  return Derive(source, ('#' + kind.Name() + '/').append(name));
}

AssetId IdOfDraft(AssetId source, const SidecarChoices& choices, const AssetDraft& draft,
                  std::string_view variant) {
  std::string_view origin = draft.name;
  for (const SidecarChoices::Rename& rename : choices.renames) {
    if (!draft.name.empty() && rename.now.ends_with(draft.name) &&
        rename.now == draft.kind.Name() + '/' + draft.name)
      origin = rename.was;
  }
  const std::string name = SubName(origin, variant);
  return name.empty() ? source : DeriveSubAssetId(source, draft.kind, name);
}

std::string SubName(std::string_view origin, std::string_view variant) {
  return std::string(origin).append(origin.empty() || variant.empty() ? "" : "@").append(variant);
}

std::string FullName(std::string_view source_name, const AssetRecord& asset) {
  const std::string sub_name = SubName(asset.origin, asset.variant);
  if (sub_name.empty()) return std::string(source_name);
  return std::string(source_name) + '#' + asset.kind.Name() + '/' + sub_name;
}

std::string Describe(const Kind& kind, std::string_view sub_name) {
  return sub_name.empty() ? kind.Name() : (kind.Name() + " \"").append(sub_name) + '"';
}

}  // namespace galley
