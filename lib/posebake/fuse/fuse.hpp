// Several cameras' observations of one performance become one, though neither their places nor their clocks
// are given.
#pragma once

#include "posebake/fuse/match.hpp"

namespace posebake::fuse {

/// What was found of one view.
struct ViewFinding {
  Verdict verdict = Verdict::Fused;
  Camera camera;
  Agreement agreement;  ///< With the first view, for the person whom both see longest.
  float timing = 0;     ///< Seconds by which their movements usually slip against each other.
  Reach reach = Reach::Pose;
  int people = 0;            ///< How many of the first view's it shows.
  int strangers = 0;         ///< How many of its own are none of those.
  std::vector<Span> astray;  ///< The numbers of the frames in which it disagrees with the others.
};

class Fusion {
 public:
  /// Finds the clocks and the cameras. `views` has the people of each, of whom there must be one, and must
  /// outlive this.
  Fusion(const std::vector<std::vector<Observations>>& views, const ViewOptions& options);

  /// One for each view, the first included.
  const std::vector<ViewFinding>& findings() const { return findings_; }

  /// A person of the first view, in the frames with these numbers. Nothing if no other view shows them.
  std::optional<Observations> fused(int person, Span numbers) const;

 private:
  void adjust_together();
  void sum_up();

  std::vector<Subject> subjects_;  ///< One for each person of the first view.
  std::vector<Camera> cameras_;
  std::vector<ViewFinding> findings_;
};

}  // namespace posebake::fuse
