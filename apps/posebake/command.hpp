// What a subcommand declares. Only command_line.cpp knows the parser, which is slow to compile.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace posebake::cli {

inline constexpr const char* kSummary =
    "Turns tracked 3D joint positions into skeletal animation that is ready to use.";

enum ExitStatus : int { kDone = 0, kDifferent = 1, kFailed = 2 };
inline constexpr const char* kExitStatuses =
    "0 done; 1 a difference, or a failed file in a batch; 2 an error.";

struct Option {
  std::string names;  ///< "-o,--output", or "INPUT" for a positional argument. The last is its key.
  std::string value;  ///< What to call its value; empty for a flag.
  std::string help;
  bool required = false;
  bool repeats = false;
  std::vector<std::string> (*choices)() = nullptr;  ///< For a shell to offer, beside those in `value`.

  std::string key() const { return names.substr(names.rfind(',') + 1); }
  bool is_positional() const { return names.front() != '-'; }
};

/// What the user typed, by each option's key.
class Arguments {
 public:
  bool has(const std::string& key) const { return values.contains(key); }
  std::vector<std::string> all(const std::string& key) const {
    return has(key) ? values.at(key) : std::vector<std::string>();
  }
  std::string text(const std::string& key, const std::string& fallback = "") const {
    return has(key) ? values.at(key).back() : fallback;
  }
  /// Throws, naming the option, unless its value is a number within the range.
  double number(const std::string& key, double fallback, double least, double most) const;

  std::map<std::string, std::vector<std::string>> values;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;  ///< Each without the leading "posebake".
  ExitStatus (*run)(const Arguments&);
};

Command convert_command();
Command join_command();
Command batch_command();
Command info_command();
Command diff_command();
Command preview_command();
Command play_command();
Command record_command();
Command pipeline_command();

/// Every subcommand, each with the options that all of them have.
std::vector<Command> commands();

/// Parses `words`, which are UTF-8 and start after the program's name, and runs what they ask for.
ExitStatus run_command_line(std::vector<std::string> words);

}  // namespace posebake::cli
