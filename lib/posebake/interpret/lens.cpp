#include "posebake/interpret/lens.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"

namespace posebake {
namespace {

/// The mean share by which bones change their length, and the mean square of that by which they differ from a
/// typical adult's, that each add 1 to the misfit.
constexpr float kUnsteadiness = 0.02F;
constexpr float kDisproportion = 0.015F;
/// A body is about this deep for its extent in the picture. It decides only where the body never turns.
constexpr float kUsualDepthShare = 0.3F;
constexpr float kDepthPriorWeight = 0.25F;
/// An estimate within this factor of a usual shape is taken for it.
constexpr float kAspectPlay = 1.12F;

/// The error of the body's own vertical, the spread of lenses' focal lengths as a share, and the metres over
/// which someone has to come and go, as a standard deviation.
constexpr float kPitchError = radians(2.5F);
constexpr float kFocalSpread = 0.25F;
constexpr float kLeastDepthRange = 0.4F;
constexpr float kLeastPitch = radians(8);

/// About the logarithm of a / b, in plain arithmetic, which gives the same bits on every system.
float log_ratio(float a, float b) { return 2 * (a - b) / std::max(a + b, 1e-20F); }

/// The slopes of the body's vertical and of the floor's normal along the camera's axis, and how far the feet
/// range in depth.
struct Slopes {
  float body;
  float floor;
  float depth_range;
};

Slopes slopes_of(const BodyView& body) {
  using enum Point;
  const float pitch = median(body.values([&](int frame) {
    const Vec3 rise = body.middle(frame, LeftShoulder) - body.middle(frame, LeftAnkle);
    return rise.y() < 0 ? rise.z() / rise.y() : kNoNumber;
  }));
  std::vector<Vec3> feet;
  for (int frame = 0; frame < body.frames(); ++frame) {
    const bool is_left_lower = body.across(frame, LeftAnkle).dot(Vec3(0, 1, pitch)) > 0;
    if (const Vec3& foot = body.at(frame, is_left_lower ? LeftAnkle : RightAnkle); foot.allFinite())
      feet.push_back(foot);
  }
  if (feet.empty()) return {};
  const Vec3 mean = mean_of(feet, {0, size_of(feet)});
  float spread = 1e-9F;
  float rise = 0;
  for (const Vec3& foot : feet) {
    spread += square(foot.z() - mean.z());
    rise += (foot.z() - mean.z()) * (mean.y() - foot.y());
  }
  return {pitch, rise / spread, std::sqrt(spread / static_cast<float>(feet.size()))};
}

}  // namespace

float shape_misfit(const BodyView& landmarks, const Vec3& scale) {
  // Each frame's bones as multiples of the typical ones, over that frame's mean, since the body comes and
  // goes.
  std::array<std::vector<float>, kSizingBones.size()> shares;
  for (int frame = 0; frame < landmarks.frames(); ++frame) {
    std::array<float, kSizingBones.size()> lengths{};
    float sum = 0;
    float typical = 0;
    for (std::size_t bone = 0; bone < lengths.size(); ++bone) {
      lengths[bone] =
          (landmarks.at(frame, kSizingBones[bone].second) - landmarks.at(frame, kSizingBones[bone].first))
              .cwiseProduct(scale)
              .norm();
      if (std::isnan(lengths[bone])) continue;
      sum += lengths[bone];
      typical += kTypicalSizingBones[bone];
    }
    for (std::size_t bone = 0; bone < lengths.size() && sum > 0; ++bone) {
      if (!std::isnan(lengths[bone]))
        shares[bone].push_back(lengths[bone] / kTypicalSizingBones[bone] * typical / sum);
    }
  }
  float misfit = 0;
  float bones = 1e-9F;
  for (const std::vector<float>& all : shares) {
    if (all.empty()) continue;
    const float usual = median(all);
    for (const float share : all)
      misfit += std::abs(log_ratio(share, usual)) / (kUnsteadiness * static_cast<float>(all.size()));
    misfit += square(log_ratio(usual, 1)) / kDisproportion;
    ++bones;
  }
  return misfit / bones;
}

Vec3 fit_axis_scales(const BodyView& landmarks, std::optional<float> aspect) {
  Vec3 extent = Vec3::Constant(1e-20F);
  for (int frame = 0; frame < landmarks.frames(); ++frame) {
    for (const auto& [from, to] : kSizingBones) {
      if (const Vec3 bone = landmarks.at(frame, to) - landmarks.at(frame, from); bone.allFinite())
        extent += bone.cwiseAbs();
    }
  }
  const float usual_depth = kUsualDepthShare * (aspect.value_or(1) * extent.x() + extent.y()) / extent.z();
  const auto cost = [&](const Vec3& scale) {
    return shape_misfit(landmarks, scale) + kDepthPriorWeight * square(log_ratio(scale.z(), usual_depth));
  };
  // A pattern search, in steps that get finer.
  Vec3 best(aspect.value_or(1), 1, usual_depth);
  float least = cost(best);
  for (const float step : {1.4F, 1.4F, 1.4F, 1.18F, 1.18F, 1.08F, 1.08F, 1.04F, 1.02F}) {
    const Vec3 start = best;
    for (const float x : {1.0F, step, 1 / step}) {
      for (const float z : {1.0F, step, 1 / step}) {
        const Vec3 tried(start.x() * x, 1, start.z() * z);
        if (const float value = aspect && x != 1 ? least : cost(tried); value < least)
          std::tie(best, least) = std::pair(tried, value);
      }
    }
  }
  const auto usual = std::ranges::min_element(kUsualAspects, {},
                                              [&](float one) { return std::abs(log_ratio(one, best.x())); });
  const bool is_usual = std::max(*usual / best.x(), best.x() / *usual) < kAspectPlay;
  return !aspect && is_usual ? fit_axis_scales(landmarks, *usual) : best;
}

// Distances grow with the focal length and heights do not, so the floor's slope falls in proportion to it.
std::optional<float> fit_focal_length(const std::function<BodyView(float)>& placed, float usual) {
  const Slopes slopes = slopes_of(placed(usual));
  if (slopes.depth_range < kLeastDepthRange || std::abs(slopes.body) < kLeastPitch ||
      slopes.floor * slopes.body <= 0)
    return std::nullopt;
  const float doubt = kPitchError * (1 + square(slopes.body)) / std::abs(slopes.body);
  const float change = log_ratio(std::abs(slopes.floor), std::abs(slopes.body));
  if (std::abs(change) > 3 * kFocalSpread) return std::nullopt;  // That is no floor.
  const float share = change * square(kFocalSpread) / (square(kFocalSpread) + square(doubt));
  return usual * (2 + share) / (2 - share);
}

}  // namespace posebake
