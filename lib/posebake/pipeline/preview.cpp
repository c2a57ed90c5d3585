#include "posebake/pipeline/preview.hpp"

#include "posebake/core/text.hpp"
#include "posebake/pipeline/convert.hpp"
#include "posebake/pipeline/summary.hpp"
#include "posebake/pipeline/take_row.hpp"
#include "posebake/pipeline/take_show.hpp"
#include "posebake/preview/gif.hpp"
#include "posebake/preview/sheet.hpp"

namespace posebake {
namespace {

std::string page_of(const Baked& baked, const Show& show) {
  Page page{show.title, source_text(baked.source) + ". Figures are before → after clean-up; less is better.",
            quality_columns({{"person"}})};
  const int shown = page.add(show);
  for (const Take& take : baked.takes) {
    PageRow row{.cells = quality_cells({"person " + person_label(baked.source, take.person)}, take.before,
                                       take.after),
                .show = shown,
                .figure = size_of(page.rows)};
    for (const Notes* notes : {&baked.notes, &take.notes}) {
      for (const Note& note : *notes) {
        row.remarks.push_back({note.text, note.warning});
        if (note.warning) row.level = RowLevel::Warning;
      }
    }
    page.rows.push_back(std::move(row));
  }
  return page_html(page);
}

void check(const Preview& request) {
  const auto is = [&](std::string_view extension) { return has_extension(request.output, extension); };
  if (request.output != "-" && !is(".html") && !is(".png") && !is(".gif"))
    fail_at({to_utf8(request.output)}, "a preview is a .png, a .gif or an .html file");
  constexpr std::array kOverlays{"", "none", "skeleton", "input", "both"};
  if (std::ranges::find(kOverlays, request.overlay) == kOverlays.end())
    fail("--overlay is {}; use none, skeleton, input or both", quote(request.overlay));
  if (!request.compare) return;
  if (request.settings.person == "all") fail("--compare shows one person; give --person an id");
  if (request.settings.loop.enabled)
    fail("--compare shows the same frames twice, which --make-loop would not keep");
  if (request.input == "-") fail("--compare reads its input twice, so it needs a file");
}

Show show_without_clean_up(const Preview& request, const std::optional<Rig>& avatar) {
  Settings settings = request.settings;
  apply_preset(settings, "raw");
  settings.clean_motion = false;
  Input input(request.input);
  Baked baked = bake(input, settings, Detail::Quality);
  return show_of(baked, settings, avatar);
}

}  // namespace

Baked preview(const Preview& request) {
  check(request);
  Input input(request.input);
  for (const auto& inputs : {std::vector{request.input}, request.other_inputs, files_of(request.settings)})
    protect_inputs(request.output, inputs);
  const std::optional<Rig> avatar = avatar_of(request.settings);
  OutputFile out(request.output);

  Baked baked = bake(input, request.settings, Detail::Quality);
  Show show = show_of(baked, request.settings, avatar);
  if (request.compare) put_beside(show_without_clean_up(request, avatar), show);
  if (const std::string& overlay = request.overlay; !overlay.empty())
    show.overlays = {overlay == "skeleton" || overlay == "both", overlay == "input" || overlay == "both"};
  out.write(has_extension(request.output, ".html")  ? page_of(baked, show)
            : has_extension(request.output, ".gif") ? animated_gif(show, baked.notes)
                                                    : contact_sheet(show, request.poses));
  out.commit();
  return baked;
}

}  // namespace posebake
