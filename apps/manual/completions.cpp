#include <fmt/format.h>

#include "manual.hpp"
#include "posebake/core/text.hpp"

namespace posebake::cli {
namespace {

/// What a shell can offer for an option's value.
struct Offer {
  explicit Offer(const Option& option) : files(option.is_positional()) {
    if (option.choices != nullptr) words = option.choices();
    for (const std::string_view part : split(option.value, '|')) {
      files |= part == "FILE";
      folders |= part == "DIR";
      if (!part.empty() && lowercase(part) == part) words.emplace_back(part);
    }
  }

  std::vector<std::string> words;
  bool files;
  bool folders = false;
};

std::string bash_cases(const Command& command) {
  std::vector<std::string> flags{"--help"};
  std::string cases;
  for (const Option& option : command.options) {
    if (option.is_positional()) continue;
    std::vector<std::string> names;
    for (const std::string_view name : split(option.names, ',')) names.emplace_back(name);
    flags.insert(flags.end(), names.begin(), names.end());
    if (option.value.empty()) continue;
    const Offer offer(option);
    const char* paths = offer.files ? "-f" : offer.folders ? "-d" : "";
    cases += fmt::format("        {}) words='{}' paths='{}' ;;\n", joined(names, " | "),
                         joined(offer.words, " "), paths);
  }
  return fmt::format(
      "    {})\n      case $previous in\n{}        *) if [[ $current == -* ]]; then words='{}'; else "
      "paths=-f; fi ;;\n"
      "      esac\n      ;;\n",
      command.name, cases, joined(flags, " "));
}

/// For the inside of a specification of _arguments in single quotes.
std::string zsh_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("[]:\\").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return escaped;
}

std::string zsh_action(const Offer& offer) {
  const std::string words = joined(offer.words, " ");
  if (offer.files && !words.empty()) return fmt::format("{{compadd -- {}; _files}}", words);
  if (offer.files || offer.folders) return offer.files ? "_files" : "_files -/";
  if (words.empty()) return " ";
  return fmt::format("{{compadd {}-- {}}}", words.ends_with('=') ? "-S \"\" " : "", words);
}

std::string zsh_case(const Command& command) {
  std::string text = fmt::format("    {})\n      _arguments -S '--help[List the options]'", command.name);
  for (const Option& option : command.options) {
    const char* repeats = option.repeats ? "*" : "";
    if (option.is_positional()) {
      text += fmt::format(" \\\n        '{}:{}:_files'", repeats, option.names);
      continue;
    }
    const std::string value =
        option.value.empty() ? "" : fmt::format(":{}:{}", zsh_text(option.value), zsh_action(Offer(option)));
    for (const std::string_view name : split(option.names, ','))
      text += fmt::format(" \\\n        '{}{}[{}]{}'", repeats, name, zsh_text(option.help), value);
  }
  return text + "\n      ;;\n";
}

}  // namespace

std::string bash_completion(const std::vector<Command>& all) {
  std::string names;
  std::string cases;
  for (const Command& command : all) {
    names += command.name + ' ';
    cases += bash_cases(command);
  }
  return fmt::format(R"script(# shellcheck shell=bash
_posebake() {{
  local current=$2 previous=$3 words='' paths=''
  [ "$COMP_CWORD" != 1 ] || words='{}--help --version'
  [ "$COMP_CWORD" = 1 ] || case ${{COMP_WORDS[1]}} in
{}  esac
  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$current"
    [ -z "$paths" ] || compgen "$paths" -- "$current"
  )
  [ -z "$paths" ] || compopt -o filenames 2>/dev/null
  [[ ${{COMPREPLY[0]-}} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}}
complete -F _posebake posebake
)script",
                     names, cases);
}

std::string zsh_completion(const std::vector<Command>& all) {
  std::string summaries;
  std::string cases;
  for (const Command& command : all) {
    summaries += fmt::format("      '{}:{}'\n", command.name, zsh_text(command.summary));
    cases += zsh_case(command);
  }
  return fmt::format(R"script(#compdef posebake
_posebake() {{
  if (( CURRENT == 2 )); then
    local -a subcommands=(
{}    )
    _describe subcommand subcommands
    return
  fi
  shift words
  (( CURRENT-- ))
  case $words[1] in
{}  esac
}}
_posebake "$@"
)script",
                     summaries, cases);
}

}  // namespace posebake::cli
