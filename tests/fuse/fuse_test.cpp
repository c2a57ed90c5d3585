// Several cameras, of which neither the places nor the clocks are given.
#include "generator/estimators.hpp"
#include "generator/kinect.hpp"
#include "generator/studio.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/fuse/fourier.hpp"
#include "posebake/pipeline/take_show.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

using generator::danced_for;
using generator::Dancer;
using generator::filmed_by;
using generator::Phone;
using generator::phone_json;

const Phone kFront{.start_s = 1.37};
const Phone kSide{.angle_deg = 70, .seconds = 13};

Baked with_views(const std::string& first, const std::vector<std::string>& others,
                 const std::vector<std::string>& changes = {}, Detail detail = Detail::Motion) {
  const Scratch folder;
  std::vector<std::string> paths;
  for (const std::string& bytes : others) {
    const std::string name = fmt::format("view{}", paths.size() + 1);
    folder.write(name, bytes);
    paths.push_back((folder / name).string());
  }
  Settings settings = settings_with(changes);
  set_views(settings, paths);
  return bake_bytes(first, settings, detail);
}

const std::string& front_json() {
  static const std::string bytes = phone_json(kFront);
  return bytes;
}

const Motion& front_alone() {
  static const Motion motion = read_back(front_json());
  return motion;
}

/// The mean of pose_error, against the dance that the front phone saw.
float mean_miss(const Motion& motion, Span frames = {0, 360}, const Dancer& dancer = {}) {
  const Motion truth = danced_for(dancer, kFront);
  REQUIRE(motion.frames() == truth.frames());
  float sum = 0;
  for (int frame = frames.begin; frame < frames.end; ++frame) sum += pose_error(motion, truth, frame);
  return sum / static_cast<float>(frames.length());
}

void check_fused(const View& view, const Phone& phone, double angle_deg = 4) {
  REQUIRE(name_of(view.found.verdict) == "fused");
  CHECK_NEAR(view.start_s(), phone.start_s - kFront.start_s, 0.008);
  CHECK_NEAR(degrees(view.found.agreement.angle), std::abs(phone.angle_deg), angle_deg);
  CHECK(view.found.camera.is_mirrored == phone.is_selfie);
}

void check_left_out(const std::string& view, const std::string& status) {
  const Baked result = with_views(front_json(), {view});
  CHECK(name_of(result.filming.views.at(1).found.verdict) == status);
  CHECK(note_of(result, "view_left_out").warning);
  CHECK_CONTAINS(note_of(result, "view_left_out").text, "view1 is left out");
  CHECK((written(result.takes.front().motion, "bvh") == written(front_alone(), "bvh")));
}

TEST_CASE("the Fourier transform correlates two signals as plain sums do") {
  generator::Random random(1);
  std::array<std::vector<Lanes>, 2> signals;
  for (std::vector<Lanes>& signal : signals) {
    for (int at = 0; at < 20; ++at) signal.push_back(to_lanes(random.vector(), 1));
  }
  const fuse::Fourier fourier(39);
  fuse::Spectrum product = fourier.of(signals[0]);
  const fuse::Spectrum second = fourier.of(signals[1]);
  for (std::size_t at = 0; at < product.size(); ++at) product[at] = product[at].conjugate() * second[at];
  const std::vector<Lanes> by_lag = fourier.signal(product);
  for (int lag = 0; lag < 20; ++lag) {
    Lanes sum = Lanes::Zero();
    for (int at = 0; at + lag < 20; ++at) sum += signals[0][at] * signals[1][at + lag];
    CHECK_NEAR((by_lag[lag] - sum).matrix().norm(), 0, 1e-4);
  }
}

TEST_CASE("the first phone's lens is found too, however far off the first guess is") {
  Phone wide = kFront;
  wide.camera.fov_deg = 80;
  const Baked result = with_views(phone_json(wide), {phone_json(kSide)});
  CHECK_NEAR(degrees(field_of_view(result.filming.views.front(), result.notes).value_or(0)), 80, 4);
}

