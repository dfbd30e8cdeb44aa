// Packs the public types of the step interfaces. See base/serial.h.
#pragma once

#include "base/serial.h"
#include "galley/diagnostic.h"
#include "galley/importer.h"

namespace galley {

void VisitValue(Packer& packer, const SettingValue& value);
void VisitValue(Unpacker& unpacker, SettingValue& value);

// A template, or every number would convert to a SettingValue and seem to have fields.
void Fields(auto& visit, Is<SettingValue> auto& value) {
  VisitValue(visit, value);
}

void Fields(Packer& packer, const Settings& settings);
void Fields(Unpacker& unpacker, Settings& settings);
void Fields(Packer& packer, const Kind& kind);
void Fields(Unpacker& unpacker, Kind& kind);

void Fields(auto& visit, Is<Error> auto& error) {
  visit(error.code, error.message, error.help, error.line);
}

void Fields(auto& visit, Is<Diagnostic> auto& diagnostic) {
  visit(diagnostic.severity, diagnostic.path, diagnostic.line, diagnostic.message, diagnostic.help);
}

void Fields(auto& visit, Is<Reference> auto& reference) {
  visit(reference.kind, reference.path, reference.name, reference.search, reference.request, reference.id,
        reference.use, reference.passes_requests, reference.line, reference.help);
}

void Fields(auto& visit, Is<ImportedAsset> auto& asset) {
  visit(asset.kind, asset.name, asset.product, asset.product_is_source, asset.references, asset.cook_memory);
}

}  // namespace galley
