// Containers: frame-major tables, and arrays indexed by an enum.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace posebake {

/// A container's size as an int. Frames are counted in ints: see kMaxFrames.
template <class Container>
constexpr int size_of(const Container& container) {
  return static_cast<int>(std::size(container));
}

template <class Enum>
constexpr int index_of(Enum value) {
  return static_cast<int>(value);
}

template <class Enum, class T, std::size_t Size>
struct EnumArray : std::array<T, Size> {
  constexpr T& operator[](Enum key) { return this->data()[index_of(key)]; }
  constexpr const T& operator[](Enum key) const { return this->data()[index_of(key)]; }

  static constexpr EnumArray filled(const T& value) {
    EnumArray array;
    array.fill(value);
    return array;
  }
};

/// One row for each frame, one column for each point or bone. A column is an int or an enum.
template <class T>
class Grid {
 public:
  Grid() = default;
  explicit Grid(int columns) : columns_(columns) {}
  Grid(int rows, int columns, const T& fill) : rows_(rows), columns_(columns), cells_(start(rows), fill) {}

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  bool empty() const { return cells_.empty(); }

  template <class Column>
  T& operator()(int frame, Column column) {
    return cells_[start(frame) + index_of(column)];
  }
  template <class Column>
  const T& operator()(int frame, Column column) const {
    return cells_[start(frame) + index_of(column)];
  }

  std::span<T> row(int frame) { return {cells_.data() + start(frame), start(1)}; }
  std::span<const T> row(int frame) const { return {cells_.data() + start(frame), start(1)}; }
  std::span<T> cells() { return cells_; }
  std::span<const T> cells() const { return cells_; }

  void reserve(int rows) { cells_.reserve(start(rows)); }

  /// `cells` holds columns() values and is not a row of this grid.
  void append(std::span<const T> cells) {
    cells_.insert(cells_.end(), cells.begin(), cells.end());
    ++rows_;
  }

  /// Keeps the rows from `first` up to, but not including, `last`.
  void crop(int first, int last) {
    cells_.erase(cells_.begin() + offset(last), cells_.end());
    cells_.erase(cells_.begin(), cells_.begin() + offset(first));
    rows_ = last - first;
  }

  /// These columns in this order, with `fill` where one is negative.
  Grid picked(const std::vector<int>& columns, const T& fill) const {
    Grid result(rows_, size_of(columns), fill);
    for (int frame = 0; frame < rows_; ++frame) {
      for (int column = 0; column < size_of(columns); ++column) {
        if (columns[column] >= 0) result(frame, column) = (*this)(frame, columns[column]);
      }
    }
    return result;
  }

 private:
  std::size_t start(int frame) const { return static_cast<std::size_t>(frame) * columns_; }
  std::ptrdiff_t offset(int frame) const { return static_cast<std::ptrdiff_t>(start(frame)); }

  int rows_ = 0;
  int columns_ = 0;
  std::vector<T> cells_;
};

}  // namespace posebake
