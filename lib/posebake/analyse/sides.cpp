#include "posebake/analyse/sides.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/point_tree.hpp"

namespace posebake {
namespace {

using enum Point;

// Each cost is in metres of acceleration, at 30 fps, that an exchange has to save.
constexpr float kSwitchCost = 0.12F;      ///< Of starting or ending one.
constexpr float kFrameCost = 0.004F;      ///< Of each of its frames, since the input is usually right.
constexpr float kBackwardsCost = 0.012F;  ///< Of a frame whose nose and knees point backwards.
constexpr float kTwistCost = 0.2F;        ///< Of a frame whose shoulders and hips point opposite ways,
constexpr float kMostTwistGain =
    0.01F;  ///< and the most that mending one gains, so that continuity picks the wrong half.
constexpr float kCrossedCost = 0.05F;  ///< Of a frame in which the exchange would cross the knees or elbows.
/// Metres. A nose or a knee this far ahead shows the front for sure.
constexpr float kSureLead = 0.05F;
/// Across each missing frame a body really can turn, so continuity counts this much less.
constexpr float kGapDiscount = 0.1F;

/// The points with the exchanges that have been found so far.
struct Relabelled {
  Point source(int frame, Point left, Side side) const {
    return on((exchanged[frame] >> index_of(left) & 1U) != 0 ? opposite(side) : side, left);
  }
  const Vec3& at(int frame, Point left, Side side) const {
    return points.at(frame, source(frame, left, side));
  }
  Vec3 across(int frame, Point left) const {
    return at(frame, left, Side::Left) - at(frame, left, Side::Right);
  }

