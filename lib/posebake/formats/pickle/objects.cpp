#include "posebake/formats/pickle/objects.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/numpy/array.hpp"

namespace posebake {
namespace {

/// The first of the pickles that torch.save wrote before it used ZIP is this number.
constexpr std::string_view kTorchMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
/// A text counts as one value for so many bytes.
constexpr double kTextBytesPerValue = 16;

Value opaque(std::string_view what) { return Value::of_text(what, Value::Kind::Opaque); }

double values_in(std::span<const std::size_t> shape) {
  double count = 1;
  for (const std::size_t size : shape) count *= static_cast<double>(std::max<std::size_t>(size, 1));
  return count;
}

std::optional<NumberType> storage_type(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, NumberType>, 10> kTypes{{{"Float", {'f', 4}},
                                                                            {"Double", {'f', 8}},
                                                                            {"Half", {'f', 2}},
                                                                            {"BFloat16", {'B', 2}},
                                                                            {"Long", {'i', 8}},
                                                                            {"Int", {'i', 4}},
                                                                            {"Short", {'i', 2}},
                                                                            {"Char", {'i', 1}},
                                                                            {"Byte", {'u', 1}},
                                                                            {"Bool", {'b', 1}}}};
  for (const auto& [word, type] : kTypes) {
    if (name.ends_with(fmt::format(".{}Storage", word))) return type;
  }
  return std::nullopt;
}

}  // namespace

PickleReader::PickleReader(ValueTree& tree, std::size_t bytes)
    : tree_(tree),
      graph_(tree),
      most_values_(kFreePickleValues + kMaxPickleValuesPerByte * static_cast<double>(bytes)) {}

/// For work that is done anew each time that something shared is used.
void PickleReader::spend(double values) {
  spent_ += values;
  if (spent_ > most_values_)
    fail("stands for more values than the limit of {} for each byte of a pickle", kMaxPickleValuesPerByte);
}

/// Protocol 2 holds bytes as a call that encodes a text as Latin-1.
std::string_view PickleReader::bytes_of(const Pickled& object) {
  if (object.kind == Pickled::Kind::Text) return object.text();
  const Pickled& text = object.arguments()[0];
  if (object.text() != "_codecs.encode") return text.kind == Pickled::Kind::Text ? text.text() : "";
  if (const auto known = decoded_.find(&text); known != decoded_.end()) return known->second;
  std::string bytes;
  unsigned high = 0;
  for (const char c : text.text()) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0xC0) {
      high = byte & 3U;
    } else {
      bytes += static_cast<char>(byte < 0x80 ? byte : high << 6U | (byte & 0x3FU));
    }
  }
  return decoded_[&text] = tree_.keep(std::move(bytes));
}

/// Three pickles come before the content, and after it the storages' keys and then each storage.
const Pickled& PickleReader::load_torch(ByteReader& in, TorchStorages& found) {
  for (int header = 0; header < 3; ++header) graph_.load(in);
  const std::size_t first = graph_.stored().size();
  const Pickled& content = graph_.load(in);
  std::map<std::string_view, std::size_t> widths;
  for (const Pickled* id : std::span(graph_.stored()).subspan(first))
    widths[(*id)[2].text().substr(0, 64)] =
        storage_type((*id)[1].text()).value_or(NumberType{.bytes = 0}).bytes;
  for (const Pickled* key : graph_.load(in).items) {
    const std::string_view name = key->text().substr(0, 64);
    if (widths[name] == 0) fail("has a tensor of a type that is not a real number's");
    const auto count = std::min<std::uint64_t>(in.get<std::uint64_t>(), std::uint64_t{1} << 48U);
    found[std::string(name)] = [bytes = in.take(count * widths[name])] { return bytes; };
  }
  return content;
}

