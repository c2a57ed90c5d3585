#include "generator/camera.hpp"
#include "generator/estimators.hpp"
#include "generator/postures.hpp"
#include "posebake/pipeline/prior_file.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

using generator::animate;
using generator::filmed;
using generator::Landmarks;
using generator::mediapipe_json;
using generator::pos_txt;
using generator::track;

constexpr int kFirstLegLandmark = 25;

const Motion& square_walk() {
  static const Motion motion = generator::walk({{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {-1, 0, -1}});
  return motion;
}

double distance_mm(const Motion& motion, const Motion& truth) {
  const PointTracks exact = track(truth);
  return measure_quality(motion, {}, &exact).distance_mm.value();
}

PointTracks with_depth_error(const Motion& truth, unsigned seed) {
  PointTracks tracks = track(truth);
  generator::add_slow_error(tracks, {0.015F, 0.015F, 0.06F}, seed);
  generator::centre(tracks, Vec3::UnitZ());
  return tracks;
}

TEST_CASE("the prior takes off slow error in depth that smoothing cannot") {
  const PointTracks tracks = with_depth_error(square_walk(), GENERATE(1U, 2U));
  const double smoothed = distance_mm(
      baked(tracks, settings_with({"prior.enabled=false", "lengths.enabled=false"})), square_walk());
  CHECK(smoothed > 0.9 * distance_mm(baked(tracks, preset("raw")), square_walk()));
  CHECK(distance_mm(baked(tracks), square_walk()) < 0.85 * smoothed);
}

TEST_CASE("rays and the prior together come nearer than world landmarks do") {
  Landmarks both = filmed(square_walk(), {.depth_error = 0.06F});
  const double ours = distance_mm(bake_bytes(mediapipe_json(both)).takes.front().motion, square_walk());
  both.image = {};
  CHECK(ours < 0.7 * distance_mm(bake_bytes(mediapipe_json(both), preset("raw")).takes.front().motion,
                                 square_walk()));
}

TEST_CASE("the prior leaves a take without slow error alone, and does no harm to an unusual pose") {
  PointTracks shaky = track(generator::dance(6));
  generator::add_shake(shaky, 0.005F, 1);
  CHECK(written(baked(shaky), "bvh") == written(baked(shaky, settings_with({"prior.enabled=false"})), "bvh"));

  const Motion truth = generator::posture(GENERATE("handstand", "lying", "push-ups", "seated"));
  const PointTracks tracks = with_depth_error(truth, 1);
  CHECK(distance_mm(baked(tracks), truth) <
        1.1 * distance_mm(baked(tracks, settings_with({"prior.enabled=false"})), truth));
}

TEST_CASE("legs with next to no visibility stand still, and the arms keep their movement") {
  const Motion truth = animate(150, [](Poser& pose) {
    stand_still(pose), pose.hang_arms(), pose.arm(Side::Left, -40 * std::sin(3 * pose.time), 20, 0, 20);
  });
  Landmarks seen = filmed(truth, {.place = {0, 0.9F, 4}, .pitch_deg = 0});
  seen.image = {};
  generator::Random random(1);
  for (int frame = 0; frame < 150; ++frame) {
    for (int joint = kFirstLegLandmark; joint < 33; ++joint) {
      seen.world(frame, joint) +=
          0.15F * Vec3::Constant(std::sin(0.1F * static_cast<float>(frame + 9 * joint))) +
          0.02F * random.vector();
      seen.visibility(frame, joint) = 0.03F;
    }
  }
  const Baked result = bake_bytes(mediapipe_json(seen));
  const Motion& motion = result.takes.front().motion;
  CHECK(note_of(result, "no_legs").warning);
  for (const Bone bone : {Bone::LeftLowerLeg, Bone::RightFoot})
    CHECK(worst(motion, [&](int frame) {
            return (position_of(motion, frame, bone) - position_of(motion, 0, bone)).norm();
          }) < 0.05F);
  CHECK(worst_error_deg(motion, truth, Bone::LeftLowerArm) < 8);
}

TEST_CASE("an arm that is never seen hangs naturally, and not as straight as a rod") {
  const Motion motion = baked(track(square_walk()), settings_with({"input.distrust=left-arm"}));
  CHECK(worst(motion, [&](int frame) {
          return position_of(motion, frame, Bone::LeftHand).y() -
                 position_of(motion, frame, Bone::LeftUpperArm).y();
        }) < -0.25F);
  CHECK(worst(motion, [&](int frame) {
          return -degrees(angle_of(motion.rotation(frame, Bone::LeftLowerArm)));
        }) < -8);
  CHECK(largest_step_deg(motion, Bone::LeftLowerArm) < largest_step_deg(square_walk(), Bone::Hips) + 3);
}

TEST_CASE("legs that are never seen stand still under noisy hips") {
  const Motion truth = animate(180, [](Poser& pose) { stand_still(pose), pose.hang_arms(); });
  Grid<Vec3> joints = generator::estimated(truth, "mediapipe-33");
  generator::Random random(5);
  const std::string array = generator::npy({180, 33, 4}, [&](const std::vector<int>& at) {
    return at[2] == 3 ? (at[1] >= kFirstLegLandmark ? 0.02F : 1)
                      : joints(at[0], at[1])[at[2]] + random.uniform(-0.007F, 0.007F);
  });
  const Motion motion = bake_bytes(array).takes.front().motion;
  CHECK(worst(motion, [&](int frame) {
          return (position_of(motion, frame, Bone::LeftFoot) - position_of(motion, 0, Bone::LeftFoot)).norm();
        }) < 0.01F);
}

TEST_CASE("someone who is half out of view at first does not move the floor") {
  const Motion truth = animate(240, [](Poser& pose) { stand_still(pose), pose.hang_arms(); });
  Grid<Vec3> joints = generator::estimated(truth, "mediapipe-33");
  const auto hidden = [](const std::vector<int>& at) { return at[0] < 150 && at[1] >= kFirstLegLandmark; };
  const std::string array = generator::npy({240, 33, 4}, [&](const std::vector<int>& at) {
    return at[2] == 3 ? (hidden(at) ? 0.02F : 1)
                      : joints(at[0], at[1])[at[2]] - (at[2] == 1 && hidden(at) ? 0.3F : 0);
  });
  const Baked result = bake_bytes(array);
  CHECK_NEAR(note_of(result, "floor_height").figures.at(0).second, 0, 5);
  CHECK(worst(truth, [&](int frame) {
          return std::abs(result.takes.front().motion.hips[frame].y() - 0.87F);
        }) < 0.04F);
}

TEST_CASE("--distrust bridges a bad stretch, counts source frames, and names what it does not know") {
  const Motion truth = generator::dance(4);
  PointTracks tracks = track(truth);
  for (int frame = 50; frame <= 61; ++frame)
    tracks.at(frame, Point::RightWrist) = tracks.at(frame, Point::RightElbow) + Vec3(0, 0, -0.25F);
  const Scratch scratch;
  scratch.write("pos.txt", pos_txt(tracks));
  const auto error = [&](const std::string& flags) {
    const Motion motion =
        bake_bytes(scratch.output_of("posebake convert pos.txt --frames 20: --to bvh -o - " + flags))
            .takes.front()
            .motion;
    return (position_of(motion, 35, Bone::RightHand) - motion.hips[35] -
            position_of(truth, 55, Bone::RightHand) + truth.hips[55])
        .norm();
  };
  CHECK(error("") > 0.3F);
  CHECK(error("--distrust head@0:3 --distrust right-arm@50:61") < 0.1F);
  CHECK(note_of(bake_bytes(pos_txt(tracks), settings_with({"input.distrust=all@50:61"})), "missing_frames")
            .frames == std::vector<Span>{{50, 62}});
  CHECK_CONTAINS(scratch.run("posebake convert pos.txt -o a.bvh --distrust tail").err,
                 "has no part \"tail\"; use all, legs");
  CHECK_CONTAINS(scratch.run("posebake convert pos.txt -o a.bvh --distrust legs@500:").err,
                 "the last is 119");
  CHECK_CONTAINS(scratch.run("posebake convert pos.txt -o a.bvh --distrust all").err, "would leave nothing");
}

TEST_CASE("posebake-prior fits a prior to a folder, and a conversion uses it") {
  const Scratch scratch;
  scratch.write("takes/walk.bvh", written(square_walk(), "bvh"));
  scratch.write("takes/more.npz",
                generator::npz({{"a.npy", generator::npy(generator::rows_of(track(square_walk())))}}, true));
  CHECK_CONTAINS(scratch.output_of("posebake-prior takes -o own.json --components 2 --credit 'a \"test\"'"),
                 "2 components from ");
  const PointTracks tracks = with_depth_error(square_walk(), 1);
  Settings own;
  own.prior.file = (scratch / "own.json").string();
  CHECK(distance_mm(baked(tracks, own), square_walk()) < distance_mm(baked(tracks), square_walk()));

  scratch.write("own.json", R"({"components":[{"weight":[1],"mean":[1,2]}]})");
  CHECK_CONTAINS(error_of([&] { baked(tracks, own); }),
                 "own.json: each component needs \"factor\" as 561 numbers");
}

TEST_CASE("the built-in prior is small, and credits its source") {
  const std::string text = read_file(source_folder() / "data/prior/cmu.json");
  CHECK(text.size() < 200'000);
  CHECK_CONTAINS(text, "CMU Graphics Lab Motion Capture Database");
  CHECK(load_prior("")->components.size() > 1);
}

}  // namespace
}  // namespace posebake::test
