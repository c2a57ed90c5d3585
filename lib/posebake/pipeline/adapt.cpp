#include "posebake/pipeline/adapt.hpp"

#include "posebake/core/progress.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/timeline.hpp"
#include "posebake/kinematics/typical.hpp"

namespace posebake {

std::optional<Rig> avatar_of(const Settings& settings) {
  return load_avatar(settings.avatar, settings.bone_map);
}

const Rig* rig_for(const OutputFormat& format, const std::optional<Rig>& avatar) {
  if (format.default_rig != nullptr && (!avatar || avatar->kind != format.default_rig().kind))
    return &format.default_rig();
  return avatar ? &*avatar : nullptr;
}

Motion& Adapted::changed() {
  if (!changed_) changed_ = original_;
  return *changed_;
}

void Adapted::pose_fingers(const OutputFormat& format, const Settings& settings) {
  std::vector<Quat> held = held_fingers(settings.solve.hands.pose);
  const bool has_fingers =
      rig_ != nullptr
          ? std::ranges::any_of(kAllBones, [&](Bone bone) { return is_finger(bone) && rig_->has(bone); })
          : format.plays_on_fingers;
  // Only a BVH avatar's own joints go into a BVH.
  const bool keeps_joints = format.name == "bvh" && rig_ != nullptr && rig_->kind != RigKind::Bvh;
  const bool keeps_bones = format.name == "vmc" && rig_ != nullptr && !is_vrm(*rig_);
  if (motion().skeleton.has_fingers || held.empty() || !has_fingers || keeps_joints || keeps_bones) return;
  if (rig_ == nullptr) give_typical_fingers(changed().skeleton);
  changed().held_fingers = std::move(held);
}

Adapted::Adapted(const Motion& motion, const OutputFormat& format, const Settings& settings,
                 const std::optional<Rig>& avatar, Notes& notes, const Staging& staging)
    : original_(motion), rig_(rig_for(format, avatar)) {
  const double fps = format.required_fps > 0   ? format.required_fps
                     : settings.output_fps > 0 ? settings.output_fps
                                               : motion.fps;
  if (settings.output_fps > 0 && settings.output_fps != fps) {
    notes.push_back(
        {"write", "fixed_rate", fmt::format("{} is always {} fps, whatever --fps says", format.name, fps)});
  }
  if (fps != motion.fps) changed_ = resampled(motion, fps);

  if (avatar && rig_ != &*avatar) {
    notes.push_back(warning(
        "write", "stock_rig",
        fmt::format("the avatar does not suit {}, which is made for the stock rig instead", format.name)));
  }
  if (rig_ != nullptr) {
    Notes said = rig_->notes;
    changed_ = retarget(this->motion(), *rig_, settings.retarget, staging, &said);
    for (Note& note : said) {
      for (Span& span : note.frames)
        span = {static_cast<int>(span.begin * motion.fps / fps),
                static_cast<int>((span.end - 1) * motion.fps / fps) + 1};
      note.frames = merged(std::move(note.frames));
      notes.push_back(std::move(note));
    }
  }
  pose_fingers(format, settings);
  if (settings.t_pose_first) prepend_t_pose(changed());
}

void write_motion(const Motion& motion, const OutputFormat& format, const Settings& settings,
                  const std::optional<Rig>& avatar, Sink& out, Notes& notes, const Staging& staging) {
  if (settings.write.with_mesh && !format.holds_mesh) {
    notes.push_back(
        warning("write", "unused_settings", fmt::format("no effect on {}: --with-mesh", format.name)));
  } else if (settings.write.with_mesh && !avatar) {
    fail("--with-mesh needs an --avatar");
  } else if (settings.write.with_mesh && !avatar->mesh) {
    fail("--with-mesh needs an avatar with a mesh that can be used{}",
         avatar->notes.empty() ? "" : "; " + avatar->notes.back().text);
  }
  report_progress("retarget");
  const Adapted adapted(motion, format, settings, avatar, notes, staging);
  report_progress("write");
  format.write({out, adapted.motion(), adapted.rig(), settings.write, notes});
}

}  // namespace posebake
