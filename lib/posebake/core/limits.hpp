// The most that an input may hold. Each is far above real use; past one, the input is refused.
#pragma once

#include <cstddef>

namespace posebake {

inline constexpr int kMaxFrames = 5'000'000;
inline constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20U;
inline constexpr std::size_t kMaxRecordBytes = std::size_t{64} << 20U;   ///< One frame of JSON.
inline constexpr std::size_t kMaxInflatedBytes = std::size_t{2} << 30U;  ///< Of an array in an .npz,
inline constexpr std::size_t kMaxInflation = 200;                        ///< and against its packed size.
inline constexpr int kMaxJsonDepth = 64;
inline constexpr int kMaxJsonMembers = 4096;    ///< Of an object, in a document that is read whole.
inline constexpr int kMaxBones = 4096;          ///< Of a rig, or joints of a body.
inline constexpr int kMaxVertices = 2'000'000;  ///< Of an avatar's mesh,
inline constexpr int kMaxTriangles = 4'000'000;
inline constexpr int kMaxTextureSide = 16384;  ///< and of each of its textures, in pixels.
inline constexpr std::size_t kMaxModelBytes = std::size_t{1}
                                              << 30U;  ///< A model with the files that it names.
inline constexpr int kMaxBodies = 4096;                ///< Ids in one recording.
inline constexpr int kMaxBodiesInFrame = 64;
inline constexpr int kMaxLateJoints = 64;              ///< Named joints that the first frame lacks.
inline constexpr std::size_t kMaxJointsPerGiven = 40;  ///< Named joints of a file, for each that a frame has.
inline constexpr std::size_t kMaxFbxItems = 20'000'000;  ///< Records and values.
inline constexpr std::size_t kMaxFbxElements =
    50'000'000;  ///< Of one array; all together may have four times that.
inline constexpr int kMaxThreads = 1024;
inline constexpr double kMinFps = 0.1;
inline constexpr double kMaxFps = 1000;
/// In a file's own unit. Squares of larger numbers would overflow a float on the way.
inline constexpr float kMaxCoordinate = 1e8F;

constexpr bool is_rate(double fps) { return fps >= kMinFps && fps <= kMaxFps; }

/// In pixels.
constexpr bool is_picture_size(double width, double height) {
  return width >= 16 && width <= 1e5 && height >= 16 && height <= 1e5;
}

/// The most frames that a file of sparse keys or timestamps may ask for: an hour, and more as it grows.
constexpr double justified_frames(double bytes) {
  return 120'000 + bytes / 4 < kMaxFrames ? 120'000 + bytes / 4 : kMaxFrames;
}

}  // namespace posebake
