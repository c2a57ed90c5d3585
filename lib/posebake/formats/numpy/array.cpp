#include "posebake/formats/numpy/array.hpp"

#include <utf8.h>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/numpy/zip.hpp"
#include "posebake/formats/pickle/reader.hpp"

namespace posebake {
namespace {

/// What follows `key` and its colon in the header, which is a Python dictionary.
std::string_view value_after(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) fail("has no \"{}\" in its NumPy header", key);
  return trimmed(header.substr(colon + 1));
}

struct NumpyHeader {
  /// `head` may stop after the header.
  explicit NumpyHeader(std::string_view head) {
    ByteReader in(head);
    if (in.take(6) != "\x93NUMPY") fail("is not a NumPy array");
    const bool is_first_version = in.take(2)[0] == 1;
    const std::string_view text =
        in.take(is_first_version ? in.get<std::uint16_t>() : in.get<std::uint32_t>());
    bytes = in.place();
    const std::string_view descr = value_after(text, "descr");
    type =
        descr.empty() || descr.front() == '[' ? "records" : descr.substr(1, descr.find(descr.front(), 1) - 1);
    is_fortran = value_after(text, "fortran_order").starts_with("True");
    const std::string_view sizes = value_after(text, "shape");
    if (!sizes.starts_with('(')) fail("has no valid shape in its NumPy header");
    for (std::string_view size : split(sizes.substr(1, sizes.find(')') - 1), ',')) {
      size = trimmed(size.substr(0, size.find('L')));  // Python 2 wrote "17L".
      if (size.empty()) continue;
      const std::optional<double> count = parse_number(size);
      if (!(count >= 0 && count < 1e15) || shape.size() == kMaxArrayAxes)
        fail("has no valid shape in its NumPy header");
      shape.push_back(static_cast<std::size_t>(*count));
    }
  }

  /// `load` gives the whole file.
  Value value(const ArrayBytes& load, ValueTree& tree) const {
    const auto data = [load, skipped = bytes] { return load().substr(skipped); };
    return type.starts_with("|O") ? pickle_value(data(), tree)
                                  : numpy_value(type, shape, is_fortran, data, tree);
  }

  std::size_t bytes = 0;
  std::string type;
  bool is_fortran = false;
  ArrayShape shape;
};

Value numpy_text(std::string_view bytes, bool is_wide, ValueTree& tree) {
  if (!is_wide) return Value::of_text(bytes.substr(0, bytes.find('\0')));
  std::string text;
  for (ByteReader in(bytes); in.left() > 0;) {
    if (const auto code = in.get<std::uint32_t>(); code != 0) append_utf8(code, text);
  }
  return Value::of_text(tree.keep(std::move(text)));
}

}  // namespace

void append_utf8(std::uint32_t code, std::string& text) {
  const bool is_character = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
  utf8::append(is_character ? code : std::uint32_t{'?'}, std::back_inserter(text));
}

Value numpy_value(std::string_view type, const ArrayShape& shape, bool is_fortran, const ArrayBytes& load,
                  ValueTree& tree) {
  if (const std::optional<NumberType> number = number_type(type))
    return tree.array({*number, shape, load, is_fortran ? fortran_strides(shape) : ArrayShape()});
  const bool is_wide = type.starts_with("<U");
  const double width = is_wide || type.starts_with("|S") ? parse_number(type.substr(2)).value_or(0) : 0;
  const std::size_t count = shape.empty() ? 1 : shape.front();
  const bool is_small =
      width >= 1 && 4 * width * static_cast<double>(std::max<std::size_t>(count, 1)) <= kMaxTextArrayBytes;
  if (shape.size() > 1 || !is_small)
    return Value::of_text(tree.keep("an array of the type " + quote(type)), Value::Kind::Opaque);
  ByteReader in(load());
  const Value texts = tree.list();
  for (std::size_t index = 0; index < count; ++index)
    ValueTree::contents(texts).items.push_back(
        numpy_text(in.take(static_cast<std::size_t>(width) * (is_wide ? 4 : 1)), is_wide, tree));
  return shape.empty() ? texts[0] : texts;
}

bool npy_is_cut_short(Input& input) {
  const NumpyHeader header(input.window());
  auto needed = static_cast<double>(number_type(header.type).value_or(NumberType{.bytes = 0}).bytes);
  for (const std::size_t size : header.shape) needed *= static_cast<double>(size);
  return static_cast<double>(header.bytes) + needed > static_cast<double>(input.size());
}

Value open_npy(Input& input, ValueTree& tree) {
  return NumpyHeader(input.window()).value([&input] { return input.rest(); }, tree);
}

Value open_npz(Input& input, ValueTree& tree) {
  constexpr std::size_t kHeaderBytes = 4096;
  constexpr std::string_view kExtension = ".npy";
  const Value arrays = tree.object();
  for (const ZipMember& member : zip_members(input)) {
    if (!member.name.ends_with(kExtension)) continue;
    const auto load = [member, &tree] { return tree.keep(member.unpack(member.size)); };
    ValueTree::contents(arrays).members.push_back(
        {tree.keep(member.name.substr(0, member.name.size() - kExtension.size())),
         NumpyHeader(member.unpack(kHeaderBytes)).value(load, tree)});
  }
  if (arrays.size() == 0) fail("is a ZIP archive without NumPy arrays");
  return arrays;
}

}  // namespace posebake
