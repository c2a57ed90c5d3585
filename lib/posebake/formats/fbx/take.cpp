#include "posebake/formats/fbx/take.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr std::size_t kMaxFbxLayers = 64;
/// A layer's BlendMode. The third one replaces what is below it as far as its weight says.
constexpr int kAddingLayer = 0;
constexpr int kReplacingLayer = 1;
/// A lone take whose range holds less of the motion than this still has the range of a new scene. One that
/// holds more was cut on purpose, as a cycle is from the keys that shape its ends.
constexpr double kLeastOfMotion = 0.5;

Eigen::Vector3d value_at(const FbxTrack::LayerValue& layer, double seconds) {
  Eigen::Vector3d value = layer.fixed;
  for (int axis = 0; axis < 3; ++axis) {
    if (layer.curves[axis] != nullptr) value[axis] = layer.curves[axis]->at(seconds);
  }
  return value;
}

double weight_at(const FbxTrack::Blending& layer, double seconds) {
  const double percent =
      layer.animated_percent != nullptr ? layer.animated_percent->at(seconds) : layer.percent;
  return percent > 0 ? std::min(percent / 100, 1.0) : 0;
}

Eigen::Vector3d blended(const Eigen::Vector3d& below, const FbxTrack::LayerValue& layer, double seconds) {
  const double weight = weight_at(layer.blending, seconds);
  return (layer.blending.adds ? 1 : 1 - weight) * below + weight * value_at(layer, seconds);
}

FbxInterval hull_of(const std::optional<FbxInterval>& so_far, const FbxInterval& more) {
  return so_far ? FbxInterval{std::min(so_far->first, more.first), std::max(so_far->last, more.last)} : more;
}

}  // namespace

bool FbxTrack::has_keys() const {
  return std::ranges::any_of(
      layers, [](const LayerValue& layer) { return std::ranges::count(layer.curves, nullptr) < 3; });
}

Eigen::Vector3d FbxTrack::numbers(double seconds, Eigen::Vector3d own, bool is_scaling) const {
  for (const LayerValue& layer : layers) {
    if (is_scaling && layer.blending.adds && layer.blending.multiplies_scales) {
      own.array() *= 1 + weight_at(layer.blending, seconds) * (value_at(layer, seconds).array() - 1);
    } else {
      own = blended(own, layer, seconds);
    }
  }
  return own;
}

Quat FbxTrack::turn(double seconds, Eigen::Vector3d own, int order) const {
  // Layers that treat the angles as numbers act first.
  for (const LayerValue& layer : layers) {
    if (!layer.blending.composes_turns) own = blended(own, layer, seconds);
  }
  Quat result = fbx_turn(own, order);
  for (const LayerValue& layer : layers) {
    if (!layer.blending.composes_turns) continue;
    const Quat full = fbx_turn(value_at(layer, seconds), order);
    result = slerp(result, layer.blending.adds ? result * full : full,
                   static_cast<float>(weight_at(layer.blending, seconds)));
  }
  return result;
}

FbxTake::FbxTake(const FbxDocument& file, Object stack) : file_(file), stack_(stack) {
  const std::vector<Object> layers = file.children(stack, "AnimationLayer");
  if (layers.size() > kMaxFbxLayers)
    fail("a take has {} layers; the limit is {}", layers.size(), kMaxFbxLayers);
  for (const Object layer : layers) {
    if (file.number(*layer, "Mute") != 0) continue;
    FbxTrack::Blending blending;
    if (const double mode = file.number(*layer, "BlendMode");
        layer != layers.front() && mode != kReplacingLayer) {
      blending = {mode == kAddingLayer, file.number(*layer, "RotationAccumulationMode") == 0,
                  file.number(*layer, "ScaleAccumulationMode") == 0, file.number(*layer, "Weight", 100)};
      for (const Object group : file.children(layer, "AnimationCurveNode", "Weight"))
        blending.animated_percent = curve_of(group, "d|Weight");
    }
    for (const Object group : file.children(layer, "AnimationCurveNode"))
      layer_of_.emplace(group, size_of(layers_));
    layers_.push_back(blending);
  }
}

