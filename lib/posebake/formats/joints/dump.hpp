// A joint file's numbers as they stand, before anyone has decided what they mean.
#pragma once

#include <span>
#include <unordered_map>

#include "posebake/core/error.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/recording.hpp"
#include "posebake/formats/options.hpp"

namespace posebake {

/// One body in one frame, in the file's joint order, axes and unit.
struct Sighting {
  std::vector<Vec3> position;     ///< NaN or all zeros where missing.
  std::vector<float> confidence;  ///< Empty, or on the file's own scale.
  std::vector<Quat> orientation;  ///< Empty, or as the file has them.

  void clear() {
    position.clear();
    confidence.clear();
    orientation.clear();
  }
};

/// Readers fill one in, frame by frame.
class Dump {
 public:
  /// Sightings that follow belong to a new frame.
  void begin_frame();
  /// Throws an Error, which has no location yet, if the sighting does not match those before it.
  void add(const std::string& id, const Sighting& sighting);

  int frame_count = 0;
  int joint_count = 0;
  std::vector<Body> bodies;

  // What the format or the file says about itself.
  std::string layout;
  Space space;
  SourceTraits traits;
  int start_frame = 0;
  int expected_frames = 0;  ///< An estimate from the file's size, to reserve memory by.

 private:
  std::unordered_map<std::string, std::size_t> body_of_id_;
};

/// Maps the joints onto points, converts them to posebake's space and marks the missing ones.
Recording interpret(Dump dump, const ReadOptions& options, Notes& notes);

}  // namespace posebake
