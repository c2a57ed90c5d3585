// The lines of a pos.txt, as numbers.
#pragma once

#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

class PosRow {
 public:
  static constexpr int kEntries = 17;
  static constexpr int kBareNumbers = 3 * kEntries;
  static constexpr int kLabelledNumbers = 4 * kEntries;

  void parse(std::string_view line);

  /// Whether the line is a whole frame; if not, problem() says why.
  bool is_whole() const { return whole_; }
  std::string problem(int expected) const;

  int count() const { return count_; }
  bool is_labelled() const { return count_ == kLabelledNumbers; }
  /// How many entries from the start carry their right label.
  int labelled_entries() const;
  void copy_to(Sighting& sighting) const;

 private:
  void scan(std::string_view line);

  std::array<float, kLabelledNumbers> numbers_{};
  int count_ = 0;
  bool whole_ = false;
  std::string bad_word_;
};

struct PosLine {
  std::string text;
  long number = 0;
  bool was_ended = true;  ///< As in Lines.
  bool ends_in_comma = false;
  PosRow row;
};

/// Reads ahead, so that every thread has lines to parse.
class PosLines {
 public:
  explicit PosLines(Input& input) : lines_(input) {}

  /// Valid until the next call; null at the end.
  const PosLine* next();

 private:
  struct Batch {
    std::vector<PosLine> lines;  ///< These keep their memory from one batch to the next.
    int filled = 0;
  };

  void fill(Batch& batch, int wanted);
  void read_ahead();

  Lines lines_;
  Batch parsed_;
  Batch waiting_;
  int given_ = 0;
};

}  // namespace posebake