bool FbxTake::animates(Object object, std::string_view property) const {
  return std::ranges::any_of(file_.children(object, "AnimationCurveNode", property), [&](Object group) {
    return layer_of_.contains(group) && fbx_has_keys(file_, group);
  });
}

const FbxCurve* FbxTake::curve_of(Object group, std::string_view axis) {
  for (const Object curve : file_.children(group, "AnimationCurve", axis)) {
    if (curve->child("KeyTime").value().count > 0)
      return &curves_.try_emplace(curve, *curve, file_.ticks_per_second()).first->second;
  }
  return nullptr;
}

FbxTrack FbxTake::gather(Object object, std::string_view property, std::span<const std::string> axes,
                         const Eigen::Vector3d& own) {
  std::map<int, Object> groups;
  for (const Object group : file_.children(object, "AnimationCurveNode", property)) {
    if (const auto layer = layer_of_.find(group); layer != layer_of_.end())
      groups.emplace(layer->second, group);
  }
  FbxTrack track;
  for (const auto& [layer, group] : groups) {
    track.layers.push_back({layers_[layer], own});
    FbxTrack::LayerValue& value = track.layers.back();
    for (int axis = 0; axis < size_of(axes); ++axis) {
      value.fixed[axis] = file_.number(*group, axes[axis], own[axis]);
      value.curves[axis] = curve_of(group, axes[axis]);
    }
  }
  return track;
}

FbxTrack FbxTake::track(Object object, std::string_view property, const Eigen::Vector3d& own) {
  return gather(object, property, std::array<std::string, 3>{"d|X", "d|Y", "d|Z"}, own);
}

FbxTrack FbxTake::track_of_number(Object object, const std::string& property) {
  return gather(object, property, std::array{"d|" + property}, {file_.number(*object, property), 0, 0});
}

FbxInterval FbxTake::range(Notes& notes) const {
  std::optional<FbxInterval> keyed;
  std::optional<FbxInterval> moving;
  const FbxInterval stated{file_.number(*stack_, "LocalStart") / file_.ticks_per_second(),
                           file_.number(*stack_, "LocalStop") / file_.ticks_per_second()};
  for (const auto& [record, curve] : curves_) {
    keyed = hull_of(keyed, {curve.times().front(), curve.times().back()});
    if (const auto changes = curve.changes()) moving = hull_of(moving, *changes);
    if (curve.goes_on() && stated.length() > 0) keyed = hull_of(keyed, stated);
  }
  const FbxInterval all = keyed.value_or(stated);
  const FbxInterval own{std::max(all.first, stated.first), std::min(all.last, stated.last)};
  if (!(own.length() > 0)) return all;
  // Several takes may be cut from the same curves.
  if (!moving || hull_of(moving, own).length() < own.length() + 1 / fps() ||
      file_.objects("AnimationStack").size() > 1)
    return own;
  const FbxInterval whole = hull_of(moving, own);
  const bool is_stale = own.length() < kLeastOfMotion * whole.length();
  notes.push_back(warning(
      "read", "take_range",
      fmt::format("its take lasts from {:.2f} to {:.2f} s, and its keys from {:.2f} to {:.2f} s, so {}",
                  stated.first, stated.last, whole.first, whole.last,
                  is_stale ? "all the keys are read; choose a part with --frames"
                           : "some keys are left out; to have them, export it with a longer range")));
  return is_stale ? whole : own;
}

double FbxTake::fps() const {
  if (file_.fps() > 0) return file_.fps();
  return rate_of(std::ranges::max_element(curves_, {}, [](const auto& entry) {
                   return entry.second.times().size();
                 })->second.times());
}

}  // namespace posebake
