#include "posebake/edit/travel.hpp"

#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// Hertz. Sway comes with each stride, at about 1 Hz, and keeps a twentieth of its size in the path.
constexpr float kPathBandwidth = 0.45F;
/// Seconds of a loop's other rounds that are fitted with it, on either side.
constexpr double kLoopMargin = 8;
/// The path of a take that is no loop starts and ends under the hips, with this weight against 1 for a frame.
constexpr float kEndWeight = 1000;

}  // namespace

float heading_of(const Motion& motion, int frame) {
  // The line of the hips stays level in a bow and in a somersault.
  const Vec3 left = motion.rotation(frame, Bone::Hips) * Vec3::UnitX();
  return arctangent(-left.z(), left.x());
}

std::vector<Footprint> smooth_path(const Motion& motion) {
  const int frames = motion.frames();
  const int margin = motion.loop_shift ? nearest_int(kLoopMargin * motion.fps) : 0;
  CurveFit<Lanes> fit(frames + 2 * margin);
  fit.add_smoothness(0, stiffness_for(kPathBandwidth, motion.fps));
  const Vec3 to_hip_joints =
      midpoint(motion.skeleton.offset[Bone::LeftUpperLeg], motion.skeleton.offset[Bone::RightUpperLeg]);
  float heading = 0;
  for (int at = -margin; at < frames + margin; ++at) {
    const int frame = (at % frames + frames) % frames;
    const int round = (at - frame) / frames;
    // A rig's Hips may lie anywhere, but the middle of its hip joints keeps to the performer's path.
    const Vec3 hips = motion.hips[frame] + motion.rotation(frame, Bone::Hips) * to_hip_joints +
                      static_cast<float>(round) * motion.loop_shift.value_or(Vec3::Zero());
    heading += wrap_angle(heading_of(motion, frame) - heading);
    const bool is_end = margin == 0 && (at == 0 || at == frames - 1);
    fit.add_goal(at + margin, Lanes(hips.x(), 0, hips.z(), heading),
                 is_end ? Lanes(kEndWeight, 1, kEndWeight, 1) : Lanes(Lanes::Ones()));
  }
  const std::vector<Lanes> curve = fit.solve();
  std::vector<Footprint> path(frames);
  for (int frame = 0; frame < frames; ++frame)
    path[frame] = {to_vec3(curve[margin + frame]), wrap_angle(curve[margin + frame][3])};
  return path;
}

void place(Motion& motion, const Footprint& by) {
  const Quat turn = turn_about(Vec3::UnitY(), by.heading);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    motion.hips[frame] = by.place + turn * motion.hips[frame];
    motion.rotation(frame, Bone::Hips) = turn * motion.rotation(frame, Bone::Hips);
  }
  for (Contact& contact : motion.contacts) contact.place = by.place + turn * contact.place;
  if (motion.loop_shift) motion.loop_shift = turn * *motion.loop_shift;
}

void remove_travel(Motion& motion, bool keeps_sway) {
  const std::vector<Footprint> path = keeps_sway ? smooth_path(motion) : std::vector<Footprint>();
  for (int frame = 0; frame < motion.frames(); ++frame)
    motion.hips[frame] =
        keeps_sway ? Vec3(motion.hips[frame] - path[frame].place) : Vec3(0, motion.hips[frame].y(), 0);
  motion.contacts.clear();
  if (motion.loop_shift) motion.loop_shift = Vec3::Zero();
}

}  // namespace posebake
