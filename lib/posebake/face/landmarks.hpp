// What MediaPipe's face mesh shows: expressions, and the turn of the head.
#pragma once

#include "posebake/core/recording.hpp"
#include "posebake/face/sighting.hpp"

namespace posebake {

/// Forgets the meshes that are no face, and gives the others one scale on all axes and posebake's axes.
/// `aspect` is the picture's width over its height, or 0 to estimate that from the face's shape.
void square_up_meshes(std::vector<FaceSighting>& sightings, float aspect);

/// Measures scores on the meshes, unless the tracker gave its own. Sightings without any are dropped.
void score_meshes(std::vector<FaceSighting>& sightings);

/// Turns the body's nose, eyes and ears, as one rigid shape, with the mesh in each frame that has one.
/// Returns false, and changes nothing, if the two do not show the same head.
bool steady_head(Body& body, const Recording& recording, const std::vector<FaceSighting>& sightings);

}  // namespace posebake
