#include "console.hpp"
#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"
#include "progress.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

ExitStatus run_convert(const Arguments& arguments) {
  Conversion conversion = conversion_from(arguments);
  conversion.input = to_path(arguments.text("INPUT"));
  ProgressBar bar;
  const ProgressWatcher watcher(
      [&](std::string_view stage, double share) { bar.show(share, std::string(stage)); });
  const Converted result = convert(conversion);
  bar.clear();
  tell_converted(result);
  return kDone;
}

}  // namespace

Command convert_command() {
  return {
      "convert",
      "Convert one file to one or more formats",
      with_output_options(
          {{"INPUT", "", "A file, or a folder with a numbered file for each frame; - is standard input",
            true}}),
      {"convert pos.txt -o dance.bvh", "convert pos.txt -o dance.bvh -o dance.vmd -o dance.vmc",
       "convert pos.txt --avatar me.vrm -o dance.vrma", "convert left.json --view right.json -o dance.vmd",
       "convert pos.txt --frames 30:209 --mirror -o part.bvh --report part.json",
       "convert - --to bvh -o - < pos.txt > dance.bvh"},
      run_convert};
}

}  // namespace posebake::cli
