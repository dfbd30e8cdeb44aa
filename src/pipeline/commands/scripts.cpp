#include "pipeline/commands/scripts.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "base/text.h"
#include "platform/program.h"
#include "platform/system.h"
#include "vfs/mount.h"

namespace galley {
namespace {

bool IsPlainFile(const DiskPath& path) {
  const Result<FileInfo> info = StatFile(path);
  return info && info->type == FileType::kFile;
}

bool IsScriptFile(const DiskPath& path) {
  if (!IsPlainFile(path)) return false;
  if (IsCodeName(path.Name())) return true;
  const Result<Bytes> start = MountFolder(path.Parent())->ReadStart(VirtualPath().Child(path.Name()), {2});
  return start && AsText(*start) == "#!";
}

/// The programs in these folders have nothing to do with each other.
bool IsSystemProgramFolder(const DiskPath& folder) {
  constexpr std::array<std::string_view, 4> kFolders = {"/bin", "/sbin", "/usr/bin", "/usr/sbin"};
  return std::ranges::count(kFolders, folder.Text()) > 0;
}

/// "tools/convert" for `python -m tools.convert`. Nothing if the command has no such option.
std::optional<std::string> PythonModulePath(const std::vector<std::string>& run) {
  for (std::size_t i = 1; i < run.size(); ++i) {
    if (!run[i].starts_with("-m")) continue;
    std::string name = run[i] == "-m" && i + 1 < run.size() ? run[i + 1] : run[i].substr(2);
    std::ranges::replace(name, '.', '/');
    return name;
  }
  return std::nullopt;
}

/// The folders of PYTHONPATH, which the command may set for itself, as in `env PYTHONPATH=lib python3`.
std::vector<DiskPath> PythonPath(const std::vector<std::string>& run, const DiskPath& root) {
  constexpr std::string_view kAssignment = "PYTHONPATH=";
  std::string list = EnvironmentVariable("PYTHONPATH").value_or("");
  for (const std::string& argument : run) {
    if (argument.starts_with(kAssignment)) list = argument.substr(kAssignment.size());
  }
  std::vector<DiskPath> folders;
  for (std::size_t at = 0, end = 0; at < list.size(); at = end + 1) {
    end = std::min(list.find(kIsWindows ? ';' : ':', at), list.size());
    folders.push_back(FromRoot(root, list.substr(at, end - at)));
  }
  return folders;
}

class ScriptFinder {
 public:
  ScriptFinder(const CommandConfig& command, const DiskPath& root) : command_(command), root_(root) {
    assert(!command.run.empty());
  }

  CommandScripts Run() && {
    AddArguments();
    if (found_.scripts.empty()) AddPythonModule();
    AddProgram();
    return std::move(found_);
  }

 private:
  void AddArguments() {
    for (const std::string& argument : FileArguments(command_)) {
      if (argument == command_.run.front()) continue;
      const DiskPath path = FromRoot(root_, argument);
      // Python runs a folder by its __main__.py.
      for (const DiskPath& candidate : {path, path / "__main__.py"}) {
        if (IsScriptFile(candidate)) AddScript(candidate);
      }
    }
  }

  void AddPythonModule() {
    const std::optional<std::string> module = PythonModulePath(command_.run);
    if (!module) return;
    std::vector<DiskPath> bases = PythonPath(command_.run, root_);
    bases.insert(bases.begin(), root_);
    for (const DiskPath& base : bases) {
      for (const DiskPath& candidate : {base / *module / "__main__.py", base / (*module + ".py")}) {
        if (!IsPlainFile(candidate)) continue;
        AddScript(candidate);
        // The module's imports start from the folder in which it was found.
        return AddFolder(base);
      }
    }
  }

  /// A program that is given a script is usually its interpreter. It counts as well only if it is a script of
  /// the project's. A compiled program counts only if it is the project's, for the libraries beside it.
  void AddProgram() {
    const std::string& name = command_.run.front();
    const bool is_path = name.find_first_of("/\\") != std::string::npos;
    const std::optional<DiskPath> program = is_path ? ProgramAt(FromRoot(root_, name)) : FindOnPath(name);
    if (!program) return;
    const bool is_projects = is_path && !DiskPath(name).IsAbsolute();
    const bool is_alone = found_.scripts.empty();
    if (IsScriptFile(*program) ? is_projects || is_alone : is_projects && is_alone) AddScript(*program);
  }

  /// For a script that is a link, Python looks beside the target, and a shell script looks beside the link.
  void AddScript(const DiskPath& script) {
    const Result<DiskPath> real = RealPath(script);
    if (!real) return;
    found_.scripts.push_back(*real);
    AddFolder(real->Parent());
    AddFolder(script.Parent());
  }

  void AddFolder(const DiskPath& folder) {
    const Result<DiskPath> real = RealPath(folder);
    if (real && !IsSystemProgramFolder(*real) && std::ranges::count(found_.folders, *real) == 0)
      found_.folders.push_back(*real);
  }

  const CommandConfig& command_;
  const DiskPath& root_;
  CommandScripts found_;
};

}  // namespace

DiskPath FromRoot(const DiskPath& root, const std::string& path) {
  return DiskPath(path).IsAbsolute() ? DiskPath(path) : root / path;
}

std::vector<std::string> FileArguments(const CommandConfig& command) {
  std::vector<std::string> paths;
  for (const std::string& argument : command.run) {
    const bool is_option = argument.starts_with('-');
    const std::string path = is_option ? argument.substr(argument.find('=') + 1) : argument;
    if (!path.starts_with('-') && !path.empty() && path.find_first_of("{\n") == std::string::npos)
      paths.push_back(path);
  }
  return paths;
}

bool IsCodeName(std::string_view name) {
  static constexpr auto kExtensions = std::to_array<std::string_view>(
      {"awk",    "bash", "bat", "cjs", "cmd", "csx", "dll",  "dylib", "fish", "fsx", "gd",
       "groovy", "jar",  "jl",  "jq",  "js",  "jsx", "kts",  "lua",   "mel",  "mjs", "ms",
       "mts",    "node", "php", "pl",  "pm",  "ps1", "psm1", "py",    "pyd",  "pyw", "pyz",
       "r",      "rb",   "scm", "sed", "sh",  "so",  "tcl",  "ts",    "wasm", "zsh"});
  const std::size_t dot = name.rfind('.');
  return dot != std::string_view::npos &&
         std::ranges::count(kExtensions, AsciiLower(name.substr(dot + 1))) > 0;
}

CommandScripts FindScripts(const CommandConfig& command, const DiskPath& root) {
  return ScriptFinder(command, root).Run();
}

}  // namespace galley
