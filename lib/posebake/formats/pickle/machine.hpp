// A pickle's opcodes as a graph of what they say. Where Python would import or call something, the graph only
// records its name and arguments.
#pragma once

#include <deque>
#include <vector>

#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/tree/value.hpp"

namespace posebake {

inline constexpr std::size_t kMaxPickleOpcodes = 20'000'000;

struct Pickled {
  /// A List is also a tuple or a set. A Text is also bytes. A Stored is a persistent id, which is its
  /// argument.
  enum class Kind : std::uint8_t { Plain, Text, Name, List, Dict, Call, Stored };

  /// An item of a List, or the value at a text key of a Dict. A Plain null where there is none.
  const Pickled& operator[](std::size_t index) const;
  const Pickled& at(std::string_view key) const;
  const Pickled& arguments() const;
  const Pickled& state() const;
  std::string_view text() const { return value.text(); }
  /// Throws unless it is a list of sizes.
  ArrayShape sizes() const;

  Kind kind = Kind::Plain;
  bool has_pairs = false;  ///< `items` are keys and values in turn.
  /// A Plain's value or a Text's bytes. For a Name, and a Call of one, "module.name".
  Value value;
  std::vector<const Pickled*> items;
  const Pickled* given = nullptr;
  const Pickled* built = nullptr;
  std::string_view raw;  ///< The bytes of an array that joblib put between the opcodes.
};

/// NumPy's name, such as "<f4", for a pickled dtype.
std::string dtype_name(const Pickled& dtype);

class PickleGraph {
 public:
  /// Texts that have to be decoded go into `tree`.
  explicit PickleGraph(ValueTree& tree) : tree_(tree) {}

  /// Reads one pickle, up to its STOP. The result may have cycles. Throws, naming the byte, if it is damaged.
  const Pickled& load(ByteReader& in, int depth = 0);
  /// The persistent ids that were met so far.
  const std::vector<const Pickled*>& stored() const { return stored_; }

 private:
  friend class PickleMachine;

  ValueTree& tree_;
  std::deque<Pickled> objects_;
  std::vector<const Pickled*> stored_;
  std::size_t opcodes_ = 0;
};

}  // namespace posebake
