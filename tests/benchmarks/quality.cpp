// Prints the quality figures of docs/method.md: the generated dance, tracked three ways, against its truth.
#include "posebake/measure/quality.hpp"

#include <fmt/core.h>

#include "generator/performance.hpp"
#include "generator/tracker.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {
namespace {

using Figures = Eigen::Array<double, 6, 1>;
constexpr unsigned kSeeds = 10;

double turn_deg(const Motion& motion, const Motion& truth) {
  double sum = 0;
  for (int frame = 0; frame < truth.frames(); ++frame) {
    const WorldPose ours = world_pose(motion, frame);
    const WorldPose real = world_pose(truth, frame);
    for (const Limb& limb : kLimbs) {
      for (const Bone bone : {limb.upper(), limb.lower()})
        sum += degrees(angle_between(ours.rotation[bone], real.rotation[bone]));
    }
  }
  return sum / truth.frames() / 8;
}

double travel_mm(const Motion& motion, const Motion& truth) {
  Vec3 mean = Vec3::Zero();
  for (int frame = 0; frame < truth.frames(); ++frame)
    mean += (motion.hips[frame] - truth.hips[frame]) / truth.frames();
  double sum = 0;
  for (int frame = 0; frame < truth.frames(); ++frame)
    sum += ground_length(motion.hips[frame] - truth.hips[frame] - mean);
  return 1000 * sum / truth.frames();
}

void print_row(const char* tracker, void (*add_faults)(Capture&, unsigned), const char* preset_name) {
  const Motion truth = generator::dance(24);
  const Capture exact = generator::track(truth);
  Figures mean = Figures::Zero();
  for (unsigned seed = 1; seed <= kSeeds; ++seed) {
    Capture tracked = exact;
    if (add_faults != nullptr) add_faults(tracked, seed);
    Input input("dance", generator::pos_txt(tracked));
    Motion motion = bake(input, preset(preset_name)).takes.front().motion;
    motion.contacts = truth.contacts;
    const Quality quality = measure_quality(motion, &exact);
    mean += Figures(quality.distance_mm, turn_deg(motion, truth), travel_mm(motion, truth),
                    quality.slide_cm_per_s, quality.shake_mm_per_frame2, quality.pops_per_minute) /
            kSeeds;
  }
  fmt::print("| {} | `{}` |", tracker, preset_name);
  for (const double figure : mean) fmt::print(" {:.1f} |", figure);
  fmt::print("\n");
}

}  // namespace
}  // namespace posebake

int main() try {
  using namespace posebake;
  fmt::print(
      "| tracker | preset | pose, mm | turn, degrees | travel, mm | slide, cm/s | shake, mm/frame² | pops a "
      "minute |\n"
      "|---|---|---|---|---|---|---|---|\n");
  for (const char* preset_name : {"raw", "auto"}) print_row("exact", nullptr, preset_name);
  for (const char* preset_name : {"raw", "auto"})
    print_row("depth camera", generator::add_sensor_faults, preset_name);
  for (const char* preset_name : {"classic", "raw", "auto"})
    print_row("video", generator::add_video_faults, preset_name);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
