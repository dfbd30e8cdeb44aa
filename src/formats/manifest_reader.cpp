#include <algorithm>
#include <cassert>

#include "base/byte_io.h"
#include "base/even_search.h"
#include "base/try.h"
#include "formats/manifest.h"

namespace galley {
namespace {

bool Fits(ManifestRun run, std::size_t table_size) {
  return InBounds(run.first, run.count, table_size);
}

Error Damaged(const std::string& how) {
  return Invalid("the manifest is " + how, "cook the project again");
}

}  // namespace

bool AreValidSlices(std::span<const ManifestSlice> slices, ByteSize size) {
  ByteSize end;
  for (const ManifestSlice& slice : slices) {
    if (slice.info.end <= end) return false;
    end = slice.info.end;
  }
  return slices.empty() || (slices.size() <= kMaxSlices && end == size);
}

Result<ManifestView> ManifestView::Open(ByteSpan bytes) {
  GALLEY_TRY(CheckFormatTag(bytes, kManifestTag, sizeof(ManifestHeader), "manifest"));
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(ManifestRow) != 0) {
    return Invalid("the manifest is not aligned to 8 bytes in memory");
  }
  ByteReader reader(bytes);
  ManifestView view;
  view.header_ = reader.Read<ManifestHeader>();
  view.rows_ = reader.TakeTable<ManifestRow>(view.header_.asset_count);
  view.names_ = reader.TakeTable<ManifestName>(view.header_.name_count);
  view.slices_ = reader.TakeTable<ManifestSlice>(view.header_.slice_count);
  view.aliases_ = reader.TakeTable<AssetName>(view.header_.alias_count);
  view.dependencies_ = reader.TakeTable<AssetId>(view.header_.dependency_count);
  view.removals_ = reader.TakeTable<AssetId>(view.header_.removal_count);
  view.notes_ = reader.TakeTable<ManifestNote>(view.header_.note_count);
  view.text_ = AsText(reader.Take(view.header_.text_size));
  if (reader.Failed()) return Damaged("cut short");
  if (Hash::Of(bytes.subspan(kManifestChecksumEnd)) != view.header_.checksum)
    return Damaged("damaged: its checksum is wrong");

  const bool rows_fit = std::all_of(view.rows_.begin(), view.rows_.end(), [&](const ManifestRow& row) {
    return Fits(row.name, view.text_.size()) && Fits(row.kind, view.text_.size()) &&
           Fits(row.source, view.text_.size()) && Fits(row.aliases, view.aliases_.size()) &&
           Fits(row.dependencies, view.dependencies_.size()) && row.standing <= Standing::kRetained &&
           row.note <= view.notes_.size() && row.on_demand_count <= row.dependencies.count &&
           Fits(row.slices, view.slices_.size()) &&
           AreValidSlices(view.slices_.subspan(row.slices.first, row.slices.count), {row.size});
  });
  const bool names_fit = std::all_of(view.names_.begin(), view.names_.end(),
                                     [&](const ManifestName& name) { return name.row < view.rows_.size(); });
  const bool notes_fit = std::ranges::all_of(view.notes_, [&](const ManifestNote& note) {
    return Fits(note.summary, view.text_.size()) && Fits(note.failure, view.text_.size());
  });
  if (!rows_fit || !names_fit || !notes_fit) return Damaged("damaged: an entry points outside it");
  return view;
}

ManifestAsset ManifestView::At(std::size_t row) const {
  assert(row < Count());
  const ManifestRow& found = rows_[row];
  const auto text = [&](ManifestRun run) { return text_.substr(run.first, run.count); };
  const ManifestNote note = found.note > 0 ? notes_[found.note - 1] : ManifestNote();
  return {.id = found.id,
          .name = text(found.name),
          .kind = text(found.kind),
          .source = text(found.source),
          .source_fingerprint = found.source_fingerprint,
          .importer_version = found.importer_version,
          .output = found.output,
          .size = {found.size},
          .standing = found.standing,
          .aliases = aliases_.subspan(found.aliases.first, found.aliases.count),
          .dependencies = dependencies_.subspan(found.dependencies.first, found.dependencies.count),
          .slices = slices_.subspan(found.slices.first, found.slices.count),
          .inputs = found.inputs,
          .on_demand_count = found.on_demand_count,
          .summary = AsBytes(text(note.summary)),
          .failure = text(note.failure)};
}

std::optional<ManifestAsset> ManifestView::Find(AssetId id) const {
  const ManifestRow* found = FindEven(rows_, &ManifestRow::id, id);
  if (found == nullptr) return std::nullopt;
  return At(static_cast<std::size_t>(found - rows_.data()));
}

std::optional<ManifestAsset> ManifestView::Find(AssetName name) const {
  const std::size_t found =
      EvenLowerBound(names_, name.hash, [](const ManifestName& entry) { return entry.name.hash; });
  if (found == names_.size() || names_[found].name != name) return std::nullopt;
  return At(static_cast<std::size_t>(names_[found].row));
}

bool ManifestView::Removes(AssetId id) const {
  return std::binary_search(removals_.begin(), removals_.end(), id);
}

std::optional<ManifestAsset> OverlaidManifest::Find(AssetId id) const {
  if (auto asset = overlay.Find(id)) return asset;
  return overlay.Removes(id) ? std::nullopt : base.Find(id);
}

std::optional<ManifestAsset> OverlaidManifest::Find(AssetName name) const {
  if (auto asset = overlay.Find(name)) return asset;
  const auto asset = base.Find(name);
  return asset && !Hides(asset->id) ? asset : std::nullopt;
}

}  // namespace galley
