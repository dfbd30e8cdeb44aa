#include "kinds/shader/writer.h"

#include <map>

namespace galley::shader {

Result<Bytes> WriteShader(ByteSpan variant_list, std::span<const Compiled* const> variants) {
  ByteWriter file;
  shader_layout::Header header{.stage = variants.front()->stage};
  file.Write(header);
  header.variant_list = AppendText(file, AsText(variant_list));
  for (std::size_t target = 0; target < shader_layout::kTargetCount; ++target)
    header.entry_points.at(target) = AppendText(file, variants.front()->entry_points.at(target) + '\0');

  std::map<std::string_view, ByteTable> code;
  std::map<std::string_view, std::uint32_t> reflection_index;
  std::vector<ByteTable> reflections;
  std::vector<shader_layout::Variant> records;
  for (const Compiled* variant : variants) {
    shader_layout::Variant& record = records.emplace_back();
    for (std::size_t target = 0; target < record.code.size(); ++target) {
      const auto [blob, is_new] = code.try_emplace(AsText(variant->code.at(target)));
      if (is_new) blob->second = AppendText(file, blob->first);
      record.code.at(target) = blob->second;
    }
    const auto [known, is_new] = reflection_index.emplace(AsText(variant->reflection), reflections.size());
    if (is_new) reflections.push_back(AppendText(file, known->first));
    record.reflection = known->second;
  }
  header.variants = AppendTable(file, records);
  header.reflections = AppendTable(file, reflections);
  return FinishFile(file, header);
}

}  // namespace galley::shader
