#include "posebake/formats/fbx/builder.hpp"

#include <zlib.h>

#include "posebake/core/built_in.hpp"
#include "posebake/core/grid.hpp"

namespace posebake {
namespace {

constexpr int kVersion = 7400;
constexpr std::int64_t kFirstId = 1'000'000;
constexpr std::size_t kEmptyRecordBytes = 13;
/// A shorter array is not worth deflating.
constexpr std::size_t kLeastDeflated = 128;
/// Autodesk's library checks that the file's id and its footer follow from its time of creation. These three
/// belong together.
constexpr std::string_view kCreationTime = "1970-01-01 10:00:00:000";
constexpr std::string_view kFileId = "\x28\xB3\x2A\xEB\xB6\x24\xCC\xC2\xBF\xC8\xB0\x2A\xA9\x2B\xFC\xF1";
constexpr std::string_view kFooterId = "\xFA\xBC\xAB\x09\xD0\xC8\xD4\x66\xB1\x76\xFB\x83\x1C\xF7\x26\x7E";
constexpr std::string_view kLastBytes = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";

template <class Number>
std::string packed(char type, Number value) {
  ByteWriter out{std::string(1, type)};
  out.put(value);
  return out.bytes;
}

template <class Number>
std::string packed_array(char type, const std::vector<Number>& values) {
  std::string raw(values.size() * sizeof(Number), '\0');
  if (!values.empty()) std::memcpy(raw.data(), values.data(), raw.size());
  const bool deflates = raw.size() >= kLeastDeflated;
  if (deflates) {
    uLongf size = compressBound(static_cast<uLong>(raw.size()));
    std::string small(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(small.data()), &size, reinterpret_cast<const Bytef*>(raw.data()),
                  static_cast<uLong>(raw.size()), Z_BEST_SPEED) != Z_OK)
      throw std::bad_alloc();
    raw = small.substr(0, size);
  }
  ByteWriter out{std::string(1, type)};
  for (const int word : {size_of(values), deflates ? 1 : 0, size_of(raw)}) out.put(word);
  return out.bytes + raw;
}

void put_record(const FbxDraft& record, ByteWriter& out) {
  const std::size_t start = out.bytes.size();
  std::size_t length = 0;
  for (const FbxField& field : record.fields) length += field.bytes.size();
  for (const std::size_t word : {std::size_t{0}, record.fields.size(), length})
    out.put(static_cast<std::uint32_t>(word));
  out.put(static_cast<std::uint8_t>(record.name.size()));
  out.bytes += record.name;
  for (const FbxField& field : record.fields) out.bytes += field.bytes;
  for (const FbxDraft& child : record.children) put_record(child, out);
  // Autodesk's library passes over a layer that does not end as a parent does.
  if (!record.children.empty() || record.fields.empty() || record.name == "AnimationLayer")
    out.put_padded("", kEmptyRecordBytes);
  if (out.bytes.size() > 0xFFFFFFFFU)
    fail("the motion is too long for an FBX, which ends at 4 GiB; split it with --frames");
  const auto end = static_cast<std::uint32_t>(out.bytes.size());
  std::memcpy(&out.bytes[start], &end, sizeof end);
}

FbxDraft header(const std::string& creator) {
  return {"FBXHeaderExtension",
          {},
          {{"FBXHeaderVersion", {1003}},
           {"FBXVersion", {kVersion}},
           {"EncryptionType", {0}},
           {"CreationTimeStamp",
            {},
            {{"Version", {1000}},
             {"Year", {1970}},
             {"Month", {1}},
             {"Day", {1}},
             {"Hour", {10}},
             {"Minute", {0}},
             {"Second", {0}},
             {"Millisecond", {0}}}},
           {"Creator", {creator}}}};
}

FbxDraft global_settings(double fps, std::int64_t end) {
  const auto known =
      std::ranges::find_if(kFbxRates, [&](double rate) { return std::abs(rate - fps) < 1e-6; });
  std::vector<FbxDraft> properties;
  for (const auto& [name, value] : {std::pair{"UpAxis", 1},
                                    {"UpAxisSign", 1},
                                    {"FrontAxis", 2},
                                    {"FrontAxisSign", 1},
                                    {"CoordAxis", 0},
                                    {"CoordAxisSign", 1},
                                    {"OriginalUpAxis", 1},
                                    {"OriginalUpAxisSign", 1}})
    properties.push_back(fbx_property(name, "int", "Integer", "", {value}));
  for (const auto& [name, value] :
       {std::pair{"UnitScaleFactor", 1.0}, {"OriginalUnitScaleFactor", 1.0}, {"CustomFrameRate", fps}})
    properties.push_back(fbx_property(name, "double", "Number", "", {value}));
  properties.push_back(fbx_property(
      "TimeMode", "enum", "", "",
      {known == kFbxRates.end() ? kFbxCustomRate : static_cast<int>(known - kFbxRates.begin())}));
  properties.push_back(fbx_property("TimeSpanStart", "KTime", "Time", "", {std::int64_t{0}}));
  properties.push_back(fbx_property("TimeSpanStop", "KTime", "Time", "", {end}));
  return {"GlobalSettings", {}, {{"Version", {1000}}, {"Properties70", {}, std::move(properties)}}};
}

FbxDraft definitions(const std::vector<FbxDraft>& objects) {
  std::map<std::string, int> counts{{"GlobalSettings", 1}};
  for (const FbxDraft& object : objects) ++counts[object.name];
  FbxDraft result{"Definitions", {}, {{"Version", {100}}, {"Count", {size_of(objects) + 1}}}};
  for (const auto& [kind, count] : counts)
    result.children.push_back({"ObjectType", {kind}, {{"Count", {count}}}});
  return result;
}

}  // namespace

