// The contents of a CUDA array, which a texture reads and no pointer reaches.
#pragma once

#include <algorithm>

#include "driver.hpp"

namespace readpath::capture {

/// The extent of a copy of the whole array; the caller names its two ends.
inline CUDA_MEMCPY3D whole_array(const CUDA_ARRAY3D_DESCRIPTOR& array) {
  const auto channel_bytes = [&]() -> std::size_t {
    switch (array.Format) {
      case CU_AD_FORMAT_UNSIGNED_INT8:
      case CU_AD_FORMAT_SIGNED_INT8:
        return 1;
      case CU_AD_FORMAT_UNSIGNED_INT16:
      case CU_AD_FORMAT_SIGNED_INT16:
      case CU_AD_FORMAT_HALF:
        return 2;
      case CU_AD_FORMAT_UNSIGNED_INT32:
      case CU_AD_FORMAT_SIGNED_INT32:
      case CU_AD_FORMAT_FLOAT:
        return 4;
      default:
        throw std::runtime_error("a texture has a compressed or packed format");
    }
  };
  CUDA_MEMCPY3D copy{};
  copy.WidthInBytes = array.Width * array.NumChannels * channel_bytes();
  copy.Height = std::max<std::size_t>(array.Height, 1);
  copy.Depth = std::max<std::size_t>(array.Depth, 1);
  copy.srcPitch = copy.dstPitch = copy.WidthInBytes;
  copy.srcHeight = copy.dstHeight = copy.Height;
  return copy;
}

inline std::size_t bytes_of(const CUDA_MEMCPY3D& copy) {
  return copy.WidthInBytes * copy.Height * copy.Depth;
}

}  // namespace readpath::capture
