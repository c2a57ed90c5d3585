// This declares the exception that posebake throws.
#pragma once

#include <stdexcept>

#ifndef _WIN32
#define POSEBAKE_API __attribute__((visibility("default")))
#elif defined(POSEBAKE_EXPORTS)
#define POSEBAKE_API __declspec(dllexport)
#else
#define POSEBAKE_API
#endif

namespace posebake {

/// An Error reports bad usage, bad input or a failed write. Its text is one line of UTF-8 that names the
/// file, the place in it and the cause. Any other exception means a bug or a lack of memory.
class POSEBAKE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace posebake
