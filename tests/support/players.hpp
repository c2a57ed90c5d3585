// posebake's outputs as programs that others wrote play them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"

namespace posebake::test {

/// For each frame, each joint's world position by its name, in posebake's space.
using Played = std::vector<std::map<std::string, Vec3>>;

/// `metres` is the file's unit.
Played play_with_assimp(const std::string& bytes, const std::string& extension, float metres);

/// Joints have their Humanoid names. Without `ik`, the model's IK solvers are switched off.
Played play_with_babylon(const std::string& vmd, const Rig& model, int frames, bool ik = true);

/// As a receiver that applies every position and rotation. Fails the test on a datagram over 1500 bytes.
Played play_with_liblo(const std::string& vmc);
Played receive_vmc(const std::vector<std::string>& datagrams);

/// The address of each message that liblo's parser accepts in these bundles.
std::vector<std::string> addresses_by_liblo(const std::vector<std::string>& bundles);

/// Runs a script of tests/players, bundled by tests/run, on the files of `arguments`.
std::string node_command(const std::string& script, const std::string& arguments);
Played parse_played(const std::string& text, const Vec3& scale);

/// The furthest that any joint of the body is from where `expected` has it.
float worst_distance(const Played& played, const Motion& expected);

}  // namespace posebake::test
