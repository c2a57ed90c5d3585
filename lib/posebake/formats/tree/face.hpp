// A face's scores and mesh, in any of the shapes that a tree gives them.
#pragma once

#include <set>

#include "posebake/formats/tree/joints.hpp"

namespace posebake {

class FaceReader {
 public:
  /// Keeps the names of the scores, if the fields list them apart.
  void read_facts(const Fields& fields);
  /// The face of `body`, which may be empty. `has_company` says that others are in its frame.
  FaceSighting read(const Fields& fields, const Sighting& body, bool has_company = false);

  /// The number of frames in fields that hold a face and no body.
  static std::size_t frames_of(const Fields& fields);

  std::set<std::string> unused;  ///< The scores that are none of ARKit's.

 private:
  void read_scores(Value scores, FaceSighting& face);
  void set_score(std::string_view name, Value score, FaceSighting& face);

  std::vector<std::string> names_;
  JointsReader mesh_;
};

}  // namespace posebake