TEST_CASE("a second phone gives its clock, its place and its lens") {
  Phone phone = kSide;
  phone.fps = 24;
  phone.camera.fov_deg = 58;
  Baked result = with_views(front_json(), {phone_json(phone)}, {"turn.angle_deg=90"}, Detail::Quality);
  const View& view = result.filming.views.at(1);
  check_fused(view, phone);
  CHECK_NEAR(degrees(field_of_view(view, view.notes).value_or(0)), 58, 4);

  // The page's cameras follow the take through its edits.
  const Show show = show_of(result, settings_with({}), {});
  REQUIRE(show.cameras.size() == 2);
  const Motion truth = danced_for({}, kFront);
  for (const auto& [camera, angle_deg] : {std::pair{show.cameras[0], 90.0F}, {show.cameras[1], 160.0F}}) {
    const Vec3 expected = turn_about(Vec3::UnitY(), radians(angle_deg)) * phone.camera.place;
    const Vec3 start = turn_about(Vec3::UnitY(), kPi / 2) * truth.hips.front();
    CHECK_NEAR((camera.place - result.takes.front().motion.hips.front() - (expected - start)).norm(), 0, 0.6);
    CHECK(camera.is_placed);
  }
}

TEST_CASE("fusion brings the pose, the head and the path nearer to the truth, on any number of threads") {
  const Baked result = with_views(front_json(), {phone_json(kSide)});
  const Motion& motion = result.takes.front().motion;
  const Motion truth = danced_for({}, kFront);
  CHECK(mean_miss(motion) < 0.6F * mean_miss(front_alone()));
  CHECK(worst_error_deg(motion, truth, Bone::Head) < 25);
  CHECK(worst(motion, [&](int frame) {
          return ground_length(motion.hips[frame] - motion.hips[0] - truth.hips[frame] + truth.hips[0]);
        }) < 0.08F);
  const ThreadBudget threads(3);
  CHECK((written(with_views(front_json(), {phone_json(kSide)}).takes.front().motion, "bvh") ==
         written(motion, "bvh")));
}

TEST_CASE("a mirrored selfie is recognised") {
  Phone selfie = kSide;
  selfie.is_selfie = true;
  const Baked result = with_views(front_json(), {phone_json(selfie)});
  check_fused(result.filming.views.at(1), selfie);
  CHECK(note_of(result, "view_mirrored").count == 1);
  CHECK(mean_miss(result.takes.front().motion) < 0.6F * mean_miss(front_alone()));
}

TEST_CASE("where a view loses the dancer, or has stopped, the others carry on") {
  Phone front = kFront;
  front.lost = {300, 360};
  const Phone brief{.angle_deg = -50, .start_s = 3.1, .seconds = 6, .lost = {60, 80}};
  const Baked result =
      with_views(phone_json(front), {phone_json(kSide), phone_json(brief)}, {"views.overlap_s=5"});
  check_fused(result.filming.views.at(2), brief);
  const Motion& motion = result.takes.front().motion;
  CHECK(mean_miss(motion, {300, 345}) < 0.4F * mean_miss(read_back(phone_json(front)), {300, 345}));
}

TEST_CASE("a short range of frames is fused by the cameras of the whole take") {
  const Baked result = with_views(front_json(), {phone_json(kSide)}, {"input.frames=100:129"});
  check_fused(result.filming.views.at(1), kSide);
  CHECK(result.takes.front().seen == Span{100, 130});
}

TEST_CASE("two people are matched across the views, even in unison") {
  const unsigned second = GENERATE(1, 2);
  const Dancer left{.place = {-0.8F, 0, 0.3F}};
  const Dancer right{.choreography = second, .rendition = 1, .place = {0.9F, 0, -0.9F}};
  const std::string first = phone_json(kFront, {left, right});
  const Baked result = with_views(first, {phone_json(kSide, {right, left})}, {"input.person=all"});
  const Baked alone = bake_bytes(first, settings_with({"input.person=all"}));
  REQUIRE(result.takes.size() == 2);
  CHECK(result.filming.views.at(1).found.people == 2);
  for (const auto& [index, dancer] : {std::pair{0, left}, {1, right}}) {
    CHECK(mean_miss(result.takes[index].motion, {0, 360}, dancer) <
          0.7F * mean_miss(alone.takes[index].motion, {0, 360}, dancer));
  }
}

TEST_CASE("what does not belong is named and left out") {
  SECTION("another dance") { check_left_out(phone_json(kSide, {{.choreography = 2}}), "other_take"); }
  SECTION("a second performance") {
    check_left_out(phone_json(kSide, {{.rendition = 1}}), "other_performance");
  }
  SECTION("a short overlap") { check_left_out(phone_json({.angle_deg = 70, .start_s = 8}), "short_overlap"); }
  SECTION("the same place") { check_left_out(phone_json({.angle_deg = 3, .seconds = 13}), "same_place"); }
  SECTION("a camera that pans") {
    Phone panning = kSide;
    panning.camera.pan_deg_per_s = 1.5F;
    check_left_out(phone_json(panning), "unsteady");
  }
}

