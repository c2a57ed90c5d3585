#include "posebake/interpret/hands.hpp"

#include <numeric>

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/interpret/time_grid.hpp"
#include "posebake/kinematics/hand_points.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr int kMiddleKnuckle = 9;
/// After both hands come the body's wrists, and then its wrists in the picture.
constexpr int kBodyWrists = 2 * kHandPoints;
constexpr int kPictureWrists = kBodyWrists + 2;
/// A point with a lower score was made up.
constexpr float kLeastScore = 0.2F;
/// The mean error of a hand's proportions, as a logarithm, up to which points are taken for a hand.
constexpr float kMostMisfit = 0.6F;
/// In palm lengths. A hand's wrist that usually lies this near to one of the body's is in the body's space.
constexpr float kJoinedWithin = 1.5F;
/// In palm lengths. Image landmarks of a hand count their depth from its own wrist.
constexpr float kZeroDepth = 0.001F;
/// The shapes of video that are tried where nothing else tells.
constexpr std::array kAspects{16.0F / 9, 4.0F / 3, 1.0F, 3.0F / 4, 9.0F / 16};
/// The evidence that an exchange needs, where a hand that lies one palm nearer to the other wrist gives 1.
constexpr float kLeastEvidence = 0.5F;

/// A wrist at the origin is the centre of a hand in a space of its own.
HandPoints points_of(const Grid<Vec3>& hands, int row, Side slot, const Vec3& scale = Vec3::Ones()) {
  HandPoints points;
  for (int point = 0; point < kHandPoints; ++point) {
    const Vec3& place = hands(row, index_of(slot) * kHandPoints + point);
    points[point] = is_present(place) || (point == 0 && place.isZero()) ? Vec3(place.cwiseProduct(scale))
                                                                        : Vec3::Constant(kNoNumber);
  }
  return points;
}

float palm_length(const HandPoints& points) { return (points[kMiddleKnuckle] - points[0]).norm(); }

/// The finite values of `value(points, row)` over both hands of sampled rows.
template <class Value>
std::vector<float> over_hands(const Grid<Vec3>& hands, const Vec3& scale, const Value& value) {
  std::vector<float> found;
  for (int row = 0; row < hands.rows(); row += noise_step(hands.rows())) {
    for (const Side slot : kSides) {
      if (const float one = value(points_of(hands, row, slot, scale), row); std::isfinite(one))
        found.push_back(one);
    }
  }
  return found;
}

/// How unlike a hand's the bones are, against the length of the palm.
float misfit(const Grid<Vec3>& hands, const Vec3& scale = Vec3::Ones()) {
  struct Proportion {
    int from;
    int to;
    float usual;
  };
  constexpr std::array<Proportion, 8> kUsual{{{0, 5, 1.0F},
                                              {0, 17, 0.88F},
                                              {5, 17, 0.66F},
                                              {5, 6, 0.43F},
                                              {9, 10, 0.47F},
                                              {10, 11, 0.28F},
                                              {13, 14, 0.44F},
                                              {2, 3, 0.35F}}};
  return median(over_hands(hands, scale,
                           [&](const HandPoints& points, int /*row*/) {
                             float sum = 0;
                             for (const Proportion& part : kUsual)
                               sum += std::abs(std::log((points[part.to] - points[part.from]).norm() /
                                                        (part.usual * palm_length(points))));
                             return sum / kUsual.size();
                           }),
                kMostMisfit + 1);
}

Grid<Vec3> picked(const Grid<Vec3>& position, const HandColumns& columns) {
  return position.picked({columns.begin(), columns.end()}, Vec3::Constant(kNoNumber));
}

/// MediaPipe gives its hands a visibility of 0 throughout, which says nothing.
void forget_guesses(Body& body, const HandColumns& columns) {
  const Grid<float> scores = body.confidence.picked({columns.begin(), columns.end()}, 0);
  const Grid<float> knuckles = scores.picked({kMiddleKnuckle, kHandPoints + kMiddleKnuckle}, 0);
  if (std::ranges::max(knuckles.cells()) == 0) return;
  for (std::size_t cell = 0; cell < scores.cells().size(); ++cell) {
    if (scores.cells()[cell] < kLeastScore) body.hands.cells()[cell] = Vec3::Constant(kNoNumber);
  }
}

