// NumPy's .npy and .npz as containers.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/tree/value.hpp"

namespace posebake {

inline bool is_npy(std::string_view head) { return head.starts_with("\x93NUMPY"); }
inline bool is_npz(std::string_view head) {
  return head.starts_with("PK\x03\x04") && head.substr(0, 512).find(".npy") != std::string_view::npos;
}

bool npy_is_cut_short(Input& input);

/// No more than the header is read until a number is wanted, unless the array is of Python's objects. The
/// input must outlive the tree.
Value open_npy(Input& input, ValueTree& tree);

/// An object with a member for each array, each of which is unpacked only when a number of it is wanted.
Value open_npz(Input& input, ValueTree& tree);

/// An array of NumPy's type `type`, such as "<f4". A short one of strings is a list of texts, and one of any
/// other type is opaque.
Value numpy_value(std::string_view type, const ArrayShape& shape, bool is_fortran, const ArrayBytes& load,
                  ValueTree& tree);

/// The most bytes of such an array of strings.
inline constexpr std::size_t kMaxTextArrayBytes = std::size_t{1} << 16U;

/// Appends a code point as UTF-8, and a question mark for a number that is none.
void append_utf8(std::uint32_t code, std::string& text);

}  // namespace posebake
