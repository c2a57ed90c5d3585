#include "examples.hpp"

#include "posebake/interpret/lens.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

struct Range {
  float low;
  float high;
};

// Where the joints of a side are in a LiftedPose.
constexpr int kHip = lifted_index(Point::LeftHip);
constexpr int kShoulder = lifted_index(Point::LeftShoulder);
constexpr int kRight = kLiftedCount / 2;

// The performance. Its pace is a factor, and the bend of each bone away from the capture is in radians.
constexpr float kClipFps = 30;
constexpr Range kPace{0.5F, 1.4F};
constexpr float kOtherArmsShare = 0.3F;
constexpr float kLegBend = radians(3);
constexpr float kArmBend = radians(8);

// The body, in metres. Trackers put the hips and the shoulders in different places, so those vary most.
constexpr Range kHipWidth{0.15F, 0.26F};
constexpr Range kShoulderWidth{0.27F, 0.39F};
constexpr Range kTrunkLength{0.45F, 0.58F};
constexpr float kLimbSpread = 0.05F;  ///< As a share of a bone's typical length.

// The camera. It is mostly held or stood at the height of the chest, and at times hung from the ceiling.
constexpr Range kDistance{2, 8};
constexpr Range kUsualPitch{radians(-8), radians(22)};
constexpr Range kAnyPitch{radians(-20), radians(40)};
constexpr float kAnyPitchShare = 0.3F;
constexpr float kRollSpread = radians(4);

// The tracker. Its errors are standard deviations in metres, from a good tracker's to a poor one's.
constexpr Range kSlowError{0.004F, 0.025F};
constexpr Range kShake{0.002F, 0.014F};
constexpr float kStrayShare = 0.02F;
constexpr float kStrayError = 0.08F;
// The shares of examples that lack joints here and there, or whose picture ends above the ankles or the
// knees.
constexpr float kPatchyShare = 0.15F;
constexpr float kLostJointShare = 0.2F;
constexpr float kCroppedShare = 0.08F;

Vec3 middle_of(const LiftedPose& pose, int left) { return midpoint(pose[left], pose[left + kRight]); }
Vec3 across_of(const LiftedPose& pose, int left) { return pose[left] - pose[left + kRight]; }

Quat chest_of(const LiftedPose& pose) {
  return frame_from_left(across_of(pose, kShoulder), middle_of(pose, kShoulder) - middle_of(pose, kHip));
}

float within(Dice& dice, Range range) { return dice.between(range.low, range.high); }

Quat small_turn(Dice& dice, float deviation) {
  const Vec3 half = dice.bell_vector(deviation / 2);
  return Quat(1, half.x(), half.y(), half.z()).normalized();
}

}  // namespace

Examples::Examples(std::vector<Clip> clips, std::uint64_t seed) : clips_(std::move(clips)), dice_(seed) {
  for (int clip = 0; clip < size_of(clips_); ++clip) {
    for (int frame = 0; frame < size_of(clips_[clip]); ++frame) frames_.emplace_back(clip, frame);
  }
  if (frames_.empty()) fail("holds no frame to learn from");
}

Examples::Moment Examples::captured_moment() {
  const auto [index, frame] = frames_[dice_.below(size_of(frames_))];
  const Clip& clip = clips_[index];
  const int step = nearest_int(kGlanceSeconds * kClipFps * within(dice_, kPace));
  return {clip[std::max(frame - step, 0)], clip[frame], clip[std::min(frame + step, size_of(clip) - 1)]};
}

// Half an hour of capture shows few of the ways in which arms and legs go together.
void Examples::take_other_arms(Moment& moment) {
  const Moment other = captured_moment();
  for (std::size_t at = 0; at < moment.size(); ++at) {
    const Quat turn = chest_of(moment[at]) * chest_of(other[at]).conjugate();
    for (const int shoulder : {kShoulder, kShoulder + kRight}) {
      for (const int joint : {shoulder + 1, shoulder + 2})
        moment[at][joint] = moment[at][shoulder] + turn * (other[at][joint] - other[at][shoulder]);
    }
  }
}

