// The two files of a comparison, read as motions.
#pragma once

#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/output_formats.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {

/// One clip of a file.
struct DiffSide {
  int clips = 1;  ///< Of the whole file. It is known from the first clip, unless the settings choose one.
  /// Everyone whom the clip moves, or the one whom the settings choose.
  std::vector<std::pair<std::string, Compared>> people;
};

/// The expected and the actual file. One that holds joints is converted.
class DiffFiles {
 public:
  /// `expected` may be empty, and then has nobody.
  DiffFiles(const std::filesystem::path& expected, const std::filesystem::path& actual,
            const Settings& settings);

  std::array<DiffSide, 2> read(int clip = 0);
  bool actual_holds_joints() const { return files_[1].holds_joints; }

 private:
  struct File {
    std::unique_ptr<Input> input;
    bool holds_joints = false;
    Settings settings;
    const InputFormat* format = nullptr;
    ClipReader read_clip;  ///< Empty unless it holds a motion.
  };

  std::array<File, 2> files_;
};

struct PersonPair {
  std::string person;
  const Compared* expected = nullptr;  ///< One of these two is null for someone who is on one side only.
  const Compared* actual = nullptr;
};

/// By their ids if one side has all of the other's, and else in their order.
std::vector<PersonPair> pair_people(const std::array<DiffSide, 2>& sides);

/// For a motion that the settings have made already, and that is to be read as it stands.
Settings settings_for_finished(const Settings& settings);

/// The format that a motion of this name has. Null for any other file, such as a tracker's own table or
/// arrays, which share their extensions with posebake's.
const OutputFormat* motion_format_of(const std::filesystem::path& file);

}  // namespace posebake
