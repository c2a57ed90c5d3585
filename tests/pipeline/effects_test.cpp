// No setting is ignored.
#include <fmt/format.h>

#include <map>

#include "generator/camera.hpp"
#include "generator/figure.hpp"
#include "generator/kinect.hpp"
#include "generator/studio.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/pipeline/convert.hpp"
#include "posebake/pipeline/edits.hpp"
#include "posebake/pipeline/setting_table.hpp"
#include "support/faces.hpp"
#include "support/motions.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

/// Where a setting has to show. In `context` and `value`, "@" stands for the folder of the files.
struct Trial {
  std::string input;
  std::vector<std::string> context;  ///< Other settings, which hold on both sides.
  std::string value;  ///< Without one, a switch is flipped, and a number goes to either end of its range.
  std::string output = "bvh";
};

/// By key, or else by stage. Any other setting is tried on video.txt.
const std::map<std::string, Trial, std::less<>>& trials() {
  const std::string stout = "output.avatar=@stout.glb";
  static const std::map<std::string, Trial, std::less<>> all{
      {"input.format", {"video.txt", {}, "bvh"}},
      {"input.layout", {"video.txt", {}, "mediapipe-33"}},
      {"input.unit", {"video.txt", {}, "cm"}},
      {"input.up", {"video.txt", {}, "-z"}},
      {"input.handedness", {"video.txt", {"input.handedness=right"}, "left"}},
      {"input.avatar", {"dance.vmc", {}, "@stout.glb"}},
      {"input.bone_map", {"dance.bvh", {}, "@map.json"}},
      {"input.clip", {"dance.glb", {}, "another"}},
      {"input.clean_motion", {"sliding.bvh"}},
      {"input.person", {"pair.json", {"input.person=1"}, "2"}},
      {"input.fps", {"video.txt", {}, "60"}},
      {"input.size", {"picture.json", {}, "1000x1000"}},
      {"input.fov_deg", {"picture.json", {}, "110"}},
      {"input.distrust", {"video.txt", {}, "arms"}},
      {"input.frames", {"video.txt", {}, "10:40"}},
      {"people", {"renamed.json"}},
      {"people.flicker_s", {"renamed.json", {"input.person=all"}}},
      {"views", {"left.json", {"views.files=@right.json", "views.overlap_s=3"}}},
      {"views.files", {"left.json", {"views.overlap_s=3"}, "@right.json"}},
      {"face", {"face.json", {}, "", "vrma"}},
      {"face.file", {"video.txt", {}, "@face.json", "vrma"}},
      {"face.map", {"face.json", {}, "@no-rules.json", "vrma"}},
      {"face.blinks", {"dance.bvh", {"output.avatar=@face.vrm"}, "", "vrma"}},
      {"cuts", {"cut.txt"}},
      {"outliers.length_percent", {"video.txt", {"outliers.jump_mm=10000"}}},
      {"prior", {"slow.txt"}},
      {"prior.file", {"slow.txt", {}, "@none.json"}},
      {"level", {"pitched.json"}},
      {"level.least_if_levelled_deg", {"pitched.txt"}},
      {"level.caution", {"pitched.json", {"level.least_deg=0"}}},
      {"floor", {"kinect.json"}},
      {"floor.follow", {"drifting.txt", {"feet.enabled=false", "level.enabled=false"}}},
      {"limits", {"kinect.json"}},
      {"limits.enabled", {"kinect.json", {"limits.bend_deg=20"}}},
      {"orientations", {"kinect.json"}},
      {"hands", {"kinect.json"}},
      {"hands.pose", {"video.txt", {}, "fist", "vrma"}},
      {"classic", {"video.txt", {"classic.enabled=true"}}},
      {"start_frame", {"late/pos.txt"}},
      {"in_place.sway", {"video.txt", {"in_place.enabled=true"}}},
      {"turn.enabled", {"video.txt", {"turn.angle_deg=90"}}},
      {"turn.angle_deg", {"video.txt", {}, "90"}},
      {"join", {"dance.bvh+dance.bvh"}},
      {"retarget", {"dance.bvh", {stout}}},
      {"retarget.collisions", {"arms-in.bvh", {stout}}},
      {"retarget.touches", {"clap.bvh", {"output.avatar=@tall.glb"}}},
      {"retarget.feet_gap", {"clap.bvh", {stout}}},
      {"retarget.together", {"pair.json", {"input.person=all", stout, "output.other_avatars=@tall.glb"}}},
      {"keys", {"dance.bvh", {}, "", "vmd"}},
      {"output", {"dance.bvh", {stout}, "", "glb"}},
      {"output.avatar", {"dance.bvh", {}, "@stout.glb"}},
      {"output.other_avatars", {"pair.json", {"input.person=all", stout}, "@tall.glb"}},
      {"output.clip_name", {"dance.bvh", {}, "waltz", "glb"}},
      {"output.one_file", {"pair.json", {"input.person=all"}, "", "glb"}},
      {"output.bone_map", {"dance.bvh", {stout}, "@map.json"}},
      {"output.fps", {"dance.bvh", {}, "24"}},
      {"output.delay_s", {"dance.bvh", {}, "0.5"}},
      {"output.names", {"dance.bvh", {}, "mixamo"}},
      {"output.unit", {"dance.bvh", {}, "m"}},
  };
  return all;
}

