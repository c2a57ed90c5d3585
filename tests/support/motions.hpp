// Converting in memory, and measuring the result against the truth.
#pragma once

#include <functional>

#include "generator/performance.hpp"
#include "generator/random.hpp"
#include "generator/tracker.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/pipeline/bake.hpp"
#include "support/catch.hpp"

namespace posebake::test {

using generator::Poser;

/// A file's bytes through the whole pipeline.
Baked bake_bytes(std::string_view bytes, const Settings& settings = {}, Detail detail = Detail::Motion);
/// Returns the first person's motion from a file's bytes.
Motion read_back(std::string_view bytes, const Settings& settings = {});
/// Converts a file's bytes to BVH with the default settings.
std::string as_bvh(std::string_view bytes);
/// The points as a pos.txt through the whole pipeline.
Motion baked(const PointTracks& tracks, const Settings& settings = {});
std::string written(const Motion& motion, const std::string& format, const Settings& settings = {},
                    const std::optional<Rig>& avatar = {});

/// "key=value" changes to a preset.
Settings settings_with(const std::vector<std::string>& changes, const std::string& preset_name = "auto");

/// The text of the Error that `work` throws. Fails the test if it throws none.
std::string error_of(const std::function<void()>& work);

/// The first note of a kind; one with a count of 0 if there is none.
Note note_of(const Baked& baked, const std::string& kind);

Vec3 position_of(const Motion& motion, int frame, Bone bone);
Quat rotation_of(const Motion& motion, int frame, Bone bone);

/// The largest `measure(frame)` over the range.
float worst(Span frames, const std::function<float(int)>& measure);
inline float worst(const Motion& motion, const std::function<float(int)>& measure) {
  return worst({0, motion.frames()}, measure);
}

/// The furthest that a limb joint is from the truth in a frame, relative to the hips.
float pose_error(const Motion& motion, const Motion& truth, int frame);
float worst_pose_error(const Motion& motion, const Motion& truth);
/// The furthest that a bone's world rotation is from the truth.
float worst_error_deg(const Motion& motion, const Motion& truth, Bone bone);
/// The largest turn of a bone from one frame to the next, in degrees.
float largest_step_deg(const Motion& motion, Bone bone);
/// The height of the lowest joint or toe tip of the feet.
float sole_height(const Motion& motion, int frame);
bool is_finite(const Motion& motion);

/// Relaxed, with slightly bent knees, on the origin.
void stand_still(Poser& pose);

}  // namespace posebake::test
