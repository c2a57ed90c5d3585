#include "posebake/pipeline/diff/diff.hpp"

#include "console.hpp"
#include "posebake/core/text.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

ExitStatus run_diff(const Arguments& arguments) {
  const Tolerance usual;
  const DiffRequest request{to_path(arguments.text("EXPECTED")),
                            to_path(arguments.text("ACTUAL")),
                            settings_from(arguments),
                            {arguments.number("--max-angle", usual.angle_deg, 0, 180),
                             arguments.number("--max-distance", usual.distance_mm, 0, 1e9)},
                            arguments.has("--update")};
  const std::vector<DiffCase> cases = diff(request);
  for (const char* option : {"--junit", "--html"}) {
    if (!arguments.has(option)) continue;
    const std::filesystem::path path = to_path(arguments.text(option));
    protect_inputs(path, files_of(request.settings));
    protect_inputs(path, settings_files(arguments));
    for (const DiffCase& item : cases) protect_inputs(path, {item.expected, item.actual});
    write_file(path, option == std::string_view("--junit") ? diff_junit(cases) : diff_html(request, cases));
  }

  std::string text;
  ExitStatus status = kDone;
  for (const DiffCase& item : cases) {
    if (item.status == DiffStatus::Error) tell_error(item.text);
    status = std::max(status, item.status == DiffStatus::Error  ? kFailed
                              : item.status == DiffStatus::Same ? kDone
                                                                : kDifferent);
    const bool is_told =
        item.status != DiffStatus::Same || cases.size() == 1 || verbosity() == Verbosity::Verbose;
    if (is_told)
      text += printable(fmt::format("{}: {}: {}", item.name, name_of(item.status), item.text)) + '\n';
  }
  print_result(arguments.has("--json") ? diff_json(request, cases)
               : cases.size() > 1      ? text + diff_summary(cases) + '\n'
                                       : text);
  if (!request.update || status != kDifferent) return status;
  accept(request, cases);
  tell(to_utf8(request.expected) + " updated");
  return kDone;
}

}  // namespace

Command diff_command() {
  return {"diff",
          "Compare two motions, or two folders of them, by what they show",
          with_settings_options({
              {"EXPECTED", "", "A motion, or a folder of them", true},
              {"ACTUAL", "", "The same", true},
              {"--max-angle", "DEG", "How far a bone may be turned (default: 0.5)"},
              {"--max-distance", "MM", "How far a joint may be moved (default: 2)"},
              {"--json", "", "Print JSON"},
              {"--junit", "FILE", "Write JUnit XML"},
              {"--html", "FILE", "Write a page that plays both and plots the error"},
              {"--update", "", "Accept the actual results: replace, add and remove expected files"},
          }),
          {"diff golden out --junit diff.xml --html diff.html", "diff before.bvh after.vmc --max-angle 2"},
          run_diff};
}

}  // namespace posebake::cli
