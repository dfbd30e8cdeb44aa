// A context for decoding a picture that is not the subject of the job.
#pragma once

#include <string>

#include "steps/forwarding_import.h"

namespace galley {

/// Lends a decoder the job's limits, threads and workers. What the decoder reports is passed on after the
/// picture's name if one is given, and is otherwise dropped.
class SideDecoding final : public ForwardingImport {
 public:
  explicit SideDecoding(JobContext& job, std::string_view name = {})
      : ForwardingImport(job), prefix_(name.empty() ? "" : '"' + std::string(name) + "\": ") {}

  void Warn(std::string message, std::string help) override {
    if (!prefix_.empty()) ForwardingImport::Warn(prefix_ + message, std::move(help));
  }
  void Note(std::string message, std::string help) override {
    if (!prefix_.empty()) ForwardingImport::Note(prefix_ + message, std::move(help));
  }
  void Add(ImportedAsset /*asset*/) override {}
  ByteSpan Source() const override { return {}; }
  std::string_view Extension() const override { return {}; }
  Result<ByteSpan> Read(std::string_view /*path*/, PathSearch /*search*/) override {
    return Unsupported("an image cannot name another file");
  }

 private:
  std::string prefix_;
};

}  // namespace galley
