#include "posebake/core/parallel.hpp"
#include "posebake/core/space.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

TEST_CASE("arctangent agrees with the C library all round the circle") {
  generator::Random random(1);
  CHECK(worst({0, 20000}, [&](int) {
          const Vec3 v = random.vector() * std::pow(10.0F, random.uniform(-6, 6));
          return std::abs(arctangent(v.y(), v.x()) - std::atan2(v.y(), v.x()));
        }) < 6e-7F);
  CHECK(arctangent(0, 0) == 0);
}

TEST_CASE("sine and cosine agree with the C library, over many turns") {
  generator::Random random(1);
  CHECK(worst({0, 20000}, [&](int round) {
          const float angle = random.uniform(-1, 1) * (round % 2 == 0 ? 4.0F : 1000.0F);
          const auto [sine, cosine] = sine_and_cosine(angle);
          return std::hypot(sine - std::sin(angle), cosine - std::cos(angle));
        }) < 3e-7F);
}

TEST_CASE("rounding holds any number within an int") {
  CHECK(nearest_int(-2.5) == -3);
  CHECK(nearest_int(2.49) == 2);
  CHECK(nearest_int(-3.8e9) == -1'000'000'000);
  CHECK(nearest_int(1e300) == 1'000'000'000);
}

TEST_CASE("each of the 24 orientations and their mirrors converts points and rotations alike") {
  generator::Random random(2);
  int spaces = 0;
  for (int code = 0; code < 72; ++code) {
    const Space space{static_cast<Axis>(code % 6), static_cast<Axis>(code / 6 % 6),
                      static_cast<Handedness>(code / 36), 0.01F};
    if (index_of(space.up) / 2 == index_of(space.facing) / 2) continue;
    ++spaces;
    const SpaceMap map(space);
    const Vec3 point = random.vector();
    const Quat turn = random.rotation();
    CHECK(map.to_ours(Vec3(100 * direction_of(space.up))).isApprox(Vec3::UnitY()));
    CHECK(map.to_ours(Vec3(100 * direction_of(space.facing))).isApprox(Vec3::UnitZ()));
    CHECK(map.to_ours(Vec3(turn * point)).isApprox(map.to_ours(turn) * map.to_ours(point), 1e-4F));
    CHECK(map.from_ours(map.to_ours(point)).isApprox(point));
    CHECK(map.from_ours(map.to_ours(turn)).isApprox(turn));
  }
  CHECK(spaces == 48);
}

TEST_CASE("bones come after their parents, and names lead back to bones and points") {
  for (const Bone bone : kAllBones) {
    CHECK((parent_of(bone) < bone || bone == Bone::Hips));
    CHECK(bone_named(name_of(bone)) == bone);
    CHECK(parent_of(mirrored(bone)) == mirrored(parent_of(bone)));
  }
  CHECK(name_of(Bone::RightRingDistal) == "RightRingDistal");
  CHECK(point_named("RightHandTip") == Point::RightHandTip);
}

TEST_CASE("a user's text is made safe for a one-line message") {
  CHECK(printable("踊り\n\x1B[2J\xFF") == "踊り??[2J?");
  CHECK(is_utf8("𠮷野家"));
  CHECK_FALSE(is_utf8("\xED\xA0\x80"));
  CHECK_FALSE(is_utf8("\xC0\xAF"));
}

TEST_CASE("UTF-16 is read, and half of a surrogate pair is refused") {
  using namespace std::string_view_literals;
  CHECK(from_utf16("\x0A\x8E\x3D\xD8\x83\xDC"sv) == "踊💃");
  CHECK_FALSE(from_utf16("\x3D\xD8\x41\x00"sv).has_value());
}

TEST_CASE("percentiles interpolate") {
  CHECK(median({4, 1, 3, 2}) == 2.5F);
  CHECK(percentile({5, 1, 3}, 1) == 5);
  CHECK(median({}, 7) == 7);
}

TEST_CASE("parallel work reports the failure of the lowest index") {
  const ThreadBudget threads(4);
  CHECK(error_of([] {
          parallel_for(100, [](int index) {
            if (index >= 7) fail("{}", index);
          });
        }) == "7");
}

}  // namespace
}  // namespace posebake::test