// The new body has its hips at the origin.
void Examples::give_other_body(Moment& moment) {
  const Moment captured = moment;
  const float trunk = within(dice_, kTrunkLength);
  for (const int top : {kHip, kShoulder}) {
    const float width = within(dice_, top == kHip ? kHipWidth : kShoulderWidth);
    for (std::size_t at = 0; at < moment.size(); ++at) {
      const LiftedPose& pose = captured[at];
      const Vec3 middle = trunk * unit_or(middle_of(pose, top) - middle_of(pose, kHip), Vec3::Zero());
      const Vec3 half = width / 2 * unit_or(across_of(pose, top), Vec3::UnitX());
      moment[at][top] = middle + half;
      moment[at][top + kRight] = middle - half;
    }
  }
  // The limbs' bones are the first eight, in pairs, and each comes after the one from which it hangs.
  float factor = 1;
  for (std::size_t bone = 0; bone < 8; ++bone) {
    if (bone % 2 == 0) factor = 1 + dice_.bell(kLimbSpread);
    const int from = lifted_index(kSizingBones[bone].first);
    const Quat bend = small_turn(dice_, from % kRight < kShoulder ? kLegBend : kArmBend);
    for (std::size_t at = 0; at < moment.size(); ++at) {
      const Vec3 direction = bend * unit_or(captured[at][from + 1] - captured[at][from], -Vec3::UnitY());
      moment[at][from + 1] = moment[at][from] + factor * kTypicalSizingBones[bone] * direction;
    }
  }
}

void Examples::put_before_camera(Moment& moment, float distance) {
  const Quat heading = turn_about(Vec3::UnitY(), dice_.between(-kPi, kPi));
  // The half turn takes Y up to Y down.
  const Quat pitch =
      turn_about(Vec3::UnitX(), kPi + within(dice_, dice_.chance(kAnyPitchShare) ? kAnyPitch : kUsualPitch));
  const Mat3 turn = (turn_about(Vec3::UnitZ(), dice_.bell(kRollSpread)) * pitch * heading).toRotationMatrix();
  for (LiftedPose& pose : moment) {
    for (Vec3& joint : pose) joint = turn * joint + Vec3(0, 0, distance);
  }
}

void Examples::add_tracker_errors(Moment& moment) {
  const float slow = within(dice_, kSlowError);
  const float shake = within(dice_, kShake);
  const bool is_patchy = dice_.chance(kPatchyShare);
  const int last_of_leg = dice_.chance(kCroppedShare) ? kHip + dice_.below(2) : kHip + 2;
  for (int joint = 0; joint < kLiftedCount; ++joint) {
    const int of_side = joint % kRight;
    const bool is_lost = (is_patchy && of_side != kHip && dice_.chance(kLostJointShare)) ||
                         (of_side > last_of_leg && of_side < kShoulder);
    const Vec3 offset = dice_.bell_vector(dice_.chance(kStrayShare) ? kStrayError : slow);
    for (LiftedPose& pose : moment) {
      for (const int axis : {0, 1})
        pose[joint][axis] += is_lost ? kNoNumber : offset[axis] + dice_.bell(shake);
    }
  }
}

Example Examples::next() {
  Moment moment = captured_moment();
  if (dice_.chance(kOtherArmsShare)) take_other_arms(moment);
  give_other_body(moment);
  const float distance = within(dice_, kDistance);
  put_before_camera(moment, distance);
  add_tracker_errors(moment);

  const std::optional<Glance> glance = glance_at(moment[0], moment[1], moment[2]);
  if (!glance) return next();
  const bool is_mirrored = dice_.chance(0.5F);
  Example example{is_mirrored ? glance->mirrored() : *glance};
  for (int joint = 0; joint < kLiftedCount; ++joint) {
    example.depths[is_mirrored ? (joint + kRight) % kLiftedCount : joint] =
        (moment[1][joint].z() / distance - 1) / glance->size;
  }
  return example;
}

}  // namespace posebake
