// posebake._native, which hands the public C++ interface to the package's Python code. Text crosses as bytes,
// since the name of a file need not be UTF-8. Whatever takes time runs without the GIL.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/vector.h>

#include <posebake/posebake.hpp>

namespace posebake {
namespace {

namespace nb = nanobind;
using Path = std::filesystem::path;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class Number>
using GivenArray = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;

/// A Footage under a name that nanobind does not take apart.
struct HeldFootage {
  Footage footage;
};

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::bytes bytes_of(std::string_view text) { return nb::bytes(text.data(), text.size()); }

nb::str str_of(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

template <class Item, class Convert>
nb::list list_of(const std::vector<Item>& items, const Convert& convert) {
  nb::list list;
  for (const Item& item : items) list.append(convert(item));
  return list;
}

nb::list rows_of(const std::vector<Remark>& remarks) {
  return list_of(remarks, [](const Remark& remark) {
    return nb::make_tuple(str_of(remark.stage), str_of(remark.kind), str_of(remark.text), remark.count,
                          remark.spans, remark.warning);
  });
}

/// Binds a method that returns numbers. The array takes them over without a copy.
template <std::vector<float> (Clip::*Method)() const>
nb::ndarray<nb::numpy, float, nb::ndim<1>> flat_array(const Clip& clip) {
  using Numbers = std::vector<float>;
  auto numbers = std::make_unique<Numbers>(without_gil([&] { return (clip.*Method)(); }));
  const nb::capsule owner(numbers.get(), [](void* held) noexcept { delete static_cast<Numbers*>(held); });
  Numbers* owned = numbers.release();
  return {owned->data(), {owned->size()}, owner};
}

template <class Number>
std::vector<Number> numbers_of(const GivenArray<Number>& array) {
  return {array.data(), array.data() + array.size()};
}

template <class Number>
bool take_array(nb::handle given, TrackedData& data) {
  GivenArray<Number> array;
  if (!nb::try_cast(given, array, false)) return false;
  data.value = TrackedArray<Number>{{array.shape_ptr(), array.shape_ptr() + array.ndim()}, numbers_of(array)};
  return true;
}

/// `given` is what plain() of _footage.py returns, so its depth is limited.
TrackedData data_of(nb::handle given) {
  TrackedData data;
  if (nb::isinstance<nb::float_>(given)) {
    data.value = nb::cast<double>(given);
  } else if (nb::isinstance<nb::bool_>(given)) {
    data.value = nb::cast<bool>(given);
  } else if (nb::isinstance<nb::int_>(given)) {
    data.value = nb::cast<std::int64_t>(given);
  } else if (nb::isinstance<nb::bytes>(given)) {
    data.value = string_of(nb::borrow<nb::bytes>(given));
  } else if (nb::isinstance<nb::list>(given)) {
    auto& items = data.value.emplace<TrackedData::List>();
    for (const nb::handle item : nb::borrow<nb::list>(given)) items.push_back(data_of(item));
  } else if (nb::isinstance<nb::dict>(given)) {
    auto& members = data.value.emplace<TrackedData::Dictionary>();
    for (const auto [name, item] : nb::borrow<nb::dict>(given))
      members.push_back({string_of(nb::cast<nb::bytes>(name)), data_of(item)});
  } else if (!given.is_none() && !take_array<float>(given, data) && !take_array<double>(given, data) &&
             !take_array<std::int64_t>(given, data)) {
    throw nb::type_error("expected plain data");
  }
  return data;
}

void bind_footage(nb::module_& module) {
  nb::class_<HeldFootage>(module, "Footage")
      .def_static("of_file", [](const Path& file) { return HeldFootage{file}; })
      .def_static("of_data", [](nb::handle given) { return HeldFootage{data_of(given)}; })
      .def_static("of_points",
                  [](int joint_count, const GivenArray<float>& xyz, const nb::list& names,
                     const GivenArray<float>& confidence, const GivenArray<double>& times_s, double fps) {
                    TrackedPoints points{
                        joint_count, numbers_of(xyz), {}, numbers_of(confidence), numbers_of(times_s), fps};
                    for (const nb::handle name : names)
                      points.joint_names.push_back(string_of(nb::cast<nb::bytes>(name)));
                    return HeldFootage{std::move(points)};
                  });
}

nb::list bone_rows(const Clip& clip) {
  return list_of(clip.bones(), [](const ClipBone& bone) {
    return nb::make_tuple(str_of(bone.name), bone.parent, bone.offset_m, bone.tip_m);
  });
}

nb::list contact_rows(const Clip& clip) {
  return list_of(clip.contacts(), [](const ClipContact& contact) {
    return nb::make_tuple(str_of(contact.bone), contact.first_frame, contact.last_frame, contact.position_m,
                          contact.ground_m);
  });
}

nb::tuple comparison_row(const Clip& expected, const Clip& actual, double max_angle_deg,
                         double max_distance_mm) {
  const Comparison found =
      without_gil([&] { return compare(expected, actual, max_angle_deg, max_distance_mm); });
  const auto row = [](const Deviation& worst) {
    return nb::make_tuple(worst.value, str_of(worst.bone), worst.frame);
  };
  return nb::make_tuple(found.same, list_of(found.reasons, str_of), found.same_skeleton, row(found.angle_deg),
                        row(found.distance_mm));
}

void bind_clip(nb::module_& module) {
  nb::class_<Clip>(module, "Clip")
      .def("frame_count", &Clip::frame_count)
      .def("fps", &Clip::fps)
      .def("person", [](const Clip& clip) { return str_of(clip.person()); })
      .def("bones", bone_rows)
      .def("positions", flat_array<&Clip::positions>)
      .def("rotations", flat_array<&Clip::rotations>)
      .def("expression_names", [](const Clip& clip) { return list_of(clip.expression_names(), str_of); })
      .def("expressions", flat_array<&Clip::expressions>)
      .def("gaze", flat_array<&Clip::gaze>)
      .def("contacts", contact_rows)
      .def("remarks", [](const Clip& clip) { return rows_of(clip.remarks()); })
      .def("to_bytes",
           [](const Clip& clip) { return bytes_of(without_gil([&] { return clip.to_bytes(); })); })
      .def_static("from_bytes", [](const nb::bytes& bytes) { return Clip::from_bytes(string_of(bytes)); });
  module.def("compare", comparison_row);
}

std::vector<Footage> footage_of(const std::vector<const HeldFootage*>& held) {
  std::vector<Footage> views;
  views.reserve(held.size());
  for (const HeldFootage* view : held) views.push_back(view->footage);
  return views;
}

/// No method changes a pipeline. Each change gives a new one, so that a thread that runs the old one is safe.
void bind_pipeline(nb::module_& module) {
  using Views = std::vector<const HeldFootage*>;
  using Self = const Pipeline&;
  using Text = const nb::bytes&;
  nb::class_<Pipeline>(module, "Pipeline")
      .def_static("of_preset", [](Text name) { return Pipeline(string_of(name)); })
      .def("with_setting",
           [](Self self, Text key, Text value) -> Pipeline {
             return Pipeline(self).set(string_of(key), string_of(value));
           })
      .def("with_file", [](Self self, const Path& file) -> Pipeline { return Pipeline(self).load(file); })
      .def("with_json",
           [](Self self, Text text) -> Pipeline { return Pipeline(self).load_json(string_of(text)); })
      .def("with_threads", [](Self self, int count) -> Pipeline { return Pipeline(self).use_threads(count); })
      .def("json", [](Self self) { return str_of(self.json()); })
      .def(
          "run",
          [](Self self, const HeldFootage& held, const Views& views) {
            return self.run(held.footage, footage_of(views));
          },
          WithoutGil())
      .def(
          "run_everyone",
          [](Self self, const HeldFootage& held, const Views& views) {
            return self.run_everyone(held.footage, footage_of(views));
          },
          WithoutGil())
      .def("run_bytes",
           [](Self self, Text bytes, Text name) {
             const std::string_view contents(bytes.c_str(), bytes.size());
             return without_gil(
                 [&, own_name = string_of(name)] { return self.run_bytes(contents, own_name); });
           })
      .def("read", &Pipeline::read, WithoutGil())
      .def("write_scene",
           [](Self self, const std::vector<Clip>& clips, const Path& file) {
             return rows_of(without_gil([&] { return self.write_scene(clips, file); }));
           })
      .def("encode",
           [](Self self, const Clip& clip, Text format) {
             std::vector<Remark> remarks;
             const std::string bytes =
                 without_gil([&, name = string_of(format)] { return self.encode(clip, name, remarks); });
             return nb::make_tuple(bytes_of(bytes), rows_of(remarks));
           })
      .def("join", &Pipeline::join, WithoutGil())
      .def("edit", &Pipeline::edit, WithoutGil());
}

void bind_error(nb::module_& module) {
  const nb::object type = nb::steal(PyErr_NewExceptionWithDoc(
      "posebake.Error", "Bad usage, bad input or a failed write. The text is the command line's.", nullptr,
      nullptr));
  module.attr("Error") = type;
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* python_type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          PyErr_SetObject(static_cast<PyObject*>(python_type), str_of(error.what()).ptr());
        }
      },
      type.ptr());
}

}  // namespace
}  // namespace posebake

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_native, module) {
  module.def("library_version", [] { return posebake::str_of(posebake::library_version()); });
  posebake::bind_error(module);
  posebake::bind_footage(module);
  posebake::bind_clip(module);
  posebake::bind_pipeline(module);
}
