#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/joints/layout.hpp"
#include "posebake/formats/joints/traits.hpp"

#include "posebake/core/limits.hpp"

namespace posebake {
namespace {

/// A joint that is not a number, or exactly at the origin, is missing. A root that stays at the
/// origin throughout is not: the source has centred the body.
void mark_missing(Body& body, int root) {
  bool centred = root >= 0;
  for (int row = 0; centred && row < body.position.rows(); ++row) {
    centred = !(body.position(row, root).cwiseAbs().sum() > 0);
  }
  if (body.confidence.empty())
    body.confidence = Grid<float>(body.position.rows(), body.position.columns(), 1);
  for (int row = 0; row < body.position.rows(); ++row) {
    int seen = 0;
    for (int joint = 0; joint < body.position.columns(); ++joint) {
      Vec3& position = body.position(row, joint);
      const float size = position.cwiseAbs().sum();
      if (size > 0 && size < kMaxCoordinate) {
        ++seen;
      } else {
        position.setZero();
        body.confidence(row, joint) = 0;
      }
    }
    if (centred && seen > 0) body.confidence(row, root) = 1;
  }
}

}  // namespace

Recording interpret(Dump dump, const ReadOptions& options, Notes& notes) {
  const Layout& layout = *built_in_layout(dump.layout);
  Recording recording{.layout = layout.name,
                      .space = dump.space,
                      .traits = dump.traits,
                      .frame_count = dump.frame_count,
                      .fps = options.fps > 0 ? options.fps : 30,
                      .start_frame = dump.start_frame,
                      .bodies = std::move(dump.bodies)};
  for (const LayoutJoint& joint : layout.joints) recording.points.push_back(*joint.point);

  const SpaceMap map(recording.space);
  for (Body& body : recording.bodies) {
    mark_missing(body, 0);
    for (Vec3& position : body.position.cells()) position = map.to_ours(position);
  }
  find_travel_traits(recording);
  if (options.fps <= 0) {
    notes.push_back({.stage = "read",
                     .kind = "assumed_rate",
                     .text = "no frame rate in the file: 30 fps assumed (--input-fps)"});
  }
  return recording;
}

}  // namespace posebake
