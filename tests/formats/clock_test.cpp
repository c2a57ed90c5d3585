// What frame numbers, timestamps and stated rates say together.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/estimators.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

/// 60 frames of JSON Lines after `header`, each with `key` set to `stamp(frame)`.
std::string stamped(const std::string& header, const char* key, const std::function<int(int)>& stamp) {
  const Grid<Vec3> joints = generator::estimated(generator::dance(2), "smpl-24");
  std::string text = header;
  for (int frame = 0; frame < joints.rows(); ++frame) {
    std::vector<std::string> points;
    for (const Vec3& p : joints.row(frame)) points.push_back(fmt::format("[{},{},{}]", p.x(), p.y(), p.z()));
    text += fmt::format("{{\"{}\": {}, \"joints\": [{}]}}\n", key, stamp(frame), fmt::join(points, ","));
  }
  return text;
}

TEST_CASE("a stated rate does not hide the frames that the timestamps show to be dropped") {
  const auto stamp = [](int frame) { return 40 * (frame < 30 ? frame : frame + 15); };
  const Baked agreeing = bake_bytes(stamped("{\"fps\": 25}\n", "timestamp_ms", stamp));
  CHECK(agreeing.source.seconds == 3);
  CHECK(note_of(agreeing, "missing_frames").count == 15);
  const Baked wrong = bake_bytes(stamped("{\"fps\": 60}\n", "timestamp_ms", stamp));
  CHECK(wrong.source.seconds == 3);
  CHECK(note_of(wrong, "wrong_rate").count == 1);
}

TEST_CASE("the numbers of every nth frame of a video keep its length") {
  const int stride = GENERATE(1, 2, 3, 10);
  const std::string text = stamped("", "frame", [&](int frame) { return stride * frame; });
  const Baked assumed = bake_bytes(text);
  CHECK_NEAR(assumed.source.seconds, 2 * stride, 1e-9);
  CHECK(assumed.takes.front().motion.frames() == 60);
  CHECK_NEAR(bake_bytes(text, settings_with({"input.fps=60"})).source.seconds, stride, 1e-9);
}

TEST_CASE("--input-fps gets past a jump in frame numbers, as the error says") {
  const std::string text =
      stamped("", "frame", [](int frame) { return frame < 30 ? frame : frame + 900'000; });
  CHECK_CONTAINS(error_of([&] { bake_bytes(text); }), "use --input-fps");
  CHECK(bake_bytes(text, settings_with({"input.fps=30"})).source.seconds == 2);
}

TEST_CASE("timestamps that give an unlikely rate get a warning") {
  CHECK(note_of(bake_bytes(stamped("", "time", [](int frame) { return 2 * frame; })), "unsure_rate").warning);
  CHECK(note_of(bake_bytes(stamped("", "time", [](int frame) { return 33 * frame; })), "unsure_rate").count ==
        0);
}

}  // namespace
}  // namespace posebake::test
