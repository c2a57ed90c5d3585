#include "posebake/formats/joints/body_view.hpp"

#include "posebake/core/statistics.hpp"

namespace posebake {
namespace {

/// A distance on the left side or across the body, in legs, with how far trackers and people differ from it.
struct Proportion {
  const char* name;
  Point from;
  Point to;
  float usual;
  float spread;  ///< Of its logarithm.
};

/// A share of the best confidence in a frame. MediaPipe gives up to a fifth to a knee below the picture's
/// edge.
constexpr float kDoubtfulShare = 1.0F / 3;
constexpr float kFlank = 0.6F;
constexpr std::array<Proportion, 7> kProportions{{
    {"thigh", Point::LeftHip, Point::LeftKnee, 0.51F, 0.10F},
    {"shin", Point::LeftKnee, Point::LeftAnkle, 0.49F, 0.10F},
    {"upper arm", Point::LeftShoulder, Point::LeftElbow, 0.33F, 0.16F},
    {"forearm", Point::LeftElbow, Point::LeftWrist, 0.29F, 0.16F},
    {"flank", Point::LeftHip, Point::LeftShoulder, kFlank, 0.17F},
    {"hip width", Point::LeftHip, Point::RightHip, 0.22F, 0.35F},
    {"shoulder width", Point::LeftShoulder, Point::RightShoulder, 0.4F, 0.2F},
}};

}  // namespace

JointMatch match_in_order(const Layout& layout, int joint_count) {
  JointMatch match(joint_count, nullptr);
  for (int joint = 0; joint < std::min(joint_count, size_of(layout.joints)); ++joint)
    match[joint] = &layout.joints[joint];
  return match;
}

PerPoint<int> joints_by_point(const JointMatch& match) {
  auto joints = PerPoint<int>::filled(-1);
  for (int joint = 0; joint < size_of(match); ++joint) {
    if (match[joint] != nullptr && match[joint]->point) joints[*match[joint]->point] = joint;
  }
  return joints;
}

BodyView::BodyView(const Grid<Vec3>& position, const Grid<float>& confidence, const JointMatch& match) {
  for (int row = 0; row < position.rows(); row += (position.rows() / 200) | 1) {
    auto& pose = poses_.emplace_back(PerPoint<Vec3>::filled(Vec3::Constant(kNoNumber)));
    auto& is_doubtful = doubts_.emplace_back(PerPoint<bool>::filled(false));
    float best = 0;
    for (int joint = 0; joint < confidence.columns(); ++joint)
      best = std::fmax(best, std::min(confidence(row, joint), 1.0F));
    for (int joint = 0; joint < size_of(match); ++joint) {
      if (match[joint] == nullptr || !match[joint]->point || !is_present(position(row, joint))) continue;
      const Point point = *match[joint]->point;
      const auto is_under = [&](float share) {
        return !confidence.empty() && confidence(row, joint) < share * best &&
               std::ranges::count(kTrunkCorners, point) == 0;
      };
      if (!is_under(kGuessed)) pose[point] = position(row, joint);
      is_doubtful[point] = is_under(kDoubtfulShare);
    }
  }
}

std::vector<float> BodyView::lengths(Point from, Point to) const {
  return values([&](int frame) { return (at(frame, to) - at(frame, from)).norm(); });
}

float BodyView::leg_length() const {
  const auto both = [&](Point from, Point to) {
    return std::max(median(lengths(from, to)), median(lengths(on(Side::Right, from), on(Side::Right, to))));
  };
  const float thigh = both(Point::LeftHip, Point::LeftKnee);
  const float shin = both(Point::LeftKnee, Point::LeftAnkle);
  return thigh > 0 && shin > 0 ? thigh + shin : both(Point::LeftHip, Point::LeftShoulder) / kFlank;
}

BodyView::Fit BodyView::human_fit() const {
  Fit fit = fit_of_all_points();
  if (fit.reason.empty()) return fit;
  // A limb that the tracker itself doubts is no evidence against the body.
  BodyView sure = *this;
  for (int frame = 0; frame < frames(); ++frame) {
    for (int index = 0; index < kPointCount; ++index) {
      const auto point = static_cast<Point>(index);
      if (doubts_[frame][point]) sure.poses_[frame][point] = Vec3::Constant(kNoNumber);
    }
  }
  Fit without = sure.fit_of_all_points();
  return without.reason.empty() ? without : fit;
}

BodyView::Fit BodyView::fit_of_all_points() const {
  const float leg = leg_length();
  if (!(leg > 0)) return {1e9F, "its hips and shoulders are missing, or all in one place"};
  const bool is_flat = percentile(values([&](int frame) {
                                    return std::abs(at(frame, Point::LeftHip).z()) +
                                           std::abs(at(frame, Point::RightShoulder).z());
                                  }),
                                  1) == 0;
  Fit fit;
  int measured = 0;
  float worst = 0;
  for (const Proportion& part : kProportions) {
    std::vector<float> sizes;
    for (const Side side : kSides) {
      const bool across = side_of(part.from) != side_of(part.to);
      std::vector<float> all =
          across ? lengths(part.from, part.to) : lengths(on(side, part.from), on(side, part.to));
      if (all.empty()) continue;
      const float size = std::max(median(all), 1e-3F * leg);
      // Among 2D keypoints, a body that is seen from its side has no width.
      if (is_flat && across && size < part.usual * leg) continue;
      const float off = std::abs(std::log(size / leg / part.usual)) / part.spread;
      const float unsteadiness = (percentile(all, 0.75F) - percentile(all, 0.25F)) / size;
      fit.misfit += square(off) + square(unsteadiness / 0.12F);
      ++measured;
      sizes.push_back(size);
      if (off > std::max(worst, 5.0F)) {
        worst = off;
        fit.reason = fmt::format("its {} would be {:.0f}% of its leg, where about {:.0f}% is human",
                                 part.name, 100 * size / leg, 100 * part.usual);
      }
    }
    if (sizes.size() == 2) fit.misfit += square(std::log(sizes[0] / sizes[1]) / 0.08F);
  }
  fit.misfit /= static_cast<float>(measured);
  fit.has_human_proportions = fit.reason.empty();
  if (fit.reason.empty() && fit.misfit > 9)
    fit.reason = "its bones would differ from side to side, or change their lengths";
  return fit;
}

}  // namespace posebake
