#include "posebake/pipeline/convert.hpp"

#include "console.hpp"
#include "posebake/core/text.hpp"
#include "posebake/pipeline/summary.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  Conversion conversion{.input = to_path(arguments.text("INPUT")),
                        .format = arguments.text("--to"),
                        .report = to_path(arguments.text("--report")),
                        .other_inputs = settings_files(arguments),
                        .settings = settings_from(arguments)};
  for (const std::string& output : arguments.all("--output")) conversion.outputs.push_back(to_path(output));
  const Converted result = convert(conversion);

  std::vector<std::string> names;
  for (const WrittenFile& file : result.files) names.push_back(file.name);
  const Source& source = result.baked.source;
  tell(fmt::format("{} ({}) -> {}", source.name, source_text(source), joined(names)));
  tell_notes(source.name, all_notes(result.baked));
  return kDone;
}

}  // namespace

Command convert_command() {
  return {"convert",
          "Convert one file to one or more formats",
          with_settings_options({
              {"INPUT", "", "Recognised by its content; - is standard input", true},
              {"-o,--output", "FILE", "An output, in the format of its extension; - is standard output", true,
               true},
              {"--to", "FORMAT", "The outputs' format, whatever their extension"},
              {"--report", "FILE", "Write what was detected and repaired, with quality figures, as JSON"},
          }),
          {"convert pos.txt -o dance.bvh", "convert pos.txt -o dance.bvh -o dance.vmd -o dance.vmc",
           "convert pos.txt --frames 30:209 --mirror -o part.bvh --report part.json",
           "convert - --to bvh -o - < pos.txt > dance.bvh"},
          run};
}

}  // namespace posebake::cli
