// A take's values with one array for each channel, which is how the stages work through them.
#pragma once

#include <vector>

#include "posebake/core/grid.hpp"

namespace posebake {

/// A channel is a point or a bone, given as an int or an enum. All have the same number of frames.
template <class T>
class Channels {
 public:
  Channels() = default;
  Channels(int frames, int count, const T& fill) : channels_(count) {
    for (std::vector<T>& channel : channels_) channel.assign(frames, fill);
  }
  /// Each column of `rows` becomes a channel.
  explicit Channels(const Grid<T>& rows) : channels_(rows.columns()) {
    for (std::vector<T>& channel : channels_) channel.reserve(rows.rows());
    for (int row = 0; row < rows.rows(); ++row) append(rows, row);
  }

  int frames() const { return empty() ? 0 : size_of(channels_.front()); }
  int count() const { return size_of(channels_); }
  bool empty() const { return channels_.empty(); }

  template <class Channel>
  std::vector<T>& operator[](Channel channel) {
    return channels_[index_of(channel)];
  }
  template <class Channel>
  const std::vector<T>& operator[](Channel channel) const {
    return channels_[index_of(channel)];
  }
  template <class Channel>
  T& operator()(int frame, Channel channel) {
    return (*this)[channel][frame];
  }
  template <class Channel>
  const T& operator()(int frame, Channel channel) const {
    return (*this)[channel][frame];
  }

  auto begin() { return channels_.begin(); }
  auto end() { return channels_.end(); }
  auto begin() const { return channels_.begin(); }
  auto end() const { return channels_.end(); }

  /// Gives every channel this value in one frame.
  void fill(int frame, const T& value) {
    for (std::vector<T>& channel : channels_) channel[frame] = value;
  }

  /// Adds one frame of `from`, which is a Grid or Channels of the same width.
  template <class Table>
  void append(const Table& from, int frame) {
    for (int channel = 0; channel < count(); ++channel) channels_[channel].push_back(from(frame, channel));
  }

  /// Keeps the frames from `first` up to, but not including, `last`.
  void crop(int first, int last) {
    for (std::vector<T>& channel : channels_) channel = {channel.begin() + first, channel.begin() + last};
  }

  /// These channels in this order, with `fill` where one is negative.
  Channels picked(const std::vector<int>& channels, const T& fill) const {
    Channels result;
    for (const int channel : channels)
      result.channels_.push_back(channel >= 0 ? channels_[channel] : std::vector<T>(frames(), fill));
    return result;
  }

 private:
  std::vector<std::vector<T>> channels_;
};

}  // namespace posebake
