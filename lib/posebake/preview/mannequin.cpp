// The mannequin's shape. Its sizes are in legs, and were chosen by eye.
#include "posebake/kinematics/ellipsoid.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/preview/character.hpp"

namespace posebake {
namespace {

using enum Bone;
using Parts = std::vector<Ellipsoid>;

constexpr int kMannequinRings = 8;

/// Around the line from a bone's joint to `end`.
Ellipsoid along(Bone bone, const Vec3& end, const Vec3& least_radii) {
  return {bone, end / 2, (0.58F * end.cwiseAbs()).cwiseMax(least_radii)};
}

Parts body_parts(const Skeleton& skeleton) {
  const float leg = skeleton.leg_length();
  const Vec3 seat = midpoint(skeleton.offset[LeftUpperLeg], skeleton.offset[RightUpperLeg]);
  Parts parts{{Hips, seat + Vec3(0, 0.04F * leg, 0), Vec3(0.17F, 0.14F, 0.115F) * leg},
              along(Spine, skeleton.offset[Chest], Vec3(0.14F, 0.15F, 0.1F) * leg),
              along(Chest, skeleton.offset[UpperChest], Vec3(0.155F, 0.15F, 0.11F) * leg),
              along(UpperChest, skeleton.offset[Neck], Vec3(0.18F, 0.11F, 0.105F) * leg),
              along(Neck, skeleton.offset[Head], Vec3(0.05F, 0.08F, 0.05F) * leg),
              {Head, Vec3(0, 0.09F, 0.01F) * leg, Vec3(0.095F, 0.13F, 0.11F) * leg}};
  for (const Limb& limb : kLimbs) {
    const Vec3 upper = Vec3::Constant((limb.is_leg ? 0.082F : 0.05F) * leg);
    const Vec3 lower = 0.76F * upper;
    parts.insert(parts.end(), {{limb.upper(), Vec3::Zero(), 1.05F * upper},
                               along(limb.upper(), skeleton.offset[limb.lower()], upper),
                               {limb.lower(), Vec3::Zero(), 0.85F * lower},
                               along(limb.lower(), skeleton.offset[limb.extremity()], lower)});
  }
  return parts;
}

/// How an expression changes the parts of a face: it scales each about its centre, and bends the mouth.
struct MannequinShape {
  const char* name;
  PerSide<float> shut{};
  float mouth_width = 1;
  float mouth_height = 1;
  float smile = 0;  ///< How far the corners rise, in half widths of the mouth.
};

constexpr std::array<MannequinShape, 13> kMannequinShapes{{{"blink", {{1, 1}}},
                                                           {"blinkLeft", {{1, 0}}},
                                                           {"blinkRight", {{0, 1}}},
                                                           {"aa", {}, 0.9F, 7},
                                                           {"ih", {}, 1.3F, 2.5F},
                                                           {"ou", {}, 0.45F, 3.5F},
                                                           {"ee", {}, 1.2F, 4},
                                                           {"oh", {}, 0.65F, 6},
                                                           {"happy", {}, 1.2F, 2, 0.5F},
                                                           {"relaxed", {}, 1, 1, 0.3F},
                                                           {"sad", {}, 1, 1, -0.4F},
                                                           {"angry", {{0.3F, 0.3F}}, 0.8F, 1, -0.2F},
                                                           {"surprised", {{-0.4F, -0.4F}}, 0.6F, 4}}};

/// Adds a part of the face that follows `node`. `change` gives a vertex's offset in a shape, by its place
/// from the part's centre.
template <class Change>
void add_face_part(const Rig& rig, const Ellipsoid& part, int node, const Change& change, Mesh& mesh) {
  const int first = size_of(mesh.vertices);
  add_ellipsoid(rig, part, kMannequinRings, mesh);
  for (int index = first; index < size_of(mesh.vertices); ++index) {
    Vertex& vertex = mesh.vertices[index];
    vertex.nodes[0] = node;
    for (std::size_t shape = 0; shape < kMannequinShapes.size(); ++shape) {
      const Vec3 offset =
          change(kMannequinShapes[shape], vertex.position - rig.node(Head).position - part.centre);
      if (offset.isZero()) continue;
      mesh.morph_targets[shape].vertices.push_back(index);
      mesh.morph_targets[shape].offsets.push_back(offset);
    }
  }
}

/// The pupils hang from eye bones. A shut eye is a pupil that has become a line.
void add_pupils_and_mouth(Rig& rig, float leg, Mesh& mesh) {
  for (const Side side : kSides) {
    const Vec3 centre = Vec3(0.038F * outwards(side), 0.115F, 0.112F) * leg;
    rig.eyes.node[side] = size_of(rig.nodes);
    rig.nodes.push_back(
        {"eye", rig.node_of[Head], rig.node(Head).position + centre - Vec3(0, 0, 0.028F * leg)});
    const auto change = [&](const MannequinShape& shape, const Vec3& place) -> Vec3 {
      return shape.shut[side] * place.cwiseProduct(Vec3(square(shape.shut[side]), -0.85F, 0));
    };
    add_face_part(rig, {Head, centre, Vec3(0.01F, 0.012F, 0.008F) * leg}, rig.eyes.node[side], change, mesh);
  }
  const Ellipsoid mouth{Head, Vec3(0, 0.035F, 0.105F) * leg, Vec3(0.026F, 0.003F, 0.012F) * leg};
  const auto change = [&](const MannequinShape& shape, const Vec3& place) -> Vec3 {
    return {(shape.mouth_width - 1) * place.x(),
            (shape.mouth_height - 1) * place.y() + shape.smile * square(place.x()) / mouth.radii.x(), 0};
  };
  add_face_part(rig, mouth, rig.node_of[Head], change, mesh);
}

void add_whites_of_eyes(const Rig& rig, float leg, Mesh& mesh) {
  for (const Side side : kSides) {
    const Ellipsoid white{Head, Vec3(0.038F * outwards(side), 0.115F, 0.103F) * leg,
                          Vec3(0.022F, 0.016F, 0.012F) * leg};
    const auto change = [&](const MannequinShape& shape, const Vec3& place) -> Vec3 {
      return {0, -shape.shut[side] * place.y(), 0};
    };
    add_face_part(rig, white, rig.node_of[Head], change, mesh);
  }
}

/// Without fingers, a hand is a mitten.
Ellipsoid hand_of(const Skeleton& skeleton, Side side) {
  const float leg = skeleton.leg_length();
  const float length = skeleton.has_fingers ? skeleton.offset[finger_bone(side, 2, 0)].norm() : 0.18F * leg;
  return along(on(side, LeftHand), Vec3(outwards(side) * length, 0, 0), Vec3(0.02F, 0.02F, 0.05F) * leg);
}

Parts hand_and_foot(const Skeleton& skeleton, Side side) {
  const float leg = skeleton.leg_length();
  const Bone foot = on(side, LeftFoot);
  const float ankle = std::max(skeleton.rest_position(foot).y(), 0.04F * leg);
  Parts parts{hand_of(skeleton, side),
              {foot, {0, -ankle / 2, 0.06F * leg}, {0.055F * leg, ankle / 2, 0.14F * leg}}};
  if (!skeleton.has_fingers) {
    parts.push_back({on(side, LeftHand), Vec3(0.06F * outwards(side), 0, 0.05F) * leg,
                     Vec3(0.018F, 0.015F, 0.04F) * leg});
  }
  for (const Bone bone : skeleton.bones().subspan(kBodyBoneCount)) {
    const std::optional<Bone> next = next_of(bone);
    if (side_of(bone) == side)
      parts.push_back(
          along(bone, next ? skeleton.offset[*next] : skeleton.tip[bone], Vec3::Constant(0.011F * leg)));
  }
  return parts;
}

Parts palms_of(const Skeleton& skeleton) {
  Parts parts;
  for (const Side side : kSides) {
    Ellipsoid palm = hand_of(skeleton, side);
    palm.centre.y() -= 0.55F * palm.radii.y();
    palm.radii *= 0.75F;
    parts.push_back(palm);
  }
  return parts;
}

}  // namespace

Character mannequin(const Skeleton& skeleton, Colour body) {
  Character character{.rig = rig_of(skeleton)};
  Rig& rig = character.rig;
  Mesh mesh;
  for (const MannequinShape& shape : kMannequinShapes) {
    rig.expressions.push_back(
        {.name = shape.name, .binds = {{size_of(mesh.morph_targets)}}, .is_preset = true});
    mesh.morph_targets.push_back({shape.name});
  }
  // A material takes the parts, and whatever was added since the one before.
  int painted = 0;
  const auto add = [&](Colour colour, const Parts& parts) {
    for (const Ellipsoid& part : parts) add_ellipsoid(rig, part, kMannequinRings, mesh);
    Material material{.triangles = size_of(mesh.triangles) - painted};
    painted = size_of(mesh.triangles);
    for (std::size_t part = 0; part < colour.size(); ++part)
      material.colour[part] = static_cast<float>(colour[part]) / 255;
    mesh.materials.push_back(material);
    character.texture_of.push_back(-1);
  };
  const float leg = skeleton.leg_length();
  add(body, body_parts(skeleton));
  add_pupils_and_mouth(rig, leg, mesh);
  add(kInk, {{Head, Vec3(0, 0.08F, 0.12F) * leg, Vec3(0.008F, 0.012F, 0.028F) * leg}});  // The nose.
  for (const Side side : kSides) add(kSideColours[side], hand_and_foot(skeleton, side));
  add_whites_of_eyes(rig, leg, mesh);
  add(kPaper, palms_of(skeleton));
  character.rig.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return character;
}

}  // namespace posebake
