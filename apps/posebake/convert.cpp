#include "console.hpp"
#include "posebake/core/text.hpp"
#include "settings_options.hpp"

namespace posebake::cli {

Command convert_command() {
  return {"convert",
          "Convert one file to one or more formats",
          with_output_options({{"INPUT", "", "Recognised by its content; - is standard input", true}}),
          {"convert pos.txt -o dance.bvh", "convert pos.txt -o dance.bvh -o dance.vmd -o dance.vmc",
           "convert pos.txt --avatar me.vrm -o dance.vrma",
           "convert pos.txt --frames 30:209 --mirror -o part.bvh --report part.json",
           "convert - --to bvh -o - < pos.txt > dance.bvh"},
          [](const Arguments& arguments) {
            Conversion conversion = conversion_from(arguments);
            conversion.input = to_path(arguments.text("INPUT"));
            tell_converted(convert(conversion));
            return kDone;
          }};
}

}  // namespace posebake::cli
