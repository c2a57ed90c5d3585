// Takes with a face, and avatars that can show one.
#pragma once

#include "generator/face.hpp"
#include "posebake/core/motion.hpp"

namespace posebake::test {

/// MediaPipe's JSON of someone who stands. `face` gives the further members of each frame, each after a
/// comma.
std::string standing_json(const std::function<std::string(int)>& face, int frames = generator::kActedFrames);
/// The same with the acted face's scores.
std::string scored_json(int frames = generator::kActedFrames);

/// The stock rig with まばたき, あ, い and two winks. Its ウィンク２ shuts the right eye, against the custom.
Rig mmd_face_rig(int rings = 4);

/// A VRM of either version with a mesh, the presets blink, blinkLeft, blinkRight and aa, and those of `more`.
std::string vrm_with_face(int version, const std::vector<std::string>& more = {}, int rings = 4);

/// The weights of one expression. They are all 0 if the motion has none of that name.
std::vector<float> weights_of(const Motion& motion, const std::string& name);

}  // namespace posebake::test
