#include "console.hpp"
#include "settings_options.hpp"

namespace posebake::cli {

Command pipeline_command() {
  return {"pipeline",
          "Print the settings in force, as JSON that --pipeline takes",
          with_settings_options({}),
          {"pipeline --set limits.bend_deg=150 > mine.json", "pipeline --preset raw"},
          [](const Arguments& arguments) {
            print_result(pipeline_json(settings_from(arguments)));
            return kDone;
          }};
}

}  // namespace posebake::cli
