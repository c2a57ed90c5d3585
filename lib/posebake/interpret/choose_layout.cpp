#include "posebake/interpret/choose_layout.hpp"

#include <set>

#include "posebake/core/text.hpp"
#include "posebake/formats/names.hpp"

namespace posebake {
namespace {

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

const Layout* best_by_name(const std::vector<std::string>& keys) {
  const Layout* best = nullptr;
  long best_score = 0;
  for (const Layout& layout : built_in_layouts()) {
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

}  // namespace

bool has_count(const Layout& layout, int count) {
  return !layout.by_name_only &&
         (size_of(layout.joints) == count || std::ranges::count(layout.padded_counts, count) > 0);
}

JointMatch match_layout(const Layout& layout, const Dump& dump) {
  JointMatch match = match_by_name(layout, keys_of(dump));
  if (match.empty()) {
    if (!has_count(layout, dump.joint_count)) {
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
  if (source == LayoutSource::Guess || (source == LayoutSource::User && !fit.has_human_proportions))
    fail("does not have the layout {}: impossible bone lengths, since {}", layout.name, fit.reason);
  notes.push_back(
      warning("read", "no_body",
              fmt::format("this is hardly a human body, so the motion may be unusable: {}", fit.reason)));
}

const Layout& guess_layout(const Dump& dump, const Body& body) {
  if (const Layout* named = best_by_name(keys_of(dump))) return *named;

  std::vector<std::pair<float, const Layout*>> fits;
  std::set<int> counts;
  for (const Layout& layout : built_in_layouts()) {
    if (!layout.by_name_only) counts.insert(size_of(layout.joints));
    if (!has_count(layout, dump.joint_count)) continue;
    fits.emplace_back(BodyView(body, match_in_order(layout, dump.joint_count)).human_fit().misfit, &layout);
  }
  if (fits.empty()) {
    std::vector<std::string> known;
    known.reserve(counts.size());
    for (const int count : counts) known.push_back(std::to_string(count));
    fail("has {}, and the built-in layouts have {}; describe yours with --layout FILE.json",
         counted(dump.joint_count, "joint"), joined(known));
  }
  std::ranges::sort(fits);
  if (fits.size() > 1 && fits[1].first < std::min(9.0F, 1.3F * fits[0].first + 0.5F)) {
    fail("could have the layout {} or {}; choose with --layout", fits[0].second->name, fits[1].second->name);
  }
  return *fits[0].second;
}

}  // namespace posebake
