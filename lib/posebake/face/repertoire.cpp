#include "posebake/face/repertoire.hpp"

#include "posebake/core/mesh.hpp"
#include "posebake/core/platform/system.hpp"
#include "posebake/face/names.hpp"

namespace posebake {
namespace {

/// A wink has at least this share of its movement on one side.
constexpr double kOneSidedShare = 0.8;

/// MMD compares the first 15 bytes of two names.
std::string compared_name(FaceKind kind, const std::string& name) {
  return kind == FaceKind::Mmd ? to_cp932(name).value_or(name).substr(0, 15) : name;
}

/// A stock rig and a list of bones stand for any MMD model.
bool knows_expressions(FaceKind kind, const Rig& rig) {
  if (kind == FaceKind::Mmd) return rig.kind == RigKind::Mmd && (rig.mesh || !rig.expressions.empty());
  return kind == FaceKind::Shapes || is_vrm(rig);
}

}  // namespace

Repertoire::Repertoire(FaceKind kind, const Rig* rig, const FaceMap& map) : kind_(kind) {
  if (rig != nullptr && knows_expressions(kind, *rig)) rig_ = rig;
  const bool has_eyes = rig != nullptr && std::ranges::max(rig->eyes.node) != kNoNode;
  turns_eyes_ = has_eyes || kind == FaceKind::Vrma || (kind == FaceKind::Vmc && is_open());
  if (!is_open()) {
    for (const Expression& expression : rig->expressions) {
      if (!expression.binds.empty() || (expression.has_other_effect && kind != FaceKind::Shapes))
        add(expression);
    }
  } else if (kind == FaceKind::Mmd) {
    for (const std::string& name : map.usual_morphs) add({name});
  } else {
    for (const char* name : {"aa", "ih", "ou", "ee", "oh", "blink", "blinkLeft", "blinkRight", "happy",
                             "angry", "sad", "relaxed", "surprised", "neutral"})
      add({.name = name, .is_preset = true});
  }
}

void Repertoire::add(Expression expression) {
  by_name_.emplace(compared_name(kind_, expression.name), expressions_.size());
  const auto entry = by_key_.emplace(expression_key(expression.name), expressions_.size()).first;
  if (expression.is_preset) entry->second = expressions_.size();
  expressions_.push_back(std::move(expression));
}

const Expression* Repertoire::find(const std::string& name) const {
  if (const auto same = by_name_.find(compared_name(kind_, name)); same != by_name_.end())
    return &expressions_[same->second];
  const auto alike = by_key_.find(expression_key(name));
  return alike == by_key_.end() ? nullptr : &expressions_[alike->second];
}

bool Repertoire::has(const ExpressionMix& mix) const {
  return std::ranges::all_of(mix, [&](const auto& part) { return find(part.first) != nullptr; });
}

std::optional<Side> Repertoire::side_moved_by(const Expression& expression) const {
  if (is_open() || !rig_->mesh || !rig_->has(Bone::Head)) return std::nullopt;
  PerSide<double> moved{};
  for (const MorphBind& bind : expression.binds) {
    const MorphTarget& target = rig_->mesh->morph_targets[bind.target];
    for (std::size_t at = 0; at < target.vertices.size(); ++at) {
      const Vec3 place = rig_->mesh->vertices[target.vertices[at]].position - rig_->node(Bone::Head).position;
      const Side side = (rig_->to_t_pose[Bone::Head] * place).x() > 0 ? Side::Left : Side::Right;
      moved[side] += (bind.weight * target.offsets[at]).squaredNorm();
    }
  }
  for (const Side side : kSides) {
    if (moved[side] > kOneSidedShare * (moved[Side::Left] + moved[Side::Right])) return side;
  }
  return std::nullopt;
}

}  // namespace posebake
