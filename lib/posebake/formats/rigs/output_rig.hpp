// The nodes that a GLB or an FBX holds.
#pragma once

#include "posebake/formats/output_formats.hpp"

namespace posebake {

std::string mixamo_name(Bone bone);

/// The avatar, or else the motion's own skeleton under the names that the options ask for. It has a root if
/// the motion has a path for one. With `for_bones`, the own skeleton has a node at each tip and no bone of
/// zero length, since programs that draw a bone from joint to joint need that. It also has eyes if there is a
/// gaze.
Rig output_rig(const WriteJob& job, bool for_bones = false);

/// What a scene calls one of its people.
std::string group_name(const WriteJob& job);
std::string clip_name(const WriteOptions& options);
/// A name that none of the rig's nodes has.
std::string mesh_name(const Rig& rig);

}  // namespace posebake
