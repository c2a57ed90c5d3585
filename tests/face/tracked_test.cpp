// From a tracker's face to clean expressions.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/estimators.hpp"
#include "posebake/face/names.hpp"
#include "support/faces.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using namespace generator;

float glance_of(const Motion& motion, int frame) { return rotation_vector(motion.gaze.at(frame)).y(); }

void check_acted(const Motion& motion) {
  const std::vector<float> left = weights_of(motion, "eyeBlinkLeft");
  const std::vector<float> right = weights_of(motion, "eyeBlinkRight");
  const std::vector<float> jaw = weights_of(motion, "jawOpen");
  CHECK(worst({0, 17}, [&](int frame) { return left[frame] + right[frame] + jaw[frame]; }) < 0.06F);
  CHECK(std::min(left[kActedBlink.begin], right[kActedBlink.begin]) > 0.95F);
  CHECK(worst(kActedWink, [&](int frame) { return left[frame] + 1 - right[frame]; }) < 0.1F);
  CHECK_NEAR(jaw[kActedGape.begin + 5], 0.5, 0.05);
  CHECK_NEAR(glance_of(motion, kActedGlance.begin + 5) - glance_of(motion, 5), kActedGlanceAngle, 0.03);
}

TEST_CASE("open eyes are open and a blink of four frames shuts them, however MediaPipe's face was saved") {
  const std::string form = GENERATE("python", "holistic", "javascript", "named", "one wild score", "percent",
                                    "mesh", "nested mesh");
  CAPTURE(form);
  check_acted(read_back(standing_json([&](int frame) {
    if (form == "python") return ",\"face_blendshapes\":[" + mediapipe_scores(frame) + ']';
    if (form == "holistic") return ",\"face_blendshapes\":" + mediapipe_scores(frame);
    if (form == "javascript") return ",\"faceBlendshapes\":[" + mediapipe_scores(frame, true) + ']';
    if (form == "mesh") return ",\"face_landmarks\":[" + mediapipe_mesh(frame) + ']';
    if (form == "nested mesh") return R"(,"face":{"landmarks":)" + mediapipe_mesh(frame) + '}';
    std::vector<std::string> members;
    for (const auto& [name, weight] : acted_weights(frame))
      members.push_back(fmt::format("\"{}\":{}", name, (form == "percent" ? 100.0F : 1.0F) * weight));
    if (form == "one wild score") members.push_back(fmt::format("\"tongueOut\":{}", frame == 7 ? 999 : 0));
    return fmt::format(",\"blendshapes\":{{{}}}", fmt::join(members, ","));
  })));
}

TEST_CASE("--face takes a face from a table, an array or a file of faces, and warns of another length") {
  const Scratch scratch;
  scratch.write("body.json", standing_json([](int) { return ""; }));
  scratch.write("顔.csv", live_link_csv());
  scratch.write("short.csv", live_link_csv(40));
  scratch.write(
      "scores.npz",
      npz({{"blendshapes.npy", npy({kActedFrames, 52},
                                   [](const std::vector<int>& at) {
                                     return at[1] == 0
                                                ? 0
                                                : acted_weights(at[0])[std::string(kArkitNames[at[1] - 1])] +
                                                      0.01F;
                                   })}},
          false));
  std::string faces;
  for (int frame = 0; frame < kActedFrames; ++frame)
    faces += "{\"faceLandmarks\":[" + mediapipe_mesh(frame) + "]}\n";
  scratch.write("faces.json", faces);
  const auto with_face = [&](const char* name) {
    return bake_bytes(scratch.read("body.json"), settings_with({"face.file=" + (scratch / name).string()}));
  };
  for (const char* name : {"顔.csv", "scores.npz", "faces.json"}) {
    CAPTURE(name);
    check_acted(with_face(name).takes.front().motion);
    CHECK(note_of(with_face(name), "face_length").count == 0);
  }
  CHECK(note_of(with_face("short.csv"), "face_length").warning);
  CHECK_CONTAINS(error_of([&] { with_face("body.json"); }), "holds no face");
  CHECK_CONTAINS(error_of([&] { bake_bytes(faces); }), "give it as --face");
  CHECK(scratch.run("posebake convert body.json --face 顔.csv -o 顔.csv").status == 2);
  CHECK(scratch.read("顔.csv") == live_link_csv());
}

TEST_CASE("Live Link Face's table reads the same however it was saved") {
  const Scratch scratch;
  const auto saved = [&](const std::string& table) {
    scratch.write("face.csv", table);
    return written(read_back(standing_json([](int) { return ""; }, 30),
                             settings_with({"face.file=" + (scratch / "face.csv").string()})),
                   "vrma");
  };
  const std::string plain = saved(live_link_csv(30));
  for (const auto& [name, text] : saved_variants(live_link_csv(30))) {
    CAPTURE(name);
    CHECK(saved(text) == plain);
  }
}

