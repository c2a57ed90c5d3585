// The keys of a VMD: within a bound, or within a number.
#include <set>

#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/mmd/vmd_thinning.hpp"
#include "posebake/pipeline/adapt.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/rigs.hpp"

namespace posebake::test {
namespace {

Motion tracked_dance() {
  PointTracks tracks = generator::track(generator::dance(24));
  generator::add_video_faults(tracks, 1);
  return baked(tracks);
}

/// Each keyed bone's frames.
std::map<std::string, std::set<int>> keys_in(const std::string& vmd) {
  ByteReader in(vmd);
  in.skip(50);
  std::map<std::string, std::set<int>> keys;
  for (std::size_t count = in.count(111); count > 0; --count) {
    const std::string name = mmd_text(in.take(15));
    CHECK(keys[name].insert(in.get<int>()).second);
    in.skip(92);
  }
  return keys;
}

TEST_CASE("reduced VMD keys keep every joint within the bound, in another player") {
  const Motion motion = tracked_dance();
  const Rig& model = GENERATE(std::cref(stock_mmd_rig()), std::cref(semi_standard_mmd_rig()));
  const Motion expected = retarget(motion, model);
  std::size_t most_keys = std::size_t{30} * motion.frames();
  for (const int bound : {0, 5, 40}) {
    CAPTURE(bound, model.nodes.size());
    const std::string vmd = written(
        motion, "vmd",
        settings_with({fmt::format("keys.error_mm={}", bound), "hands.pose=rest", "keys.steady=false"}),
        model);
    for (const bool ik : {true, false}) {
      CHECK(1000 * worst_distance(play_with_babylon(vmd, model, motion.frames(), ik), expected) <
            std::max(bound, 1));
    }
    const auto keys = keys_in(vmd);
    std::size_t count = 0;
    for (const auto& bone : keys) {
      CHECK((*bone.second.begin() == 0 && *bone.second.rbegin() == motion.frames() - 1));
      count += bone.second.size();
    }
    CHECK((bound == 0 ? count == keys.size() * motion.frames() : count < most_keys * 6 / 10));
    most_keys = count;
    for (const char* name : {"グルーブ", "上半身2", "左腕捩", "右手捩"})
      CHECK(keys.contains(name) == (&model != &stock_mmd_rig()));
  }
}

TEST_CASE("planted feet are exactly still in a reduced VMD, which reads back with its IK solved") {
  const Motion motion = tracked_dance();
  const std::string vmd = written(motion, "vmd", settings_with({"keys.error_mm=40"}));
  const Played played = play_with_babylon(vmd, stock_mmd_rig(), motion.frames());
  const std::vector<bool> rests = resting_frames(motion.contacts, Bone::LeftFoot, motion.frames());
  REQUIRE(std::ranges::count(rests, true) > motion.frames() / 2);
  CHECK(worst({1, motion.frames()}, [&](int frame) {
          const bool planted = rests[frame] && rests[frame - 1];
          return planted ? (played[frame].at("左足ＩＫ") - played[frame - 1].at("左足ＩＫ")).norm() : 0;
        }) < 1e-6F);  // The player's own rounding.
  const Motion again = read_back(vmd);
  for (const Bone bone : {Bone::Head, Bone::LeftHand, Bone::RightFoot}) {
    CHECK(worst(again, [&](int frame) {
            return (position_of(again, frame, bone) - played[frame].at(name_of(bone))).norm();
          }) < 0.004F);
  }
}

TEST_CASE("with few keys a limb shares its frames, planted feet are still, and the note has the error") {
  const Motion motion = tracked_dance();
  const Rig& model = semi_standard_mmd_rig();
  const Motion expected = retarget(motion, model);
  const int rate = GENERATE(3, 8);
  Notes notes;
  StringSink sink;
  write_motion(motion, output_format("vmd"),
               settings_with({fmt::format("keys.per_second={}", rate), "hands.pose=rest"}), model, sink,
               notes);
  const auto keys = keys_in(sink.bytes);
  for (const auto& bone : keys) CHECK(size_of(bone.second) <= rate * motion.frames() / 30);
  for (const char* name : {"左肩", "左腕捩", "左ひじ", "左手首"}) CHECK(keys.at(name) == keys.at("左腕"));
  for (const char* name : {"右足", "右ひざ", "右足首"}) CHECK(keys.at(name) == keys.at("右足ＩＫ"));
  CHECK(keys.at("左腕") != keys.at("右腕"));

  const Played played = play_with_babylon(sink.bytes, model, motion.frames());
  const std::vector<bool> rests = resting_frames(motion.contacts, Bone::LeftFoot, motion.frames());
  const auto slide = [&](const std::string& joint) {
    return worst({1, motion.frames()}, [&](int frame) {
      return rests[frame] && rests[frame - 1] ? (played[frame].at(joint) - played[frame - 1].at(joint)).norm()
                                              : 0;
    });
  };
  CHECK(slide("左足ＩＫ") < 1e-5F);
  CHECK(slide("LeftFoot") < 0.003F);  // The player's IK stops just short.
  const auto note = std::ranges::find(notes, "sparse_keys", &Note::kind);
  REQUIRE(note != notes.end());
  const double said_mm = note->figures.back().second;
  const float played_mm = 1000 * worst_distance(played, expected);
  CHECK(played_mm < said_mm + 2);
  CHECK(played_mm > said_mm / 2);  // The note counts the tips of the hands and the head too.
  CHECK(std::ranges::none_of(notes, &Note::warning));
}

TEST_CASE("thinned keys lie on the turns of a zigzag, and never outnumber their share") {
  generator::Random random(GENERATE(1, 2, 3, 4));
  std::vector<float> curve{0};
  std::vector<int> turns{0};
  for (float slope = 0.01F; turns.size() < 30; slope = -slope) {
    const int length = 11 + random.below(30);
    for (int step = 0; step < length; ++step) curve.push_back(curve.back() + slope);
    turns.push_back(size_of(curve) - 1);
  }
  const auto error = [&](int from, int to) {
    float sum = 0;
    for (int frame = from; frame < to; ++frame)
      sum += square(curve[frame] - mix(curve[from], curve[to],
                                       static_cast<float>(frame - from) / static_cast<float>(to - from)));
    return sum;
  };
  std::vector<bool> is_pinned(curve.size());
  CHECK(thin_out(is_pinned, 30, 4, error) == turns);
  std::fill_n(is_pinned.begin() + 100, 5, true);
  const std::vector<int> few = thin_out(is_pinned, 30, 0.7F, error);
  CHECK(size_of(few) <= 0.7 * size_of(curve) / 30);
  CHECK(std::ranges::count_if(few, [](int frame) { return frame >= 100 && frame < 105; }) == 5);
}

}  // namespace
}  // namespace posebake::test
