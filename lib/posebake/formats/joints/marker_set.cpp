#include "posebake/formats/joints/marker_set.hpp"

#include <map>

#include "posebake/core/built_in.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/formats/names.hpp"

namespace posebake {
namespace {

constexpr std::array<const char*, kLandmarkCount> kLandmarkNames{
    "Asis",       "Psis",       "Sacrum",      "HipCentre",   "KneeOuter",  "KneeInner",   "KneeCentre",
    "AnkleOuter", "AnkleInner", "AnkleCentre", "Heel",        "Toe",        "Acromion",    "ShoulderCentre",
    "ElbowOuter", "ElbowInner", "ElbowCentre", "WristRadial", "WristUlnar", "WristCentre", "Knuckle",
    "NeckBack",   "NeckFront",  "HeadFront",   "HeadBack"};

/// A centre's name in one set may be a skin marker's in another.
constexpr std::array kCentres{Landmark::HipCentre, Landmark::KneeCentre, Landmark::AnkleCentre,
                              Landmark::ShoulderCentre, Landmark::ElbowCentre};

std::string marker_key(std::string_view name) { return joined(words_of(name), ""); }

/// The first column of each key.
using MarkerColumns = std::map<std::string, int>;

MarkerMatch match_set(const std::string& set, const Json& landmarks, const MarkerColumns& columns) {
  MarkerMatch match{set};
  for (const Side side : kSides) {
    match.columns[side].fill(-1);
    for (int landmark = 0; landmark < kLandmarkCount; ++landmark) {
      int& column = match.columns[side].at(landmark);
      for (std::string name : landmarks.value(kLandmarkNames[landmark], std::vector<std::string>())) {
        std::ranges::replace(name, '*', side == Side::Left ? 'L' : 'R');
        const auto found = columns.find(marker_key(name));
        if (column < 0 && found != columns.end()) column = found->second;
      }
      match.count += column >= 0 ? 1 : 0;
    }
  }
  return match;
}

/// Laboratories mix the sets, so what the best one lacks is taken from the others.
MarkerMatch best_match(const std::map<std::string, Json>& sets, const MarkerColumns& columns) {
  std::vector<MarkerMatch> matches;
  matches.reserve(sets.size());
  for (const auto& [set, landmarks] : sets) matches.push_back(match_set(set, landmarks, columns));
  MarkerMatch best = *std::ranges::max_element(matches, {}, &MarkerMatch::count);
  for (const MarkerMatch& other : matches) {
    for (const Side side : kSides) {
      for (int index = 0; index < kLandmarkCount; ++index) {
        const auto landmark = static_cast<Landmark>(index);
        const int column = other.columns[side][landmark];
        if (best.columns[side][landmark] < 0 && std::ranges::count(best.columns[side], column) == 0 &&
            std::ranges::count(kCentres, landmark) == 0)
          best.columns[side][landmark] = column;
      }
    }
  }
  return best;
}

/// Each name is tried whole, and without its start up to each of its first underscores and colons.
std::map<std::string, MarkerColumns> columns_by_prefix(const std::vector<std::string>& names) {
  constexpr int kMostPartsOfPrefix = 4;
  std::map<std::string, MarkerColumns> subjects;
  for (int column = 0; column < size_of(names); ++column) {
    const std::string_view name = names[column];
    subjects[""].emplace(marker_key(name), column);
    std::size_t end = 0;
    for (int part = 0; part < kMostPartsOfPrefix; ++part) {
      end = name.find_first_of("_:", end + 1);
      if (end == std::string_view::npos) break;
      subjects[std::string(name.substr(0, end))].emplace(marker_key(name.substr(end)), column);
    }
  }
  return subjects;
}

}  // namespace

std::vector<MarkerMatch> match_markers(const std::vector<std::string>& names) {
  constexpr std::size_t kFewestMarkers = 5;
  std::map<std::string, Json> sets;
  for (const BuiltInFile& file : built_in_files("markers"))
    sets.emplace(file.stem(), Json::parse(file.text)["landmarks"]);
  std::vector<MarkerMatch> matches;
  for (const auto& [prefix, columns] : columns_by_prefix(names)) {
    if (columns.size() < kFewestMarkers) continue;
    MarkerMatch match = best_match(sets, columns);
    match.subject = prefix;
    if (match.columns[Side::Left][Landmark::Asis] >= 0 && match.columns[Side::Right][Landmark::Asis] >= 0)
      matches.push_back(std::move(match));
  }
  if (matches.size() > kMaxBodiesInFrame)
    fail("has {} subjects; the limit is {}", matches.size(), kMaxBodiesInFrame);
  // Software may add copies of a few markers under a prefix of its own.
  const int most = matches.empty() ? 0 : std::ranges::max(matches, {}, &MarkerMatch::count).count;
  std::erase_if(matches, [&](const MarkerMatch& match) { return 2 * match.count < most; });
  return matches;
}

}  // namespace posebake
