#include "posebake/kinematics/contacts.hpp"

#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake {
namespace {

// How fast (m/s) and how far (m) a standing ankle seems to move: without noise, and for each metre of it.
constexpr float kCreep = 0.08F;
constexpr float kCreepPerNoise = 22;
constexpr float kStray = 0.004F;
constexpr float kStrayPerNoise = 3.5F;

Vec3 allowance(const Footing& footing, float base, float per_noise) {
  return footing.tolerance * (per_noise * footing.noise.array() + base * footing.scale);
}

class Finder {
 public:
  Finder(std::span<const Vec3> ankle, Span shot, const Footing& footing)
      : ankle_(ankle),
        shot_(shot),
        footing_(footing),
        shortest_(std::max(2, nearest_int(0.1 * footing.fps))),
        per_step_(static_cast<float>(footing.fps) *
                  allowance(footing, kCreep, kCreepPerNoise).cwiseInverse()),
        per_stray_(allowance(footing, kStray, kStrayPerNoise).cwiseInverse()) {}

  std::vector<Contact> find() {
    const float highest = footing_.standing_height + 0.11F * footing_.scale;
    // A foot that the camera sees standing for a whole second stands, whatever its depth does.
    const Vec3 picture(1, 1, 0);
    const Vec3 loose_depth(1, 1, std::min(1.0F, 1 / (0.08F * footing_.scale * per_stray_.z())));
    int next = shot_.begin;
    const auto search_up_to = [&](int end) {
      const auto is_slow = [&](int frame) {
        return ankle_[frame].y() < highest && speed(frame, Vec3::Ones()) < 1;
      };
      for (const Span run : spans_where(Span{next, end}, is_slow)) settle(run, 0);
    };
    const auto looks_slow = [&](int frame) {
      return ankle_[frame].y() < highest && speed(frame, picture) < 1;
    };
    for (const Span run : spans_where(shot_, looks_slow)) {
      if (run.length() < footing_.fps || stray(run, mean(run), loose_depth) > 1) continue;
      search_up_to(run.begin);
      found_.push_back({run, mean(run)});
      next = run.end;
    }
    search_up_to(shot_.end);
    return std::move(found_);
  }

 private:
  /// The squared speed at a frame, where 1 is the most that a standing ankle shows.
  float speed(int frame, const Vec3& axes) const {
    const int before = std::max(shot_.begin, frame - 1);
    const int after = std::min(shot_.end - 1, frame + 1);
    const Vec3 step = (ankle_[after] - ankle_[before]) / static_cast<float>(std::max(1, after - before));
    return step.cwiseProduct(per_step_).cwiseProduct(axes).squaredNorm();
  }

  Vec3 mean(Span run) const {
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    for (int frame = run.begin; frame < run.end; ++frame) sum += ankle_[frame].cast<double>();
    return (sum / run.length()).cast<float>();
  }

  /// The squared distance of the furthest frame from `place`, where 1 is the most allowed.
  float stray(Span run, const Vec3& place, const Vec3& axes) const {
    float most = 0;
    for (int frame = run.begin; frame < run.end; ++frame) {
      most =
          std::max(most, (ankle_[frame] - place).cwiseProduct(per_stray_).cwiseProduct(axes).squaredNorm());
    }
    return most;
  }

  /// Accepts a slow run if it stays in one place. If not, the foot shifted: it is cut where it moves fastest.
  void settle(Span run, int depth) {
    if (run.length() < shortest_) return;
    const Vec3 place = mean(run);
    if (stray(run, place, Vec3::Ones()) <= 1) {
      found_.push_back({run, place});
      return;
    }
    // Deep down, only the middle half may be cut, which bounds the work for a long glide.
    const int margin = depth > 16 ? run.length() / 4 : 0;
    int fastest = run.begin + margin;
    for (int frame = fastest; frame < run.end - margin; ++frame) {
      if (speed(frame, Vec3::Ones()) > speed(fastest, Vec3::Ones())) fastest = frame;
    }
    const bool inside = fastest > run.begin && fastest < run.end - 1;
    const int gap = inside ? shortest_ / 2 : 0;
    settle({run.begin, fastest - gap}, depth + 1);
    settle({fastest + 1 + gap, run.end}, depth + 1);
  }

  std::span<const Vec3> ankle_;
  Span shot_;
  const Footing& footing_;
  int shortest_;
  Vec3 per_step_;
  Vec3 per_stray_;
  std::vector<Contact> found_;
};

}  // namespace

std::vector<Contact> find_contacts(std::span<const Vec3> ankle, Span shot, const Footing& footing) {
  return Finder(ankle, shot, footing).find();
}

void mark_contacts(Motion& motion) {
  const AnkleTracks ankles = ankle_tracks(motion);
  std::ranges::fill(motion.contacts, Contacts{});
  for (const Side side : kSides) {
    const Footing footing{motion.fps, motion.skeleton.leg_length() / kTypicalLeg,
                          motion.skeleton.rest_position(on(side, Bone::LeftFoot)).y()};
    for (const Contact& contact : find_contacts(ankles[side], {0, motion.frames()}, footing)) {
      for (int frame = contact.frames.begin; frame < contact.frames.end; ++frame)
        motion.contacts[frame][side] = true;
    }
  }
}

}  // namespace posebake
