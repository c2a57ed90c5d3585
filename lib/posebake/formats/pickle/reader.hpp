// Python's pickles as containers: plain, as joblib writes them, and as torch.save does. They are read as
// data, and nothing is ever imported or called.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/tree/value.hpp"

namespace posebake {

/// torch.save has a member for each storage.
inline constexpr std::size_t kMaxTorchMembers = 1'000'000;

bool is_pickle(std::string_view head);

/// Throws for a file that one of joblib's other compressors may have written.
void refuse_other_compressors(std::string_view head);

/// The input must outlive the tree.
Value open_pickle(Input& input, ValueTree& tree);

/// A pickle that is not compressed. The bytes must outlive the tree.
Value pickle_value(std::string_view bytes, ValueTree& tree);

}  // namespace posebake
