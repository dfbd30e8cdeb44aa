#include "pack/output_check.h"

#include "base/try.h"
#include "formats/pak_names.h"
#include "outputs/output_file.h"
#include "runtime/pak_files.h"

namespace galley {
namespace {

std::string PurposeOf(const PakIdentity& identity) {
  return identity.IsPatch() ? "a patch for the group " + std::string(identity.Group())
                            : "a build's " + PakFileName(identity.Group(), identity.part);
}

}  // namespace

Status CheckMayReplace(const DiskPath& file, const PakIdentity& identity) {
  if (const Result<FileInfo> entry = StatFile(file, Links::kDoNotFollow); !entry)
    return entry.GetError().code == ErrorCode::kNotFound ? Status() : entry.GetError();
  const auto refuse = [&](const std::string& what) {
    return Error{ErrorCode::kExists,
                 file.Text() + " is " + what + ", so it is not replaced by " + PurposeOf(identity),
                 "give -o another name, or move that file away"};
  };
  const Result<FileInfo> target = StatFile(file);
  if (!target || target->type != FileType::kFile) return refuse("not a file");
  if (HasSidecar(file)) return refuse("a source with a sidecar");
  if (target->size == ByteSize{}) return {};

  GALLEY_ASSIGN(const auto opened, ReadableFile::Open(file));
  GALLEY_ASSIGN(const Bytes start, runtime::ReadPakStart(*opened));
  if (!AsText(start).starts_with(std::string_view(kPakTag.magic.data(), kPakTag.magic.size())))
    return refuse("not a galley pak");
  const Result<PakHeader> header = PakView::ReadHeader(start);
  if (!header)
    return header.GetError().code == ErrorCode::kUnsupported ? refuse("from a newer galley") : Status();
  const std::string purpose = PurposeOf(header->identity);
  return purpose == PurposeOf(identity) ? Status() : refuse(purpose);
}

}  // namespace galley
