#include "posebake/formats/smpl/face.hpp"

#include "posebake/face/gaze.hpp"
#include "posebake/face/names.hpp"
#include "posebake/formats/smpl/parameters.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// A mouth is wide open when the jaw has turned so far.
constexpr float kWideOpenJaw = radians(30);

}  // namespace

std::vector<FaceSighting> smpl_face(const Body& body) {
  const auto ever_turns = [&](int joint) {
    for (int row = 0; row < body.quaternions.rows(); ++row) {
      if (!body.quaternions(row, joint).vec().isZero()) return true;
    }
    return false;
  };
  const bool has_jaw = ever_turns(kSmplJaw);
  const bool has_eyes = ever_turns(kSmplJaw + 1) || ever_turns(kSmplJaw + 2);
  std::vector<FaceSighting> faces(has_jaw || has_eyes ? body.frames.size() : 0);
  for (int row = 0; row < size_of(faces); ++row) {
    FaceSighting& face = faces[row];
    face.frame = body.frames[row];
    if (has_jaw)
      face.set_score(arkit("jawOpen"), rotation_vector(body.quaternions(row, kSmplJaw)).x() / kWideOpenJaw);
    if (!has_eyes) continue;
    for (const Side side : kSides) {
      const int own = index_of(side);
      const Vec3 turn = rotation_vector(body.quaternions(row, kSmplJaw + 1 + own)) / kFullLook;
      face.set_score(arkit("eyeLookOutLeft") + own, outwards(side) * turn.y());
      face.set_score(arkit("eyeLookInLeft") + own, -outwards(side) * turn.y());
      face.set_score(arkit("eyeLookDownLeft") + own, turn.x());
      face.set_score(arkit("eyeLookUpLeft") + own, -turn.x());
    }
  }
  return faces;
}

}  // namespace posebake
