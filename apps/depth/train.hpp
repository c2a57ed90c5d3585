// Teaches the depth network by gradient descent.
#pragma once

#include <functional>

#include "examples.hpp"

namespace posebake {

/// The same clips and steps give the same bits. Now and then `report` gets the number of steps taken, and the
/// mean error of a joint's depth since the last time, in about metres.
DepthNetwork train_depth_network(std::vector<Clip> clips, int steps,
                                 const std::function<void(int, float)>& report);

}  // namespace posebake
