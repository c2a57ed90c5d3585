#include "posebake/formats/tree/containers.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/frame_folder.hpp"
#include "posebake/formats/json/reader.hpp"
#include "posebake/formats/numpy/array.hpp"
#include "posebake/formats/pickle/reader.hpp"

namespace posebake {
namespace {

struct BinaryContainer {
  std::string_view name;
  std::string_view description;
  bool (*recognises)(std::string_view head);
  Value (*open)(Input&, ValueTree&);
};

/// Null for JSON.
const BinaryContainer* binary_container(const Input& input, const ReadOptions& options) {
  static constexpr std::array<BinaryContainer, 3> kContainers{
      {{"npy", "a NumPy file", is_npy, open_npy},
       {"npz", "a NumPy archive", is_npz, open_npz},
       {"pickle", "a pickle", is_pickle, open_pickle}}};
  const bool is_named = options.format != "auto" && options.format != "smpl";
  const auto found = std::ranges::find_if(kContainers, [&](const BinaryContainer& container) {
    return is_named ? container.name == options.format : container.recognises(input.window());
  });
  return found == kContainers.end() ? nullptr : &*found;
}

/// What is given to NumPy's savez without a name is as good as alone in its file.
Value content_of(Value root) { return root.size() == 1 && !root.member("arr_0").is_null() ? root[0] : root; }

bool read_frame_file(Input& file, double number, const ReadOptions& options, TreeReader& reader) {
  const BinaryContainer* container = binary_container(file, options);
  if (container == nullptr) return read_json_frame(file, number, reader);
  if (container->name == "npy" && npy_is_cut_short(file)) return false;
  ValueTree tree;
  reader.add_file(content_of(container->open(file, tree)), number);
  return true;
}

}  // namespace

bool archive_is_cut_short(Input& input) {
  ValueTree tree;
  if (const BinaryContainer* container = binary_container(input, {})) container->open(input, tree);
  return false;
}

Dump read_container(Input& input, const ReadOptions& options, Notes& notes) {
  TreeReader reader(options);
  if (input.is_folder()) {
    for_each_frame_file(input, notes, [&](Input& file, double number) {
      return read_frame_file(file, number, options, reader);
    });
    return reader.finish("a folder of frames", notes);
  }
  const BinaryContainer* container = binary_container(input, options);
  if (container == nullptr) {
    read_json(input, reader, notes);
    return reader.finish("JSON", notes);
  }
  ValueTree tree;
  const Value root = content_of(container->open(input, tree));
  if (root.kind() == Value::Kind::Opaque)
    fail("holds {}, which is not plain data; save its arrays instead", printable(root.text()));
  reader.add_take(root);
  return reader.finish(container->description, notes);
}

}  // namespace posebake
