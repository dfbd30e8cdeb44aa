#include "kinds/shader/cook.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "kinds/shader/selection.h"
#include "kinds/shader/value_names.h"
#include "kinds/shader/variant_pragmas.h"
#include "kinds/shader/writer.h"

namespace galley::shader {
namespace {

constexpr std::size_t kVariantsInBatch = 8;
constexpr std::size_t kMostErrorsShown = 5;

/// Calls `work` for each index, and gives the error of the lowest that fails, whatever the order of work.
Status ForEachUntilError(CookContext& context, std::size_t count,
                         const std::function<Status(std::size_t)>& work) {
  std::vector<Status> outcomes(count);
  std::atomic<std::size_t> first_failed = count;
  context.ParallelFor(count, [&](std::size_t index) {
    if (index > first_failed || (outcomes[index] = work(index))) return;
    for (std::size_t known = first_failed;
         index < known && !first_failed.compare_exchange_weak(known, index);) {
    }
  });
  if (context.IsCancelled()) return Cancelled();
  return first_failed < count ? outcomes[first_failed] : Status();
}

class ShaderCook {
 public:
  ShaderCook(CookContext& context, const CanonicalShader& shader, const ShaderSettings& settings,
             std::vector<VariantKey> keys)
      : context_(context),
        shader_(shader),
        settings_(settings),
        table_(shader.variants),
        keys_(std::move(keys)),
        texts_(keys_.size()) {}

  Result<Bytes> Run() {
    GALLEY_TRY(ForEachUntilError(context_, (keys_.size() + kVariantsInBatch - 1) / kVariantsInBatch,
                                 [&](std::size_t batch) { return Preprocess(batch); }));

    std::map<Hash, Compiled> by_text;
    std::vector<std::size_t> distinct;
    std::vector<const Compiled*> variants;
    for (std::size_t variant = 0; variant < keys_.size(); ++variant) {
      const auto [entry, is_new] = by_text.try_emplace(texts_[variant].text);
      if (is_new) distinct.push_back(variant);
      variants.push_back(&entry->second);
    }
    std::atomic<std::size_t> done = 0;
    GALLEY_TRY(ForEachUntilError(context_, distinct.size(), [&](std::size_t index) {
      context_.SetProgress(static_cast<float>(done++) / static_cast<float>(distinct.size()));
      return Compile(distinct[index], by_text.at(texts_[distinct[index]].text));
    }));

    for (const std::size_t variant : distinct) ReportWarnings(variant, *variants[variant]);
    GALLEY_ASSIGN(const Bytes list, WithKeys(shader_.variants, keys_));
    return WriteShader(list, variants);
  }

 private:
  template <typename Answer>
  Result<Answer> Ask(ShaderTask::Type type, std::size_t first, std::size_t end) const {
    ShaderTask task{type, context_.Product(), settings_.options};
    for (std::size_t variant = first; variant < end; ++variant) {
      std::string& macros = task.preambles.emplace_back(settings_.macros + shader_.value_macros);
      for (std::uint32_t keyword = 0; keyword < table_.KeywordCount(); ++keyword)
        macros += fmt::format("#undef {0}\n#define {0} {1}\n", table_.Name(keyword),
                              MacroOf(table_, keyword, table_.Digit(keys_[variant], keyword)));
    }
    GALLEY_ASSIGN(const Bytes packed, context_.RunInWorker(kCompileTask, Pack(task)));
    return Unpacked<Answer>(packed);
  }

  template <typename Answer>
  static Result<Answer> Unpacked(ByteSpan packed) {
    std::optional<Answer> answer = Unpack<Answer>(packed);
    if (!answer)
      return Error{ErrorCode::kSystem, "the shader compiler's answer cannot be read",
                   "install galley and galley-worker from the same build"};
    return *std::move(answer);
  }

  Status Preprocess(std::size_t batch) {
    const std::size_t first = batch * kVariantsInBatch;
    const std::size_t end = std::min(keys_.size(), first + kVariantsInBatch);
    GALLEY_ASSIGN(auto answers, Ask<std::vector<Preprocessed>>(ShaderTask::Type::kPreprocess, first, end));
    for (std::size_t variant = first; variant < end; ++variant) {
      texts_[variant] = std::move(answers.at(variant - first));
      GALLEY_TRY(CheckNoErrors(texts_[variant].errors, variant));
    }
    return {};
  }

  Status Compile(std::size_t variant, Compiled& compiled) const {
    const std::vector<SourcePlace>& lines = texts_[variant].lines;
    const auto make = [&]() -> Result<Bytes> {
      GALLEY_ASSIGN(Compiled made, Ask<Compiled>(ShaderTask::Type::kCompile, variant, variant + 1));
      GALLEY_TRY(CheckNoErrors(made.errors, variant));
      // The same text may later lie on other lines, so a stored warning counts the lines of the text.
      for (CompilerMessage& warning : made.warnings) {
        const auto line = std::ranges::find(lines, warning.place);
        warning.place = {.line =
                             line == lines.end() ? 0 : static_cast<std::uint32_t>(line - lines.begin() + 1)};
      }
      return Pack(made);
    };
    GALLEY_ASSIGN(const Bytes packed,
                  context_.RunPart("shader_variant", Pack(texts_[variant].text, settings_.options), make));
    GALLEY_ASSIGN(compiled, Unpacked<Compiled>(packed));
    return {};
  }

  /// The first error has the line. Those after it often say more of the same mistake.
  Status CheckNoErrors(const std::vector<CompilerMessage>& errors, std::size_t variant) const {
    if (errors.empty()) return {};
    Error error = ErrorAt(shader_, errors.front().place, errors.front().text, errors.front().help);
    if (keys_[variant] != VariantKey::kDefault)
      error.message += " (in the variant " + TextOf(table_, keys_[variant]) + ')';
    for (std::size_t i = 1; i < std::min(errors.size(), kMostErrorsShown); ++i)
      error.message += "; then " + Placed(errors[i].place, errors[i].text);
    return error;
  }

  std::string Placed(SourcePlace place, const std::string& text) const {
    const Error placed = ErrorAt(shader_, place, text);
    return place.file == FileIndex::kSource && place.line > 0
               ? fmt::format("on line {}: {}", place.line, placed.message)
               : placed.message;
  }

  void ReportWarnings(std::size_t variant, const Compiled& compiled) const {
    for (const CompilerMessage& warning : compiled.warnings) {
      const SourcePlace place =
          warning.place.line > 0 ? texts_[variant].lines.at(warning.place.line - 1) : SourcePlace();
      context_.Warn(Placed(place, warning.text), warning.help);
    }
  }

  CookContext& context_;
  const CanonicalShader& shader_;
  const ShaderSettings& settings_;
  VariantTable table_;
  std::vector<VariantKey> keys_;
  std::vector<Preprocessed> texts_;
};

}  // namespace

Result<Bytes> CookShader(CookContext& context) {
  GALLEY_ASSIGN(const CanonicalShader shader, UnpackShader(context.Product()));
  GALLEY_ASSIGN(const ShaderSettings settings, ResolveSettings(context, shader));
  GALLEY_ASSIGN(std::vector<VariantKey> keys, SelectVariants(VariantTable(shader.variants), settings));
  return ShaderCook(context, shader, settings, std::move(keys)).Run();
}

}  // namespace galley::shader
