#include "posebake/interpret/choose_layout.hpp"

#include <set>

#include "posebake/core/text.hpp"
#include "posebake/formats/names.hpp"

namespace posebake {
namespace {

/// The first joints of a longer file are a layout if they have at most this misfit. Two layouts whose misfits
/// differ by less than the second number fit alike.
constexpr float kMostPrefixMisfit = 4;
constexpr float kMisfitPlay = 0.3F;

/// Empty unless the names give both hips and both shoulders.
JointMatch match_by_name(const Layout& layout, const std::vector<std::string>& keys) {
  JointMatch match(keys.size(), nullptr);
  int corners = 0;
  for (const LayoutJoint& joint : layout.joints) {
    // Its own name first: an alias may be another joint's name in the same file.
    for (const std::string& key : joint.keys) {
      const auto found = std::ranges::find(keys, key);
      if (found == keys.end() || match[found - keys.begin()] != nullptr) continue;
      match[found - keys.begin()] = &joint;
      const Point left = on(Side::Left, joint.point.value_or(Point::Pelvis));
      corners += left == Point::LeftHip || left == Point::LeftShoulder ? 1 : 0;
      break;
    }
  }
  return corners == 4 ? match : JointMatch();
}

std::vector<std::string> keys_of(const Dump& dump) {
  std::vector<std::string> keys;
  if (size_of(dump.joint_names) != dump.joint_count) return keys;
  for (const std::string& name : dump.joint_names) keys.push_back(name_key(name));
  return keys;
}

BodyView::Fit fit_in_order(const Layout& layout, const Dump& dump, const Body& body) {
  return BodyView(body, match_in_order(layout, dump.joint_count)).human_fit();
}

const Layout* layout_of_first_joints(const Dump& dump, const Body& body) {
  std::vector<std::pair<float, const Layout*>> fits;
  for (const Layout& layout : built_in_layouts()) {
    if (layout.by_name_only || !layout.is_guessed || size_of(layout.joints) >= dump.joint_count) continue;
    if (const BodyView::Fit fit = fit_in_order(layout, dump, body);
        fit.reason.empty() && fit.misfit < kMostPrefixMisfit)
      fits.emplace_back(fit.misfit, &layout);
  }
  if (fits.empty()) return nullptr;
  const float least = std::ranges::min(fits).first;
  std::erase_if(fits, [&](const auto& fit) { return fit.first > least + kMisfitPlay; });
  // The limbs cannot vouch for the joints that a longer layout adds, so the shortest is the safe one.
  return std::ranges::min(fits, {}, [](const auto& fit) { return fit.second->joints.size(); }).second;
}

/// SMPL's rotations have as many numbers as joints would.
std::string advice_for(int joint_count) {
  constexpr std::array kSmplCounts{22, 24, 52, 55};
  return std::ranges::count(kSmplCounts, joint_count) > 0 ? "; if these are SMPL's rotations, use --from smpl"
                                                          : "";
}

}  // namespace

const Layout* layout_by_name(const Dump& dump) {
  const std::vector<std::string> keys = keys_of(dump);
  if (keys.empty()) return nullptr;
  const Layout* best = nullptr;
  long best_score = 0;
  for (const Layout& layout : built_in_layouts()) {
    if (!layout.is_guessed) continue;
    const JointMatch match = match_by_name(layout, keys);
    const long found = size_of(match) - std::ranges::count(match, nullptr);
    // Of two that know the same names, the one with fewer joints left over. A depth camera's layout
    // says much about the source, so it has to be there nearly whole.
    const bool whole_enough = !layout.depth_camera || 4 * found >= 3L * size_of(layout.joints);
    const long score = (whole_enough ? 1000 : 500) * found - size_of(layout.joints);
    if (score > best_score) std::tie(best, best_score) = std::pair(&layout, score);
  }
  return best;
}

bool has_count(const Layout& layout, int count) {
  return !layout.by_name_only &&
         (size_of(layout.joints) == count || std::ranges::count(layout.padded_counts, count) > 0);
}

JointMatch match_layout(const Layout& layout, const Dump& dump, const Body& body) {
  JointMatch match = match_by_name(layout, keys_of(dump));
  if (match.empty()) {
    const bool is_start = !layout.by_name_only && size_of(layout.joints) < dump.joint_count &&
                          fit_in_order(layout, dump, body).reason.empty();
    if (!has_count(layout, dump.joint_count) && !is_start) {
      fail("has {}, and the layout {} has {}", counted(dump.joint_count, "joint"), layout.name,
           layout.joints.size());
    }
    match = match_in_order(layout, dump.joint_count);
  }
  return match;
}

void check_body(const BodyView& body, const Layout& layout, LayoutSource source, Notes& notes) {
  const BodyView::Fit fit = body.human_fit();
  if (fit.reason.empty()) return;
  if (source != LayoutSource::Format &&
      (!fit.has_human_proportions || (source == LayoutSource::Guess && !fit.is_only_rough())))
    fail("does not have the layout {}: impossible bone lengths, since {}{}", layout.name, fit.reason,
         source == LayoutSource::Guess ? advice_for(size_of(layout.joints)) : "");
  notes.push_back(
      warning("read", "no_body",
              fmt::format("this is hardly a human body, so the motion may be unusable: {}", fit.reason)));
}

const Layout& guess_layout(const Dump& dump, const Body& body, bool is_flat) {
  std::vector<std::pair<float, const Layout*>> fits;
  std::set<int> counts;
  for (const Layout& layout : built_in_layouts()) {
    if (!layout.is_guessed || (is_flat && layout.depth_camera)) continue;
    if (!layout.by_name_only) counts.insert(size_of(layout.joints));
    if (!has_count(layout, dump.joint_count)) continue;
    fits.emplace_back(fit_in_order(layout, dump, body).misfit, &layout);
  }
  std::ranges::sort(fits);
  if (fits.empty() || !fit_in_order(*fits[0].second, dump, body).has_human_proportions) {
    if (const Layout* start = layout_of_first_joints(dump, body)) return *start;
  }
  if (fits.empty()) {
    std::vector<std::string> known;
    known.reserve(counts.size());
    for (const int count : counts) known.push_back(std::to_string(count));
    fail("has {}, and the built-in layouts have {}; describe yours with --layout FILE.json",
         counted(dump.joint_count, "joint"), joined(known));
  }
  if (fits.size() > 1 && fits[1].first < std::min(9.0F, 1.3F * fits[0].first + 0.5F)) {
    fail("could have the layout {} or {}; choose with --layout", fits[0].second->name, fits[1].second->name);
  }
  return *fits[0].second;
}

}  // namespace posebake
