#include "pipeline/commands/script_digest.h"

#include <algorithm>

#include "base/serial.h"
#include "pipeline/files/spelling.h"

namespace galley {
namespace {

/// A file that is an input, or that becomes one if code names it.
struct ScriptCandidate {
  DiskPath path;
  std::string name;  ///< Its path from the script's folder.
};

bool IsFileNameLetter(char letter) {
  constexpr std::string_view kSeparators = "\"'`/\\()[]{}<>,;:=*?|&$";
  return static_cast<unsigned char>(letter) > ' ' && kSeparators.find(letter) == std::string_view::npos;
}

/// Calls `visit` for each piece of `text` that has only letters for which `belongs` is true.
void ForEachRun(std::string_view text, const auto& belongs, const auto& visit) {
  for (auto at = text.begin(); at != text.end();) {
    const auto end = std::find_if_not(at, text.end(), belongs);
    if (end != at) visit(std::string_view(at, end));
    at = std::find_if(end, text.end(), belongs);
  }
}

}  // namespace

std::map<std::vector<std::string>, Hash> ScriptDigester::Digests(ScriptFileTable& table) {
  std::map<std::vector<std::string>, CommandScripts> found;
  std::set<std::string> all_scripts;
  for (const CommandConfig& command : commands_) {
    const CommandScripts& own = found[command.run] = FindScripts(command, root_);
    for (const DiskPath& script : own.scripts) all_scripts.insert(script.Text());
  }
  std::map<std::vector<std::string>, Hash> digests;
  table.BeginPass();
  for (const auto& [run, own] : found) digests[run] = DigestOf(own, all_scripts, table);
  table.EndPass();
  return digests;
}

/// Several commands often keep their scripts in one folder, and an edit to one script should not run the
/// others' long conversions again. So another command's script counts only if this command's code names it.
/// Two kinds of file thus wait to be named: those scripts, by their stems, and the data in shared folders.
Hash ScriptDigester::DigestOf(const CommandScripts& own, const std::set<std::string>& all_scripts,
                              ScriptFileTable& table) {
  std::vector<ScriptCandidate> inputs;
  std::multimap<std::string, ScriptCandidate, std::less<>> other_scripts;
  std::vector<ScriptFolder> shared;
  for (const DiskPath& start : own.folders) {
    for (ScriptFolder& folder : walker_.Walk(start)) {
      const auto add = [&](const std::string& name) {
        ScriptCandidate file{folder.path / name, folder.relative + name};
        const bool is_others =
            all_scripts.contains(file.path.Text()) && std::ranges::count(own.scripts, file.path) == 0;
        is_others ? (void)other_scripts.emplace(name.substr(0, name.rfind('.')), std::move(file))
                  : inputs.push_back(std::move(file));
      };
      std::ranges::for_each(folder.listing->code, add);
      folder.is_shared ? shared.push_back(std::move(folder))
                       : (void)std::ranges::for_each(folder.listing->others, add);
    }
  }

  std::set<std::pair<std::string, Hash>> hashes;
  std::set<std::string_view> words;
  const auto take = [&](const ScriptCandidate& file) {
    const std::optional<Hash> content = table.InputHash(file.path);
    if (content) hashes.emplace(Composed(file.name), *content);
    return content;
  };
  // A script with no extension is not listed as code in a shared folder.
  for (const DiskPath& script : own.scripts) inputs.push_back({script, std::string(script.Name())});
  while (!inputs.empty()) {
    const ScriptCandidate file = std::move(inputs.back());
    inputs.pop_back();
    const std::optional<Hash> content = take(file);
    const bool is_code = IsCodeName(file.name) || all_scripts.contains(file.path.Text());
    if (!content || !is_code || (shared.empty() && other_scripts.empty())) continue;
    for (const std::string& word : WordsIn(file.path, *content)) {
      if (!shared.empty() && word.find('.') != std::string::npos) words.insert(word);
      while (auto named = other_scripts.extract(word)) inputs.push_back(std::move(named.mapped()));
    }
  }
  for (const ScriptFolder& folder : shared) {
    for (const std::string& name : folder.listing->others) {
      if (words.contains(name)) take({folder.path / name, folder.relative + name});
    }
  }

  if (hashes.empty()) return {};
  Packer packer;
  for (const auto& [name, content] : hashes) packer(name, content);
  return Hash::Of(packer.Writer().Take());
}

const ScriptDigester::Words& ScriptDigester::WordsIn(const DiskPath& file, const Hash& content) {
  auto& [read_from, words] = words_[file.Text()];
  if (std::exchange(read_from, content) == content) return words;
  words.clear();
  const Result<FileContent> code = ReadFile(file);
  // A compiled library has zero bytes, and would give a great many words that mean nothing.
  if (!code || std::ranges::find(code->bytes, 0) != code->bytes.end()) return words;
  const auto keep = [&found = words](std::string_view word) { found.emplace(word); };
  ForEachRun(AsText(code->bytes), IsFileNameLetter, [&](std::string_view word) {
    keep(word);
    // `import tools.export` names the module "export".
    ForEachRun(
        word, [](char letter) { return letter != '.'; }, keep);
  });
  return words;
}

}  // namespace galley
