#include "steps/packing.h"

namespace galley {

void VisitValue(Packer& packer, const SettingValue& value) {
  packer(static_cast<std::uint8_t>(value.index()));
  std::visit([&](const auto& plain) { packer(plain); }, value);
}

void VisitValue(Unpacker& unpacker, SettingValue& value) {
  switch (unpacker.Reader().Read<std::uint8_t>()) {
    case 0:
      return unpacker(value.emplace<0>());
    case 1:
      return unpacker(value.emplace<1>());
    case 2:
      return unpacker(value.emplace<2>());
    case 3:
      return unpacker(value.emplace<3>());
    case 4:
      return unpacker(value.emplace<4>());
    default:
      return unpacker.Reader().Fail();
  }
}

void Fields(Packer& packer, const Settings& settings) {
  packer.Writer().WriteVarint(settings.values.size());
  for (const auto& [name, value] : settings.values) packer(name, value);
}

void Fields(Unpacker& unpacker, Settings& settings) {
  for (std::uint64_t left = unpacker.Reader().ReadVarint(); left > 0 && !unpacker.Reader().Failed(); --left) {
    std::string name;
    unpacker(name);
    unpacker(settings.values[std::move(name)]);
  }
}

void Fields(Packer& packer, const Kind& kind) {
  packer(kind.Name());
}

void Fields(Unpacker& unpacker, Kind& kind) {
  std::string name;
  unpacker(name);
  kind = Kind(name);
}

}  // namespace galley
