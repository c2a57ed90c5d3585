// A frame has one number in flags, notes, reports and pages.
#include "generator/kinect.hpp"
#include "posebake/pipeline/take_show.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

constexpr int kStrayFrame = 150;

/// The recorder lost frames 30 to 59 of 240, and the left wrist strays in a later one.
std::string take_with_a_pause() {
  constexpr int kLeftWrist = 7;
  generator::KinectTake take = generator::azure_take(generator::dance(8));
  take[kStrayFrame].bodies.front().position[kLeftWrist].y() -= 600;
  take.erase(take.begin() + 30, take.begin() + 60);
  return generator::azure_json(take);
}

TEST_CASE(
    "a number that a note gives finds the same frame in --frames and --distrust, after dropped frames") {
  const std::string take = take_with_a_pause();
  const std::vector<Span> stray{{kStrayFrame, kStrayFrame + 1}};
  const Baked whole = bake_bytes(take);
  CHECK(whole.source.frames == 240);
  CHECK(note_of(whole, "missing_frames").frames == std::vector<Span>{{30, 60}});
  CHECK(note_of(whole, "outliers").frames == stray);

  const Baked part = bake_bytes(take, settings_with({"input.frames=140:169"}));
  CHECK(part.takes.front().motion.numbers() == Span{140, 170});
  CHECK(part.source.people.front().seen == std::vector<Span>{{140, 170}});
  CHECK(note_of(part, "outliers").frames == stray);

  const Baked mended = bake_bytes(take, settings_with({"input.distrust=left-arm@150:150"}));
  CHECK(note_of(mended, "distrusted").frames == stray);
  CHECK(note_of(mended, "missing_points").frames == stray);
  CHECK(note_of(mended, "outliers").count == 0);
}

TEST_CASE("--frames counts dropped frames too, wherever it starts and ends") {
  const std::string take = take_with_a_pause();
  CHECK(bake_bytes(take, settings_with({"input.frames=45:74"})).takes.front().motion.frames() == 30);
  CHECK(note_of(bake_bytes(take, settings_with({"input.frames=220:239"})), "short_range").count == 0);
  CHECK_CONTAINS(error_of([&] { bake_bytes(take, settings_with({"input.frames=240:"})); }), "which is 239");
}

TEST_CASE("a page has the same numbers at any rate, and behind a T-pose") {
  const Settings settings = settings_with({"input.frames=140:169", "output.t_pose_first=true",
                                           GENERATE("output.fps=30", "output.fps=45", "output.fps=120")});
  Baked baked = bake_bytes(take_with_a_pause(), settings, Detail::Quality);
  const Show show = show_of(baked, settings, {});
  CHECK(show.numbers.front() == -1);
  CHECK(show.numbers.at(1) == 140);
  CHECK(show.numbers.back() == 169);
  const std::vector<Mark>& marks = show.figures.front().marks;
  const auto mark = std::ranges::find(marks, note_of(baked, "outliers").text, &Mark::label);
  REQUIRE(mark != marks.end());
  CHECK(mark->frames ==
        spans_where(show.frames(), [&](int frame) { return show.numbers[frame] == kStrayFrame; }));
}

}  // namespace
}  // namespace posebake::test
