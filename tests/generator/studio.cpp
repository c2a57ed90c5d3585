#include "generator/studio.hpp"

#include <fmt/format.h>

#include "generator/footwork.hpp"
#include "generator/random.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::generator {
namespace {

/// A smooth curve with a standard deviation of about 0.6, which wanders at around `hertz`.
class Wander {
 public:
  Wander(Random& random, float hertz) {
    for (auto& [rate, phase] : waves_) {
      rate = 2 * kPi * hertz * random.uniform(0.4F, 1.6F);
      phase = random.uniform(0, 2 * kPi);
    }
  }

  float operator()(float time) const {
    float sum = 0;
    for (const auto& [rate, phase] : waves_) sum += std::sin(rate * time + phase) / 2;
    return sum;
  }

 private:
  std::array<std::pair<float, float>, 3> waves_{};
};

std::vector<Wander> wanders(unsigned seed, int count, float hertz) {
  Random random(seed);
  std::vector<Wander> all;
  all.reserve(count);
  while (size_of(all) < count) all.emplace_back(random, hertz);
  return all;
}

Footwork improvised_steps(const Dancer& dancer, double seconds) {
  Random random(dancer.choreography);
  Footwork steps(dancer.place, 0, 0.76F);
  Vec3 place = Vec3::Zero();
  float heading = 0;
  while (steps.duration() < seconds + 1) {
    place = 0.85F * place + Vec3{random.uniform(-0.25F, 0.25F), 0, random.uniform(-0.25F, 0.25F)};
    heading = 0.85F * heading + random.uniform(-35, 35);
    for (const Side side : kSides)
      steps.step(side, dancer.place + place, heading, random.uniform(0.35F, 0.6F));
  }
  return steps;
}

/// MediaPipe's landmark on the other side of the body.
int opposite_landmark(int landmark) {
  if (landmark == 0) return 0;
  if (landmark <= 6) return landmark <= 3 ? landmark + 3 : landmark - 3;
  return landmark % 2 == 1 ? landmark + 1 : landmark - 1;
}

}  // namespace

Motion danced_for(const Dancer& dancer, const Phone& phone) {
  constexpr int kCurves = 11;
  const Footwork steps = improvised_steps(dancer, phone.start_s + phone.seconds);
  const std::vector<Wander> planned = wanders(dancer.choreography, kCurves, 0.7F);
  const std::vector<Wander> slips = wanders(dancer.rendition + 100, kCurves + 1, 0.15F);
  const float freedom = dancer.rendition == 0 ? 0 : 0.1F;
  const Quat to_phone = turn_about(Vec3::UnitY(), -radians(phone.angle_deg));
  Motion motion = animate(
      nearest_int(phone.seconds * phone.fps),
      [&](Poser& pose) {
        const float clock = static_cast<float>(phone.start_s) + pose.time;
        const float time = std::max(0.0F, clock + freedom * slips.back()(clock));
        const auto curve = [&](int index) { return planned[index](time) + freedom * slips[index](clock); };
        steps.pose(pose, time);
        for (const Bone bone : {Bone::Spine, Bone::Chest})
          pose.turn(bone, Vec3::UnitY(), 10 * curve(0)).turn(bone, Vec3::UnitZ(), 5 * curve(1));
        pose.turn(Bone::Head, Vec3::UnitY(), 25 * curve(2));
        for (const Side side : kSides) {
          const int first = 3 + 4 * index_of(side);
          pose.arm(side, 25 + 35 * curve(first), 30 + 25 * curve(first + 1), 25 * curve(first + 2),
                   65 + 40 * curve(first + 3));
        }
      },
      phone.fps);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    motion.hips[frame] = to_phone * motion.hips[frame];
    motion.rotation(frame, Bone::Hips) = to_phone * motion.rotation(frame, Bone::Hips);
  }
  motion.contacts.clear();
  return motion;
}

Landmarks filmed_by(const Dancer& dancer, const Phone& phone) {
  constexpr float kPictureError = 0.002F;  // In widths, which is about 11 mm at the body.
  VideoCamera camera = phone.camera;
  camera.seed += static_cast<unsigned>(std::abs(phone.angle_deg)) + 1000 * dancer.choreography;
  const Landmarks exact = filmed(danced_for(dancer, phone), camera);
  Landmarks seen = exact;
  const int count = exact.image.columns();
  const std::vector<Wander> errors = wanders(camera.seed, 2 * count, 1);
  const float aspect = static_cast<float>(camera.width) / static_cast<float>(camera.height);
  for (int frame = 0; frame < exact.image.rows(); ++frame) {
    const auto time = static_cast<float>(frame / phone.fps);
    for (int landmark = 0; landmark < count; ++landmark) {
      const int source = phone.is_selfie ? opposite_landmark(landmark) : landmark;
      Vec3& image = seen.image(frame, landmark) =
          exact.image(frame, source) +
          kPictureError * Vec3(errors[source](time), aspect * errors[count + source](time), 0);
      if (phone.is_selfie) image.x() = 1 - image.x();
      if (phone.is_selfie) seen.world(frame, landmark) = mirrored(exact.world(frame, source));
      if (phone.lost.contains(frame)) seen.visibility(frame, landmark) = 0;
    }
  }
  return seen;
}

std::string phone_json(const std::vector<Landmarks>& people, const Phone& phone) {
  return mediapipe_json(people, fmt::format(R"("fps":{},"width":{},"height":{},)", phone.fps,
                                            phone.camera.width, phone.camera.height));
}

std::string phone_json(const Phone& phone, const std::vector<Dancer>& dancers) {
  std::vector<Landmarks> people;
  people.reserve(dancers.size());
  for (const Dancer& dancer : dancers) people.push_back(filmed_by(dancer, phone));
  return phone_json(people, phone);
}

}  // namespace posebake::generator
