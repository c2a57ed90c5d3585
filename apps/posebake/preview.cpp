#include "posebake/pipeline/preview.hpp"

#include "console.hpp"
#include "posebake/core/text.hpp"
#include "posebake/pipeline/summary.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

ExitStatus run_preview(const Arguments& arguments) {
  if (arguments.all("--output").size() > 1) fail("preview writes one file; give -o once");
  const Baked baked = preview({.input = to_path(arguments.text("FILE")),
                               .output = to_path(arguments.text("--output")),
                               .other_inputs = settings_files(arguments),
                               .settings = settings_from(arguments),
                               .poses = static_cast<int>(arguments.number("--poses", 8, 1, 96)),
                               .overlay = arguments.text("--overlay"),
                               .compare = arguments.has("--compare")});
  tell(
      fmt::format("{} ({}) -> {}", baked.source.name, source_text(baked.source), arguments.text("--output")));
  tell_notes(baked.source.name, all_notes(baked));
  return kDone;
}

}  // namespace

Command preview_command() {
  return {"preview",
          "Draw what a conversion would give",
          with_settings_options({
              {"FILE", "", "Any input; - is standard input", true},
              {"-o,--output", "FILE", "A .png sheet of poses, an animated .gif, or an .html page", true},
              {"--poses", "N", "How many poses the sheet shows (default: 8)"},
              {"--overlay", "none|skeleton|input|both",
               "What to draw over the body (default: none on an avatar, else both)"},
              {"--compare", "", "Show the take before and after clean-up, side by side"},
          }),
          {"preview pos.txt -o sheet.png", "preview pos.txt --avatar me.vrm -o dance.html",
           "preview pos.txt --compare -o dance.gif",
           "preview pos.txt --preset raw --frames 100:160 --poses 16 -o raw.png"},
          run_preview};
}

}  // namespace posebake::cli
