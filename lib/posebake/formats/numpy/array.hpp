// One array in NumPy's format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace posebake {

class NumpyArray {
 public:
  /// `bytes` may stop after the header. Throws if that is not valid.
  explicit NumpyArray(std::string_view bytes);

  /// Throws unless it holds numbers that at() can read, and all that its shape promises.
  void check_data() const;
  /// The size of a file that has the header and all that its shape promises.
  double file_bytes() const;
  bool is_float() const { return kind_ == 'f'; }
  bool holds_numbers() const { return item_bytes_ > 0; }
  bool is_pickle() const { return kind_ == 'O'; }
  /// All of its numbers, with the last axis running fastest.
  std::vector<float> values() const;
  /// `index` has an entry for each axis.
  double at(const std::vector<std::size_t>& index) const;

  std::vector<std::size_t> shape;

 private:
  std::size_t header_bytes_ = 0;
  std::string type_;
  char kind_ = 0;
  std::size_t item_bytes_ = 0;
  bool fortran_order_ = false;
  std::string_view data_;
};

}  // namespace posebake
