#include "posebake/formats/gltf/face_reader.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/rigs/face_rig.hpp"

namespace posebake {
namespace {

/// Frames times the channels that move.
constexpr std::size_t kMaxFaceNumbers = 100'000'000;
/// A weight is meant to lie between 0 and 1, and an exaggerated one within a few.
constexpr float kMostMorphWeight = 1000;
/// Two curves that differ by less are one.
constexpr float kLeastFaceWeight = 1e-4F;

bool is_ever_active(const std::vector<float>& weights) {
  return std::ranges::any_of(weights, [](float weight) { return std::abs(weight) > kLeastFaceWeight; });
}

/// The curves of a clip, gathered by name.
class NamedCurves {
 public:
  explicit NamedCurves(Motion& motion) : motion_(motion) {}

  /// `own_name` serves if another curve has the same name and other values.
  void add(const std::string& name, std::string own_name, const GltfChannel& channel, int part) {
    numbers_ += motion_.frames();
    if (numbers_ > kMaxFaceNumbers)
      fail("its expressions have more weights, over all frames, than the limit of {}", kMaxFaceNumbers);
    std::vector<float> curve = channel.curve(part, motion_.fps, motion_.frames());
    for (int frame = 0; frame < motion_.frames(); ++frame) {
      if (!(std::abs(curve[frame]) <= kMostMorphWeight))
        fail("frame {}: the weight of {} is {}; the limit is {}", frame, quote(name), curve[frame],
             kMostMorphWeight);
    }
    if (!copies_.contains(name)) names_.push_back(name);
    copies_[name].emplace_back(std::move(own_name), std::move(curve));
  }

  /// A name's channel has what all of its curves have, and what one of them has more is a channel of its own.
  void finish() {
    std::vector<std::vector<float>> curves;
    for (const std::string& name : names_) {
      std::vector<float> common = copies_[name].front().second;
      for (const auto& [own_name, curve] : copies_[name])
        std::ranges::transform(common, curve, common.begin(), std::ranges::min);
      motion_.expression_names.push_back(name);
      curves.push_back(common);
      for (auto& [own_name, curve] : copies_[name]) {
        std::ranges::transform(curve, common, curve.begin(), std::minus());
        if (own_name.empty() || !is_ever_active(curve)) continue;
        motion_.expression_names.push_back(own_name);
        curves.push_back(std::move(curve));
      }
    }
    motion_.expression = Channels<float>(0, size_of(curves), 0);
    std::ranges::move(curves, motion_.expression.begin());
  }

