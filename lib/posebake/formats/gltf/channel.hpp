// The keys of one channel of a glTF animation.
#pragma once

#include "posebake/core/math.hpp"
#include "posebake/formats/gltf/document.hpp"

namespace posebake {

class GltfChannel {
 public:
  /// `width` is 3 for a translation, 4 for a rotation, and for weights the number of the node's targets.
  GltfChannel(const GltfDocument& file, const Json& animation, const Json& channel, int width);

  /// Of a translation, and of a rotation.
  Vec3 vector_at(float time) const;
  Quat turn_at(float time) const;
  /// One component in each of `frames` frames.
  std::vector<float> curve(int part, double fps, int frames) const;
  /// Every number that the keys hold for one component.
  std::vector<float> keys_of(int part) const;

  std::size_t numbers() const { return values_.cells().size(); }

  int node;  ///< In the file.
  std::string path;
  Grid<float> times;

 private:
  /// Between the keys `before` and `before + 1`. It is on the first where `share` is 0.
  struct Moment {
    int before = 0;
    float share = 0;
  };
  Moment moment_at(float time) const;
  float value_at(Moment moment, int part) const;
  /// A cubic key has three `pieces`: the slope that arrives, the value, and the slope that leaves.
  float key(int index, int part, int piece = 1) const {
    return values_.cells()[static_cast<std::size_t>(is_cubic_ ? 3 * index + piece : index) * width_ + part];
  }

  int width_;
  bool is_cubic_ = false;
  bool is_stepped_ = false;
  Grid<float> values_;
};

}  // namespace posebake
