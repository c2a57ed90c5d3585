// The arrays of an .npz.
#pragma once

#include "posebake/formats/numpy/array.hpp"
#include "posebake/formats/numpy/zip.hpp"

namespace posebake {

struct NpzMember {
  std::string name;  ///< Without ".npy".
  std::vector<std::size_t> shape;
  bool holds_numbers;
  bool is_float;
  bool is_pickle;
  ZipMember zipped;

  std::string bytes() const { return zipped.unpack(zipped.size); }
};

/// They point into `archive`. Only their headers are unpacked.
std::vector<NpzMember> npz_members(std::string_view archive);

/// The frame rate that one of them states; 0 if none does.
double stated_rate(const std::vector<NpzMember>& members);

}  // namespace posebake