/// The arguments are a storage, an offset, a shape and strides. Within a plain pickle, each storage is a file
/// of its own.
PickleReader::Weighed PickleReader::tensor(const Pickled& arguments) {
  const Pickled* storage = &arguments[0];
  TorchStorages own;
  if (storage->text() == "torch.storage._load_from_bytes") {
    ByteReader in(bytes_of(storage->arguments()[0]));
    storage = &load_torch(in, own);
  }
  const TorchStorages& all = own.empty() ? storages : own;
  const std::optional<NumberType> type = storage_type(storage->arguments()[1].text());
  if (storage->kind != Pickled::Kind::Stored || !type) return {opaque("a tensor of another type")};
  const auto found = all.find(storage->arguments()[2].text());
  const double offset = arguments[1].value.number();
  const bool is_offset = offset >= 0 && offset < 1e15;
  if (found == all.end() || !is_offset)
    fail("is damaged: it lacks the storage {} of a tensor", quote(storage->arguments()[2].text()));
  const ArrayShape shape = arguments[2].sizes();
  return {tree_.array({*type, shape, found->second, arguments[3].sizes(), static_cast<std::size_t>(offset)}),
          values_in(shape)};
}

PickleReader::Weighed PickleReader::array(const Pickled& dtype, const ArrayShape& shape, bool is_fortran,
                                          std::string_view bytes) {
  const std::string type = dtype_name(dtype);
  const bool is_text = !number_type(type);
  if (is_text) spend(static_cast<double>(std::min(bytes.size(), kMaxTextArrayBytes)));
  return {numpy_value(
              type, shape, is_fortran, [bytes] { return bytes; }, tree_),
          values_in(shape) + (is_text ? static_cast<double>(bytes.size()) : 0)};
}

PickleReader::Weighed PickleReader::object_array(std::span<const Pickled* const> items,
                                                 std::span<const std::size_t> shape, int depth) {
  if (items.empty()) return {tree_.list()};
  if (values_in(shape) != static_cast<double>(items.size()))
    fail("is a damaged pickle: an array's objects do not fill its shape");
  if (shape.empty()) return convert(*items[0], depth + 1);
  spend(static_cast<double>(shape[0]));
  Weighed list{tree_.list()};
  const std::size_t step = items.size() / shape[0];
  for (std::size_t index = 0; index < shape[0]; ++index) {
    const Weighed item = object_array(items.subspan(index * step, step), shape.subspan(1), depth + 1);
    ValueTree::contents(list.value).items.push_back(item.value);
    list = {list.value, list.weight + item.weight, std::max(list.height, item.height + 1)};
  }
  return list;
}

PickleReader::Weighed PickleReader::call(const Pickled& object, int depth) {
  const std::string_view name = object.text();
  const Pickled& given = object.arguments();
  const Pickled& state = object.state();
  // NumPy 2 has these functions in numpy._core, and NumPy 1 in numpy.core.
  const auto is_numpy = [&](std::string_view function) {
    return name.starts_with("numpy.") && name.ends_with(function);
  };
  if (is_numpy(".multiarray._reconstruct")) {
    if (dtype_name(state[2]).starts_with("|O")) return object_array(state[4].items, state[1].sizes(), depth);
    return array(state[2], state[1].sizes(), state[3].value.number() == 1, bytes_of(state[4]));
  }
  if (is_numpy(".multiarray.scalar")) return array(given[0], {}, false, bytes_of(given[1]));
  if (is_numpy(".numeric._frombuffer")) {
    const ArrayShape shape = given[2].sizes();
    const std::optional<NumberType> type = number_type(dtype_name(given[1]));
    if (given[4].items.empty() || !type)
      return array(given[1], shape, given[3].text() == "F", bytes_of(given[0]));
    // The axes lie in memory in another order, which a fifth argument gives.
    const ArrayShape strides = fortran_strides({shape.rbegin(), shape.rend()});
    StridedArray turned{*type, {}, [bytes = bytes_of(given[0])] { return bytes; }};
    for (const std::size_t axis : given[4].sizes()) {
      if (axis >= shape.size()) fail("is a damaged pickle: an array has no valid order of axes");
      turned.shape.push_back(shape[axis]);
      turned.strides.push_back(strides[shape.size() - 1 - axis]);
    }
    return {tree_.array(turned), values_in(turned.shape)};
  }
  if (name.ends_with("numpy_pickle.NumpyArrayWrapper")) {
    if (dtype_name(state.at("dtype")).starts_with("|O")) return convert(given, depth + 1);
    return array(state.at("dtype"), state.at("shape").sizes(), state.at("order").text() == "F", object.raw);
  }
  if (name == "torch._utils._rebuild_tensor_v2" || name == "torch._utils._rebuild_tensor")
    return tensor(given);
  if (name == "torch._utils._rebuild_parameter") return convert(given[0], depth + 1);
  if (name == "_codecs.encode")
    return {Value::of_text(bytes_of(object)),
            1 + static_cast<double>(bytes_of(object).size()) / kTextBytesPerValue};
  if (!object.items.empty() || name == "collections.OrderedDict" || name == "collections.defaultdict")
    return container(object.items, object.has_pairs || object.items.empty(), depth);
  // These classes are nothing but their attributes.
  if (state.has_pairs && (name.starts_with("mediapipe.") || name == "types.SimpleNamespace"))
    return convert(state, depth + 1);
  return {opaque(tree_.keep(fmt::format("an object of {}", name)))};
}