FbxField::FbxField(int value) : bytes(packed('I', value)) {}
FbxField::FbxField(std::int64_t value) : bytes(packed('L', value)) {}
FbxField::FbxField(double value) : bytes(packed('D', value)) {}
FbxField::FbxField(std::string_view text, char type) : bytes(packed(type, size_of(text)).append(text)) {}
FbxField::FbxField(const std::vector<int>& values) : bytes(packed_array('i', values)) {}
FbxField::FbxField(const std::vector<std::int64_t>& values) : bytes(packed_array('l', values)) {}
FbxField::FbxField(const std::vector<float>& values) : bytes(packed_array('f', values)) {}
FbxField::FbxField(const std::vector<double>& values) : bytes(packed_array('d', values)) {}
FbxField::FbxField(const Affine& matrix) : FbxField(std::vector(matrix.data(), matrix.data() + 16)) {}

FbxField FbxField::flag(bool value) {
  FbxField field(0);
  field.bytes = packed('C', static_cast<std::uint8_t>(value));
  return field;
}

FbxDraft fbx_property(const char* name, const char* type, const char* label, const char* flags,
                      std::vector<FbxField> values) {
  values.insert(values.begin(), {name, type, label, flags});
  return {"P", std::move(values)};
}

std::int64_t FbxBuilder::add(const char* kind, std::string_view name, const char* label, const char* subtype,
                             std::vector<FbxDraft> content) {
  const std::int64_t id = kFirstId + size_of(objects_);
  objects_.push_back(
      {kind, {id, std::string(name).append("\0\1", 2).append(label), subtype}, std::move(content)});
  return id;
}

void FbxBuilder::connect(std::int64_t child, std::int64_t parent, const char* property) {
  connections_.push_back({"C", {property == nullptr ? "OO" : "OP", child, parent}});
  if (property != nullptr) connections_.back().fields.emplace_back(property);
}

void FbxBuilder::write(Sink& out, const std::string& take, double fps, std::int64_t end) {
  const std::string creator = fmt::format("posebake {}", version());
  const std::vector<FbxField> span{std::int64_t{0}, end};
  const FbxDraft scene{
      "Document",
      {kFirstId - 1, "Scene", "Scene"},
      {{"Properties70", {}, {fbx_property("ActiveAnimStackName", "KString", "", "", {take})}},
       {"RootNode", {std::int64_t{0}}}}};
  ByteWriter file{std::string(kFbxMagic)};
  file.put(kVersion);
  for (const FbxDraft& record :
       {header(creator), FbxDraft{"FileId", {FbxField(kFileId, 'R')}},
        FbxDraft{"CreationTime", {kCreationTime}}, FbxDraft{"Creator", {creator}}, global_settings(fps, end),
        FbxDraft{"Documents", {}, {{"Count", {1}}, scene}}, FbxDraft{"References"}, definitions(objects_)})
    put_record(record, file);
  put_record({"Objects", {}, std::move(objects_)}, file);
  put_record({"Connections", {}, std::move(connections_)}, file);
  put_record(
      {"Takes",
       {},
       {{"Current", {take}},
        {"Take", {take}, {{"FileName", {take + ".tak"}}, {"LocalTime", span}, {"ReferenceTime", span}}}}},
      file);
  file.put_padded("", kEmptyRecordBytes);
  file.put_padded(kFooterId, kFooterId.size() + 4);
  file.put_padded("", 16 - file.bytes.size() % 16);
  file.put(kVersion);
  file.put_padded("", 120);
  out.write(file.bytes.append(kLastBytes));
}

}  // namespace posebake
