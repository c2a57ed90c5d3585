#include "posebake/formats/fbx/record.hpp"

#include <zlib.h>

#include <charconv>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"

namespace posebake {
namespace {

constexpr std::uint32_t kOldestVersion = 7100;
constexpr std::uint32_t kFirstWideVersion = 7500;
/// Deflate packs no better.
constexpr std::size_t kMostDeflation = 1032;

/// 0 for a type that is no number. An array's type is its element's in small letters.
std::size_t size_of_type(char type) {
  switch (type) {
    case 'C':
    case 'B':
    case 'b':
    case 'c':
      return 1;
    case 'Y':
      return 2;
    case 'I':
    case 'F':
    case 'i':
    case 'f':
      return 4;
    case 'L':
    case 'D':
    case 'l':
    case 'd':
      return 8;
    default:
      return 0;
  }
}

double read_number(char type, ByteReader& in) {
  switch (type) {
    case 'Y':
      return in.get<std::int16_t>();
    case 'I':
    case 'i':
      return in.get<std::int32_t>();
    case 'L':
    case 'l':
      return static_cast<double>(in.get<std::int64_t>());
    case 'F':
    case 'f':
      return in.get<float>();
    case 'D':
    case 'd':
      return in.get<double>();
    default:
      return in.get<std::uint8_t>();
  }
}

std::vector<double> listed_numbers(const FbxValue& value) {
  std::vector<double> all(value.count);
  std::string_view rest = value.bytes;
  for (double& element : all) {
    const std::string_view word = rest.substr(0, rest.find(','));
    const std::optional<double> number = parse_number(trimmed(word));
    if (!number) fail("is damaged: an array has {} for a number", quote(trimmed(word)));
    element = value.type == FbxValue::kListOfBits && std::abs(*number) < 1e10
                  ? std::bit_cast<float>(static_cast<std::uint32_t>(std::llround(*number)))
                  : *number;
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return all;
}

class RecordParser {
 public:
  explicit RecordParser(std::string_view bytes) : in_(bytes) {
    in_.skip(kFbxMagic.size());
    version_ = in_.get<std::uint32_t>();
    check_fbx_version(version_);
  }

  /// Reads records until an empty one, or until `end`.
  void read_children(FbxRecord& parent, std::size_t end, int depth) {
    if (depth > kMaxJsonDepth)
      fail("byte {}: records are nested deeper than the limit of {}", in_.place(), kMaxJsonDepth);
    while (in_.place() < end) {
      const std::size_t start = in_.place();
      const std::size_t own_end = offset();
      const std::size_t count = offset();
      offset();
      const std::string_view name = in_.take(in_.get<std::uint8_t>());
      if (own_end == 0) return;
      if (own_end > end || count > in_.left())
        fail("is truncated or damaged: the record at byte {} ends outside what holds it", start);
      items_ += count + 1;
      if (items_ > kMaxFbxItems) fail("has more records and values than the limit of {}", kMaxFbxItems);
      FbxRecord& record = parent.children.emplace_back(FbxRecord{name});
      while (record.values.size() < count) record.values.push_back(value());
      read_children(record, own_end, depth + 1);
      if (in_.place() > own_end) fail("is damaged: the record at byte {} is longer than it says", start);
      in_.skip(own_end - in_.place());
    }
  }

 private:
  std::size_t offset() {
    return version_ >= kFirstWideVersion ? in_.get<std::uint64_t>() : in_.get<std::uint32_t>();
  }

  FbxValue value() {
    FbxValue value{in_.get<char>()};
    if (value.type == 'S' || value.type == 'R') {
      value.bytes = in_.take(in_.get<std::uint32_t>());
    } else if (size_of_type(value.type) == 0) {
      fail("is damaged: byte {} is no type of value", in_.place() - 1);
    } else if (value.type < 'a') {
      value.bytes = in_.take(size_of_type(value.type));
    } else {
      value.count = in_.get<std::uint32_t>();
      value.is_deflated = in_.get<std::uint32_t>() == 1;
      value.bytes = in_.take(in_.get<std::uint32_t>());
      check_fbx_elements(value.count, elements_);
      if (value.count * size_of_type(value.type) >
          value.bytes.size() * (value.is_deflated ? kMostDeflation : 1))
        fail("is damaged: the array before byte {} is shorter than it says", in_.place());
    }
    return value;
  }

  ByteReader in_;
  std::uint32_t version_ = 0;
  std::size_t items_ = 0;
  std::size_t elements_ = 0;
};

}  // namespace

void check_fbx_version(std::int64_t version) {
  if (version < kOldestVersion)
    fail("is an FBX of version {}; export it again as FBX 2011 or later", version);
}

void check_fbx_elements(std::size_t count, std::size_t& total) {
  total += count;
  if (count > kMaxFbxElements || total > 4 * kMaxFbxElements)
    fail("its arrays have more elements than the limit of {}", kMaxFbxElements);
}

std::int64_t FbxValue::whole() const {
  // An id may have more digits than a double keeps.
  if (std::int64_t id = 0;
      type == kWord &&
      std::from_chars(std::to_address(bytes.begin()), std::to_address(bytes.end()), id).ec == std::errc())
    return id;
  return type == 'L' ? ByteReader(bytes).get<std::int64_t>() : nearest_int(number());
}

double FbxValue::number() const {
  if (type == kWord) return parse_number(bytes).value_or(0);
  ByteReader in(bytes);
  return size_of_type(type) > 0 && type < 'a' ? read_number(type, in) : 0;
}

std::vector<double> FbxValue::numbers() const {
  if (type == kList || type == kListOfBits) return listed_numbers(*this);
  std::string inflated(is_deflated ? count * size_of_type(type) : 0, '\0');
  auto size = static_cast<uLongf>(inflated.size());
  if (size > 0 &&
      (uncompress(reinterpret_cast<Bytef*>(inflated.data()), &size,
                  reinterpret_cast<const Bytef*>(bytes.data()), static_cast<uLong>(bytes.size())) != Z_OK ||
       size != inflated.size()))
    fail("is damaged: an array does not inflate");
  ByteReader in(is_deflated ? std::string_view(inflated) : bytes);
  std::vector<double> all(count);
  for (double& element : all) element = read_number(type, in);
  return all;
}

const FbxValue& FbxRecord::value(std::size_t index) const {
  static const FbxValue none;
  return index < values.size() ? values[index] : none;
}

const FbxRecord& FbxRecord::child(std::string_view wanted) const {
  static const FbxRecord none;
  const auto found = std::ranges::find(children, wanted, &FbxRecord::name);
  return found == children.end() ? none : *found;
}

FbxRecord parse_fbx(std::string_view bytes) {
  if (!bytes.starts_with(kFbxMagic.substr(0, 18))) return parse_text_fbx(bytes);
  FbxRecord root;
  RecordParser(bytes).read_children(root, bytes.size(), 0);
  return root;
}

}  // namespace posebake