TEST_CASE("a tracker that leaves the dancer for a while is left out for that while") {
  generator::Landmarks seen = filmed_by({}, kSide);
  const generator::Landmarks bystander = filmed_by({.choreography = 3, .place = {0, 0, 1.5F}}, kSide);
  for (int frame = 150; frame < 220; ++frame) {
    std::ranges::copy(bystander.image.row(frame), seen.image.row(frame).begin());
    std::ranges::copy(bystander.world.row(frame), seen.world.row(frame).begin());
  }
  const Baked result = with_views(front_json(), {phone_json({seen}, kSide)});
  const Note note = note_of(result, "view_astray");
  CHECK(note.warning);
  REQUIRE(note.frames.size() == 1);
  CHECK_NEAR(note.frames.front().begin, 109, 6);
  CHECK_NEAR(note.frames.front().end, 179, 6);
  CHECK(mean_miss(result.takes.front().motion, {109, 179}) < 1.2F * mean_miss(front_alone(), {109, 179}));
}

std::string estimated_pos_txt(const Phone& phone) {
  PointTracks points = generator::track(danced_for({}, phone));
  generator::add_estimator_faults(points, 1 + static_cast<unsigned>(phone.angle_deg));
  return generator::pos_txt(points);
}

std::string kinect_json(const Phone& phone) {
  return generator::azure_json(generator::azure_take(
      danced_for({}, phone), {.shake = 0.015F, .seed = 1 + static_cast<unsigned>(phone.angle_deg)}));
}

std::string world_json(const Phone& phone) {
  generator::Landmarks landmarks = filmed_by({}, phone);
  landmarks.image = {};
  return phone_json({landmarks}, phone);
}

/// Rotations on a skeleton, with each arm bone off about the line across the view.
std::string rotations_bvh(const Phone& phone) {
  Motion motion = danced_for({}, phone);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const float wave = std::sin(0.11F * static_cast<float>(frame) + phone.angle_deg);
    for (const Side side : kSides)
      motion.rotation(frame, on(side, Bone::LeftUpperArm)) *= turn_about(Vec3::UnitY(), 0.2F * wave);
  }
  return written(motion, "bvh");
}

TEST_CASE("joints without a picture are fused too, with each other and with landmarks") {
  using File = std::string (*)(const Phone&);
  const File landmarks = [](const Phone& phone) { return phone_json(phone); };
  const std::array<std::pair<File, File>, 5> pairs{{{estimated_pos_txt, estimated_pos_txt},
                                                    {kinect_json, kinect_json},
                                                    {rotations_bvh, rotations_bvh},
                                                    {world_json, landmarks},
                                                    {landmarks, kinect_json}}};
  const int index = GENERATE(range(0, 5));
  CAPTURE(index);
  const std::string first = pairs[index].first(kFront);
  const Baked result = with_views(first, {pairs[index].second(kSide)}, {"input.clean_motion=true"});
  check_fused(result.filming.views.at(1), kSide, 8);
  CHECK(mean_miss(result.takes.front().motion) <
        0.95F * mean_miss(read_back(first, settings_with({"input.clean_motion=true"}))));
}

TEST_CASE("a damaged view gives a finite motion, even where any residual is allowed") {
  const unsigned seed = GENERATE(range(0U, 4U));
  CAPTURE(seed);
  generator::Random random(seed);
  const Phone brief{.angle_deg = 60, .seconds = 4, .fps = seed == 0 ? 5.0 : 30.0};
  generator::Landmarks seen = filmed_by({}, brief);
  for (int fault = 0; fault < 100 << seed; ++fault) {
    const int frame = random.below(seen.image.rows());
    const int landmark = random.below(seen.image.columns());
    seen.visibility(frame, random.below(seen.image.columns())) = 0;
    if (fault % 8 == 0) seen.image(frame, landmark) += random.vector() / 4;
  }
  const Baked result = with_views(phone_json({.seconds = 4}), {phone_json({seen}, brief)},
                                  {"views.overlap_s=2", "views.residual_mm=1000"});
  CHECK(is_finite(result.takes.front().motion));
}

}  // namespace
}  // namespace posebake::test
