#include "posebake/pipeline/adapt.hpp"

#include "posebake/core/progress.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/kinematics/timeline.hpp"

namespace posebake {

std::optional<Rig> avatar_of(const Settings& settings) {
  return load_avatar(settings.avatar, settings.bone_map);
}

Adapted::Adapted(const Motion& motion, const OutputFormat& format, const Settings& settings,
                 const std::optional<Rig>& avatar, Notes& notes)
    : original_(motion), rig_(avatar ? &*avatar : nullptr) {
  const double fps = format.required_fps > 0   ? format.required_fps
                     : settings.output_fps > 0 ? settings.output_fps
                                               : motion.fps;
  if (settings.output_fps > 0 && settings.output_fps != fps) {
    notes.push_back(
        {"write", "fixed_rate", fmt::format("{} is always {} fps, whatever --fps says", format.name, fps)});
  }
  if (fps != motion.fps) changed_ = resampled(motion, fps);

  if (format.default_rig != nullptr && (rig_ == nullptr || rig_->kind != format.default_rig().kind)) {
    if (rig_ != nullptr)
      notes.push_back(warning(
          "write", "stock_rig",
          fmt::format("the avatar does not suit {}, which is made for the stock rig instead", format.name)));
    rig_ = &format.default_rig();
  }
  if (rig_ != nullptr) changed_ = retarget(this->motion(), *rig_, settings.retarget);
  if (settings.t_pose_first) {
    if (!changed_) changed_ = motion;
    prepend_t_pose(*changed_);
  }
}

void write_motion(const Motion& motion, const OutputFormat& format, const Settings& settings,
                  const std::optional<Rig>& avatar, Sink& out, Notes& notes) {
  report_progress("retarget");
  const Adapted adapted(motion, format, settings, avatar, notes);
  report_progress("write");
  format.write({out, adapted.motion(), adapted.rig(), settings.write, notes});
}

}  // namespace posebake
