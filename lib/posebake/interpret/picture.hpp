// Image landmarks, which are places in the picture with a relative depth, as points in the room.
#pragma once

#include "posebake/interpret/lens.hpp"

namespace posebake {

/// Where a dump lists each joint twice, once in the world and once in the picture, moves the second into
/// `Body::picture`.
void separate_pictures(Dump& dump);

/// Whether the third number of each joint is a 2D keypoint's score: one that is never negative, and does
/// nothing for the bones' lengths.
bool has_scores_for_depth(const Body& body, const JointMatch& match);

/// If the dump's joints are image landmarks, or have them beside them, puts every body on its camera rays, in
/// metres and in the camera's axes, and returns the lens. `main` is one of its bodies. Keypoints that are
/// flat get their depth first. Says in `notes` what it assumed of the camera.
std::optional<Lens> place_on_rays(Dump& dump, const Body& main, const JointMatch& match,
                                  const ReadOptions& options, const Recording& clock, bool is_flat,
                                  Notes& notes);

/// The width and height in `text`, such as "1920x1080". Throws if it holds none.
Eigen::Array2f parse_picture_size(std::string_view text);

}  // namespace posebake
