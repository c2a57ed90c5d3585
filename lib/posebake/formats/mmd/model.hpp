// MikuMikuDance's conventions: its space, its bone names and its usual proportions.
#pragma once

#include "posebake/core/rig.hpp"
#include "posebake/core/space.hpp"

namespace posebake {

/// MMD has no unit; 8 cm is the customary one.
inline constexpr Space kMmdSpace{
    .facing = Axis::NegZ, .handedness = Handedness::Left, .metres_per_unit = 0.08F};
inline constexpr double kMmdFps = 30;

inline constexpr std::string_view kMmdCentre = "センター";
inline constexpr std::string_view kMmdGroove = "グルーブ";
// These follow a side.
inline constexpr std::string_view kMmdLegIk = "足ＩＫ";
inline constexpr std::string_view kMmdToeIk = "つま先ＩＫ";
inline constexpr std::string_view kMmdArmTwist = "腕捩";
inline constexpr std::string_view kMmdWristTwist = "手捩";

/// A name of a fixed width as UTF-8. It ends at its first NUL, and may be cut within a character.
std::string mmd_text(std::string_view cp932);

/// A name as a VMD has it: in CP932, and cut after 15 bytes even within a character, as MMD cuts it.
std::string vmd_name(std::string_view name);

/// "左" or "右" in front of `name`.
std::string mmd_sided(Side side, std::string_view name);

/// Empty for a bone that MMD has no name for.
std::string mmd_name(Bone bone);

/// Fills in the Humanoid map and the eyes from the standard names.
void map_mmd_bones(Rig& rig);

/// Sets the feet's tips of a mapped rig. One without any IK record gets the standard ones, by their names.
void find_mmd_feet(Rig& rig);

/// Whether the node `ik` is an IK bone that turns `bone`.
bool ik_turns(const Rig& rig, int ik, Bone bone);
/// The IK bone that places the ankle, and the one that aims the foot; kNoNode where there is none.
int leg_ik_of(const Rig& rig, Side side);
int toe_ik_of(const Rig& rig, Side side);
/// Every IK bone that turns a Humanoid bone.
std::vector<int> iks_on_body(const Rig& rig);

/// The standard bones, in the proportions and the A-pose that most models share.
const Rig& stock_mmd_rig();

/// The same with the semi-standard bones, so that a motion that keys them plays whole.
const Rig& semi_standard_mmd_rig();

}  // namespace posebake
