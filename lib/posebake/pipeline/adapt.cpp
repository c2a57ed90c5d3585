#include "posebake/pipeline/adapt.hpp"

#include <list>

#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"
#include "posebake/edit/delay.hpp"
#include "posebake/edit/travel.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/retime.hpp"
#include "posebake/kinematics/typical.hpp"
#include "posebake/pipeline/face_output.hpp"

namespace posebake {
namespace {

Note without_effect(const OutputFormat& format, const std::vector<std::string>& flags) {
  return warning("write", "unused_settings",
                 fmt::format("no effect on this {} output: {}", format.name, joined(flags)), size_of(flags));
}

/// A warning and no error, since one command may write several formats.
void note_unused_flags(const OutputFormat& format, const Settings& settings, const Rig* rig, Notes& notes) {
  const WriteOptions& given = settings.write;
  const WriteOptions usual;
  std::vector<std::string> unused;
  if (given.names != usual.names && !format.has_names(rig)) unused.emplace_back("--names");
  if (given.unit != usual.unit && !(format.has_unit && format.has_names(rig)))
    unused.emplace_back("--output-unit");
  if (given.with_mesh && format.write_scene == nullptr) unused.emplace_back("--with-mesh");
  if (given.root_motion && format.write_scene == nullptr) unused.emplace_back("--root-motion");
  if (!given.clip_name.empty() && !format.has_clip) unused.emplace_back("--clip-name");
  if (given.keys.per_second > 0 && format.name != "vmd") unused.emplace_back("--keys-per-second");
  if (settings.one_file && settings.person != "all") unused.emplace_back("--one-file without --person all");
  if (!unused.empty()) notes.push_back(without_effect(format, unused));
}

void check_mesh(const std::optional<Rig>& avatar) {
  if (!avatar) fail("--with-mesh needs an --avatar");
  if (!avatar->mesh)
    fail("--with-mesh needs an avatar with a mesh that can be used{}",
         avatar->notes.empty() ? "" : "; " + avatar->notes.back().text);
}

/// A fit treats the ends of a take unlike its middle, so a loop is fitted as the middle one of three rounds.
Motion loop_on_rig(const Motion& loop, const Rig& rig, const Settings& settings) {
  const int length = loop.frames();
  const Motion rounds =
      retarget(retime(loop, Span{-length, 2 * length}), rig, settings.retarget, settings.feet);
  Motion middle = retime(rounds, Span{length, 2 * length});
  middle.loop_shift = (rounds.hips[length + length] - rounds.hips[length]).cwiseProduct(Vec3(1, 0, 1));
  return middle;
}

}  // namespace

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

void Adapted::pose_fingers(const OutputFormat& format, const Settings& settings, Notes& notes) {
  const std::string& pose = settings.solve.hands.pose;
  std::vector<Quat> held = held_fingers(pose);
  const bool has_fingers =
      rig_ == nullptr
          ? format.plays_on_fingers
          : format.keeps_bones_of(*rig_) &&
                std::ranges::any_of(kAllBones, [&](Bone bone) { return is_finger(bone) && rig_->has(bone); });
  if (held.empty()) return;
  if (motion().skeleton.has_fingers || !has_fingers) {
    if (pose != HandOptions().pose) notes.push_back(without_effect(format, {"--hands"}));
    return;
  }
  if (rig_ == nullptr) give_typical_fingers(changed().skeleton);
  changed().held_fingers = std::move(held);
}

void Adapted::fit_to_rig(double fps, const Settings& settings, const Staging& staging, Notes& notes) {
  if (fps != original_.fps) changed_ = resampled(motion(), fps);
  if (rig_ == nullptr) return;
  notes.insert(notes.end(), rig_->notes.begin(), rig_->notes.end());
  Motion fitted = retarget(motion(), *rig_, settings.retarget, settings.feet, staging, &notes);
  if (fitted.loop_shift && staging.travel_scale == 0) fitted = loop_on_rig(motion(), *rig_, settings);
  changed_ = std::move(fitted);
}

Adapted::Adapted(const Motion& motion, const OutputFormat& format, const Settings& settings,
                 const std::optional<Rig>& avatar, Notes& notes, const Staging& staging)
    : original_(motion), rig_(rig_for(format, avatar)) {
  const double fps = format.required_fps > 0   ? format.required_fps
                     : settings.output_fps > 0 ? settings.output_fps
                                               : motion.fps;
  if (settings.output_fps > 0 && settings.output_fps != fps)
    notes.push_back(
        {"write", "fixed_rate", fmt::format("{} is always {} fps, whatever --fps says", format.name, fps)});
  if (avatar && rig_ != &*avatar) {
    notes.push_back(warning(
        "write", "stock_rig",
        fmt::format("the avatar does not suit {}, which is made for the stock rig instead", format.name)));
  }
  if (Face face = face_for_output(motion, format, rig_, settings, notes); !face.empty() || has_face(motion))
    set_face(changed(), std::move(face));
  fit_to_rig(fps, settings, staging, notes);
  if (settings.write.root_motion && format.write_scene != nullptr)
    changed().root_path = smooth_path(this->motion());
  if (settings.delay_s != 0) changed_ = delayed(this->motion(), settings.delay_s);
  // A player goes from a clip's last key straight to its first, so that pose is keyed at the end too.
  if (motion.loop_shift && format.has_clip)
    changed_ = retime(this->motion(), Span{0, this->motion().frames() + 1});
  pose_fingers(format, settings, notes);
  if (settings.t_pose_first) prepend_t_pose(changed());
}

void check_holds_scene(const OutputFormat& format) {
  if (format.write_scene == nullptr)
    fail("--one-file needs a GLB or an FBX, since a {} holds one person", format.name);
}

void write_scene(std::span<SceneMember> members, const OutputFormat& format, const Settings& settings,
                 Sink& out) {
  if (members.size() > 1) check_holds_scene(format);
  std::list<Adapted> adapted;
  std::vector<WriteJob> jobs;
  report_progress("retarget");
  for (SceneMember& member : members) {
    if (settings.write.with_mesh && format.write_scene != nullptr) check_mesh(member.avatar);
    if (jobs.empty()) note_unused_flags(format, settings, rig_for(format, member.avatar), member.notes);
    const Adapted& own =
        adapted.emplace_back(member.motion, format, settings, member.avatar, member.notes, member.staging);
    jobs.push_back({out, own.motion(), own.rig(), settings.write, member.notes, member.person});
  }
  report_progress("write");
  format.write_scene != nullptr ? format.write_scene(jobs) : format.write(jobs.front());
}

void write_motion(const Motion& motion, const OutputFormat& format, const Settings& settings,
                  const std::optional<Rig>& avatar, Sink& out, Notes& notes, const Staging& staging) {
  SceneMember alone{motion, "1", avatar, staging};
  write_scene({&alone, 1}, format, settings, out);
  notes.insert(notes.end(), alone.notes.begin(), alone.notes.end());
}

}  // namespace posebake
