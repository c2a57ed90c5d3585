#include "posebake/interpret/markers.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/joints/marker_set.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/interpret/choose_layout.hpp"

namespace posebake {
namespace {

using enum Landmark;

// Sizes are shares of the pelvis's width from one Asis to the other, which is about 240 mm, so they need no
// unit.
/// The hip's centre from between them, after Harrington and others (2007) for a pelvis of that width:
/// outwards, down, and back as a share of the pelvis's depth.
constexpr float kHipOut = 0.36F;
constexpr float kHipDown = 0.345F;
constexpr float kHipBack = 0.3F;
/// Half a joint's width and a marker's radius, for a joint that has only its outer marker.
constexpr float kKneeIn = 0.24F;
constexpr float kAnkleIn = 0.17F;
constexpr float kElbowIn = 0.16F;
/// An ankle without markers lies this share of the way from the heel to the toe, and this far towards the
/// hip.
constexpr float kAnkleAhead = 0.22F;
constexpr float kAnkleUp = 0.18F;
/// The depth of a pelvis that has no marker at its back.
constexpr float kPelvisDepth = 0.7F;
/// The shoulder's centre lies this far under its marker.
constexpr float kShoulderDown = 0.22F;
/// Where the trunk has no markers, the shoulders are put this far above the hips' centres and from the
/// middle.
constexpr float kShoulderUp = 2.05F;
constexpr float kShoulderOut = 0.7F;
/// A marker that is there in a smaller share of the frames was only worn for a calibration, or fell off.
constexpr double kLeastShare = 0.3;

/// One side of the body in one frame. A missing marker is NaN, and so is all that is made of it.
struct Markers {
  bool has(Landmark landmark) const { return match.columns[side][landmark] >= 0; }
  Vec3 at(Landmark landmark, Side from) const {
    const int column = match.columns[from][landmark];
    return column >= 0 && is_present(row[column]) ? row[column] : Vec3::Constant(kNoNumber);
  }
  Vec3 own(Landmark landmark) const { return at(landmark, side); }
  Vec3 middle(Landmark landmark) const {
    return midpoint(at(landmark, Side::Left), at(landmark, Side::Right));
  }

  /// Each is as long as the pelvis is wide, but `back`, which is as long as it is deep.
  Vec3 out() const { return own(Asis) - at(Asis, opposite(side)); }
  Vec3 back() const {
    if (has(Psis) || has(Sacrum)) return (has(Psis) ? middle(Psis) : own(Sacrum)) - middle(Asis);
    return kPelvisDepth * outwards(side) * (middle(Acromion) - middle(Asis)).normalized().cross(out());
  }
  Vec3 up() const { return outwards(side) * out().cross(back()).normalized() * out().norm(); }

  Vec3 hip() const {
    return has(HipCentre) ? own(HipCentre)
                          : Vec3(middle(Asis) + kHipOut * out() + kHipBack * back() - kHipDown * up());
  }

  Vec3 hinge(Landmark centre, Landmark outer, Landmark inner, float inwards) const {
    if (has(centre)) return own(centre);
    return has(inner) ? midpoint(own(outer), own(inner)) : Vec3(own(outer) - inwards * out());
  }

  Vec3 ankle() const {
    if (has(AnkleCentre) || has(AnkleOuter)) return hinge(AnkleCentre, AnkleOuter, AnkleInner, kAnkleIn);
    const Vec3 foot = own(Toe) - own(Heel);
    return own(Heel) + kAnkleAhead * foot +
           kAnkleUp * out().norm() * foot.cross(hip() - own(Heel)).cross(foot).normalized();
  }

  Vec3 shoulder() const {
    if (has(ShoulderCentre)) return own(ShoulderCentre);
    if (!has(Acromion)) return hip() + kShoulderUp * up() + (kShoulderOut - kHipOut) * out();
    return own(Acromion) +
           kShoulderDown * out().norm() * (middle(Asis) + back() / 2 - middle(Acromion)).normalized();
  }

  Vec3 point(Point left) const {
    switch (left) {
      case Point::Neck:
        return midpoint(own(NeckBack), own(NeckFront));
      case Point::Head:
        return midpoint(middle(HeadFront), middle(HeadBack));
      case Point::Nose:
        return middle(HeadFront);
      case Point::LeftShoulder:
        return shoulder();
      case Point::LeftElbow:
        return hinge(ElbowCentre, ElbowOuter, ElbowInner, kElbowIn);
      case Point::LeftWrist:
        return hinge(WristCentre, WristRadial, WristUlnar, 0);
      case Point::LeftHand:
        return own(Knuckle);
      case Point::LeftThumb:
        // Alone, that marker is the wrist itself, and says nothing of the palm.
        return has(WristUlnar) || has(WristCentre) ? own(WristRadial) : Vec3::Constant(kNoNumber);
      case Point::LeftHip:
        return hip();
      case Point::LeftKnee:
        return hinge(KneeCentre, KneeOuter, KneeInner, kKneeIn);
      case Point::LeftAnkle:
        return ankle();
      case Point::LeftHeel:
        return own(Heel);
      default:
        return own(Toe);
    }
  }