/// A member that stands for too much is passed over, so that the others can still be read.
PickleReader::Weighed PickleReader::container(std::span<const Pickled* const> items, bool are_pairs,
                                              int depth) {
  Weighed whole{are_pairs ? tree_.object() : tree_.list()};
  ValueNode& contents = ValueTree::contents(whole.value);
  for (std::size_t index = are_pairs ? 1 : 0; index < items.size(); index += are_pairs ? 2 : 1) {
    Weighed item = convert(*items[index], depth + 1);
    if (are_pairs) {
      if (item.weight > most_values_) item = {opaque("more values than the limit for a pickle of its size")};
      const Weighed key = convert(*items[index - 1], depth + 1);
      const bool is_number = key.value.kind() == Value::Kind::Number;
      contents.members.push_back(
          {is_number ? tree_.keep(fmt::format("{}", key.value.number())) : key.value.text(), item.value});
      item.weight += key.value.is_text() ? key.weight : 1;
    } else {
      contents.items.push_back(item.value);
    }
    whole = {whole.value, whole.weight + item.weight, std::max(whole.height, item.height + 1)};
  }
  return whole;
}

/// Each object is converted once. While that is under way it is opaque, which ends any cycle.
PickleReader::Weighed PickleReader::convert(const Pickled& object, int depth) {
  using Kind = Pickled::Kind;
  if (object.kind <= Kind::Text)
    return {object.value, 1 + static_cast<double>(object.text().size()) / kTextBytesPerValue};
  if (object.kind == Kind::Name || object.kind == Kind::Stored) return {opaque("a Python name")};
  const Weighed too_deep{opaque("lists that are nested deeper than the limit")};
  if (depth > kMaxJsonDepth) return too_deep;
  const auto [known, is_new] = converted_.try_emplace(&object, Weighed{opaque("a list that holds itself")});
  if (!is_new) return known->second;
  const Weighed result =
      object.kind == Kind::Call ? call(object, depth) : container(object.items, object.has_pairs, depth);
  return converted_[&object] = result.height > kMaxJsonDepth ? too_deep : result;
}

Value PickleReader::read(std::string_view bytes) {
  ByteReader in(bytes);
  const bool is_torch = bytes.substr(0, 32).find(kTorchMagic) != std::string_view::npos;
  std::vector<const Pickled*> pickles{is_torch ? &load_torch(in, storages) : &graph_.load(in)};
  // A recorder may append a pickle for each frame.
  while (!is_torch && in.left() > 1) pickles.push_back(&graph_.load(in));
  const Weighed root = pickles.size() == 1 ? convert(*pickles[0], 0) : container(pickles, false, 0);
  spent_ = 0;
  spend(root.weight);
  return root.value;
}

}  // namespace posebake
