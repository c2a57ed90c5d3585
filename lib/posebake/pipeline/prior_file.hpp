// A pose prior as a JSON file.
#pragma once

#include <memory>
#include <string>

#include "posebake/fit/pose_prior.hpp"

namespace posebake {

/// The built-in one for an empty `path`. Throws, naming the file, on anything that is no prior.
std::shared_ptr<const PosePrior> load_prior(const std::string& path);

/// `credit` says whose motions it was made from.
std::string prior_json(const PosePrior& prior, const std::string& credit);

}  // namespace posebake