  const MarkerMatch& match;
  std::span<const Vec3> row;
  Side side;
};

MarkerMatch without_rare_markers(MarkerMatch match, const Body& body) {
  const int rows = body.position.rows();
  for (auto& columns : match.columns) {
    for (int& column : columns) {
      if (column >= 0 && total_length(spans_where(rows, [&](int row) {
                           return is_present(body.position(row, column));
                         })) < kLeastShare * rows)
        column = -1;
    }
  }
  return match;
}

Body body_of_centres(const Body& markers, const MarkerMatch& match, const Layout& layout) {
  Body body;
  body.id = markers.id;
  body.frames = markers.frames;
  body.position = {markers.position.rows(), size_of(layout.joints), Vec3::Zero()};
  for (int row = 0; row < body.position.rows(); ++row) {
    for (int joint = 0; joint < body.position.columns(); ++joint) {
      const Point point = layout.joints[joint].point.value_or(Point::Neck);
      body.position(row, joint) =
          Markers{match, markers.position.row(row), side_of(point).value_or(Side::Left)}.point(
              on(Side::Left, point));
    }
  }
  return body;
}

/// The first few names, for a message.
std::string some_names(const Dump& dump) {
  std::vector<std::string> shown;
  for (const std::string& name :
       std::span(dump.joint_names).first(std::min<std::size_t>(4, dump.joint_names.size())))
    shown.push_back(quote(name));
  return joined(shown);
}

/// Joints that are only numbered may still be in the order of a layout.
void refuse_unknown_markers(const Dump& dump) {
  if (dump.bodies.empty() || !dump.may_hold_markers || !dump.layout.empty()) return;
  try {
    Notes doubts;
    const Body& body = dump.bodies.front();
    const Layout& layout = guess_layout(dump, body, false);
    check_body({body, match_layout(layout, dump, body)}, layout, LayoutSource::Guess, doubts);
    if (doubts.empty()) return;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the message below says more.
  }
  fail(
      "holds {} ({}, ...), and none has the name of one on the pelvis in a set that posebake knows; label "
      "them "
      "as Plug-in Gait does, or describe joints with --layout FILE.json",
      counted(dump.joint_count, "marker"), some_names(dump));
}

}  // namespace

void centres_from_markers(Dump& dump, Notes& notes) {
  const std::vector<MarkerMatch> subjects = match_markers(dump.joint_names);
  if (subjects.empty()) return refuse_unknown_markers(dump);
  const Layout layout = load_layout("markers");
  bool lacks_shoulders = false;
  std::vector<Body> bodies;
  std::vector<std::string> props;
  for (const Body& body : dump.bodies) {
    const std::size_t before = bodies.size();
    for (const MarkerMatch& subject : subjects) {
      const MarkerMatch match = without_rare_markers(subject, body);
      const Markers left{match, {}, Side::Left};
      if (!left.has(Asis) && !left.has(HipCentre)) continue;
      lacks_shoulders |= !left.has(Acromion) && !left.has(ShoulderCentre);
      bodies.push_back(body_of_centres(body, match, layout));
      if (subjects.size() > 1 && !subject.subject.empty())
        bodies.back().id = dump.bodies.size() > 1 ? body.id + ':' + subject.subject : subject.subject;
    }
    if (bodies.size() == before) props.push_back(body.id);
  }
  if (bodies.empty())
    fail("holds {} markers, but those on the pelvis are missing in most frames", subjects.front().set);
  dump.bodies = std::move(bodies);
  note_left_out("prop", props, notes);
  notes.push_back({"read", "markers", fmt::format("joint centres from {} markers", subjects.front().set)});
  if (lacks_shoulders)
    notes.push_back(
        warning("read", "no_shoulders", "the shoulders have no markers, so the trunk follows the pelvis"));
  std::vector<std::string> unused;
  for (int column = 0; column < size_of(dump.joint_names); ++column) {
    if (std::ranges::none_of(subjects, [&](const MarkerMatch& subject) {
          return std::ranges::count(subject.columns[Side::Left], column) > 0 ||
                 std::ranges::count(subject.columns[Side::Right], column) > 0;
        }))
      unused.push_back(dump.joint_names[column]);
  }
  note_left_out("other marker", unused, notes);
  dump.joint_names.clear();
  dump.joint_count = size_of(layout.joints);
  dump.layout = layout.name;
}

}  // namespace posebake
