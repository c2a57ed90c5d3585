#include "posebake/analyse/cuts.hpp"

#include "posebake/analyse/sides.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

constexpr std::array kPairs{Point::LeftHip,      Point::LeftKnee,  Point::LeftAnkle,
                            Point::LeftShoulder, Point::LeftElbow, Point::LeftWrist};
/// Seconds. A jump with another one this close by is a glitch that goes out and back.
constexpr float kShortestShot = 0.3F;
/// The forwardness before and after a jump, summed, at which the sides are surely right in both.
constexpr float kSureForwardness = 0.3F;

/// How far most joints move into a frame, whichever way round their sides are.
float body_step(const Performer& performer, int frame) {
  const PointTracks& points = performer.points;
  const Vec3 travel = performer.path.origin[frame] - performer.path.origin[frame - 1];
  std::array<float, kPairs.size()> distances{};
  for (std::size_t pair = 0; pair < kPairs.size(); ++pair) {
    const Vec3 a = points.across(frame - 1, kPairs[pair]);
    const Vec3 b = points.across(frame, kPairs[pair]);
    distances[pair] =
        (travel + points.middle(frame, kPairs[pair]) - points.middle(frame - 1, kPairs[pair])).squaredNorm() +
        std::min((a - b).squaredNorm(), (a + b).squaredNorm()) / 4;
  }
  std::ranges::nth_element(distances, distances.begin() + 3);
  return std::sqrt(distances[3]);
}

bool turns_round(const PointTracks& points, int frame) {
  return std::ranges::all_of(std::array{Point::LeftHip, Point::LeftShoulder}, [&](Point pair) {
    return points.across(frame - 1, pair).dot(points.across(frame, pair)) < 0;
  });
}

/// Exchanging the sides would make the body point backwards on one side of `frame`, and another camera does
/// not.
bool keeps_its_front(const PointTracks& points, int frame, int reach) {
  float before = 0;
  float after = 0;
  for (int offset = 0; offset < reach; ++offset) {
    before += forwardness(points, frame - 1 - offset) / static_cast<float>(reach);
    after += forwardness(points, frame + offset) / static_cast<float>(reach);
  }
  return std::min(before, after) > 0 && before + after > kSureForwardness;
}

}  // namespace

std::vector<int> find_cuts(const Performer& performer, const CutOptions& options, Notes& notes) {
  if (!options.enabled || !performer.tracker.has_cuts) return {};
  const PointTracks& points = performer.points;
  const int frames = points.frames();
  const int stay = points.frames_in(kShortestShot);
  std::vector<float> step(frames + 1, 0);
  parallel_frames(frames - 1, [&](int before) { step[before + 1] = body_step(performer, before + 1); });

  std::vector<int> cuts;
  std::vector<Span> found;
  for (int frame = stay; frame + stay <= frames; ++frame) {
    const auto stands_alone = [&](const auto& is_alike) {
      return spans_where(Span{frame - stay + 1, frame + stay},
                         [&](int other) { return other != frame && is_alike(other); })
          .empty();
    };
    const bool jumps = step[frame] - 2 * std::max(step[frame - 1], step[frame + 1]) >=
                           options.jump_mm / 1000 * performer.calibration.scale &&
                       stands_alone([&](int other) { return step[other] > step[frame] / 2; });
    const bool is_reverse_angle = turns_round(points, frame) &&
                                  stands_alone([&](int other) { return turns_round(points, other); }) &&
                                  keeps_its_front(points, frame, stay);
    if ((!jumps && !is_reverse_angle) || (!cuts.empty() && frame - cuts.back() < stay)) continue;
    cuts.push_back(frame);
    found.push_back({frame, frame + 1});
  }
  if (!found.empty())
    notes.push_back({"cuts", "cuts", counted(size_of(found), "cut") + " found", size_of(found), found});
  return cuts;
}

}  // namespace posebake
