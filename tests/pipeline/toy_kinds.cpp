#include "pipeline/toy_kinds.h"

#include <sstream>

#include "base/try.h"
#include "support/results.h"

namespace galley::test {
namespace {

Bytes ToBytes(std::string_view text) {
  return {text.begin(), text.end()};
}

class ToyImporter final : public Importer {
 public:
  ToyImporter(std::string kind, ToyBench& bench) : kind_(std::move(kind)), bench_(bench) {}

  StepInfo Info() const override { return {.name = kind_, .uses_requests = kind_ == "toy"}; }
  bool CanImport(std::string_view extension) const override { return extension == kind_; }

  Status Import(ImportContext& context) const override {
    bench_.NoteImport(AsText(context.Source()));
    ImportedAsset main{.kind = Kind(kind_)};
    std::istringstream lines{std::string(AsText(context.Source()))};
    for (std::string line; std::getline(lines, line);) {
      if (line == "worker") {
        GALLEY_TRY(context.RunInWorker({"unruly"}, {}, &context));
        return {};
      }
      GALLEY_TRY(Obey(line, context, main));
    }
    context.Add(std::move(main));
    return {};
  }

 private:
  static Status Obey(const std::string& line, ImportContext& context, ImportedAsset& main) {
    if (line == "fail") return Invalid("was told to fail", "do not tell it to");
    std::string verb;
    std::string first;
    std::string second;
    std::istringstream(line) >> verb >> first >> second;
    if (verb == "read") {
      GALLEY_ASSIGN(const ByteSpan bytes, context.Read(first, PathSearch::kRelative));
      main.product.insert(main.product.end(), bytes.begin(), bytes.end());
    } else if (verb == "use") {
      GALLEY_ASSIGN(main.references.emplace_back(), Reference::Parse(Kind("toy"), first));
    } else if (verb == "paint") {
      GALLEY_ASSIGN(main.references.emplace_back(), Reference::Parse(Kind("paint"), first));
      main.references.back().request.Set("tint", second);
    } else if (verb == "coat") {
      main.references.push_back({.kind = Kind("paint"), .path = first, .passes_requests = true});
    } else if (verb == "cast") {
      const Reference mould{.kind = Kind("toy"),
                            .path = first,
                            .request = {{{"tint", "cast"}}},
                            .use = ReferenceUse::kCookOnly};
      context.Add({.kind = Kind("cast"), .name = "cast", .references = {mould}});
      main.references.push_back({.kind = Kind("cast"), .name = "cast"});
    } else if (verb == "shade") {
      context.Add({.kind = Kind("paint"), .name = first, .product = ToBytes(first)});
    } else if (verb == "part") {
      context.Add({.kind = Kind("toy"), .name = first, .product = ToBytes(first)});
      main.references.push_back({.kind = Kind("toy"), .name = first});
    } else if (verb == "say") {
      context.Log(first);
      context.SetProgress(0.5F);
    } else if (verb == "warn") {
      context.Warn(first, "");
    } else {
      main.product.insert(main.product.end(), line.begin(), line.end());
    }
    return {};
  }

  std::string kind_;
  ToyBench& bench_;
};

class ToyCooker : public Cooker {
 public:
  explicit ToyCooker(ToyBench& toy_bench) : bench(toy_bench) {}

  StepInfo Info() const override {
    return {.name = "toy", .settings = {{.name = "flavour"}, {.name = "spare"}}};
  }

  std::string SetOf(std::string_view source) const override {
    const std::string_view name = source.substr(source.rfind('/') + 1);
    return name.find('~') == std::string_view::npos ? "" : std::string(name.substr(0, name.find('~')));
  }

  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override {
    CookPlan plan{.settings = input.chosen};
    if (auto spare = plan.settings.values.extract("spare"))
      plan.spare_settings.values.insert(std::move(spare));
    for (const std::string& other : input.set) plan.settings.Set(other, other);
    return std::vector{plan};
  }

