// A pickle's graph as a tree: containers, NumPy's arrays and PyTorch's tensors. Any other object is opaque.
#pragma once

#include <map>
#include <unordered_map>

#include "posebake/formats/pickle/machine.hpp"

namespace posebake {

/// A file may stand for so many values for each of its bytes, and for kFreePickleValues besides.
inline constexpr double kMaxPickleValuesPerByte = 32;
inline constexpr double kFreePickleValues = 100'000;

/// The storages of PyTorch's tensors, by their keys.
using TorchStorages = std::map<std::string, ArrayBytes, std::less<>>;

class PickleReader {
 public:
  /// `bytes` is the size of the file.
  PickleReader(ValueTree& tree, std::size_t bytes);

  /// One pickle, the older form of torch.save, or pickles that follow each other, as a list.
  Value read(std::string_view bytes);

  TorchStorages storages;

 private:
  /// A value, with how many it stands for when all that is shared is counted each time.
  struct Weighed {
    Value value;
    double weight = 1;
    int height = 0;
  };

  const Pickled& load_torch(ByteReader& in, TorchStorages& found);
  Weighed convert(const Pickled& object, int depth);
  Weighed container(std::span<const Pickled* const> items, bool are_pairs, int depth);
  Weighed call(const Pickled& object, int depth);
  Weighed array(const Pickled& dtype, const ArrayShape& shape, bool is_fortran, std::string_view bytes);
  Weighed object_array(std::span<const Pickled* const> items, std::span<const std::size_t> shape, int depth);
  Weighed tensor(const Pickled& arguments);
  std::string_view bytes_of(const Pickled& object);
  void spend(double values);

  ValueTree& tree_;
  PickleGraph graph_;
  double most_values_;
  double spent_ = 0;
  std::unordered_map<const Pickled*, Weighed> converted_;
  std::unordered_map<const Pickled*, std::string_view> decoded_;
};

}  // namespace posebake
