#include "posebake/formats/rigs/people.hpp"

#include <numeric>

#include "posebake/core/error.hpp"
#include "posebake/formats/rigs/eyes.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// Hips, Spine, Head and three bones for each limb are required.
constexpr int kFewestBodyNodes = 15;

struct NodeGroup {
  std::string id;
  std::vector<int> nodes;  ///< In the rig's order.
};

/// The id in "person_ID" or "person_ID:Hips".
std::optional<std::string> person_in(std::string_view name) {
  if (!name.starts_with(kPersonPrefix)) return std::nullopt;
  return std::string(name.substr(0, name.find(':')).substr(kPersonPrefix.size()));
}

RigPerson map_group(const Rig& rig, const NodeGroup& group, const StatedBones& stated,
                    const BoneMap& chosen) {
  const auto place_of = [&](int node) {
    const auto found = std::ranges::lower_bound(group.nodes, node);
    return found != group.nodes.end() && *found == node ? static_cast<int>(found - group.nodes.begin())
                                                        : kNoNode;
  };
  const std::string space = fmt::format("{}{}:", kPersonPrefix, group.id);
  Rig part;
  for (const int node : group.nodes) {
    if (stated[node] && !part.has(*stated[node])) part.node_of[*stated[node]] = size_of(part.nodes);
    RigNode& own = part.nodes.emplace_back(rig.nodes[node]);
    own.parent = place_of(own.parent);
    if (own.name.starts_with(space)) own.name.erase(0, space.size());
  }
  if (!part.has(Bone::Hips)) std::ranges::transform(rig.node_of, part.node_of.begin(), place_of);
  map_humanoid(part, chosen);
  for (int& node : part.node_of) node = node == kNoNode ? kNoNode : group.nodes[node];
  return {group.id, part.node_of, std::move(part.notes), eyes_by_name(rig, part.node_of[Bone::Head])};
}

/// A node goes with its parent if that is in a group. Otherwise `id_of` gives its group's id, or nothing.
template <class Id>
std::vector<NodeGroup> node_groups(const Rig& rig, const Id& id_of) {
  std::vector<NodeGroup> groups;
  std::vector<int> group_of(rig.nodes.size(), -1);
  for (int node = 0; node < size_of(rig.nodes); ++node) {
    if (const int parent = rig.nodes[node].parent; parent != kNoNode) group_of[node] = group_of[parent];
    if (const std::optional<std::string> id = id_of(node); id && group_of[node] < 0) {
      group_of[node] = static_cast<int>(std::ranges::find(groups, *id, &NodeGroup::id) - groups.begin());
      if (group_of[node] == size_of(groups)) groups.push_back({*id});
    }
    if (group_of[node] >= 0) groups[group_of[node]].nodes.push_back(node);
  }
  std::erase_if(groups, [](const NodeGroup& group) { return size_of(group.nodes) < kFewestBodyNodes; });
  return groups;
}

/// The skeletons whose names give a whole body. A horse or a cape does not.
std::vector<RigPerson> unnamed_people(const Rig& rig, const StatedBones& stated, const BoneMap& chosen) {
  std::vector<NodeGroup> skeletons = node_groups(rig, [&](int node) {
    return rig.nodes[node].is_joint ? std::optional(std::to_string(node)) : std::nullopt;
  });
  std::vector<RigPerson> people;
  if (skeletons.size() < 2) return people;
  for (NodeGroup& group : skeletons) {
    group.id = std::to_string(people.size() + 1);
    try {
      RigPerson person = map_group(rig, group, stated, chosen);
      if (person.notes.empty()) people.push_back(std::move(person));
    } catch (const Error&) {
      continue;
    }
  }
  return people;
}

}  // namespace

std::vector<RigPerson> map_people(const Rig& rig, const StatedBones& stated, const BoneMap& chosen) {
  std::vector<RigPerson> people;
  const std::vector<NodeGroup> groups =
      node_groups(rig, [&](int node) { return person_in(rig.nodes[node].name); });
  if (groups.size() > 1) {
    for (const NodeGroup& group : groups) people.push_back(map_group(rig, group, stated, chosen));
  } else if (!rig.has(Bone::Hips)) {  // A VRM's own map is of one person.
    people = unnamed_people(rig, stated, chosen);
  }
  if (people.size() > 1) return people;
  NodeGroup all{"1", std::vector<int>(rig.nodes.size())};
  std::iota(all.nodes.begin(), all.nodes.end(), 0);
  return {map_group(rig, all, stated, chosen)};
}

Rig rig_of_person(Rig rig, const RigPerson& person) {
  rig.node_of = person.node_of;
  rig.notes = person.notes;
  if (rig.kind == RigKind::Plain) rig.eyes = {person.eyes};
  find_t_pose(rig);
  return rig;
}

std::vector<bool> body_nodes(const Rig& rig, std::span<const RigPerson> people) {
  std::vector<bool> is_body(rig.nodes.size());
  const auto mark = [&](int node) {
    for (; node != kNoNode && !is_body[node]; node = rig.nodes[node].parent) is_body[node] = true;
  };
  for (const RigPerson& person : people) {
    std::ranges::for_each(person.node_of, mark);
    std::ranges::for_each(person.eyes, mark);
  }
  return is_body;
}

}  // namespace posebake
