#include "posebake/kinematics/morph.hpp"

#include "posebake/core/mesh.hpp"

namespace posebake {
namespace {

/// How another expression overrides this one, which is so only for VRM's presets of lids, mouth and gaze.
Override Expression::*override_of(const Expression& expression) {
  const std::string& name = expression.name;
  if (!expression.is_preset) return nullptr;
  if (name.starts_with("blink")) return &Expression::overrides_blink;
  if (name.starts_with("look")) return &Expression::overrides_gaze;
  return name.size() == 2 ? &Expression::overrides_mouth : nullptr;
}

struct PlayedExpression {
  const Expression* expression;
  std::vector<float> weights;
};

/// The weights that are left once the other expressions have blocked or weakened this one.
std::vector<float> overridden(const PlayedExpression& own, const std::vector<PlayedExpression>& all) {
  std::vector<float> weights = own.weights;
  const auto group = override_of(*own.expression);
  if (group == nullptr) return weights;
  std::vector<float> kept(weights.size(), 1);
  for (const auto& [other, strengths] : all) {
    if (other->*group == Override::None || override_of(*other) == group) continue;
    for (std::size_t frame = 0; frame < kept.size(); ++frame)
      kept[frame] -= other->*group == Override::Block && strengths[frame] > 0 ? 1 : strengths[frame];
  }
  for (std::size_t frame = 0; frame < kept.size(); ++frame)
    weights[frame] *= own.expression->is_binary && kept[frame] < 1 ? 0 : std::clamp(kept[frame], 0.0F, 1.0F);
  return weights;
}

}  // namespace

std::vector<std::vector<float>> morph_weights(const Rig& rig, const Motion& motion) {
  if (!rig.mesh) return {};
  std::vector<PlayedExpression> played;
  for (int channel = 0; channel < motion.expression.count(); ++channel) {
    const auto expression =
        std::ranges::find(rig.expressions, motion.expression_names[channel], &Expression::name);
    if (expression == rig.expressions.end()) continue;
    played.push_back({&*expression, motion.expression[channel]});
    if (!expression->is_binary) continue;
    for (float& weight : played.back().weights) weight = weight > 0.5F ? 1 : 0;
  }
  std::vector<std::vector<float>> weights(rig.mesh->morph_targets.size());
  for (const PlayedExpression& own : played) {
    const std::vector<float> shown = overridden(own, played);
    for (const MorphBind& bind : own.expression->binds) {
      weights[bind.target].resize(motion.frames());
      for (int frame = 0; frame < motion.frames(); ++frame)
        weights[bind.target][frame] += bind.weight * shown[frame];
    }
  }
  return weights;
}

}  // namespace posebake
