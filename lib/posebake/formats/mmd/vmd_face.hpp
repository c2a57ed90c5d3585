// The keys of a VMD that move the face.
#pragma once

#include <map>

#include "posebake/face/face.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/mmd/vmd_key.hpp"
#include "posebake/formats/output_formats.hpp"

namespace posebake {

/// By the bytes of a morph's name, and then by frame.
using VmdMorphKeys = std::map<std::string, std::map<int, float>>;

/// Reads that section, if the file has it. A morph that never leaves 0 is left out.
VmdMorphKeys read_morph_keys(ByteReader& in);

/// The number of frames up to the last key.
int frames_keyed(const VmdMorphKeys& keys);

/// A name that the file cuts short is completed from the morphs of `model`.
std::vector<FaceChannel> morph_channels(const VmdMorphKeys& keys, int frames, const Rig& model);

/// The keys that show the gaze, each with its bone's name as the file has it.
std::vector<std::pair<std::string, VmdKey>> eye_keys(const WriteJob& job);

/// Writes the section of the morph keys.
void put_morph_keys(const WriteJob& job, ByteWriter& out);

}  // namespace posebake
