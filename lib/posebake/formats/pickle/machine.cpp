#include "posebake/formats/pickle/machine.hpp"

#include <charconv>
#include <unordered_map>

#include "posebake/core/text.hpp"
#include "posebake/formats/numpy/array.hpp"

namespace posebake {
namespace {

constexpr std::size_t kLongestPythonName = 100;
/// joblib writes an array of objects as a pickle within the pickle.
constexpr int kDeepestPickle = 4;

const Pickled& or_nothing(const Pickled* object) {
  static const Pickled nothing{};
  return object != nullptr ? *object : nothing;
}

/// The texts of protocol 0. Python 2's strings have \x and the like, and others are Latin-1 with \u.
std::string unescaped(std::string_view text, bool is_unicode) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint32_t code = static_cast<unsigned char>(text[at]);
    const char mark = code == '\\' && at + 1 < text.size() ? text[at + 1] : '\0';
    if (is_unicode ? mark == 'u' || mark == 'U' : mark == 'x') {
      const std::string_view digits = text.substr(at + 2, mark == 'x' ? 2 : mark == 'u' ? 4 : 8);
      std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
      at += 1 + digits.size();
    } else if (!is_unicode && mark != '\0') {
      code = mark == 'n' ? '\n' : mark == 'r' ? '\r' : mark == 't' ? '\t' : static_cast<unsigned char>(mark);
      ++at;
    }
    is_unicode ? append_utf8(code, plain) : plain.push_back(static_cast<char>(code));
  }
  return plain;
}

}  // namespace

const Pickled& Pickled::operator[](std::size_t index) const {
  return or_nothing(index < items.size() ? items[index] : nullptr);
}
const Pickled& Pickled::arguments() const { return or_nothing(given); }
const Pickled& Pickled::state() const { return or_nothing(built); }

const Pickled& Pickled::at(std::string_view key) const {
  constexpr std::size_t kMostSearched = 32;
  for (std::size_t index = 0; has_pairs && index < std::min(items.size(), kMostSearched); index += 2) {
    if (items[index]->text() == key) return (*this)[index + 1];
  }
  return or_nothing(nullptr);
}

ArrayShape Pickled::sizes() const {
  const auto is_size = [](const Pickled* item) {
    return item->kind == Kind::Plain && item->value.number() >= 0 && item->value.number() < 1e15;
  };
  if (kind != Kind::List || items.size() > kMaxArrayAxes || !std::ranges::all_of(items, is_size))
    fail("is a damaged pickle: an array has no valid shape");
  ArrayShape shape;
  for (const Pickled* item : items) shape.push_back(static_cast<std::size_t>(item->value.number()));
  return shape;
}

std::string dtype_name(const Pickled& dtype) {
  constexpr std::size_t kLongest = 12;
  return fmt::format("{}{}", dtype.state()[1].text().substr(0, 1),
                     dtype.arguments()[0].text().substr(0, kLongest));
}

/// The stack and the memo of one pickle.
class PickleMachine {
 public:
  PickleMachine(PickleGraph& graph, ByteReader& in, int depth) : graph_(graph), in_(in), depth_(depth) {}

  const Pickled& run() {
    for (;;) {
      if (++graph_.opcodes_ > kMaxPickleOpcodes)
        fail("has more opcodes than the limit of {} for a pickle", kMaxPickleOpcodes);
      if (in_.left() == 0)
        fail("is truncated: the pickle ends at byte {}, before its last opcode", in_.place());
      start_ = in_.place();
      const auto opcode = in_.get<std::uint8_t>();
      if (opcode == '.') return *pop();
      if (!read_number(opcode) && !read_text(opcode) && !read_container(opcode) && !read_call(opcode) &&
          !read_stack(opcode))
        damaged(fmt::format("0x{:02x} is no opcode that holds data", opcode));
    }
  }

 private:
  using Kind = Pickled::Kind;

  [[noreturn]] void damaged(std::string_view cause) const {
    fail("is a damaged pickle: at byte {}, {}", start_, cause);
  }

  Pickled& push(Kind kind, Value value = {}) {
    stack_.push_back(&graph_.objects_.emplace_back(Pickled{kind, kind == Kind::Dict, value}));
    return *stack_.back();
  }
  bool push_plain(Value value) { return push(Kind::Plain, value).kind == Kind::Plain; }
  bool push_text(std::string_view text) { return push(Kind::Text, Value::of_text(text)).kind == Kind::Text; }

  Pickled* top() const {
    if (stack_.size() <= (marks_.empty() ? 0 : marks_.back())) damaged("the stack is empty");
    return stack_.back();
  }
  Pickled* pop() {
    Pickled* object = top();
    stack_.pop_back();
    return object;
  }
  std::vector<const Pickled*> pop_some(std::size_t count) {
    std::vector<const Pickled*> items(count);
    while (count-- > 0) items[count] = pop();
    return items;
  }
  std::vector<const Pickled*> pop_to_mark() {
    if (marks_.empty()) damaged("there is no mark");
    std::vector<const Pickled*> items = pop_some(stack_.size() - marks_.back());
    marks_.pop_back();
    return items;
  }

