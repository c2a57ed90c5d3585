#include "posebake/formats/numpy/array.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"

namespace posebake {
namespace {

/// What follows `key` and its colon in the header, which is a Python dictionary.
std::string_view value_after(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) fail("has no \"{}\" in its NumPy header", key);
  return trimmed(header.substr(colon + 1));
}

}  // namespace

NumpyArray::NumpyArray(std::string_view bytes) {
  ByteReader in(bytes);
  if (in.take(6) != "\x93NUMPY") fail("is not a NumPy array");
  const bool is_first_version = in.take(2)[0] == 1;
  const std::string_view header =
      in.take(is_first_version ? in.get<std::uint16_t>() : in.get<std::uint32_t>());
  header_bytes_ = in.place();
  data_ = in.take(in.left());

  const std::string_view type = value_after(header, "descr");
  type_ = type.empty() ? "" : type.substr(1, type.find(type.front(), 1) - 1);
  kind_ = type_.size() >= 2 ? type_[1] : '?';
  const std::string_view sizes_of_kind = kind_ == 'f' ? "248" : kind_ == 'i' || kind_ == 'u' ? "1248" : "";
  item_bytes_ =
      type_.size() == 3 && sizes_of_kind.find(type_[2]) != std::string_view::npos ? type_[2] - '0' : 0;
  fortran_order_ = value_after(header, "fortran_order").starts_with("True");
  const std::string_view sizes = value_after(header, "shape");
  if (!sizes.starts_with('(')) fail("has no valid shape in its NumPy header");
  for (std::string_view size : split(sizes.substr(1, sizes.find(')') - 1), ',')) {
    size = trimmed(size.substr(0, size.find('L')));  // Python 2 wrote "17L".
    if (size.empty()) continue;
    const std::optional<double> count = parse_number(size);
    if (!(count >= 0 && count < 1e15) || shape.size() == 32) fail("has no valid shape in its NumPy header");
    shape.push_back(static_cast<std::size_t>(*count));
  }
}

double NumpyArray::file_bytes() const {
  auto bytes = static_cast<double>(item_bytes_);
  for (const std::size_t size : shape) bytes *= static_cast<double>(size);
  return static_cast<double>(header_bytes_) + bytes;
}

void NumpyArray::check_data() const {
  if (is_pickle()) {
    fail(
        "holds a Python pickle, which posebake never reads; if you trust the file, save its arrays with: "
        "python -c "
        "\"import numpy as n; n.savez('take.npz', **n.load('FILE', allow_pickle=True).item())\"");
  }
  if (!holds_numbers()) fail("holds numbers of type {}; save them as float32 or float64", quote(type_));
  const double needed = file_bytes() - static_cast<double>(header_bytes_);
  if (!(needed <= static_cast<double>(data_.size())))
    fail("is truncated: its shape needs {:.0f} bytes, and it has {}", needed, data_.size());
}

double NumpyArray::at(const std::vector<std::size_t>& index) const {
  std::size_t place = 0;
  for (std::size_t step = 0; step < shape.size(); ++step) {
    const std::size_t axis = fortran_order_ ? shape.size() - 1 - step : step;
    place = place * shape[axis] + index[axis];
  }
  std::array<char, 8> item{};
  const std::string_view bytes = data_.substr(place * item_bytes_, item_bytes_);
  if (type_[0] == '>') {
    std::reverse_copy(bytes.begin(), bytes.end(), item.begin());
  } else {
    std::copy(bytes.begin(), bytes.end(), item.begin());
  }
  ByteReader in({item.data(), item.size()});
  if (is_float()) {
    if (item_bytes_ == 2) return static_cast<float>(in.get<Eigen::half>());
    return item_bytes_ == 4 ? in.get<float>() : in.get<double>();
  }
  const auto bits = in.get<std::uint64_t>();
  const std::size_t unused = 64 - 8 * item_bytes_;
  return kind_ == 'u' ? static_cast<double>(bits)
                      : static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::vector<float> NumpyArray::values() const {
  check_data();
  std::vector<float> all;
  std::vector<std::size_t> index(shape.size());
  for (bool more = std::ranges::count(shape, 0) == 0; more;) {
    all.push_back(static_cast<float>(std::clamp(at(index), -1e30, 1e30)));
    more = false;
    for (std::size_t axis = shape.size(); !more && axis-- > 0;)
      more = (index[axis] = (index[axis] + 1) % shape[axis]) != 0;
  }
  return all;
}

}  // namespace posebake
