#include <CLI/CLI.hpp>
#include <algorithm>

#include "command.hpp"
#include "console.hpp"
#include "posebake/core/built_in.hpp"
#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/read_log.hpp"

namespace posebake::cli {
namespace {

std::string examples_text(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const std::string& example : examples) text.append("\n  posebake ").append(example);
  return text;
}

void declare(CLI::App& app, const Command& command) {
  CLI::App* sub = app.add_subcommand(command.name, command.summary);
  sub->footer(examples_text(command.examples));
  for (const Option& option : command.options) {
    if (option.value.empty() && !option.is_positional()) {
      sub->add_flag(option.names)->description(option.help);
      continue;
    }
    CLI::Option* added = sub->add_option(option.names)->description(option.help)->type_name(option.value);
    added->required(option.required);
    if (option.repeats && option.is_positional()) added->expected(1, -1)->allow_extra_args();
    if (!option.is_positional()) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

ExitStatus run(const Command& command, const CLI::App& parsed) {
  Arguments arguments;
  for (const Option& option : command.options) {
    const CLI::Option* given = parsed.get_option(option.key());
    if (given->count() > 0) arguments.values[option.key()] = given->results();
  }
  set_verbosity(arguments.has("--quiet")     ? Verbosity::Quiet
                : arguments.has("--verbose") ? Verbosity::Verbose
                                             : Verbosity::Normal);
  const ThreadBudget threads(static_cast<int>(arguments.number("--threads", 0, 0, kMaxThreads)));
  const ReadLog inputs;
  return command.run(arguments);
}

}  // namespace

ExitStatus run_command_line(std::vector<std::string> words) {
  const std::vector<Command> all = commands();
  CLI::App app(kSummary, "posebake");
  app.allow_windows_style_options(false);  // "/out" is a path there too.
  app.set_version_flag("--version", fmt::format("posebake {}", version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  std::vector<std::string> examples;
  std::vector<std::string> names;
  for (const Command& command : all) {
    declare(app, command);
    examples.push_back(command.examples.front());
    names.push_back(command.name);
  }
  app.footer(fmt::format("{}\n\nExit status: {}", examples_text(examples), kExitStatuses));

  const bool known = !words.empty() && std::ranges::find(names, words.front()) != names.end();
  if (!words.empty() && !known && !words.front().starts_with('-')) {
    fail("unknown subcommand {}; use {}", quote(words.front()), joined(names));
  }
  const std::string help = known ? fmt::format("posebake {} --help", words.front()) : "posebake --help";
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return kDone;
  } catch (const CLI::ParseError& error) {
    fail("{}; see {}", error.what(), help);
  }
  for (const Command& command : all) {
    if (app.got_subcommand(command.name)) return run(command, *app.get_subcommand(command.name));
  }
  fail("name a subcommand ({}); see {}", joined(names), help);
}

}  // namespace posebake::cli