TEST_CASE("a face that is lost for a moment is bridged, and one that stays lost relaxes") {
  const auto jaw_without = [](Span lost) {
    const Baked result = bake_bytes(standing_json([&](int frame) {
      return frame >= lost.begin && frame < lost.end
                 ? ",\"face_blendshapes\":[]"
                 : ",\"face_blendshapes\":[" + mediapipe_scores(frame) + ']';
    }));
    CHECK(note_of(result, "lost_face").frames == std::vector{lost});
    return weights_of(result.takes.front().motion, "jawOpen");
  };
  CHECK_NEAR(jaw_without({72, 78})[75], 0.5, 0.05);
  const std::vector<float> relaxed = jaw_without({75, kActedFrames});
  CHECK(relaxed[76] > 0.3F);
  CHECK(relaxed[100] == 0);
}

TEST_CASE("a face mesh turns the head, where the body's points of the face stand still") {
  const std::string take = standing_json([](int frame) {
    return ",\"face_landmarks\":" + mediapipe_mesh(0, 0.5F * std::sin(static_cast<float>(frame) * kPi / 60));
  });
  const auto turned = [&](const Settings& settings) {
    const Motion motion = read_back(take, settings);
    return angle_between(rotation_of(motion, 30, Bone::Head), rotation_of(motion, 90, Bone::Head));
  };
  CHECK_NEAR(turned({}), 1, 0.2);
  CHECK(turned(settings_with({"face.clean=false"})) < 0.01F);
}

TEST_CASE("SMPL-X's jaw opens the mouth, and its eyes give the gaze") {
  const auto part = [](int axis, const char* name, float scale) {
    return npy({kActedFrames, 3}, [=](const std::vector<int>& at) {
      return at[1] == axis ? scale * acted_weights(at[0])[name] : 0;
    });
  };
  const Motion motion = read_back(
      npz({{"global_orient.npy", npy({kActedFrames, 3}, [](const std::vector<int>&) { return 0.01; })},
           {"body_pose.npy", npy({kActedFrames, 63}, [](const std::vector<int>&) { return 0; })},
           {"jaw_pose.npy", part(0, "jawOpen", radians(30))},
           {"leye_pose.npy", part(1, "eyeLookOutLeft", 0.6F)},
           {"reye_pose.npy", part(1, "eyeLookOutLeft", 0.6F)}},
          false));
  CHECK_NEAR(weights_of(motion, "jawOpen")[kActedGape.begin + 5], 0.5, 0.02);
  CHECK_NEAR(glance_of(motion, kActedGlance.begin + 5), kActedGlanceAngle, 0.02);
}

TEST_CASE("the face follows --frames, --fps and --mirror") {
  const Motion whole = read_back(scored_json());
  const Motion part = read_back(scored_json(), settings_with({"input.frames=40:110"}));
  CHECK(weights_of(part, "eyeBlinkRight")[10] == weights_of(whole, "eyeBlinkRight")[50]);
  const Motion fast = read_back(written(whole, "npz", settings_with({"output.fps=60"})));
  CHECK_NEAR(weights_of(fast, "jawOpen")[136], weights_of(whole, "jawOpen")[68], 1e-5);
  const Motion other = read_back(scored_json(), settings_with({"mirror.enabled=true"}));
  CHECK(weights_of(other, "eyeBlinkLeft") == weights_of(whole, "eyeBlinkRight"));
  CHECK_NEAR(glance_of(other, 100), -glance_of(whole, 100), 1e-5);
}

TEST_CASE("a join keeps the face of each take, and a loop closes its face") {
  const Scratch scratch;
  scratch.write("face.json", scored_json());
  scratch.write("plain.json", standing_json([](int) { return ""; }));
  scratch.output_of("posebake join plain.json face.json -o joined.npz");
  const std::vector<float> jaw = weights_of(read_back(scratch.read("joined.npz")), "jawOpen");
  CHECK(worst({0, 100}, [&](int frame) { return jaw[frame]; }) == 0);
  CHECK_NEAR(jaw[jaw.size() - kActedFrames + kActedGape.begin + 5], 0.5, 0.05);

  Motion dance = generator::dance(24);
  std::vector<float> rising(dance.frames());
  for (int frame = 0; frame < dance.frames(); ++frame)
    rising[frame] = static_cast<float>(frame) / static_cast<float>(dance.frames());
  set_face(dance, {{{"happy", rising}}});
  const std::vector<float> loop =
      weights_of(read_back(written(dance, "npz"), settings_with({"loop.enabled=true"})), "happy");
  CHECK(loop[loop.size() / 2] > 0.05F);
  CHECK_NEAR(loop.front(), loop.back(), 0.03);
}

}  // namespace
}  // namespace posebake::test
