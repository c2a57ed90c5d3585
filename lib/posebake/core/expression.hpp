// What an avatar's face can do.
#pragma once

#include <string>
#include <vector>

#include "posebake/core/side.hpp"

namespace posebake {

/// An expression's share of one of the mesh's morph targets.
struct MorphBind {
  int target = 0;
  float weight = 1;
};

/// What an active expression does to a group of others, as VRM 1.0 defines it.
enum class Override : std::uint8_t { None, Block, Blend };

/// A VRM's expression, an MMD model's morph, or all morph targets of one name in any other model.
struct Expression {
  std::string name;               ///< A VRM's presets have the names of VRM 1.0, whatever its version.
  std::vector<MorphBind> binds;   ///< Empty where it moves no vertex.
  bool has_other_effect = false;  ///< It changes materials, texture coordinates or bones.
  bool is_preset = false;
  bool is_binary = false;  ///< Its weight is rounded to 0 or 1.
  Override overrides_blink = Override::None;
  Override overrides_mouth = Override::None;
  Override overrides_gaze = Override::None;
};

/// The bones that show a gaze.
struct Eyes {
  PerSide<int> node = PerSide<int>::filled(-1);  ///< Negative where the rig has none.
  float share = 1;                               ///< Of the gaze's angle, by which they turn.
};

}  // namespace posebake
