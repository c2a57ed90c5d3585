// An avatar's skin.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "posebake/core/math.hpp"

namespace posebake {

inline constexpr int kInfluences = 4;  ///< The most nodes that move one vertex.

/// Where the rig's rest pose puts it, in posebake's space.
struct Vertex {
  Vec3 position = Vec3::Zero();
  Vec3 normal = Vec3::UnitY();
  Eigen::Vector2f uv = Eigen::Vector2f::Zero();
  std::array<int, kInfluences> nodes{};
  std::array<float, kInfluences> weights{};  ///< They add up to 1.
};

struct Material {
  std::string name;
  std::array<float, 4> colour{1, 1, 1, 1};  ///< Red, green and blue in sRGB, and opacity.
  std::string texture;                      ///< A path from the model's folder, as the model gives it.
  bool double_sided = false;
  int triangles = 0;  ///< Each material takes the next so many.
};

/// A shape that is added to the rest pose in proportion to a weight, before the skin bends it.
struct MorphTarget {
  std::string name;
  std::vector<int> vertices;  ///< Those that it moves, rising.
  std::vector<Vec3> offsets;  ///< One for each of them, at a weight of 1.
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<std::array<int, 3>> triangles;  ///< Anticlockwise from outside.
  std::vector<Material> materials;
  std::vector<MorphTarget> morph_targets;
  std::map<std::string, std::string> embedded;  ///< The bytes of the textures that the model holds itself.
  std::filesystem::path file;                   ///< The model's.
};

}  // namespace posebake
