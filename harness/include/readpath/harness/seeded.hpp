// Data that is the same in every run and on every machine, and never zero.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include <readpath/loops/index_plan.hpp>

namespace readpath {

/// Elements of random bytes, none of them 0.
template <class T>
std::vector<T> seeded_bits(std::size_t count, std::uint32_t seed) {
  std::vector<T> values(count);
  auto* bytes = reinterpret_cast<unsigned char*>(values.data());
  const std::size_t size = count * sizeof(T);
  for (std::size_t at = 0; at < size; at += 4) {
    std::uint32_t word = scramble(scramble(seed) + static_cast<std::uint32_t>(at / 4));
    word |= ((word - 0x01010101U) & ~word & 0x80808080U) >> 7;
    if (size - at >= 4) {
      std::memcpy(bytes + at, &word, 4);
    } else {
      std::memcpy(bytes + at, &word, size - at);
    }
  }
  return values;
}

/// Floats of either sign, between 0.25 and 1 in magnitude.
inline std::vector<float> seeded_floats(std::size_t count, std::uint32_t seed) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t bits = scramble(scramble(seed) + static_cast<std::uint32_t>(i));
    const float magnitude = 0.25F + 0.75F * static_cast<float>(bits >> 8) * 0x1p-24F;
    values[i] = (bits & 1) != 0 ? magnitude : -magnitude;
  }
  return values;
}

}  // namespace readpath
