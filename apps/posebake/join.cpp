#include "console.hpp"
#include "posebake/core/text.hpp"
#include "posebake/pipeline/edits.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

ExitStatus run_join(const Arguments& arguments) {
  Conversion conversion = conversion_from(arguments);
  Settings& settings = conversion.settings;
  if (arguments.has("--blend"))
    blaming("--blend", [&] { apply_setting(settings, "join.blend_s", arguments.text("--blend")); });
  std::vector<std::filesystem::path> files;
  for (const std::string& name : arguments.all("INPUT")) files.push_back(to_path(name));
  conversion.input = files.front();
  conversion.other_inputs.insert(conversion.other_inputs.end(), files.begin(), files.end());
  tell_converted(convert(conversion, avatar_of(settings),
                         [&](Detail detail) { return bake_joined(files, settings, detail); }));
  return kDone;
}

}  // namespace

Command join_command() {
  return {"join",
          "Put takes one after another, each starting where the last ended",
          with_output_options(
              {{"INPUT", "", "Two or more files, in their order", true, true},
               {"--blend", "SECONDS", "How long the change from one to the next lasts (default: 0.4)"}}),
          {"join before.bvh pos.txt -o both.bvh", "join before.bvh before.bvh --blend 0.2 -o twice.fbx"},
          run_join};
}

}  // namespace posebake::cli
