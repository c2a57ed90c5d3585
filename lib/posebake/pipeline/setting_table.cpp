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
      {"input.fps", &s.read.fps, "The input's frame rate; 0 takes the file's, or 30 (`--input-fps`).", 0,
       kMaxFps},
      {"input.frames", &s.frames, "The source frames A:B to convert, from 0, both included (`--frames`)."},
  };
}

Table cleaning_settings(Settings& s) {
  return {
      {"gaps.enabled", &s.gaps.enabled, "Bridge missing points and frames. Off, they hold their last place."},
      {"floor.enabled", &s.floor.enabled, "Find the floor and put it at Y = 0."},
  };
}

Table solver_settings(Settings& s) {
  LimitOptions& limits = s.solve.limits;
  return {
      {"roll.enabled", &s.solve.roll.enabled,
       "Carry a limb's roll through straight frames from both sides. Off, it holds the last."},
      {"roll.straight_deg", &s.solve.roll.straight_deg,
       "A limb bent less than this says nothing about its roll.", 0, 60},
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
      {"limits.arm_roll_deg", &limits.arm_roll_deg, "The most that an upper arm rolls either way.", 0, 180},
      {"limits.leg_roll_deg", &limits.leg_roll_deg, "The most that a thigh rolls either way.", 0, 180},
      {"limits.roll_deg_per_s", &limits.roll_deg_per_s, "The fastest that a limb rolls.", 1, 100000},
      {"head.enabled", &s.solve.head.enabled, "Turn the neck and head. Off, they follow the chest."},
      {"head.pitch_deg", &s.solve.head.pitch_deg,
       "Lifts the face above the take's usual pitch, which counts as level.", -60, 60},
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
      {"retarget.enabled", &s.retarget.enabled,
       "Plant the feet again on a rig's own legs. Off, rotations are only copied."},
      {"output.fps", &s.output_fps,
       "The output's frame rate; 0 keeps the source's. VMD is always 30 (`--fps`).", 0, kMaxFps},
      {"output.names", &s.write.names, "A BVH's joint names (`--names`).", 0, 0, {"humanoid", "mixamo"}},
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
