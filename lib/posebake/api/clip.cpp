#include "posebake/api/clip_state.hpp"
#include "posebake/core/built_in.hpp"
#include "posebake/core/error.hpp"
#include "posebake/formats/poses/arrays.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake {
namespace {

std::array<float, 3> plain(const Vec3& v) { return {v.x(), v.y(), v.z()}; }

Deviation plain(const WorstError& worst) { return {worst.value, name_of(worst.bone), worst.frame}; }

}  // namespace

std::string_view library_version() { return version(); }

std::vector<Remark> remarks_of(const Notes& notes) {
  std::vector<Remark> remarks;
  remarks.reserve(notes.size());
  for (const Note& note : notes) {
    remarks.push_back({note.stage, note.kind, note.text, note.count, {}, note.warning});
    for (const Span span : note.frames) remarks.back().spans.push_back({span.begin, span.end - 1});
  }
  return remarks;
}

int Clip::frame_count() const { return state_->content.motion.frames(); }

double Clip::fps() const { return state_->content.motion.fps; }

std::string Clip::person() const { return state_->person; }

std::vector<Remark> Clip::remarks() const { return remarks_of(state_->notes); }

std::vector<ClipBone> Clip::bones() const {
  const Skeleton& skeleton = state_->content.motion.skeleton;
  std::vector<ClipBone> result;
  for (const Bone bone : skeleton.bones()) {
    result.push_back({name_of(bone), bone == Bone::Hips ? -1 : index_of(parent_of(bone)),
                      plain(skeleton.offset[bone]), plain(skeleton.tip[bone])});
  }
  return result;
}

std::vector<BonePose> Clip::pose(int frame) const {
  const Motion& motion = state_->content.motion;
  if (frame < 0 || frame >= motion.frames())
    fail("there is no frame {}; the clip has 0 to {}", frame, motion.frames() - 1);
  const WorldPose world = world_pose(motion, frame);
  std::vector<BonePose> result;
  for (const Bone bone : motion.skeleton.bones()) {
    const Quat& turn = motion.rotation(frame, bone);
    result.push_back({{turn.x(), turn.y(), turn.z(), turn.w()}, plain(world.position[bone])});
  }
  return result;
}

std::vector<float> Clip::positions() const { return flat_positions(state_->content.motion); }

std::vector<float> Clip::rotations() const { return flat_rotations(state_->content.motion); }

std::vector<std::string> Clip::expression_names() const { return state_->content.motion.expression_names; }

std::vector<float> Clip::expressions() const { return flat_expressions(state_->content.motion); }

std::vector<float> Clip::gaze() const { return flat_gaze(state_->content.motion); }

std::vector<ClipContact> Clip::contacts() const {
  std::vector<ClipContact> result;
  for (const Contact& contact : state_->content.motion.contacts) {
    result.push_back({name_of(contact.part), contact.frames.begin, contact.frames.end - 1,
                      plain(contact.place), contact.ground});
  }
  return result;
}

Comparison compare(const Clip& expected, const Clip& actual, double max_angle_deg, double max_distance_mm) {
  const bool usable = max_angle_deg >= 0 && max_distance_mm >= 0;
  if (!usable) fail("tolerances must be 0 or more, not {} and {}", max_angle_deg, max_distance_mm);
  const Difference found = compare(ClipState::of(expected).content, ClipState::of(actual).content,
                                   {max_angle_deg, max_distance_mm});
  return {found.reasons.empty(), found.reasons, found.same_skeleton, plain(found.angle_deg),
          plain(found.distance_mm)};
}

}  // namespace posebake