/// How the hands' numbers relate to the body's.
struct HandSpace {
  Vec3 scale = Vec3::Ones();  ///< Makes the three axes alike.
  bool in_picture = false;
  int wrists = -1;  ///< The column of the first of the wrists that share their space.

  float distance(const Grid<Vec3>& hands, int row, const HandPoints& points, Side to) const {
    const Vec3& wrist = hands(row, wrists + index_of(to));
    const Vec3 gap = points[0] - wrist.cwiseProduct(scale);
    return is_present(wrist) ? (in_picture ? gap.head<2>().norm() : gap.norm()) / palm_length(points)
                             : kNoNumber;
  }

  bool is_joined(const Grid<Vec3>& hands) const {
    return median(over_hands(hands, scale,
                             [&](const HandPoints& points, int row) {
                               return std::fmin(distance(hands, row, points, Side::Left),
                                                distance(hands, row, points, Side::Right));
                             }),
                  kJoinedWithin) < kJoinedWithin;
  }
};

HandSpace space_of(const Grid<Vec3>& hands, const std::optional<Lens>& lens) {
  const bool has_own_depth =
      percentile(over_hands(hands, Vec3::Ones(),
                            [](const HandPoints& points, int /*row*/) {
                              return points[0].head<2>().isZero()
                                         ? 1
                                         : std::abs(points[0].z()) / palm_length(points);
                            }),
                 0.9F, 1) < kZeroDepth;
  HandSpace space{.wrists = kBodyWrists};
  if (!lens && space.is_joined(hands)) return space;
  if (has_own_depth && lens) {
    space.scale = {lens->scale.x(), lens->scale.y(), lens->scale.x()};
  } else if (has_own_depth) {
    const float aspect = std::ranges::min(kAspects, {}, [&](float tried) {
      return misfit(hands, {tried, 1, tried});
    });
    space.scale = {aspect, 1, aspect};
  } else if (lens && lens->scale.z() != 0) {
    space.scale = lens->scale;
  }
  space.in_picture = space.scale != Vec3::Ones() || has_own_depth;
  for (const int wrists : {kBodyWrists, kPictureWrists}) {
    space.wrists = wrists;
    if (space.is_joined(hands)) return space;
  }
  space.wrists = -1;
  return space;
}

class HandSolver {
 public:
  HandSolver(const Recording& recording, Body& body, const std::optional<Lens>& lens)
      : recording_(recording),
        body_(body),
        lens_(lens),
        space_(space_of(body.hands, lens)),
        map_(recording.space) {}

  /// Returns whether the file had the hands exchanged in that row.
  bool solve(int row) {
    float evidence = 0;
    PerSide<HandPoints> hands;
    for (const Side slot : kSides) {
      const HandPoints given = points_of(body_.hands, row, slot, space_.scale);
      // Depth in a picture lies along the ray to the hand.
      const Quat to_camera =
          lens_ && space_.in_picture && given[0].allFinite()
              ? shortest_turn(Vec3::UnitZ(), lens_->ray(given[0].cwiseQuotient(space_.scale)))
              : Quat::Identity();
      for (int point = 0; point < kHandPoints; ++point)
        hands[slot][point] = map_.to_ours(Vec3(to_camera * (given[point] - given[0])));
      evidence += of_other_side(row, slot, given, hands[slot]);
    }
    const bool is_exchanged = evidence > kLeastEvidence;
    for (const Side side : kSides) store(row, side, hands[is_exchanged ? opposite(side) : side]);
    return is_exchanged;
  }

 private:
  /// A hand lies at its wrist. Where that cannot be seen, it goes on from its forearm and closes towards its
  /// palm.
  float of_other_side(int row, Side slot, const HandPoints& given, const HandPoints& ours) const {
    const std::optional<Quat> palm = palm_turn(ours, slot);
    if (!palm) return 0;
    if (space_.wrists >= 0) {
      const float nearer = space_.distance(body_.hands, row, given, slot) -
                           space_.distance(body_.hands, row, given, opposite(slot));
      if (std::abs(nearer) > kLeastEvidence) return std::clamp(nearer, -2.0F, 2.0F);
    }
    const auto follows = [&](Side side) {
      const int elbow = recording_.column_of(on(side, Point::LeftElbow));
      const int wrist = recording_.column_of(on(side, Point::LeftWrist));
      if (std::min(elbow, wrist) < 0 ||
          std::min(body_.confidence(row, elbow), body_.confidence(row, wrist)) <= 0)
        return 0.0F;
      return unit_or(body_.position(row, wrist) - body_.position(row, elbow), Vec3::Zero())
          .dot(*palm * Limb{slot, false}.along());
    };
    return follows(opposite(slot)) - follows(slot) - palmwardness(ours, *palm);
  }