  std::string_view line() {
    ByteReader ahead = in_;
    const std::size_t length = ahead.take(ahead.left()).find('\n');
    if (length == std::string_view::npos) damaged("a line has no end");
    const std::string_view text = in_.take(length + 1).substr(0, length);
    return text.substr(0, length - (text.ends_with('\r') ? 1 : 0));
  }
  double spelt(std::string_view text) const {
    const std::optional<double> number = parse_number(text.substr(0, text.find('L')));
    if (!number) damaged(quote(text) + " is no number");
    return *number;
  }
  template <class Count>
  std::string_view counted_bytes() {
    return in_.take(in_.get<Count>());
  }

  /// Little-endian, in two's complement.
  Value long_number(std::string_view bytes) {
    const bool is_negative = !bytes.empty() && static_cast<unsigned char>(bytes.back()) >= 0x80;
    if (bytes.size() > 9 || (bytes.size() == 9 && bytes.back() != 0)) return {};
    std::uint64_t bits = is_negative ? UINT64_MAX : 0;
    bytes.copy(reinterpret_cast<char*>(&bits), sizeof bits);
    return is_negative ? Value(static_cast<double>(static_cast<std::int64_t>(bits)))
                       : graph_.tree_.whole(bits);
  }

  bool read_number(std::uint8_t opcode) {
    switch (opcode) {
      case 'N':
        return push_plain({});
      case 0x88:
      case 0x89:
        return push_plain(Value::boolean(opcode == 0x88));
      case 'K':
        return push_plain(Value(in_.get<std::uint8_t>()));
      case 'M':
        return push_plain(Value(in_.get<std::uint16_t>()));
      case 'J':
        return push_plain(Value(in_.get<std::int32_t>()));
      case 0x8a:
        return push_plain(long_number(counted_bytes<std::uint8_t>()));
      case 0x8b:
        return push_plain(long_number(counted_bytes<std::uint32_t>()));
      case 'I':
      case 'L':
      case 'F':
        return push_plain(Value(spelt(line())));
      case 'G': {
        std::array<char, sizeof(double)> bytes{};
        std::ranges::reverse_copy(in_.take(bytes.size()), bytes.begin());
        return push_plain(Value(std::bit_cast<double>(bytes)));
      }
      default:
        return false;
    }
  }

  bool read_text(std::uint8_t opcode) {
    switch (opcode) {
      case 0x8c:
      case 'C':
      case 'U':
        return push_text(counted_bytes<std::uint8_t>());
      case 'X':
      case 'B':
      case 'T':
        return push_text(counted_bytes<std::uint32_t>());
      case 0x8d:
      case 0x8e:
      case 0x96:
        return push_text(counted_bytes<std::uint64_t>());
      case 'V':
        return push_text(graph_.tree_.keep(unescaped(line(), true)));
      case 'S': {
        const std::string_view quoted = line();
        if (quoted.size() < 2) damaged("a string has no quotes");
        return push_text(graph_.tree_.keep(unescaped(quoted.substr(1, quoted.size() - 2), false)));
      }
      default:
        return false;
    }
  }

  /// Subclasses of dict and list get their items in the same way, so a Call may have them too.
  bool add(const std::vector<const Pickled*>& items, bool are_pairs) {
    Pickled& target = *top();
    if (target.kind == Kind::Call && target.items.empty()) target.has_pairs = are_pairs;
    if (target.kind < Kind::List || target.has_pairs != are_pairs || (are_pairs && items.size() % 2 != 0))
      damaged("items are added to what cannot hold them");
    target.items.insert(target.items.end(), items.begin(), items.end());
    return true;
  }
  bool make(Kind kind, const std::vector<const Pickled*>& items) {
    push(kind);
    return add(items, kind == Kind::Dict);
  }

  bool read_container(std::uint8_t opcode) {
    switch (opcode) {
      case ']':
      case ')':
      case 0x8f:
        return make(Kind::List, {});
      case '}':
        return make(Kind::Dict, {});
      case 'l':
      case 't':
      case 0x91:
        return make(Kind::List, pop_to_mark());
      case 'd':
        return make(Kind::Dict, pop_to_mark());
      case 0x85:
      case 0x86:
      case 0x87:
        return make(Kind::List, pop_some(opcode - 0x84));
      case 'a':
        return add(pop_some(1), false);
      case 'e':
      case 0x90:
        return add(pop_to_mark(), false);
      case 's':
        return add(pop_some(2), true);
      case 'u':
        return add(pop_to_mark(), true);
      default:
        return false;
    }
  }

