// What the views and the body's own lengths ask of the joints at one moment.
#pragma once

#include "posebake/fuse/glance.hpp"

namespace posebake::fuse {

/// The joints at one moment.
struct Estimate {
  Joints joints;
  JointWeights weights{};  ///< The most that any view gives. A joint with 0 takes no part.
};

/// The mean of the views' poses. Where none of them tells the body's place, its centre is at `place`.
Estimate first_estimate(const Glances& glances, const Vec3& place);

/// Asks that a joint or an edge be moved back by `miss`, as far as it lies along some axes.
struct Term {
  Mat3 axes = Mat3::Zero();  ///< The projection onto them.
  Vec3 miss = Vec3::Zero();  ///< Projected already.
  float weight = 0;          ///< One over the variance.
};

/// One for each joint, and then one for each edge.
using Terms = std::array<Term, kJoints + kEdgeCount>;

struct Tolerance {
  float outlier;  ///< In standard deviations, the miss at which a joint keeps half of its weight.
  float depth;    ///< A factor on the error of the depth that one view gives.
};

/// The tolerance for a round of a robust fit, which narrows from round to round.
float outlier_in_round(int round);

/// A joint lies on its ray, and an edge reaches about as far along the line of sight as the view says.
Terms view_terms(const Glance& glance, const Estimate& estimate, const Tolerance& tolerance);

/// An edge has its length.
Term length_term(const Estimate& estimate, const Edge& edge, const Lengths& lengths);

/// What a view asks of the vector from a joint at `anchor` to a point near it, which is now `vector`. Both
/// places are as the view has them. `axes` is no projection here, but less than 1 along the line of sight.
Term offset_term(const Glance& glance, const Vec3& anchor, const Sighting& point, const Vec3& vector);

/// The normal equations of one moment's terms.
struct Equations {
  Equations();
  /// `index` is the term's place among the Terms.
  void add(int index, const Term& term);

  std::array<Mat3, kJoints> diagonal;
  std::array<Mat3, kEdgeCount> between;  ///< The block that ties an edge's two joints.
  Joints gradient;
};

}  // namespace posebake::fuse
