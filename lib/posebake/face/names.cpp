#include "posebake/face/names.hpp"

#include <algorithm>
#include <map>

#include "posebake/core/grid.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;

// clang-format off
/// As VRM 1.0 spells each, and as VMC does.
constexpr std::array<NamePair, 18> kVrmPresetSpellings{{
    {"aa", "A"}, {"ih", "I"}, {"ou", "U"}, {"ee", "E"}, {"oh", "O"},
    {"blink", "Blink"}, {"blinkLeft", "Blink_L"}, {"blinkRight", "Blink_R"},
    {"happy", "Joy"}, {"angry", "Angry"}, {"sad", "Sorrow"}, {"relaxed", "Fun"},
    {"surprised", "Surprised"}, {"neutral", "Neutral"},
    {"lookUp", "LookUp"}, {"lookDown", "LookDown"}, {"lookLeft", "LookLeft"}, {"lookRight", "LookRight"}}};

/// MMD's winks have no mark for the left side.
constexpr std::array<NamePair, 4> kMmdWinkPairs{{
    {"ウィンク", "ウィンク右"}, {"ウィンク２", "ｳｨﾝｸ２右"}, {"ウィンク２", "ウィンク２右"}, {"ウインク", "ウインク右"}}};
constexpr std::array<NamePair, 4> kSideWords{{{"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"左", "右"}}};
constexpr std::array<NamePair, 4> kSideEndings{{{"_L", "_R"}, {"_l", "_r"}, {".L", ".R"}, {".l", ".r"}}};
// clang-format on

/// A VMD keeps so many bytes of a name.
constexpr std::size_t kCutNameBytes = 15;

/// Maya puts a deformer's name in front, with a dot. Blender puts a side or a number after one.
std::string_view without_deformer(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  const bool is_prefix = dot != std::string_view::npos && dot + 2 < name.size() && !is_digit(name[dot + 1]);
  return is_prefix ? name.substr(dot + 1) : name;
}

}  // namespace

std::optional<int> arkit_index(std::string_view name) {
  static const auto kIndices = [] {
    std::map<std::string, int> indices;
    for (int index = 0; index < size_of(kArkitNames); ++index) {
      const std::string whole = lowercase(kArkitNames[index]);
      indices[whole] = indices[whole.substr(0, kCutNameBytes)] = index;
      if (whole.ends_with("left")) indices[whole.substr(0, whole.size() - 3)] = index;
      if (whole.ends_with("right")) indices[whole.substr(0, whole.size() - 4)] = index;
    }
    return indices;
  }();
  std::string plain = lowercase(without_deformer(name));
  std::erase_if(plain, [](char c) { return c == '_' || c == ' ' || c == '.'; });
  const auto found = kIndices.find(plain);
  return found == kIndices.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string_view> vrm_preset(std::string_view name) {
  const std::string plain = lowercase(name);
  for (const auto& [newer, older] : kVrmPresetSpellings) {
    if (plain == lowercase(newer) || plain == lowercase(older)) return newer;
  }
  return std::nullopt;
}

std::string vmc_name(std::string_view name) {
  const auto* preset = std::ranges::find(kVrmPresetSpellings, name, &NamePair::first);
  return std::string(preset == kVrmPresetSpellings.end() ? name : preset->second);
}

std::string expression_key(std::string_view name) {
  if (const auto index = arkit_index(name)) return lowercase(kArkitNames[*index]);
  name = without_deformer(name);
  return lowercase(vrm_preset(name).value_or(name));
}

std::string mirrored_expression(std::string_view name) {
  for (const auto& [left, right] : kMmdWinkPairs) {
    if (name == left || name == right) return std::string(name == left ? right : left);
  }
  const auto index = arkit_index(name);
  if (index && name.size() == kCutNameBytes && lowercase(kArkitNames[*index]).starts_with(lowercase(name)))
    name = kArkitNames[*index];
  std::string other(name);
  for (const auto& [left, right] : kSideEndings) {
    if (name.ends_with(left) || name.ends_with(right))
      return other.replace(name.size() - left.size(), left.size(), name.ends_with(left) ? right : left);
  }
  for (const auto& [left, right] : kSideWords) {
    for (const auto& [from, to] : {NamePair{left, right}, NamePair{right, left}}) {
      // "bright" and "cleft" have no side.
      const std::size_t at = name.rfind(from);
      const auto is_small = [&](std::size_t place) { return name[place] >= 'a' && name[place] <= 'z'; };
      if (at != std::string_view::npos && (at == 0 || !is_small(at) || !is_small(at - 1)))
        return other.replace(at, from.size(), to);
    }
  }
  return other;
}

}  // namespace posebake