  void store(int row, Side side, const HandPoints& points) {
    const std::optional<Quat> palm = palm_turn(points, side);
    const auto set = [&](Bone bone, const Quat& turn) {
      body_.orientations.turn(row, bone) = turn;
      body_.orientations.weight(row, bone) = 1;
    };
    if (!palm) return;
    set(on(side, Bone::LeftHand), *palm);
    for (int finger = 0; finger < kFingerCount; ++finger) {
      const auto turns = finger_turns(points, *palm, side, finger);
      for (int joint = 0; turns && joint < kFingerJoints; ++joint)
        set(finger_bone(side, finger, joint), (*turns)[joint]);
    }
  }

  const Recording& recording_;
  Body& body_;
  const std::optional<Lens>& lens_;
  HandSpace space_;
  SpaceMap map_;
};

}  // namespace

std::optional<HandColumns> find_hands(const Dump& dump, const Body& main, const Layout& layout) {
  std::vector<HandColumns> candidates;
  if (size_of(dump.joint_names) == dump.joint_count) {
    std::vector<std::string> keys(dump.joint_names.size());
    std::ranges::transform(dump.joint_names, keys.begin(),
                           [](const std::string& name) { return name_key(name); });
    candidates.push_back(hands_by_name(keys));
  }
  for (const LayoutHands& hands : layout.hands) {
    if ((hands.joint_count == 0 || hands.joint_count == dump.joint_count) &&
        std::ranges::max(hands.columns) < dump.joint_count)
      candidates.push_back(hands.columns);
  }
  std::optional<HandColumns> best;
  float least = kMostMisfit;
  for (const HandColumns& columns : candidates) {
    if (columns[kMiddleKnuckle] < 0 && columns[kHandPoints + kMiddleKnuckle] < 0) continue;
    if (const float value = misfit(picked(main.position, columns)); value < least)
      std::tie(best, least) = std::pair(columns, value);
  }
  return best;
}

void gather_hands(Dump& dump, const JointMatch& match, const std::optional<HandColumns>& columns) {
  std::vector<int> widened(kPictureWrists + 2, -1);
  std::iota(widened.begin(), widened.begin() + kBodyWrists, 0);
  for (Body& body : dump.bodies) {
    if (body.hands.empty() && !columns) continue;
    if (body.hands.empty()) {
      body.hands = picked(body.position, *columns);
      forget_guesses(body, *columns);
    }
    body.hands = body.hands.picked(widened, Vec3::Zero());
    for (int joint = 0; joint < size_of(match); ++joint) {
      if (match[joint] == nullptr ||
          on(Side::Left, match[joint]->point.value_or(Point::Pelvis)) != Point::LeftWrist)
        continue;
      const int side = match[joint]->point == Point::LeftWrist ? 0 : 1;
      for (int row = 0; row < body.hands.rows(); ++row) {
        body.hands(row, kBodyWrists + side) = body.position(row, joint);
        if (!body.picture.empty()) body.hands(row, kPictureWrists + side) = body.picture(row, joint);
      }
    }
  }
}

void orient_hands(Recording& recording, const std::optional<Lens>& lens, Notes& notes) {
  if (std::ranges::all_of(recording.bodies, [](const Body& body) { return body.hands.empty(); })) return;
  std::vector<Span> exchanged;
  for (Body& body : recording.bodies) {
    const int rows = body.position.rows();
    body.orientations = {{rows, kBoneCount, Quat::Identity()}, {rows, kBoneCount, 0.0F}};
    if (body.hands.empty()) continue;
    HandSolver solver(recording, body, lens);
    for (int row = 0; row < rows; ++row) {
      const int frame = grid_frame(recording, body.frames[row]);
      if (solver.solve(row)) exchanged.push_back({frame, frame + 1});
    }
    body.hands = {};
  }
  notes.push_back({"read", "fingers", "fingers solved from hands of 21 points"});
  exchanged = merged(std::move(exchanged));
  if (const int count = total_length(exchanged); count > 0)
    notes.push_back({"read", "exchanged_hands", "exchanged hands put back in " + counted(count, "frame"),
                     count, exchanged});
}

}  // namespace posebake
