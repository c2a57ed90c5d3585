// Where a take's face comes from: its own tracker, or another file.
#pragma once

#include "posebake/face/face.hpp"
#include "posebake/formats/joints/dump.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {

/// The faces of a dump, which go round the stages that clean up the body.
class TrackedFaces {
 public:
  /// Takes them out of the dump, which has not been interpreted yet.
  TrackedFaces(Dump& dump, const Settings& settings);
  bool empty() const { return sightings_.empty(); }

  /// Keeps the clock of the interpreted dump, and steadies its heads by their meshes.
  void meet(Recording& recording, Notes& notes);

  /// The face of the person with these ids, in all frames of the recording.
  Face of(const std::vector<std::string>& ids) const;
  /// That of whoever is seen longest.
  Face longest() const;

 private:
  std::map<std::string, std::vector<FaceSighting>> sightings_;
  Recording clock_;
  bool cleans_;
};

/// Attaches the face, and says where it was lost. The take has the source's rate.
void give_face(Take& take, const Face& face);

/// Gives the first take the face of the file that `--face` names, if any. The takes have the source's rate.
void take_face_from_file(Baked& baked, const Settings& settings);

/// The face in any file that holds one. Throws if it holds none.
Face read_face(Input& input, const Settings& settings, Notes& notes);

}  // namespace posebake
