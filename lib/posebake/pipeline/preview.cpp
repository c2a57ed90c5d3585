#include "posebake/pipeline/preview.hpp"

#include "posebake/core/text.hpp"
#include "posebake/pipeline/convert.hpp"
#include "posebake/pipeline/summary.hpp"
#include "posebake/pipeline/take_row.hpp"
#include "posebake/preview/sheet.hpp"

namespace posebake {
namespace {

std::string page_of(const Baked& baked, const Settings& settings, const std::optional<Rig>& avatar) {
  Page page{baked.source.name, source_text(baked.source), quality_columns({"take"})};
  for (const Take& take : baked.takes) {
    PageRow row{quality_cells({"person " + take.person}, take.before, take.after),
                false,
                {},
                take_clip(take, settings, avatar)};
    for (const Notes* notes : {&baked.notes, &take.notes}) {
      for (const Note& note : *notes) row.remarks.push_back(note.text);
    }
    page.rows.push_back(std::move(row));
  }
  return page_html(page);
}

std::string sheet_of(const Take& take, const Preview& request, const std::optional<Rig>& avatar) {
  if (avatar)
    return contact_sheet(retarget(take.motion, *avatar, request.settings.retarget), nullptr, request.poses);
  return contact_sheet(take.motion, take.input ? &*take.input : nullptr, request.poses);
}

}  // namespace

Baked preview(const Preview& request) {
  const bool is_page = has_extension(request.output, ".html");
  if (!is_page && request.output != "-" && !has_extension(request.output, ".png"))
    fail_at({to_utf8(request.output)}, "a preview is a .png or an .html file");
  if (!is_page && request.settings.person == "all")
    fail("a sheet shows one person; give --person an id, or write an .html page");
  Input input(request.input);
  for (const auto& inputs : {std::vector{request.input}, request.other_inputs, files_of(request.settings)})
    protect_inputs(request.output, inputs);
  const std::optional<Rig> avatar = avatar_of(request.settings);
  OutputFile out(request.output);

  Baked baked = bake(input, request.settings, Detail::Quality);
  out.write(is_page ? page_of(baked, request.settings, avatar)
                    : sheet_of(baked.takes.front(), request, avatar));
  out.commit();
  return baked;
}

}  // namespace posebake
