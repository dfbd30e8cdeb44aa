#include "cli/completions.h"

#include <algorithm>

namespace galley::cli {
namespace {

/// Returns an argument's last name, which for "-o,--output" is "--output".
std::string LongName(const Argument& argument) {
  return argument.names.substr(argument.names.rfind(',') + 1);
}

std::vector<std::string> Candidates(const std::vector<CommandSpec>& commands,
                                    const std::vector<std::string>& words) {
  const auto takes_value = [](const std::string& word) {
    return word == "-C" || word == "-j" || word == "--jobs";
  };
  const CommandSpec* command = nullptr;
  std::string previous;
  for (std::size_t at = 0; at + 1 < words.size(); previous = words[at++]) {
    const auto named = std::ranges::find(commands, words[at], &CommandSpec::name);
    if (command == nullptr && named != commands.end() && !takes_value(previous)) command = &*named;
  }
  if (takes_value(previous)) return {};

  std::vector<std::string> all = {"--help", "--jobs", "--json", "-C"};
  const bool is_flag = words.back().starts_with('-');
  if (command == nullptr && !is_flag) {
    all.resize(commands.size());
    std::ranges::transform(commands, all.begin(), &CommandSpec::name);
  }
  if (command == nullptr && is_flag) all.emplace_back("--version");
  if (command == nullptr) return all;
  std::vector<std::string> positional;
  for (const Argument& argument : command->arguments) {
    const std::string name = LongName(argument);
    const std::vector<std::string>& offered =
        argument.choices.empty() ? argument.suggestions : argument.choices;
    if (name == previous && !is_flag && !std::holds_alternative<bool*>(argument.target)) return offered;
    if (!name.starts_with('-')) {
      positional.insert(positional.end(), offered.begin(), offered.end());
    } else if (words.back().starts_with(name + '=')) {
      for (const std::string& choice : offered) all.push_back((name + '=').append(choice));
    } else {
      all.push_back(name);
    }
  }
  return is_flag ? all : positional;
}

}  // namespace

std::vector<std::string> Completions(const std::vector<CommandSpec>& commands,
                                     const std::vector<std::string>& words) {
  if (words.empty()) return {};
  std::vector<std::string> offers = Candidates(commands, words);
  std::erase_if(offers, [&](const std::string& each) { return !each.starts_with(words.back()); });
  std::ranges::sort(offers);
  return offers;
}

}  // namespace galley::cli