Trial trial_for(const Setting& setting) {
  auto found = trials().find(setting.key);
  if (found == trials().end()) found = trials().find(setting.stage());
  return found == trials().end() ? Trial{"video.txt"} : found->second;
}

/// A folder with an input for each kind of fault.
struct Takes : Scratch {
  Takes() {
    const Motion dance = generator::dance(4);
    save_joint_files(dance);
    save_kinect_files(dance);
    save_motion_files(dance);
    generator::Landmarks landmarks = generator::filmed(dance);
    landmarks.world = {};
    write("face.json", scored_json());
    write("face.vrm", vrm_with_face(1));
    write("no-rules.json", R"({"version": 1})");
    write("picture.json", generator::mediapipe_json(landmarks));
    write("left.json", generator::phone_json({.seconds = 4}));
    write("right.json", generator::phone_json({.angle_deg = 60, .seconds = 4}));
    write("stout.glb",
          glb_of(generator::with_figure(shaped_rig(0.8F), {.girth = 1.8F, .head = 1.8F, .shoe = 2.8F})));
    Skeleton tall = t_pose_skeleton(shaped_rig(1.3F));
    for (const Side side : kSides) tall.offset[on(side, Bone::LeftUpperArm)].x() *= 1.7F;
    write("tall.glb", glb_of(generator::with_figure(rig_of(tall))));
    write("map.json", R"({"bones": {"LeftToes": null, "Neck": null}})");
  }

  void save_joint_files(const Motion& dance) const {
    const auto save = [&](const std::string& name, const std::function<void(PointTracks&, int)>& change) {
      PointTracks points = generator::track(dance);
      generator::add_shake(points, 0.008F, 1);
      for (int frame = 0; frame < points.frames(); ++frame) change(points, frame);
      write(name, generator::pos_txt(points));
    };
    const auto turn = [](PointTracks& points, int frame, const Quat& by) {
      for (std::vector<Vec3>& channel : points.position) {
        Vec3& point = channel[frame];
        point = by * point;
      }
    };
    save("cut.txt", [&](PointTracks& points, int frame) {
      if (frame < 60) return;
      turn(points, frame, turn_about(Vec3::UnitY(), radians(80)));
      points.shift(frame, {1.5F, 0, 0});
    });
    save("pitched.txt", [&](PointTracks& points, int frame) {
      turn(points, frame, turn_about(Vec3::UnitX(), radians(25)));
    });
    save("drifting.txt", [](PointTracks& points, int frame) {
      points.shift(frame, {0, 0.0006F * static_cast<float>(frame), 0});
    });

    PointTracks video = generator::track(dance);
    generator::add_video_faults(video, 1);
    generator::exchange_sides(video, {40, 46}, Point::LeftHip);
    video.at(75, Point::LeftWrist).y() += 0.7F;
    for (int frame = 90; frame < 98; ++frame) video.confidence_at(frame, Point::RightWrist) = 0;
    write("video.txt", generator::pos_txt(video));
    PointTracks slow = video;
    generator::add_slow_error(slow, {0.015F, 0.015F, 0.04F}, 1);
    write("slow.txt", generator::pos_txt(slow));
    write("late/pos.txt", generator::pos_txt(video));
    write("late/start_frame.txt", "20");
  }