  bool push_name(std::string_view module, std::string_view name) {
    const std::string whole =
        fmt::format("{}.{}", module.substr(0, kLongestPythonName), name.substr(0, kLongestPythonName));
    return push(Kind::Name, Value::of_text(graph_.tree_.keep(whole))).kind == Kind::Name;
  }
  bool push_call(const std::vector<const Pickled*>& parts) {
    push(Kind::Call, parts[0]->kind == Kind::Name ? parts[0]->value : Value()).given = parts[1];
    return true;
  }

  /// After the state of one of its wrappers, joblib writes the array itself.
  void read_joblib_array(Pickled& wrapper) {
    const Pickled& state = wrapper.state();
    const Pickled& dtype = state.at("dtype");
    const std::string type = dtype_name(dtype);
    if (type.starts_with("|O")) {
      if (depth_ == kDeepestPickle) damaged("pickles are nested too deeply");
      wrapper.given = &graph_.load(in_, depth_ + 1);
      return;
    }
    if (!state.at("numpy_array_alignment_bytes").value.is_null()) in_.skip(in_.get<std::uint8_t>());
    const double stated = dtype.state()[5].value.number();
    double bytes =
        stated >= 0
            ? stated
            : parse_number(std::string_view(type).substr(std::min<std::size_t>(2, type.size()))).value_or(-1);
    for (const std::size_t size : state.at("shape").sizes()) bytes *= static_cast<double>(size);
    if (const bool is_size = bytes >= 0 && bytes < 1e15; !is_size) damaged("an array has no valid size");
    wrapper.raw = in_.take(static_cast<std::size_t>(bytes));
  }

  bool read_call(std::uint8_t opcode) {
    switch (opcode) {
      case 'c':
      case 'i': {
        const std::string_view module = line();
        if (opcode == 'i') pop_to_mark();
        push_name(module, line());
        return opcode == 'c' || push_call({pop(), nullptr});
      }
      case 0x93: {
        const std::vector<const Pickled*> parts = pop_some(2);
        return push_name(parts[0]->text(), parts[1]->text());
      }
      case 'R':
      case 0x81:
        return push_call(pop_some(2));
      case 0x92:
        return push_call(pop_some(3));
      case 'o': {
        std::vector<const Pickled*> parts = pop_to_mark();
        if (parts.empty()) damaged("an object has no class");
        return push_call({parts[0], nullptr});
      }
      case 0x82:
      case 0x83:
      case 0x84:
        in_.skip(std::size_t{1} << (opcode - 0x82U));
        return push_name("copyreg", "extension");
      case 'P':
        line();
        return push_name("pickle", "persistent_id");
      case 'Q': {
        const Pickled* id = pop();
        push(Kind::Stored).given = graph_.stored_.emplace_back(id);
        return true;
      }
      case 'b': {
        const Pickled* state = pop();
        top()->built = state;
        if (top()->kind == Kind::Call && top()->text().ends_with("numpy_pickle.NumpyArrayWrapper"))
          read_joblib_array(*top());
        return true;
      }
      default:
        return false;
    }
  }

  bool remember(double key) {
    memo_[key] = top();
    return true;
  }
  bool recall(double key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) damaged(fmt::format("the memo has no entry {}", key));
    stack_.push_back(found->second);
    return true;
  }
  double memo_line() {
    const double key = spelt(line());
    if (!(key >= 0)) damaged("the memo has no such entry");
    return key;
  }

  bool read_stack(std::uint8_t opcode) {
    switch (opcode) {
      case 'p':
        return remember(memo_line());
      case 'q':
        return remember(in_.get<std::uint8_t>());
      case 'r':
        return remember(in_.get<std::uint32_t>());
      case 0x94:
        return remember(static_cast<double>(memo_.size()));
      case 'g':
        return recall(memo_line());
      case 'h':
        return recall(in_.get<std::uint8_t>());
      case 'j':
        return recall(in_.get<std::uint32_t>());
      case 0x80:
        in_.skip(1);
        break;  // The protocol.
      case 0x95:
        in_.skip(8);
        break;  // The length of a frame, which only helps a reader to buffer.
      case 0x98:
        break;  // A buffer is made read-only.
      case '(':
        marks_.push_back(stack_.size());
        break;
      case '0':
        if (!marks_.empty() && marks_.back() == stack_.size()) {
          marks_.pop_back();
        } else {
          pop();
        }
        break;
      case '1':
        pop_to_mark();
        break;
      case '2':
        stack_.push_back(top());
        break;
      default:
        return false;
    }
    return true;
  }

  PickleGraph& graph_;
  ByteReader& in_;
  int depth_;
  std::size_t start_ = 0;  ///< Of the opcode that is being read.
  std::vector<Pickled*> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<double, Pickled*> memo_;
};

const Pickled& PickleGraph::load(ByteReader& in, int depth) { return PickleMachine(*this, in, depth).run(); }

}  // namespace posebake