  /// The product, then each setting's value.
  Result<Bytes> Cook(CookContext& context) const override {
    std::string text(AsText(context.Product()));
    bench.NoteCook(text);
    if (text.find("hold") != std::string::npos) bench.PassGate(context);
    if (text.find("fail to cook") != std::string::npos) return Invalid("was told not to cook");
    if (text.starts_with("ask"))
      text += '+' + context.GetSpareSettings().Get<std::string>("spare").value_or("");
    for (const auto& [name, value] : context.GetSettings().values) text += '+' + std::get<std::string>(value);
    return ToBytes(text);
  }

 protected:
  ToyBench& bench;
};

class CastCooker final : public ToyCooker {
 public:
  using ToyCooker::ToyCooker;

  StepInfo Info() const override { return {.name = "cast", .input_kinds = {Kind("toy")}}; }

  Result<Bytes> Cook(CookContext& context) const override {
    std::string text;
    for (const CookInput& input : context.Inputs().subspan(1))
      text.append("<").append(AsText(input.product)).append(">");
    bench.NoteCook(text);
    if (text.find("stall") != std::string::npos) bench.PassGate(context);
    return ToBytes(text);
  }
};

class PaintCooker final : public ToyCooker {
 public:
  using ToyCooker::ToyCooker;

  StepInfo Info() const override {
    return {.name = "paint", .version = bench.paint_version, .uses_requests = true};
  }

  /// The first tint is the paint's own, and each other is a variant.
  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override {
    std::vector<CookPlan> plans = {{.settings = input.requests.empty() ? Settings{} : input.requests[0]}};
    for (std::size_t i = 1; i < input.requests.size(); ++i)
      plans.push_back({input.requests[i].Get<std::string>("tint").value(), input.requests[i], {i}});
    return plans;
  }

  std::optional<Placeholder> MakePlaceholder(const Settings& /*request*/) const override {
    return Placeholder{"primer", ToBytes("primer")};
  }
};

void MakeToys(ToyBench& bench, const auto& take_importer, const auto& take_cooker) {
  take_importer(std::make_unique<ToyImporter>("toy", bench));
  take_importer(std::make_unique<ToyImporter>("paint", bench));
  take_cooker(std::make_unique<ToyCooker>(bench));
  take_cooker(std::make_unique<CastCooker>(bench));
  take_cooker(std::make_unique<PaintCooker>(bench));
}

}  // namespace

void ToyBench::NoteImport(std::string_view source) {
  const std::lock_guard lock(mutex_);
  imports_.emplace_back(source);
}

void ToyBench::NoteCook(std::string_view product) {
  const std::lock_guard lock(mutex_);
  cooks_.emplace_back(product);
}

std::vector<std::string> ToyBench::TakeImports() {
  const std::lock_guard lock(mutex_);
  return std::exchange(imports_, {});
}

std::vector<std::string> ToyBench::TakeCooks() {
  const std::lock_guard lock(mutex_);
  return std::exchange(cooks_, {});
}

void ToyBench::ShutGate() {
  const std::lock_guard lock(mutex_);
  shut_ = true;
}

void ToyBench::OpenGate() {
  const std::lock_guard lock(mutex_);
  shut_ = false;
  opened_.notify_all();
}

void ToyBench::PassGate(const JobContext& context) {
  std::unique_lock lock(mutex_);
  ++held_;
  while (shut_ && !context.IsCancelled()) opened_.wait_for(lock, std::chrono::milliseconds(1));
  --held_;
}

bool ToyBench::IsAnyoneHeld() {
  const std::lock_guard lock(mutex_);
  return held_ > 0;
}

void RegisterToys(ImportCoordinator& coordinator, ToyBench& bench) {
  MakeToys(
      bench, [&](std::unique_ptr<Importer> step) { Ok(coordinator.RegisterImporter(std::move(step))); },
      [&](std::unique_ptr<Cooker> step) { Ok(coordinator.RegisterCooker(std::move(step))); });
}

void AddToys(StepTable& steps, ToyBench& bench) {
  MakeToys(
      bench, [&](std::unique_ptr<Importer> step) { Ok(steps.Add({.importers = {std::move(step)}})); },
      [&](std::unique_ptr<Cooker> step) { Ok(steps.Add({.cooker = std::move(step)})); });
}

}  // namespace galley::test
