#include <fmt/format.h>

#include <algorithm>

#include "manual.hpp"
#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"

namespace posebake::cli {
namespace {

/// Escaped for roff, so that what is copied from the page works in a shell.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    escaped += c == '-'    ? "\\-"
               : c == '\\' ? "\\e"
               : c == '\'' ? "\\(aq"
               : c == '`'  ? "\\(ga"
                           : std::string(1, c);
  }
  return escaped;
}

std::string entry(const Option& option) {
  std::vector<std::string> names;
  for (const std::string_view name : split(option.names, ','))
    names.push_back(fmt::format("\\f{}{}\\fR", option.is_positional() ? 'I' : 'B', roff(name)));
  const std::string value = option.value.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option.value));
  return fmt::format(".TP\n{}{}\n{}.\n", joined(names), value, roff(option.help));
}

std::string synopsis(const Command& command) {
  std::string text = fmt::format("\\fBposebake {}\\fR", command.name);
  for (const Option& option : command.options) {
    if (!option.required) continue;
    if (!option.is_positional()) text += fmt::format(" \\fB{}\\fR", roff(split(option.names, ',').front()));
    text += fmt::format(" \\fI{}\\fR{}", roff(option.is_positional() ? option.names : option.value),
                        option.repeats ? "..." : "");
  }
  return text + " [\\fIoptions\\fR]\n";
}

bool is_shared(const Option& option, const std::vector<Command>& all) {
  return std::ranges::all_of(all, [&](const Command& command) {
    return std::ranges::any_of(command.options,
                               [&](const Option& other) { return other.help == option.help; });
  });
}

std::string section(const Command& command, const std::vector<Command>& all) {
  std::string text = fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
  for (const Option& option : command.options) text += is_shared(option, all) ? "" : entry(option);
  text += ".PP\n.EX\n";
  for (const std::string& example : command.examples) text += fmt::format("posebake {}\n", roff(example));
  return text + ".EE\n";
}

}  // namespace

std::string man_page(const std::vector<Command>& all) {
  // It has no date, so that every build gives the same bytes.
  std::string page = fmt::format(
      ".TH POSEBAKE 1 \"\" \"posebake {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nposebake \\- convert tracked 3D joints to BVH, VMD, VRM Animation, GLB and VMC\n.SH "
      "SYNOPSIS\n",
      version());
  for (const Command& command : all) page += (&command == all.data() ? "" : ".br\n") + synopsis(command);
  page += fmt::format(".SH DESCRIPTION\n{}\n.SH SUBCOMMANDS\n", kSummary);
  for (const Command& command : all) page += section(command, all);
  page += ".SH OPTIONS OF EVERY SUBCOMMAND\n";
  for (const Option& option : all.front().options) page += is_shared(option, all) ? entry(option) : "";
  return page + fmt::format(".SH EXIT STATUS\n{}\n.SH SEE ALSO\nThe manual in\n.IR share/doc/posebake .\n",
                            kExitStatuses);
}

}  // namespace posebake::cli