  const Performer& performer;
  const PointTracks& points;
  std::vector<std::uint32_t> exchanged;  ///< For each frame, a bit for each point of the left side.
};

struct Group {
  const char* name;
  std::array<Point, 2> watched;  ///< Pairs whose continuity decides.
  std::vector<Point> tops;       ///< What is exchanged: these, and all that hangs from them.
  /// What the frame's own shape says: the cost of exchanging, less the cost of not.
  float (*shape_cost)(const Relabelled&, int frame);
};

/// The shape says nothing where the tracker can fit a whole body that faces the wrong way.
float facing_cost(const Relabelled& body, int frame) {
  return body.performer.tracker.turns_round ? 0 : kBackwardsCost * forwardness(body.points, frame);
}

float twist_cost(const Relabelled& body, int frame) {
  const Vec3 hips = unit_or(body.across(frame, LeftHip), Vec3::Zero());
  return std::max(-kMostTwistGain,
                  kTwistCost * hips.dot(unit_or(body.across(frame, LeftShoulder), Vec3::Zero())));
}

/// An elbow or a knee lies one bone from its own shoulder or hip. Both sides have to gain, since one
/// mistracked limb fits either. No frame alone outweighs a switch.
template <Point Root, Point Joint>
float limb_cost(const Relabelled& body, int frame) {
  const Calibration& calibration = body.performer.calibration;
  float cost = -kSwitchCost;
  for (const Side side : kSides) {
    const auto misfit = [&](Side from) {
      return std::abs((body.at(frame, Joint, side) - body.at(frame, Root, from)).norm() -
                      calibration.bone_length[Joint]);
    };
    cost = std::max(cost, (misfit(opposite(side)) - misfit(side)) / calibration.scale);
  }
  const Vec3 roots = body.across(frame, Root);
  const float apart = body.across(frame, Joint).dot(roots) / std::max(roots.squaredNorm(), 1e-8F);
  return std::min(cost, kSwitchCost) + kCrossedCost * std::clamp(apart, 0.0F, 1.0F);
}

/// The cost of the acceleration at the middle of three frames, for each way that the outer two can
/// be exchanged against it: bit 0 for the one before, bit 1 for the one after.
Eigen::Array4f bend_costs(const Vec3& before, const Vec3& now, const Vec3& after) {
  const Eigen::Array4f sign_before(1, -1, 1, -1);
  const Eigen::Array4f sign_after(1, 1, -1, -1);
  Eigen::Array4f sum = Eigen::Array4f::Zero();
  for (int axis = 0; axis < 3; ++axis) {
    sum += (sign_before * before[axis] + sign_after * after[axis] - 2 * now[axis]).square();
  }
  return sum.unaryExpr([](float value) { return std::sqrt(value); });
}

/// What the choices in one frame cost.
struct FrameCosts {
  Eigen::Array4f bends;  ///< These are ordered as bend_costs() gives them.
  float exchanged;
};

std::vector<FrameCosts> costs_of(const Relabelled& body, const Group& group, const std::vector<int>& frames,
                                 float caution) {
  const int count = size_of(frames);
  const float pace = 30 / body.performer.fps();
  const auto gaps_at = [&](int at) {
    at = frames[std::clamp(at, 0, count - 1)];
    return std::array{body.across(at, group.watched[0]), body.across(at, group.watched[1])};
  };
  std::vector<FrameCosts> costs(count);
  parallel_blocks(count, [&](Span block) {
    std::array<Vec3, 2> before = gaps_at(block.begin - 1);
    std::array<Vec3, 2> now = gaps_at(block.begin);
    for (int at = block.begin; at < block.end; ++at) {
      const std::array<Vec3, 2> after = gaps_at(at + 1);
      const int missing = std::max(0, frames[std::min(at + 1, count - 1)] - frames[std::max(at - 1, 0)] - 2);
      costs[at] = {
          (bend_costs(before[0], now[0], after[0]) + bend_costs(before[1], now[1], after[1])) /
              (body.performer.calibration.scale * (1 + kGapDiscount * pace * static_cast<float>(missing))),
          pace * (caution * kFrameCost + group.shape_cost(body, frames[at]))};
      before = now;
      now = after;
    }
  });
  return costs;
}

/// Finds which frames to exchange. A state is whether this frame (bit 0) and the next (bit 1) are.
std::vector<bool> best_path(const std::vector<FrameCosts>& costs, float caution) {
  const int count = size_of(costs);
  std::vector<std::uint8_t> came_from(count);
  std::array<float, 4> total{0, 1e9F, 1e9F, 0};  // The frame before the first is the first again.
  for (int at = 0; at < count; ++at) {
    const auto& [bends, exchanged] = costs[at];
    std::array<float, 4> next{};
    for (unsigned state = 0; state < 4; ++state) {
      const unsigned own = state & 1U;
      const unsigned turns_after = own ^ (state >> 1U);
      const float steady = total[own | own << 1U] + bends[turns_after << 1U];
      const float turned = total[(own ^ 1U) | own << 1U] + bends[1U | turns_after << 1U];
      next[state] = std::min(steady, turned) + (own != 0 ? exchanged : 0) +
                    (turns_after != 0 ? caution * kSwitchCost : 0);
      came_from[at] |= (turned < steady ? 1U : 0U) << state;
    }
    const float least = std::min(next[0], next[3]);
    for (unsigned state = 0; state < 4; ++state) total[state] = next[state] - least;
  }

  std::vector<bool> path(count);
  unsigned state = total[3] < total[0] ? 3 : 0;
  for (int at = count - 1; at >= 0; --at) {
    const unsigned own = state & 1U;
    path[at] = own != 0;
    state = (own ^ ((came_from[at] >> state) & 1U)) | own << 1U;
  }
  return path;
}

std::vector<Span> exchanged_spans(const Relabelled& body, const Group& group, float caution) {
  const std::vector<Span> shots = body.performer.shots();
  return parallel_gather<Span>(size_of(shots), [&](int index, std::vector<Span>& spans) {
    const Span shot = shots[index];
    std::vector<int> frames;
    for (int frame = shot.begin; frame < shot.end; ++frame) {
      const auto is_seen = [&](Point left) {
        return body.points.is_seen(frame, left) && body.points.is_seen(frame, on(Side::Right, left));
      };
      if (std::ranges::all_of(group.watched, is_seen)) frames.push_back(frame);
    }
    if (frames.empty()) return;
    const std::vector<bool> path = best_path(costs_of(body, group, frames, caution), caution);
    for (const Span run : spans_where(size_of(frames), [&](int at) { return path[at]; }))
      spans.push_back({frames[run.begin], frames[run.end - 1] + 1});
  });
}

}  // namespace

float forwardness(const PointTracks& points, int frame) {
  const auto lead = [&](Point pair, const Vec3& up, const Vec3& ahead) {
    return std::clamp(unit_or(points.across(frame, pair).cross(up), Vec3::Zero()).dot(ahead) / kSureLead,
                      -1.0F, 1.0F);
  };
  const Vec3 hips = points.middle(frame, LeftHip);
  const Vec3 ankles = points.middle(frame, LeftAnkle);
  const float knees = lead(LeftHip, hips - ankles, points.middle(frame, LeftKnee) - ankles);
  if (!points.has(Nose) || !points.is_seen(frame, Nose)) return knees;
  const Vec3 shoulders = points.middle(frame, LeftShoulder);
  return (knees + 2 * lead(LeftShoulder, shoulders - hips, points.at(frame, Nose) - shoulders)) / 3;
}

std::vector<Exchange> find_exchanges(const Performer& performer, const SideOptions& options, Notes& notes) {
  if (!options.enabled || !performer.tracker.exchanges_sides) return {};
  const std::array<Group, 5> groups{{
      {"body", {LeftShoulder, LeftHip}, {LeftClavicle, LeftHip, LeftEye, LeftEar}, facing_cost},
      {"upper_body", {LeftShoulder, LeftShoulder}, {LeftClavicle}, twist_cost},
      {"lower_body", {LeftHip, LeftHip}, {LeftHip}, twist_cost},
      {"arms", {LeftElbow, LeftWrist}, {LeftElbow}, limb_cost<LeftShoulder, LeftElbow>},
      {"legs", {LeftKnee, LeftAnkle}, {LeftKnee}, limb_cost<LeftHip, LeftKnee>},
  }};
  Relabelled body{performer, performer.points, std::vector<std::uint32_t>(performer.frames(), 0)};
  std::vector<Exchange> exchanges;
  Note note{"sides", "exchanged_sides"};
  for (const Group& group : groups) {
    const Exchange& found = exchanges.emplace_back(Exchange{branches(performer.points, group.tops),
                                                            exchanged_spans(body, group, options.caution),
                                                            &group == groups.data()});
    for (const Span span : found.frames) {
      for (int frame = span.begin; frame < span.end; ++frame) {
        for (const Point left : found.left_points) body.exchanged[frame] ^= 1U << index_of(left);
      }
      note.frames.push_back(span);
    }
    for (const Point top : group.tops) {
      for (const Side side : kSides) note.add_spots(on(side, top), found.frames);
    }
    note.figures.emplace_back(std::string(group.name) + "_frames", total_length(found.frames));
  }
  if (note.frames.empty()) return {};
  note.frames = merged(std::move(note.frames));
  note.count = total_length(note.frames);
  note.text = "left and right put back in " + counted(note.count, "frame");
  notes.push_back(std::move(note));
  return exchanges;
}

}  // namespace posebake