  void save_kinect_files(const Motion& dance) const {
    const generator::KinectTake take = generator::azure_take(dance, {.shake = 0.005F}, 50);
    write("kinect.json", generator::azure_json(take));
    write("pitched.json",
          generator::azure_json(generator::azure_take(dance, {.pitch_deg = 20, .shake = 0.01F})));
    generator::KinectTake pair = take;
    generator::KinectTake renamed = take;
    for (std::size_t frame = 0; frame < take.size(); ++frame) {
      generator::KinectBody other = take[frame].bodies.front();
      other.id = "2";
      for (Vec3& point : other.position) point.x() += 1500;
      pair[frame].bodies.push_back(other);
      if (frame >= 70) renamed[frame].bodies.front().id = "3";
      if (frame >= 60 && frame < 70) renamed[frame].bodies.clear();
      if (frame < 8) renamed[frame].bodies.push_back(other);
    }
    write("pair.json", generator::azure_json(pair));
    write("renamed.json", generator::azure_json(renamed));
  }

  void save_motion_files(const Motion& dance) const {
    for (const std::string format : {"bvh", "vmc", "glb"}) write("dance." + format, written(dance, format));
    Motion sliding = dance;
    for (int frame = 0; frame < dance.frames(); ++frame)
      sliding.hips[frame].x() += 0.0002F * static_cast<float>(frame);
    write("sliding.bvh", written(sliding, "bvh"));
    const Motion clap = generator::animate(30, [](Poser& pose) {
      pose.hips().y() -= 0.02F;
      for (const Side side : kSides) {
        pose.turn(on(side, Bone::LeftUpperArm), Vec3::UnitY(), -105 * outwards(side));
        pose.stand(side, {0.06F * outwards(side), 0.075F, 0});
      }
    });
    write("clap.bvh", written(clap, "bvh"));
    const Motion arms_in = generator::animate(30, [](Poser& pose) {
      for (const Side side : kSides) pose.arm(side, 92, 0, 20, 10);
    });
    write("arms-in.bvh", written(arms_in, "bvh"));
  }

  /// The bytes of all outputs.
  std::string result(const Trial& trial, const std::string& change = "") const {
    std::vector<std::string> changes = trial.context;
    if (!change.empty()) changes.push_back(change);
    for (std::string& text : changes) text = replaced(text, "@", (*this / "").string());
    std::vector<std::filesystem::path> inputs;
    for (const std::string_view name : split(trial.input, '+')) inputs.push_back(*this / std::string(name));
    const Conversion job{.input = inputs.front(),
                         .outputs = {*this / ("out." + trial.output)},
                         .settings = settings_with(changes)};
    const Converted converted = inputs.size() == 1 ? convert(job) : convert(job, {}, [&](Detail detail) {
      return bake_joined(inputs, job.settings, detail);
    });
    std::string bytes;
    for (const WrittenFile& file : converted.files) bytes += read_file(file.name);
    return bytes;
  }

  bool changes_result(const Trial& trial, const std::string& key) const {
    Settings settings = settings_with(trial.context);
    const std::vector<Setting> table = setting_table(settings);
    const Setting& setting = *std::ranges::find(table, key, &Setting::key);
    const std::string usual = result(trial);
    const auto differs = [&](const auto& value) {
      return result(trial, fmt::format("{}={}", key, value)) != usual;
    };
    if (bool* const* flag = std::get_if<bool*>(&setting.value)) return differs(!**flag);
    if (trial.value.empty()) return differs(setting.least) || differs(setting.most);
    return differs(trial.value);
  }
};

TEST_CASE_METHOD(Takes, "every setting changes the result of an input that it is meant for") {
  // These have no second value that suits their input, so they show by being refused.
  const std::map<std::string, std::string> refusals{{"input.format", "HIERARCHY"},
                                                    {"input.layout", "mediapipe-33"},
                                                    {"input.clip", "another"},
                                                    {"prior", {"slow.txt"}},
                                                    {"prior.file", "none.json"}};
  Settings defaults;
  for (const Setting& setting : setting_table(defaults)) {
    CAPTURE(setting.key);
    const Trial trial = trial_for(setting);
    if (refusals.contains(setting.key)) {
      CHECK_CONTAINS(error_of([&] { changes_result(trial, setting.key); }), refusals.at(setting.key));
    } else {
      CHECK(changes_result(trial, setting.key));
    }
  }
}

TEST_CASE_METHOD(Takes, "the settings of the feet reach a motion file on a rig, in a loop and in a join") {
  for (const Trial& trial : {Trial{"sliding.bvh", {"output.avatar=@tall.glb"}},
                             Trial{"sliding.bvh", {"loop.enabled=true"}}, Trial{"sliding.bvh+sliding.bvh"}}) {
    for (const char* key : {"feet.enabled", "feet.tolerance", "feet.fade_s"}) {
      CAPTURE(trial.input, trial.context, key);
      CHECK(changes_result(trial, key));
    }
  }
}

}  // namespace
}  // namespace posebake::test
