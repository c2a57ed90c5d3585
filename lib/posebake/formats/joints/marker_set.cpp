#include "posebake/formats/joints/marker_set.hpp"

#include "posebake/core/built_in.hpp"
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

std::string marker_key(std::string_view name) {
  return joined(words_of(name.substr(name.rfind(':') + 1)), "");
}

std::vector<std::string> marker_keys(const std::vector<std::string>& names) {
  const std::string_view first = names.front();
  const std::string_view prefix = first.substr(0, first.find('_') + 1);
  const bool is_shared = std::ranges::all_of(
      names, [&](const std::string& name) { return name.empty() || name.starts_with(prefix); });
  std::vector<std::string> keys;
  keys.reserve(names.size());
  for (const std::string& name : names)
    keys.push_back(marker_key(name.substr(is_shared && !name.empty() ? prefix.size() : 0)));
  return keys;
}

}  // namespace

MarkerMatch match_markers(const std::vector<std::string>& names) {
  MarkerMatch best;
  if (names.empty()) return best;
  const std::vector<std::string> keys = marker_keys(names);
  for (const BuiltInFile& file : built_in_files("markers")) {
    const Json landmarks = Json::parse(file.text)["landmarks"];
    MarkerMatch match{std::string(file.stem())};
    for (const Side side : kSides) {
      match.columns[side].fill(-1);
      for (int landmark = 0; landmark < kLandmarkCount; ++landmark) {
        int& column = match.columns[side].at(landmark);
        for (std::string name : landmarks.value(kLandmarkNames[landmark], std::vector<std::string>())) {
          std::ranges::replace(name, '*', side == Side::Left ? 'L' : 'R');
          const auto found = std::ranges::find(keys, marker_key(name));
          if (column < 0 && found != keys.end()) column = static_cast<int>(found - keys.begin());
        }
        match.count += column >= 0 ? 1 : 0;
      }
    }
    if (match.count > best.count) best = std::move(match);
  }
  return best;
}

}  // namespace posebake
