// The names of expressions, in the vocabularies of ARKit, VRM and MMD.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace posebake {

// clang-format off
inline constexpr std::array<std::string_view, 52> kArkitNames{
    "browDownLeft", "browDownRight", "browInnerUp", "browOuterUpLeft", "browOuterUpRight", "cheekPuff",
    "cheekSquintLeft", "cheekSquintRight", "eyeBlinkLeft", "eyeBlinkRight", "eyeLookDownLeft",
    "eyeLookDownRight", "eyeLookInLeft", "eyeLookInRight", "eyeLookOutLeft", "eyeLookOutRight",
    "eyeLookUpLeft", "eyeLookUpRight", "eyeSquintLeft", "eyeSquintRight", "eyeWideLeft", "eyeWideRight",
    "jawForward", "jawLeft", "jawOpen", "jawRight", "mouthClose", "mouthDimpleLeft", "mouthDimpleRight",
    "mouthFrownLeft", "mouthFrownRight", "mouthFunnel", "mouthLeft", "mouthLowerDownLeft",
    "mouthLowerDownRight", "mouthPressLeft", "mouthPressRight", "mouthPucker", "mouthRight", "mouthRollLower",
    "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper", "mouthSmileLeft", "mouthSmileRight",
    "mouthStretchLeft", "mouthStretchRight", "mouthUpperUpLeft", "mouthUpperUpRight", "noseSneerLeft",
    "noseSneerRight", "tongueOut"};
// clang-format on

/// The index of a name that the code spells out. A wrong one does not compile.
consteval int arkit(std::string_view name) {
  int index = 0;
  while (kArkitNames.at(index) != name) ++index;
  return index;
}

/// The index in kArkitNames of any spelling: "JawOpen", "jaw_open", "eyeBlink_L", "blendShape1.jawOpen", or
/// one that a VMD has cut short.
std::optional<int> arkit_index(std::string_view name);

/// The name in VRM 1.0 of a preset of either version, in any letter case.
std::optional<std::string_view> vrm_preset(std::string_view name);

/// What VMC calls an expression. A preset has its name of VRM 0.x.
std::string vmc_name(std::string_view name);

/// The same for every spelling of one expression.
std::string expression_key(std::string_view name);

/// The same expression on the other side of the face, spelt in the same way.
std::string mirrored_expression(std::string_view name);

}  // namespace posebake
