#include "posebake/pipeline/setting_table.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/formats/input_formats.hpp"

namespace posebake {
namespace {

using Table = std::vector<Setting>;

Table input_settings(Settings& s) {
  std::vector<std::string> formats{"auto"};
  for (const InputFormat& format : input_formats()) formats.emplace_back(format.name);
  return {
      {"input.format", &s.read.format, "The input's format (`--from`).", 0, 0, formats},
      {"input.layout", &s.read.layout, "A built-in layout's name, or a layout file (`--layout`)."},
      {"input.unit",
       &s.read.unit,
       "The input's unit (`--input-unit`).",
       0,
       0,
       {"auto", "m", "cm", "mm", "in"}},
      {"input.up",
       &s.read.up,
       "The input's up axis (`--input-up`).",
       0,
       0,
       {"auto", "+x", "-x", "+y", "-y", "+z", "-z"}},
      {"input.handedness",
       &s.read.handedness,
       "The input's handedness (`--input-handedness`).",
       0,
       0,
       {"auto", "right", "left"}},
      {"input.avatar", &s.read.avatar,
       "The model that a VMD or a VMC stream was made for (`--input-avatar`)."},
      {"input.bone_map", &s.read.bone_map,
       "A bone map for that model, or for a BVH or GLB that is read (`--input-bone-map`)."},
      {"input.clip", &s.read.clip,
       "The name or the index of the animation to read; empty for the first (`--clip`)."},
      {"input.clean_motion", &s.clean_motion,
       "Clean up a motion file as a tracker's take. Its skeleton stays."},
      {"input.person", &s.person, "A body's id, or `all`; `auto` is whoever is seen longest (`--person`)."},
      {"input.fps", &s.read.fps, "The input's frame rate; 0 takes the file's, or 30 (`--input-fps`).", 0,
       kMaxFps},
      {"input.size", &s.read.size,
       "The video's size in pixels as WxH, for image landmarks (`--input-size`)."},
      {"input.fov_deg", &s.read.fov_deg,
       "Its horizontal field of view; 0 estimates or assumes one (`--input-fov`).", 0, 160},
      {"input.distrust", &s.distrust,
       "Parts to take as unseen, as [ID:]PART[@A:B] with commas between (`--distrust`)."},
      {"input.frames", &s.frames,
       "The frames A:B to convert, as messages number them, both included (`--frames`)."},
  };
}

Table cleaning_settings(Settings& s) {
  return {
      {"people.enabled", &s.people.enabled,
       "Rejoin a person whose id changed, and ignore flickers. Off, each id is a person."},
      {"people.rejoin_s", &s.people.rejoin_s,
       "The longest absence after which a new id can be the same person.", 0, 3600},
      {"people.flicker_s", &s.people.flicker_s,
       "A body that is seen for less than this, beside someone who stays, is ignored.", 0, 60},
      {"gaps.enabled", &s.gaps.enabled, "Bridge missing points and frames. Off, they hold their last place."},
      {"cuts.enabled", &s.cuts.enabled, "Find cuts in the video, and smooth nothing across them."},
      {"cuts.jump_mm", &s.cuts.jump_mm, "How far most joints jump at a cut, beyond their speed.", 10, 10000},
      {"cuts.blend_s", &s.cuts.blend_s, "How long the transition across a cut takes; 0 keeps it sharp.", 0,
       0.5},
      {"sides.enabled", &s.sides.enabled, "Put exchanged left and right back, and undo front-to-back flips."},
      {"sides.caution", &s.sides.caution, "Scales the evidence that an exchange needs.", 0.01, 100},
      {"outliers.enabled", &s.outliers.enabled, "Replace points that jump away and come back."},
      {"outliers.jump_mm", &s.outliers.jump_mm, "The smallest such jump. Noise raises it.", 10, 10000},
      {"outliers.longest_s", &s.outliers.longest_s, "A point that stays away for longer is believed.", 0, 1},
      {"outliers.length_percent", &s.outliers.length_percent,
       "A limb bone that is briefly off by more has a stray end.", 1, 1000},
      {"smooth.enabled", &s.smooth.enabled, "Smooth without lag, by the noise measured in the take."},
      {"smooth.strength", &s.smooth.strength, "Scales that noise.", 0, 100},
      {"lengths.enabled", &s.lengths.enabled,
       "Move points, mostly in depth, until the bones have their lengths."},
      {"lengths.depth_doubt", &s.lengths.depth_doubt, "Above 1, depth gives way sooner.", 0, 100},
      {"prior.enabled", &s.prior.enabled,
       "Draw doubtful and unseen limbs towards likely poses. It needs `smooth.enabled`."},
      {"prior.strength", &s.prior.strength,
       "Scales the error that the prior assumes in limbs that were seen.", 0, 10},
      {"prior.file", &s.prior.file, "A prior that `posebake-prior` made; empty for the built-in one."},
      {"level.enabled", &s.level.enabled, "Take out the camera's tilt."},
      {"level.least_deg", &s.level.least_deg, "A smaller tilt is left alone.", 0, 90},
      {"level.least_if_levelled_deg", &s.level.least_if_levelled_deg,
       "The same for a pos.txt, which its producer has levelled.", 0, 90},
      {"level.caution", &s.level.caution, "Scales the evidence that a tilt needs; 0 takes out any.", 0, 100},
      {"floor.enabled", &s.floor.enabled, "Find the floor and put it at Y = 0. Off, no feet are planted."},
      {"floor.follow", &s.floor.follow,
       "Let the floor of a noisy take drift slowly. Off, any change of level is taken for steps."},
      {"floor.centre", &s.floor.centre, "Start over the origin. A pos.txt keeps its own."},
      {"travel.enabled", &s.travel.enabled, "Recover from the feet the travel that the source lacks."},
      {"travel.steadiness", &s.travel.steadiness, "How strongly the body keeps its speed.", 0.01, 100},
      {"feet.enabled", &s.feet.enabled, "Plant resting feet and hands, and keep the body above the floor."},
      {"feet.tolerance", &s.feet.tolerance,
       "Scales how much a foot or a hand may seem to move and still be planted.", 0.01, 100},
      {"feet.fade_s", &s.feet.fade_s, "How long a correction lasts before and after a contact.", 0, 2},
  };
}

Table solver_settings(Settings& s) {
  LimitOptions& limits = s.solve.limits;
  return {
      {"roll.enabled", &s.solve.roll.enabled,
       "Carry a limb's roll through straight frames from both sides. Off, it holds the last."},
      {"roll.straight_deg", &s.solve.roll.straight_deg,
       "A limb bent less than this says nothing about its roll.", 0, 60},
      {"roll.exact_deg", &s.solve.roll.exact_deg,
       "From this bend on, roll follows the points exactly; 180 is never.", 1, 180},
      {"roll.steadiness", &s.solve.roll.steadiness, "How strongly roll resists change.", 0.01, 100},
      {"limits.enabled", &limits.enabled, "Hold joints within human range."},
      {"limits.bend_deg", &limits.bend_deg, "The most that a knee or an elbow bends.", 0, 180},
      {"limits.spine_bend_deg", &limits.spine_bend_deg, "The most that the whole spine bends.", 0, 180},
      {"limits.spine_twist_deg", &limits.spine_twist_deg,
       "The most that the shoulders twist against the hips.", 0, 180},
      {"limits.neck_bend_deg", &limits.neck_bend_deg, "The most that the head tilts against the chest.", 0,
       180},
      {"limits.neck_twist_deg", &limits.neck_twist_deg, "The most that the head turns against the chest.", 0,
       180},
      {"limits.clavicle_deg", &limits.clavicle_deg, "The most that a clavicle swings.", 0, 90},
      {"limits.wrist_bend_deg", &limits.wrist_bend_deg, "The most that a wrist bends.", 0, 180},
      {"limits.wrist_twist_deg", &limits.wrist_twist_deg, "The most that a palm turns either way.", 0, 180},
      {"limits.ankle_deg", &limits.ankle_deg, "The most that a tracked foot bends in the air.", 0, 180},
      {"limits.arm_roll_deg", &limits.arm_roll_deg, "The most that an upper arm rolls either way.", 0, 180},
      {"limits.leg_roll_deg", &limits.leg_roll_deg, "The most that a thigh rolls either way.", 0, 180},
      {"limits.turn_deg_per_s", &limits.turn_deg_per_s,
       "A faster turn of the hips is taken for a cut, and gets a transition.", 1, 100000},
      {"head.enabled", &s.solve.head.enabled, "Turn the neck and head. Off, they follow the chest."},
      {"head.pitch_deg", &s.solve.head.pitch_deg, "Lifts the face.", -60, 60},
      {"orientations.enabled", &s.solve.orientations.enabled,
       "Use the tracker's orientations for straight limbs, head, feet and wrists."},
      {"orientations.steady", &s.solve.orientations.steady,
       "Smooth them, and believe hands and feet only as far as they deserve."},
      {"orientations.only", &s.solve.orientations.only,
       "Take every rotation straight from them. No feet are planted."},
      {"hands.enabled", &s.solve.hands.enabled,
       "Turn the wrists and curl the fingers, where the source has hands."},
      {"hands.curl_deg", &s.solve.hands.curl_deg, "The most that a finger's joint bends.", 0, 120},
      {"hands.open_deg", &s.solve.hands.open_deg,
       "A Kinect's hand that bends less at the palm is open and relaxed. At 0 each joint takes that bend.", 0,
       180},
      {"hands.pose",
       &s.solve.hands.pose,
       "A rig's fingers where the source has none; `rest` leaves them (`--hands`).",
       0,
       0,
       {"relaxed", "flat", "fist", "rest"}},
      {"classic.enabled", &s.classic.enabled, "Use the classic Unity formula in place of the solver."},
      {"classic.scale", &s.classic.scale, "Metres of travel for each millimetre of the source.", 0, 1},
      {"classic.hips_lift_m", &s.classic.hips_lift_m, "Added to the hips' height.", -10, 10},
      {"classic.neck_deg", &s.classic.neck_deg, "How far the face is lifted.", -90, 90},
  };
}

Table output_settings(Settings& s) {
  return {
      {"start_frame.enabled", &s.start_frame.enabled,
       "Hold the first pose for as many frames as a start_frame.txt says."},
      {"mirror.enabled", &s.mirror.enabled, "Write the mirror image (`--mirror`)."},
      {"in_place.enabled", &s.in_place.enabled, "Keep the hips over the origin (`--no-travel`)."},
      {"in_place.sway", &s.in_place.sway, "Take out only the smooth path, so that the hips keep their sway."},
      {"turn.enabled", &s.turn.enabled, "Turn the take about the vertical."},
      {"turn.angle_deg", &s.turn.angle_deg, "By how much, anticlockwise from above (`--turn`).", -360, 360},
      {"loop.enabled", &s.loop.enabled, "Cut the take at its best seam, and close that (`--make-loop`)."},
      {"join.blend_s", &s.join.blend_s, "How long `join` takes to go from one take to the next (`--blend`).",
       0, 10},
      {"retarget.enabled", &s.retarget.enabled,
       "Fit the motion to a rig's own legs and body. Off, rotations are only copied."},
      {"retarget.collisions", &s.retarget.collisions, "Keep forearms and hands out of the avatar's body."},
      {"retarget.touches", &s.retarget.touches,
       "Keep hands on each other, and on the trunk, the head or a knee."},
      {"retarget.feet_gap", &s.retarget.feet_gap, "Keep the gap between feet that stand side by side."},
      {"retarget.soles", &s.retarget.soles,
       "Put the mesh's soles on the floor. Off, the bones stand for them."},
      {"retarget.together", &s.retarget.together,
       "Give several people one scale, and let their hands meet where they met."},
      {"keys.enabled", &s.write.keys.enabled, "Reduce a VMD's keys, with fitted curves."},
      {"keys.error_mm", &s.write.keys.error_mm,
       "The furthest that this moves any joint; 0 keeps every frame.", 0, 1000},
      {"keys.steady", &s.write.keys.steady,
       "Keep more keys where the arms move smoothly, so that they gain no shake."},
      {"output.avatar", &s.avatar, "The rig to put the motion on (`--avatar`)."},
      {"output.other_avatars", &s.other_avatars,
       "Those of the second and later people, with `|` between (`--avatar` again)."},
      {"output.with_mesh", &s.write.with_mesh,
       "Put the avatar's mesh, materials and textures into a GLB or an FBX (`--with-mesh`)."},
      {"output.root_motion", &s.write.root_motion,
       "Put travel and heading on the root bone of a GLB or an FBX (`--root-motion`)."},
      {"output.clip_name", &s.write.clip_name,
       "The animation's name in a GLB, a VRMA or an FBX; empty for `posebake` (`--clip-name`)."},
      {"output.one_file", &s.one_file,
       "With `--person all`, write everyone into one GLB or FBX (`--one-file`)."},
      {"output.bone_map", &s.bone_map, "That rig's Humanoid map (`--bone-map`)."},
      {"output.fps", &s.output_fps,
       "The output's frame rate; 0 keeps the source's. VMD is always 30 (`--fps`).", 0, kMaxFps},
      {"output.names",
       &s.write.names,
       "The joints' names in a BVH, a GLB or an FBX, unless they are the avatar's (`--names`).",
       0,
       0,
       {"humanoid", "mixamo"}},
      {"output.unit", &s.write.unit, "A BVH's unit (`--output-unit`).", 0, 0, {"cm", "m", "mm", "in"}},
      {"output.t_pose_first", &s.t_pose_first, "Start with one frame of the T-pose (`--t-pose-first`)."},
  };
}

}  // namespace

std::vector<Setting> setting_table(Settings& settings) {
  Table table;
  for (const auto part : {input_settings, cleaning_settings, solver_settings, output_settings}) {
    for (Setting& setting : part(settings)) table.push_back(std::move(setting));
  }
  return table;
}

}  // namespace posebake
