#include "posebake/kinematics/morph.hpp"

#include "posebake/core/mesh.hpp"

namespace posebake {

std::vector<std::vector<float>> morph_weights(const Rig& rig, const Motion& motion) {
  if (!rig.mesh) return {};
  std::vector<std::vector<float>> weights(rig.mesh->morph_targets.size());
  for (int channel = 0; channel < motion.expression.count(); ++channel) {
    const auto expression =
        std::ranges::find(rig.expressions, motion.expression_names[channel], &Expression::name);
    if (expression == rig.expressions.end()) continue;
    for (const MorphBind& bind : expression->binds) {
      weights[bind.target].resize(motion.frames());
      for (int frame = 0; frame < motion.frames(); ++frame) {
        const float weight = motion.expression(frame, channel);
        weights[bind.target][frame] += bind.weight * (expression->is_binary ? std::round(weight) : weight);
      }
    }
  }
  return weights;
}

}  // namespace posebake
