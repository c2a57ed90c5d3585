// A body to draw: an avatar's own skin, or a mannequin.
#pragma once

#include "posebake/core/mesh.hpp"
#include "posebake/formats/io/image.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/preview/canvas.hpp"

namespace posebake {

struct Character {
  std::string name;  ///< Empty for a mannequin that stands for no avatar.
  Rig rig;           ///< It has a mesh.
  std::vector<Image> textures;
  std::vector<int> texture_of;  ///< For each material, an index into `textures`, or -1.
};

/// The avatar must have a mesh. A texture that cannot be had is a warning in `notes`.
Character skinned_character(const Rig& avatar, Notes& notes);

/// It has a face with VRM's presets, a blue left and an orange right hand and foot, and white palms.
Character mannequin(const Skeleton& skeleton, Colour body);

/// The mesh's vertices with that frame of morph_weights() added.
std::vector<Vertex> morphed_vertices(const Mesh& mesh, const std::vector<std::vector<float>>& weights,
                                     int frame);

/// Poses a character's skin. A driver is a node that the motion turns or moves. Any other node goes with
/// the nearest driver above it, and driver 0 stands still. The arguments must outlive this.
class Skinning {
 public:
  struct Driver {
    int node;
    int parent;  ///< An earlier driver.
  };

  Skinning(const Character& character, const Motion& motion);

  const std::vector<Driver>& drivers() const { return drivers_; }
  int driver_of(int node) const { return driver_of_[node]; }
  /// The one driver that moves as well as turns.
  int mover() const { return driver_of(poser_.mover()); }

  /// For each driver, the transform from its rest pose to that frame.
  std::vector<Transform> transforms(int frame);
  /// The same with the body at rest, so that only what hangs from the head moves.
  std::vector<Transform> face_transforms(int frame);
  bool is_in_face(int driver) const;
  /// The position and the normal of every `stride`th vertex of `shape`, once the drivers have made `moves`.
  std::vector<std::pair<Vec3, Vec3>> posed(const std::vector<Vertex>& shape,
                                           const std::vector<Transform>& moves, std::size_t stride = 1) const;

 private:
  const Rig& rig_;
  RigPoser poser_;
  std::vector<Driver> drivers_{{kNoNode, 0}};
  std::vector<int> driver_of_;
};

}  // namespace posebake
