#include "posebake/pipeline/preview.hpp"

#include "posebake/core/text.hpp"
#include "posebake/pipeline/convert.hpp"
#include "posebake/preview/sheet.hpp"

namespace posebake {

Baked preview(const Preview& request) {
  if (request.output != "-" && lowercase(to_utf8(request.output.extension())) != ".png") {
    fail_at({to_utf8(request.output)}, "a preview is a .png file");
  }
  Input input(request.input);
  protect_inputs(request.output, {request.input});
  protect_inputs(request.output, request.other_inputs);
  protect_inputs(request.output, files_of(request.settings));
  const std::optional<Rig> avatar = avatar_of(request.settings);
  OutputFile out(request.output);

  Baked baked = bake(input, request.settings, Detail::Quality);
  const Take& take = baked.takes.front();
  // The input's points fit the performer only.
  const Motion motion = avatar ? retarget(take.motion, *avatar, request.settings.retarget) : take.motion;
  out.write(contact_sheet(motion, take.input && !avatar ? &*take.input : nullptr, request.poses));
  out.commit();
  return baked;
}

}  // namespace posebake
