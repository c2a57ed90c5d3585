#include "support/motions.hpp"

#include "posebake/core/text.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/pipeline/convert.hpp"
#include "posebake/pipeline/summary.hpp"

namespace posebake::test {
namespace {

/// Unlike std::max, it keeps a NaN, so that a check on the result fails.
float larger(float a, float b) { return std::isnan(a) || a > b ? a : b; }

}  // namespace

Baked bake_bytes(std::string_view bytes, const Settings& settings, Detail detail) {
  Input input("take", bytes);
  return bake(input, settings, detail);
}

Motion read_back(std::string_view bytes, const Settings& settings) {
  return bake_bytes(bytes, settings).takes.front().motion;
}

std::string as_bvh(std::string_view bytes) { return written(read_back(bytes), "bvh"); }

Motion baked(const PointTracks& tracks, const Settings& settings) {
  return bake_bytes(generator::pos_txt(tracks), settings).takes.front().motion;
}

std::string written(const Motion& motion, const std::string& format, const Settings& settings,
                    const std::optional<Rig>& avatar) {
  StringSink sink;
  Notes notes;
  write_motion(motion, output_format(format), settings, avatar, sink, notes);
  return sink.bytes;
}

Settings settings_with(const std::vector<std::string>& changes, const std::string& preset_name) {
  Settings settings = preset(preset_name);
  for (const std::string& change : changes)
    apply_setting(settings, split(change, '=')[0], split(change, '=')[1]);
  return settings;
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  FAIL("no error was thrown");
  return "";
}

Note note_of(const Baked& baked, const std::string& kind) {
  for (const Note& note : all_notes(baked)) {
    if (note.kind == kind) return note;
  }
  return {.count = 0};
}

Vec3 position_of(const Motion& motion, int frame, Bone bone) {
  return world_pose(motion, frame).position[bone];
}
Quat rotation_of(const Motion& motion, int frame, Bone bone) {
  return world_pose(motion, frame).rotation[bone];
}

float worst(Span frames, const std::function<float(int)>& measure) {
  float most = -1e30F;
  for (int frame = frames.begin; frame < frames.end; ++frame) most = larger(most, measure(frame));
  return frames.length() > 0 ? most : std::nanf("");
}

float pose_error(const Motion& motion, const Motion& truth, int frame) {
  const WorldPose ours = world_pose(motion, frame);
  const WorldPose real = world_pose(truth, frame);
  float most = 0;
  for (const Limb& limb : kLimbs) {
    for (const Bone bone : {limb.upper(), limb.lower(), limb.extremity()}) {
      most = larger(
          most, (ours.position[bone] - motion.hips[frame] - real.position[bone] + truth.hips[frame]).norm());
    }
  }
  return most;
}

float worst_pose_error(const Motion& motion, const Motion& truth) {
  REQUIRE(motion.frames() == truth.frames());
  return worst(motion, [&](int frame) { return pose_error(motion, truth, frame); });
}

float worst_error_deg(const Motion& motion, const Motion& truth, Bone bone) {
  return worst(motion, [&](int frame) {
    return degrees(angle_between(rotation_of(motion, frame, bone), rotation_of(truth, frame, bone)));
  });
}

float largest_step_deg(const Motion& motion, Bone bone) {
  return worst({1, motion.frames()}, [&](int frame) {
    return degrees(angle_between(rotation_of(motion, frame - 1, bone), rotation_of(motion, frame, bone)));
  });
}

float sole_height(const Motion& motion, int frame) {
  const WorldPose pose = world_pose(motion, frame);
  float deepest = -1e9F;
  for (const Side side : kSides) {
    const Bone toes = on(side, Bone::LeftToes);
    for (const Vec3& point :
         {pose.position[parent_of(toes)], pose.position[toes], pose.end_of(motion.skeleton, toes)})
      deepest = larger(deepest, -point.y());
  }
  return -deepest;
}

bool is_finite(const Motion& motion) {
  const auto finite = [](const Vec3& v) { return v.allFinite(); };
  return std::ranges::all_of(motion.hips, finite) && std::ranges::all_of(motion.skeleton.offset, finite) &&
         std::ranges::all_of(motion.rotation, [](const std::vector<Quat>& channel) {
           return std::ranges::all_of(channel, [](const Quat& q) { return std::abs(q.norm() - 1) < 1e-3F; });
         });
}

void stand_still(Poser& pose) {
  pose.hips().y() = 0.87F;
  for (const Side side : kSides) pose.stand(side, {0.11F * outwards(side), 0.075F, 0});
}

}  // namespace posebake::test
