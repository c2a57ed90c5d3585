// A binary FBX 7.4 under construction.
#pragma once

#include <map>

#include "posebake/formats/fbx/document.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/output.hpp"

namespace posebake {

/// A record's value, packed. The constructors are implicit, so that a record reads as it does in the file.
struct FbxField {
  FbxField(int value);
  FbxField(std::int64_t value);
  FbxField(double value);
  FbxField(std::string_view text, char type = 'S');
  FbxField(const char* text) : FbxField(std::string_view(text)) {}
  FbxField(const std::string& text) : FbxField(std::string_view(text)) {}
  FbxField(const std::vector<int>& values);
  FbxField(const std::vector<std::int64_t>& values);
  FbxField(const std::vector<float>& values);
  FbxField(const std::vector<double>& values);
  FbxField(const Affine& matrix);

  static FbxField flag(bool value);

  std::string bytes;
};

struct FbxDraft {
  std::string name;
  std::vector<FbxField> fields;
  std::vector<FbxDraft> children;
};

/// One entry of a Properties70 record.
FbxDraft fbx_property(const char* name, const char* type, const char* label, const char* flags,
                      std::vector<FbxField> values);

class FbxBuilder {
 public:
  /// `kind` is the record's name, and `label` what its name is tagged with. Returns its id.
  std::int64_t add(const char* kind, std::string_view name, const char* label, const char* subtype,
                   std::vector<FbxDraft> content);
  /// A parent of 0 is the scene.
  void connect(std::int64_t child, std::int64_t parent, const char* property = nullptr);

  /// Y is up and the unit is the centimetre. `end` is the take's last tick.
  void write(Sink& out, const std::string& take, double fps, std::int64_t end);

 private:
  std::vector<FbxDraft> objects_;
  std::vector<FbxDraft> connections_;
};

}  // namespace posebake
