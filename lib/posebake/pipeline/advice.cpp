#include "posebake/pipeline/advice.hpp"

#include <map>

#include "posebake/pipeline/summary.hpp"

namespace posebake {
namespace {

/// Seconds. A longer gap is not bridged from its two sides, so distrusting it would trade the movement for a
/// guess.
constexpr double kLongestAdvice = 0.5;

/// Only these say that the tracker was wrong and that what replaced it is a guess. Exchanged sides are right
/// again, missing points are unseen already, and what is fitted to an avatar is no fault of the input.
bool doubts_the_input(const Note& note) { return note.kind == "outliers" || note.kind == "joint_limits"; }

}  // namespace

std::vector<Repair> repairs_of(const Note& note, double fps) {
  std::map<std::string, std::vector<Spot>> by_part;
  for (const Spot& spot : note.spots)
    by_part[doubts_the_input(note) ? distrust_part_of(spot.joint) : ""].push_back(spot);
  std::vector<Repair> repairs;
  std::vector<Span> named;
  for (auto& [part, spots] : by_part) {
    std::ranges::stable_sort(spots, {}, [](const Spot& spot) { return spot.frames.begin; });
    for (const Spot& spot : spots) {
      if (&spot == spots.data() || spot.frames.begin > repairs.back().numbers.end)
        repairs.push_back({.numbers = spot.frames, .part = part});
      Repair& repair = repairs.back();
      repair.numbers.end = std::max(repair.numbers.end, spot.frames.end);
      if (std::ranges::count(repair.joints, name_of(spot.joint)) == 0)
        repair.joints.push_back(name_of(spot.joint));
      if (repair.numbers.length() > std::max(1.0, kLongestAdvice * fps)) repair.part.clear();
      named.push_back(spot.frames);
    }
  }
  // A stretch in which no joint is named concerns the trunk or the whole body.
  named = merged(std::move(named));
  for (const Span span : note.frames) {
    const auto next = std::ranges::upper_bound(named, span.begin, {}, &Span::end);
    if (next == named.end() || next->begin >= span.end) repairs.push_back({.numbers = span});
  }
  return repairs;
}

std::string distrust_option(const Source& source, const std::string& person) {
  if (!source.takes_distrust) return "";
  if (source.people.size() == 1) return "--distrust ";
  const std::string label = person_label(source, person);
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
  const bool is_plain =
      !label.empty() && !label.starts_with('-') && label.find_first_not_of(kPlain) == std::string::npos;
  return is_plain ? "--distrust " + label + ':' : "";
}

}  // namespace posebake
