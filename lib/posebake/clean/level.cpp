#include "posebake/clean/level.hpp"

#include <fmt/core.h>

#include <map>

#include "posebake/clean/gaps.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

Vec3 median_of(const std::vector<Vec3>& vectors) {
  Vec3 result;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<float> parts;
    parts.reserve(vectors.size());
    for (const Vec3& vector : vectors) parts.push_back(vector[axis]);
    result[axis] = median(std::move(parts));
  }
  return result;
}

/// The usual direction from the feet to the shoulders while people stand tallest, so not in a bow or a
/// crouch. Nothing where people seldom stand, as in a take of floor moves.
std::optional<Vec3> balance(std::span<const Capture> people) {
  std::vector<std::pair<float, Vec3>> stances;  // By how tall the body stands.
  std::vector<float> trunk_rolls;
  int sampled_frames = 0;
  for (const Capture& capture : people) {
    const bool has_legs =
        has_been_seen(capture, Point::LeftAnkle) && has_been_seen(capture, Point::RightAnkle);
    for (int frame = 0; frame < capture.frames();
         frame += sampling_step(capture.frames()), ++sampled_frames) {
      const Vec3 hips = capture.middle(frame, Point::LeftHip);
      trunk_rolls.push_back(unit_or(capture.middle(frame, Point::LeftShoulder) - hips, Vec3::Zero()).x());
      const Vec3 rise = capture.middle(frame, Point::LeftShoulder) -
                        (has_legs ? capture.middle(frame, Point::LeftAnkle) : hips);
      if (rise.y() > rise.norm() * std::cos(radians(50)))
        stances.emplace_back(rise.norm(), rise.normalized());
    }
  }
  if (size_of(stances) * 4 < sampled_frames || stances.empty()) return std::nullopt;
  std::ranges::stable_sort(stances, [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<Vec3> directions;
  for (int at = 0; at <= size_of(stances) / 2; ++at) directions.push_back(stances[at].second);
  // Cameras are pitched, and seldom rolled. A lean to the side counts only as far as the trunk shares it.
  Vec3 up = median_of(directions);
  const float trunk_roll = median(std::move(trunk_rolls));
  up.x() = std::clamp(up.x(), std::min(0.0F, trunk_roll), std::max(0.0F, trunk_roll));
  return up.normalized();
}

/// One low, still ankle for each patch of floor, so that standing long in one place has no more say.
std::vector<Vec3> footprints(std::span<const Capture> people, const Quat& roughly_level) {
  std::map<std::pair<int, int>, std::vector<Vec3>> patches;
  for (const Capture& capture : people) {
    const float scale = body_scale(capture);
    const int reach = capture.frames_in(0.07F);
    const float stride = 0.35F * scale * static_cast<float>(2 * reach / capture.fps);
    for (int frame = reach; frame + reach < capture.frames(); frame += sampling_step(capture.frames())) {
      for (const Side side : kSides) {
        const Point ankle = on(side, Point::LeftAnkle);
        const Vec3 at = roughly_level * capture.at(frame, ankle);
        const bool is_low =
            at.y() < (roughly_level * capture.at(frame, on(opposite(side), ankle))).y() + 0.05F * scale;
        const bool is_still =
            (capture.at(frame + reach, ankle) - capture.at(frame - reach, ankle)).norm() < stride;
        if (!is_low || !is_still || capture.trust(frame, ankle) <= 0) continue;
        patches[{nearest_int(at.x() / (0.15F * scale)), nearest_int(at.z() / (0.15F * scale))}].push_back(at);
      }
    }
  }
  std::vector<Vec3> prints;
  prints.reserve(patches.size());
  for (const auto& patch : patches) prints.push_back(median_of(patch.second));
  return prints;
}

/// The normal of a robust plane through `prints`, drawn towards +Y as far as they leave it open.
Vec3 floor_normal(const std::vector<Vec3>& prints, float scatter) {
  constexpr float kBalanceDoubt = radians(2);
  const Vec3 centre = median_of(prints);
  Vec3 plane = Vec3::Zero();  // height = plane . (x, 1, z)
  for (const float tolerance : {8.0F, 4.0F, 2.0F, 2.0F}) {
    Mat3 normal_matrix =
        Vec3(square(scatter / kBalanceDoubt), 1e-6F, square(scatter / kBalanceDoubt)).asDiagonal();
    Vec3 right_side = Vec3::Zero();
    for (const Vec3& print : prints) {
      const Vec3 row(print.x() - centre.x(), 1, print.z() - centre.z());
      const float height = print.y() - centre.y();
      const float weight = 1 / (1 + square((height - plane.dot(row)) / (tolerance * scatter)));
      normal_matrix += weight * row * row.transpose();
      right_side += weight * height * row;
    }
    plane = normal_matrix.inverse() * right_side;
  }
  return Vec3(-plane.x(), 1, -plane.z()).normalized();
}

}  // namespace

Quat level(std::span<Capture> people, const LevelOptions& options, Notes& notes) {
  if (!options.enabled) return Quat::Identity();
  const Capture& first = people.front();
  std::optional<Vec3> up = balance(people);
  if (!up) return Quat::Identity();
  if (first.traits.travel == Travel::Full) {
    const Quat roughly_level = shortest_turn(*up, Vec3::UnitY());
    const float scatter = 0.012F * body_scale(first) + 2 * first.noise[Point::LeftAnkle].y();
    if (const auto prints = footprints(people, roughly_level); prints.size() >= 3) {
      up = roughly_level.conjugate() * floor_normal(prints, scatter);
    }
  }

  const float tilt = degrees(angle_between(*up, Vec3::UnitY()));
  const bool tilted = tilt >= (first.traits.levelled ? options.least_if_levelled_deg : options.least_deg);
  notes.push_back({.stage = "level",
                   .kind = tilted ? "levelled" : "already_level",
                   .text = tilted ? fmt::format("levelled by {:.1f} degrees", tilt) : "level already",
                   .count = tilted ? 1 : 0,
                   .figures = {{"angle_deg", tilt}}});
  if (!tilted) return Quat::Identity();

  const Quat turn = shortest_turn(*up, Vec3::UnitY());
  const Mat3 matrix = turn.toRotationMatrix();
  const Vec3 pivot = first.middle(0, Point::LeftAnkle);
  for (Capture& capture : people) {
    for (Vec3& point : capture.position.cells()) point = pivot + matrix * (point - pivot);
    for (Quat& orientation : capture.orientation.cells()) orientation = turn * orientation;
    hang_unseen_limbs(capture);
  }
  return turn;
}

}  // namespace posebake
