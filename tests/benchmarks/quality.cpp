// Prints the quality figures of docs/method.md: the generated dance, tracked three ways, against its truth.
// It fails if one is over its limit.
#include "posebake/measure/quality.hpp"

#include <fmt/format.h>

#include "generator/performance.hpp"
#include "generator/tracker.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {
namespace {

using Figures = Eigen::Array<double, 8, 1>;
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

struct Row {
  const char* tracker;
  void (*add_faults)(PointTracks&, unsigned);
  const char* preset;
  /// In the order of the columns; empty for a row that is only there to compare with.
  std::vector<double> limits;
};

/// Returns whether the row is within its limits.
bool print_row(const Row& row) {
  const Motion truth = generator::dance(24);
  const PointTracks exact = generator::track(truth);
  Figures mean = Figures::Zero();
  for (unsigned seed = 1; seed <= kSeeds; ++seed) {
    PointTracks tracked = exact;
    if (row.add_faults != nullptr) row.add_faults(tracked, seed);
    Input input("dance", generator::pos_txt(tracked));
    const Motion motion = bake(input, preset(row.preset)).takes.front().motion;
    const Quality quality = measure_quality(motion, truth.contacts, &exact);
    mean += Figures(quality.distance_mm.value(), turn_deg(motion, truth), travel_mm(motion, truth),
                    quality.slide_cm_per_s.value(), quality.shake_mm_per_frame2.value(),
                    quality.pops_per_minute.value(), quality.whips_per_minute.value(),
                    quality.snaps_per_minute.value()) /
            kSeeds;
  }
  bool holds = true;
  fmt::print("| {} | `{}` |", row.tracker, row.preset);
  for (int column = 0; column < mean.size(); ++column) {
    const bool is_within = row.limits.empty() || mean[column] <= row.limits.at(column);
    fmt::print(" {:.1f}{} |", mean[column], is_within ? "" : fmt::format(", OVER {}", row.limits[column]));
    holds &= is_within;
  }
  fmt::print("\n");
  return holds;
}

}  // namespace
}  // namespace posebake

int main() try {
  using namespace posebake;
  fmt::print(
      "| tracker | preset | pose, mm | turn, degrees | travel, mm | slide, cm/s | shake, mm/frame² | pops | "
      "whips | snaps |\n"
      "|---|---|---|---|---|---|---|---|---|---|\n");
  const std::vector<Row> rows{
      {"exact", nullptr, "raw", {0.5, 0.5, 0.5, 0.1, 5.5, 0, 0, 0}},
      {"exact", nullptr, "auto", {0.5, 0.5, 0.5, 0.1, 5.5, 0, 0, 0}},
      {"depth camera", generator::add_sensor_faults, "raw"},
      {"depth camera", generator::add_sensor_faults, "auto", {7, 3.2, 3, 1.5, 5.5, 1, 1, 1}},
      {"video", generator::add_video_faults, "classic"},
      {"video", generator::add_video_faults, "raw"},
      {"video", generator::add_video_faults, "auto", {18, 6.5, 80, 2, 6, 1, 1, 1}},
      {"slow error", generator::add_estimator_faults, "raw"},
      {"slow error", generator::add_estimator_faults, "auto", {42, 9, 130, 2, 6, 1, 1, 1}},
  };
  return std::ranges::count_if(rows, print_row) == size_of(rows) ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
