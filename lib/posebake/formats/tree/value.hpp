// What a container holds, whether it is JSON, NumPy's, a pickle or a caller's memory: a tree of lists,
// objects and arrays.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace posebake {

using ArrayShape = std::vector<std::size_t>;

inline constexpr std::size_t kMaxArrayAxes = 32;

struct NumberType {
  char kind = 'f';  ///< As NumPy has it: 'f', 'i', 'u' or 'b' for a boolean. 'B' is PyTorch's bfloat16.
  std::size_t bytes = 4;
  bool is_big_endian = false;
};

/// From NumPy's name of a type, such as "<f4". Nothing unless it is a real number's.
std::optional<NumberType> number_type(std::string_view name);

/// Gives an array's bytes when a number of it is first wanted, so that an unused one is never unpacked. They
/// must stay in place for as long as the tree is used.
using ArrayBytes = std::function<std::string_view()>;

struct StridedArray {
  NumberType type;
  ArrayShape shape;
  ArrayBytes load;
  ArrayShape strides;      ///< In numbers. Empty where the last axis runs fastest, without gaps.
  std::size_t offset = 0;  ///< Of the first number, in numbers.
};

/// The strides of an array whose first axis runs fastest.
ArrayShape fortran_strides(const ArrayShape& shape);

struct ValueMember;
struct ValueNode;
struct StoredArray;

/// A small handle, which is valid while its ValueTree is. An array is a List like any other, so that code
/// which reads `value[frame][joint][0].number()` serves every container. A question that does not suit the
/// kind gets an empty answer: a size of 0, a Null or a NaN.
class Value {
 public:
  /// An Opaque is something that is not data, and its text says what.
  enum class Kind : std::uint8_t { Null, Bool, Number, Text, Opaque, List, Object };

  Value() = default;
  explicit Value(double number) : kind_(Kind::Number), number_(number) {}
  static Value boolean(bool truth);
  /// The characters are not copied: see ValueTree::keep.
  static Value of_text(std::string_view text, Kind kind = Kind::Text);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::Null; }
  bool is_text() const { return kind_ == Kind::Text; }
  bool is_list() const { return kind_ == Kind::List; }
  bool is_object() const { return kind_ == Kind::Object; }

  /// Also of a Bool, and of a Text that spells one.
  double number() const { return kind_ == Kind::Number || kind_ == Kind::Bool ? number_ : spelt_number(); }
  std::string_view text() const;

  /// The items of a List, or the members of an Object.
  std::size_t size() const;
  /// An item, or a member's value. Throws if an array's bytes turn out to be damaged or too few.
  Value operator[](std::size_t index) const;
  /// In the file's order.
  std::span<const ValueMember> members() const;
  /// The first member of exactly this name.
  Value member(std::string_view name) const;

  /// The sizes of Lists within Lists, going by the first item of each that is not empty.
  ArrayShape shape() const;
  /// What lies innermost on that way. For an array it is a zero, so that no bytes are loaded.
  Value leaf() const;
  /// The same for every handle of one List or Object. Null for an array, and for any other kind.
  const ValueNode* identity() const { return kind_ >= Kind::List && !is_array_ ? node_ : nullptr; }

 private:
  friend class ValueTree;

  double spelt_number() const;
  Value first_filled() const;

  Kind kind_ = Kind::Null;
  bool is_array_ = false;
  std::uint8_t axis_ = 0;
  union {
    double number_ = 0;
    const char* text_;
    ValueNode* node_;
    StoredArray* array_;
  };
  std::size_t extent_ = 0;  ///< A text's length, or the place in an array.
};

struct ValueMember {
  std::string_view name;
  Value value;
};

struct ValueNode {
  std::vector<Value> items;
  std::vector<ValueMember> members;
};

struct StoredArray {
  StridedArray array;
  std::optional<std::string_view> bytes;
};

/// A number that a float cannot hold becomes a very large one that it can.
inline float to_float(double number) { return static_cast<float>(std::clamp(number, -1e30, 1e30)); }
inline float float_of(Value value) { return to_float(value.number()); }

/// Appends a value's numbers, with the last axis running fastest. False if it does not have `shape`
/// throughout.
bool append_numbers(Value value, std::span<const std::size_t> shape, std::vector<float>& numbers);

/// Owns what Values point to. Whoever builds one keeps it free of cycles, and at most kMaxJsonDepth deep.
class ValueTree {
 public:
  ValueTree() = default;
  ValueTree(const ValueTree&) = delete;
  ValueTree& operator=(const ValueTree&) = delete;

  Value list() { return container(Value::Kind::List); }
  Value object() { return container(Value::Kind::Object); }
  /// One without axes is a Number.
  Value array(StridedArray array);
  /// A Number, or a Text if a double would round it, as it does a Kinect's ids.
  Value whole(std::uint64_t number);
  /// Text or bytes that last as long as the tree.
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  /// What a List from list() or an Object from object() holds, to add to.
  static ValueNode& contents(Value container) { return *container.node_; }

  /// Ends every Value, and keeps the memory for the next record.
  void clear();

 private:
  Value container(Value::Kind kind);

  std::deque<ValueNode> nodes_;
  std::size_t used_ = 0;
  std::deque<StoredArray> arrays_;
  std::deque<std::string> texts_;
};

}  // namespace posebake
