#include "console.hpp"
#include "posebake/core/text.hpp"
#include "posebake/pipeline/model_info.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

ExitStatus run_info(const Arguments& arguments) {
  const Settings settings = settings_from(arguments);
  const bool json = arguments.has("--json");
  Input input(to_path(arguments.text("FILE")));
  const Contents contents = contents_of(input, settings, json ? Detail::Quality : Detail::Motion);
  print_result(json ? info_json(contents) : info_text(contents));
  return kDone;
}

}  // namespace

Command info_command() {
  return {"info",
          "Say what a file holds, and what is wrong with it",
          with_settings_options({{"FILE", "", "Any input, or a model; - is standard input", true},
                                 {"--json", "", "Print JSON"}}),
          {"info pos.txt", "info pos.txt --json", "info me.vrm"},
          run_info};
}

}  // namespace posebake::cli
