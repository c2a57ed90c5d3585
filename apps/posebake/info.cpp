#include "console.hpp"
#include "posebake/core/text.hpp"
#include "posebake/pipeline/report.hpp"
#include "posebake/pipeline/summary.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  const Settings settings = settings_from(arguments);
  const bool json = arguments.has("--json");
  Input input(to_path(arguments.text("FILE")));
  const Baked baked = bake(input, settings, json ? Detail::Quality : Detail::Motion);
  print_result(json ? info_json(baked) : info_text(baked));
  return kDone;
}

}  // namespace

Command info_command() {
  return {"info",
          "Say what a file holds, and what is wrong with it",
          with_settings_options(
              {{"FILE", "", "Any input; - is standard input", true}, {"--json", "", "Print JSON"}}),
          {"info pos.txt", "info pos.txt --json"},
          run};
}

}  // namespace posebake::cli