 private:
  Motion& motion_;
  std::vector<std::string> names_;
  std::map<std::string, std::vector<std::pair<std::string, std::vector<float>>>> copies_;
  std::size_t numbers_ = 0;
};

/// The names of the targets that one clip moves on several meshes, and not all alike.
void add_unlike_names(const GltfDocument& file, const Json& animation, const std::vector<MorphedNode>& owners,
                      std::size_t& numbers, std::set<std::string>& names) {
  std::map<std::string, std::vector<float>> first;
  for (const Json& item : gltf_list(animation, "channels")) {
    const auto owner =
        std::ranges::find(owners, gltf_int(gltf_part(item, "target", "node")), &MorphedNode::node);
    if (owner == owners.end() || gltf_text(gltf_part(item, "target", "path")) != "weights") continue;
    const GltfChannel channel(file, animation, item, size_of(owner->names));
    numbers += channel.numbers();
    if (numbers > kMaxFaceNumbers) return;
    for (int slot = 0; slot < size_of(owner->names); ++slot) {
      std::vector<float> keys = channel.keys_of(slot);
      if (!is_ever_active(keys)) continue;
      keys.insert(keys.end(), channel.times.cells().begin(), channel.times.cells().end());
      if (first.try_emplace(owner->names[slot], keys).first->second != keys) names.insert(owner->names[slot]);
    }
  }
}

}  // namespace

std::vector<Expression> plain_expressions(const GltfDocument& file) {
  std::vector<Expression> expressions;
  try {
    std::vector<MorphedNode> owners = morphed_nodes(file);
    std::vector<MorphTarget> targets;
    for (const MorphedNode& owner : owners) {
      for (const std::string& name : owner.names) targets.push_back({name});
    }
    expressions = expressions_by_name(targets);
    if (expressions.size() == targets.size()) return expressions;
    std::set<std::string> unlike;
    std::size_t numbers = 0;
    for (const Json& animation : gltf_list(file.json, "animations")) {
      if (numbers <= kMaxFaceNumbers) add_unlike_names(file, animation, owners, numbers, unlike);
    }
    for (const MorphedNode& owner : owners) {
      for (int slot = 0; slot < size_of(owner.names); ++slot) {
        if (unlike.contains(owner.names[slot]))
          expressions.push_back({own_target_name(file, owner, slot), {{owner.first + slot}}});
      }
    }
  } catch (const Error&) {
    return expressions;  // The mesh's reader tells of damaged targets, and an avatar's clips are not used.
  }
  return expressions;
}

GltfFaceReader::GltfFaceReader(const GltfDocument& file)
    : file_(file), gaze_node_(gltf_int(gltf_part(file.extension("VRMC_vrm_animation"), "lookAt", "node"))) {
  for (const char* group : {"preset", "custom"}) {
    const Json& expressions = gltf_part(file.extension("VRMC_vrm_animation"), "expressions", group);
    if (!expressions.is_object()) continue;
    for (const auto& item : expressions.items())
      expression_nodes_.emplace(gltf_int(item.value(), "node"), item.key());
  }
  if (size_of(expression_nodes_) > kMaxMorphTargets)
    fail("has {} expressions; the limit is {}", expression_nodes_.size(), kMaxMorphTargets);
  // A body's motion is not refused for targets that no clip moves.
  for (const Json& animation : gltf_list(file.json, "animations")) {
    for (const Json& channel : gltf_list(animation, "channels")) {
      if (gltf_text(gltf_part(channel, "target", "path")) != "weights") continue;
      for (MorphedNode& owner : morphed_nodes(file)) owners_[owner.node] = std::move(owner);
      return;
    }
  }
}

bool GltfFaceReader::holds_face(int node) const {
  return gltf_part(file_.item("nodes", node), "extras", kFaceProperty) == true;
}

int GltfFaceReader::width_of(int node, const std::string& path) const {
  if (node < 0 || node >= size_of(gltf_list(file_.json, "nodes"))) return 0;
  if (path == "weights") return owners_.contains(node) ? size_of(owners_.at(node).names) : 0;
  if (path == "translation") return expression_nodes_.contains(node) ? 3 : 0;
  return path == "rotation" && (node == gaze_node_ || holds_face(node)) ? 4 : 0;
}

void GltfFaceReader::read(const std::vector<const GltfChannel*>& channels, Motion& motion) const {
  const bool has_own_names = std::ranges::any_of(channels, [&](const GltfChannel* channel) {
    return channel->path == "weights" && holds_face(channel->node);
  });
  NamedCurves curves(motion);
  for (const GltfChannel* channel : channels) {
    const int width = width_of(channel->node, channel->path);
    if (width == 0) continue;
    if (channel->path == "rotation") {
      motion.gaze.resize(motion.frames());
      for (int frame = 0; frame < motion.frames(); ++frame) {
        motion.gaze[frame] = channel->turn_at(static_cast<float>(frame / motion.fps));
        if (!(motion.gaze[frame].squaredNorm() > 0.5F)) fail("frame {}: the gaze is no rotation", frame);
      }
    } else if (channel->path == "translation") {
      for (auto [at, end] = expression_nodes_.equal_range(channel->node); at != end; ++at)
        curves.add(at->second, "", *channel, 0);
    } else if (holds_face(channel->node) == has_own_names) {
      const MorphedNode& owner = owners_.at(channel->node);
      for (int slot = 0; slot < width; ++slot) {
        // No target can be keyed alone, so one that stays at 0 says nothing.
        if (has_own_names || is_ever_active(channel->keys_of(slot)))
          curves.add(owner.names[slot], own_target_name(file_, owner, slot), *channel, slot);
      }
    }
  }
  curves.finish();
  if (expression_nodes_.empty()) return;
  // A VRM Animation's weights count as clamped.
  for (std::vector<float>& curve : motion.expression) {
    for (float& weight : curve) weight = std::clamp(weight, 0.0F, 1.0F);
  }
}

}  // namespace posebake
