#include "posebake/formats/tree/value.hpp"

#include <algorithm>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"

namespace posebake {
namespace {

template <class Number>
Number number_from(const char* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

double decoded_number(const char* bytes, const NumberType& type) {
  std::array<char, 8> item{};
  if (type.is_big_endian) {
    std::reverse_copy(bytes, bytes + type.bytes, item.begin());
    bytes = item.data();
  }
  if (type.kind == 'f' && type.bytes > 2)
    return type.bytes == 4 ? number_from<float>(bytes) : number_from<double>(bytes);
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, type.bytes);
  if (type.kind == 'f')
    return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)));
  if (type.kind == 'B') return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U));
  const std::size_t unused = 64 - 8 * type.bytes;
  return type.kind == 'i' ? static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused)
                          : static_cast<double>(bits);
}

std::string_view checked_bytes(const StridedArray& array) {
  const std::string_view bytes = array.load();
  auto last = static_cast<double>(array.offset);
  for (std::size_t axis = 0; axis < array.shape.size(); ++axis)
    last += static_cast<double>(array.shape[axis] - 1) * static_cast<double>(array.strides[axis]);
  if (const double needed = (last + 1) * static_cast<double>(array.type.bytes);
      needed > static_cast<double>(bytes.size()))
    fail("is truncated: an array's shape needs {:.0f} bytes, and it has {}", needed, bytes.size());
  return bytes;
}

Value number_in(StoredArray& stored, std::size_t place) {
  if (!stored.bytes) stored.bytes = checked_bytes(stored.array);
  const NumberType& type = stored.array.type;
  const double number = decoded_number(stored.bytes->data() + place * type.bytes, type);
  return type.kind == 'b' ? Value::boolean(number != 0) : Value(number);
}

}  // namespace

std::optional<NumberType> number_type(std::string_view name) {
  const bool is_big_endian = name.starts_with('>');
  if (name.size() == 3) name.remove_prefix(1);
  if (name.size() != 2) return std::nullopt;
  const std::string_view sizes = name[0] == 'f'                     ? "248"
                                 : name[0] == 'i' || name[0] == 'u' ? "1248"
                                 : name[0] == 'b'                   ? "1"
                                                                    : "";
  if (sizes.find(name[1]) == std::string_view::npos) return std::nullopt;
  return NumberType{name[0], static_cast<std::size_t>(name[1] - '0'), is_big_endian};
}

ArrayShape fortran_strides(const ArrayShape& shape) {
  ArrayShape strides(shape.size(), 1);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];
  return strides;
}

Value Value::boolean(bool truth) {
  Value value(truth ? 1.0 : 0.0);
  value.kind_ = Kind::Bool;
  return value;
}

Value Value::of_text(std::string_view text, Kind kind) {
  Value value;
  value.kind_ = kind;
  value.text_ = text.data();
  value.extent_ = text.size();
  return value;
}

double Value::spelt_number() const {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  return is_text() ? parse_number(text()).value_or(kNone) : kNone;
}

std::string_view Value::text() const {
  return kind_ == Kind::Text || kind_ == Kind::Opaque ? std::string_view(text_, extent_) : std::string_view();
}

std::size_t Value::size() const {
  if (is_array_) return array_->array.shape[axis_];
  return is_list() ? node_->items.size() : members().size();
}

Value Value::operator[](std::size_t index) const {
  if (index >= size()) return {};
  if (!is_array_) return is_list() ? node_->items[index] : node_->members[index].value;
  Value part = *this;
  part.extent_ += index * array_->array.strides[axis_];
  return ++part.axis_ < array_->array.shape.size() ? part : number_in(*array_, part.extent_);
}

std::span<const ValueMember> Value::members() const {
  return is_object() ? std::span<const ValueMember>(node_->members) : std::span<const ValueMember>();
}

Value Value::member(std::string_view name) const {
  const std::span<const ValueMember> all = members();
  const auto found = std::ranges::find(all, name, &ValueMember::name);
  return found == all.end() ? Value() : found->value;
}

Value Value::first_filled() const {
  const auto found = std::ranges::find_if(node_->items, [](const Value& item) {
    return item.kind_ >= Kind::List ? item.size() > 0 : !item.is_null();
  });
  return found == node_->items.end() ? Value() : *found;
}

ArrayShape Value::shape() const {
  ArrayShape sizes;
  Value inner = *this;
  for (; inner.is_list() && !inner.is_array_; inner = inner.first_filled()) sizes.push_back(inner.size());
  if (inner.is_array_) {
    const ArrayShape& rest = inner.array_->array.shape;
    sizes.insert(sizes.end(), rest.begin() + inner.axis_, rest.end());
  }
  return sizes;
}

Value Value::leaf() const { return is_array_ ? Value(0.0) : is_list() ? first_filled().leaf() : *this; }

bool append_numbers(Value value, std::span<const std::size_t> shape, std::vector<float>& numbers) {
  if (value.size() != (shape.empty() ? 0 : shape.front())) return false;
  if (shape.empty()) numbers.push_back(float_of(value));
  for (std::size_t index = 0; index < value.size(); ++index) {
    if (!append_numbers(value[index], shape.subspan(1), numbers)) return false;
  }
  return true;
}

Value ValueTree::container(Value::Kind kind) {
  if (used_ == nodes_.size()) nodes_.emplace_back();
  Value value;
  value.kind_ = kind;
  value.node_ = &nodes_[used_++];
  value.node_->items.clear();
  value.node_->members.clear();
  return value;
}

Value ValueTree::array(StridedArray array) {
  if (array.shape.size() > kMaxArrayAxes) fail("an array has more axes than the limit of {}", kMaxArrayAxes);
  if (array.strides.empty()) {
    array.strides = fortran_strides({array.shape.rbegin(), array.shape.rend()});
    std::ranges::reverse(array.strides);
  }
  if (array.strides.size() != array.shape.size()) fail("an array has strides that do not suit its shape");
  StoredArray& stored = arrays_.emplace_back(StoredArray{std::move(array)});
  if (stored.array.shape.empty()) return number_in(stored, stored.array.offset);
  Value value;
  value.kind_ = Value::Kind::List;
  value.is_array_ = true;
  value.array_ = &stored;
  value.extent_ = stored.array.offset;
  return value;
}

Value ValueTree::whole(std::uint64_t number) {
  constexpr std::uint64_t kMostExact = std::uint64_t{1} << 53U;
  return number <= kMostExact ? Value(static_cast<double>(number))
                              : Value::of_text(keep(std::to_string(number)));
}

void ValueTree::clear() {
  used_ = 0;
  arrays_.clear();
  texts_.clear();
}

}  // namespace posebake
