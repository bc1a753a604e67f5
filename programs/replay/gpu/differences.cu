#include <algorithm>
#include <cmath>
#include <cstring>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <readpath/cuda/buffer.hpp>

#include "differences.hpp"
#include "programs/ptx/survey/layout.hpp"

namespace readpath::programs {
namespace {

constexpr unsigned kBlock = 256;

struct Totals {
  unsigned long long bytes, sums, largest_bits, has_sums;
};

// Of one byte.
struct Marks {
  std::uint64_t word, byte;
};

// A block takes a stretch.
template <class Visit>
__device__ void for_each_byte(const Copies& piece, Visit visit) {
  const std::uint64_t begin = blockIdx.x * kStretchBytes;
  const std::uint64_t end = min(begin + kStretchBytes, piece.bytes);
  const auto* words = reinterpret_cast<const std::uint64_t*>(piece.touched);
  for (std::uint64_t i = begin + threadIdx.x; i < end; i += kBlock) {
    const std::uint64_t byte = piece.at + i;
    const Marks touch{words[byte / ptx::kBytesPerTouchWord], byte % ptx::kBytesPerTouchWord};
    visit(reinterpret_cast<std::uint8_t*>(piece.first + i),
          reinterpret_cast<const std::uint8_t*>(piece.second + i), touch);
  }
}

__device__ bool is(Marks touch, ptx::Touch kind) {
  return (touch.word >> (kind + (kind < ptx::kFloatSum ? touch.byte : touch.byte / 2)) & 1) != 0;
}

__device__ double widened(double value) { return value; }
__device__ double widened(float value) { return value; }
__device__ double widened(__half value) { return __half2float(value); }
__device__ double widened(__nv_bfloat16 value) { return __bfloat162float(value); }

template <class Real>
__device__ void compare_sums(const std::uint8_t* first, const std::uint8_t* second, Totals& mine) {
  if (reinterpret_cast<std::uintptr_t>(first) % sizeof(Real) != 0) return;
  mine.has_sums = 1;
  const double a = widened(*reinterpret_cast<const Real*>(first));
  const double b = widened(*reinterpret_cast<const Real*>(second));
  if (a == b || (isnan(a) && isnan(b))) return;
  ++mine.sums;
  const double apart = isnan(a - b) ? INFINITY : fabs(a - b);
  // Positive doubles are in the order of their bits.
  mine.largest_bits =
      max(mine.largest_bits, static_cast<unsigned long long>(__double_as_longlong(apart)));
}

__global__ void compare_piece(Copies piece, Totals* totals) {
  Totals mine{};
  for_each_byte(piece, [&](std::uint8_t* first, const std::uint8_t* second, Marks touch) {
    if (is(touch, ptx::kFloatSum)) {
      compare_sums<float>(first, second, mine);
    } else if (is(touch, ptx::kDoubleSum)) {
      compare_sums<double>(first, second, mine);
    } else if (is(touch, ptx::kHalfSum)) {
      compare_sums<__half>(first, second, mine);
    } else if (is(touch, ptx::kBfloatSum)) {
      compare_sums<__nv_bfloat16>(first, second, mine);
    } else if (*first != *second) {
      ++mine.bytes;
    }
  });
  if (mine.bytes != 0) atomicAdd(&totals->bytes, mine.bytes);
  if (mine.has_sums != 0) totals->has_sums = 1;
  if (mine.sums == 0) return;
  atomicAdd(&totals->sums, mine.sums);
  atomicMax(&totals->largest_bits, mine.largest_bits);
}

__global__ void find_uses(Copies piece, std::uint32_t* uses) {
  std::uint32_t mine = 0;
  for_each_byte(piece, [&](std::uint8_t* before, const std::uint8_t* after, Marks touch) {
    const bool seen = is(touch, ptx::kWritten);
    if (!seen && *before == *after) return;
    mine |= kIsWritten | (!seen || is(touch, ptx::kRead) ? kFeedsBack : 0);
  });
  if (mine != 0) atomicOr(&uses[blockIdx.x], mine);
}

__global__ void spoil(Copies piece) {
  for_each_byte(piece, [](std::uint8_t* before, const std::uint8_t* after, Marks touch) {
    if (is(touch, ptx::kWritten) && !is(touch, ptx::kRead)) *before = ~*after;
  });
}

unsigned stretches_of(const Copies& piece) {
  return std::max<std::uint64_t>((piece.bytes + kStretchBytes - 1) / kStretchBytes, 1);
}

}  // namespace

std::vector<Difference> compare(const std::vector<Copies>& pieces) {
  const DeviceBuffer<Totals> totals(std::vector<Totals>(pieces.size() + 1));  // never empty
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    compare_piece<<<stretches_of(pieces[i]), kBlock>>>(pieces[i], totals.data() + i);
  }
  READPATH_CUDA(cudaGetLastError());
  std::vector<Difference> differences;
  for (const Totals& found : totals.download()) {
    differences.push_back({found.bytes, found.sums, 0, found.has_sums != 0});
    std::memcpy(&differences.back().largest, &found.largest_bits, sizeof(double));
  }
  differences.pop_back();
  return differences;
}

std::vector<std::uint32_t> uses_of(const Copies& before_and_after) {
  const unsigned stretches = stretches_of(before_and_after);
  const DeviceBuffer<std::uint32_t> uses{std::vector<std::uint32_t>(stretches)};
  find_uses<<<stretches, kBlock>>>(before_and_after, uses.data());
  READPATH_CUDA(cudaGetLastError());
  return uses.download();
}

void spoil_outputs(const Copies& before_and_after) {
  spoil<<<stretches_of(before_and_after), kBlock>>>(before_and_after);
  READPATH_CUDA(cudaGetLastError());
}

}  // namespace readpath::programs
