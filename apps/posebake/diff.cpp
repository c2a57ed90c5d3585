#include "posebake/pipeline/diff/diff.hpp"

#include "console.hpp"
#include "posebake/core/text.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

void write_reports(const Arguments& arguments, const DiffRequest& request,
                   const std::vector<DiffCase>& cases) {
  const ReadLog inputs;
  for (const auto& files : {files_of(request.settings), settings_files(arguments)})
    std::ranges::for_each(files, log_read);
  for (const DiffCase& item : cases) {
    std::ranges::for_each(item.inputs, log_read);
    for (const auto& side : {item.expected, item.actual}) log_read(side);
  }
  for (const char* option : {"--junit", "--html"}) {
    if (!arguments.has(option)) continue;
    write_file(to_path(arguments.text(option)),
               option == std::string_view("--junit") ? diff_junit(cases) : diff_html(request, cases));
  }
}

ExitStatus run_diff(const Arguments& arguments) {
  const Tolerance usual;
  const DiffRequest request{to_path(arguments.text("EXPECTED")),
                            to_path(arguments.text("ACTUAL")),
                            settings_from(arguments),
                            {arguments.number("--max-angle", usual.angle_deg, 0, 180),
                             arguments.number("--max-distance", usual.distance_mm, 0, 1e9),
                             arguments.number("--max-weight", usual.weight, 0, 1e9),
                             arguments.number("--max-gaze", usual.gaze_deg, 0, 180)},
                            arguments.has("--update"),
                            arguments.has("--prune")};
  const std::vector<DiffCase> cases = diff(request);
  write_reports(arguments, request, cases);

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
  if (const long left = std::ranges::count(cases, DiffStatus::Missing, &DiffCase::status);
      left > 0 && !request.prune) {
    tell_warning(
        to_utf8(request.expected),
        fmt::format("{} without an actual one kept, so the check still fails; --prune deletes such files",
                    counted(left, "file")));
  }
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
              {"--max-weight", "W", "How far an expression may differ, where 1 is full (default: 0.05)"},
              {"--max-gaze", "DEG", "How far the gaze may be turned (default: 2)"},
              {"--json", "", "Print JSON"},
              {"--junit", "FILE", "Write JUnit XML"},
              {"--html", "FILE", "Write a page that plays both and plots the error"},
              {"--update", "", "Accept the actual results: replace and add expected files"},
              {"--prune", "", "With --update, delete the expected files that have no actual one"},
          }),
          {"diff golden out --junit diff.xml --html diff.html", "diff before.bvh after.vmc --max-angle 2"},
          run_diff};
}

}  // namespace posebake::cli
