// Code whose meaning an edit could change, and still compile.
#include <vector>

#include "meanings.cuh"

#define LENGTH(a) (sizeof(a) / sizeof((a)[0]))
#define WRAPPED(a, i) a[(i) % LENGTH(a)]
using word = unsigned;
__device__ word box[1024];

__device__ word measured(word x) {
  static_assert(LENGTH(box) == 1024, "it is still an array");
  return box[x % LENGTH(box)];
}
__device__ word wrapped(word x) { return WRAPPED(box, x); }
__device__ word deduced(word x) {
  const auto length_of = [](const auto& array) { return LENGTH(array); };
  return box[x % length_of(box)];
}
__global__ void measures(word* out) { *out = measured(threadIdx.x); }
__global__ void deduces(word* out) {
  const auto length_of = [](const auto& array) {
    static_assert(sizeof(array) == 4096, "it is still an array");
    return LENGTH(array);
  };
  *out = box[threadIdx.x % length_of(box)];
}
__global__ void wraps_in_helper(word* out) { *out = wrapped(threadIdx.x); }
__global__ void deduces_in_helper(word* out) { *out = deduced(threadIdx.x); }

__device__ word sorted[1024];
struct Cursor {
  const word* at;
  __device__ word place() const { return at - sorted; }
};
__global__ void keeps_cursor(word* out) {
  const Cursor cursor{sorted + threadIdx.x};
  *out = *cursor.at + cursor.place();
}
__global__ void subtracts(word* out) {
  const word* at = &sorted[threadIdx.x];
  *out = *at + (at - sorted);
}

#define ENTRY(i) sorted[i]
__device__ word distance(const word* at) { return at - &ENTRY(0); }
__global__ void points_by_macro(word* out) {
  const word* at = &ENTRY(threadIdx.x);
  *out = *at + distance(at);
}

__device__ word masked(word x, word mask = 1023) { return box[x & mask]; }
__global__ void omits(word* out) { *out = masked(threadIdx.x) + masked(threadIdx.y, 7); }
#define TABLE(type, name, count) __device__ type name[count];
TABLE(double, pairs, 64)
__device__ word low_of(word x) {
  const uint2 pair = ((const uint2*)pairs)[x];
  return pair.x;
}
__device__ word high_of(word x) { return *((const word*)(pairs + x) + 1); }
__device__ word (*unseen)(word) = high_of;
__global__ void reads_cast(word* out) { *out = low_of(threadIdx.x); }
struct Point {
  float x, y;
  constexpr Point(float both = 1) : x(both), y(both) {}
};
__constant__ Point points[64] = {2, 3};
__global__ void reads_points(float* out) { *out = points[threadIdx.x].y; }
struct Substitute {
  __device__ word operator()(word x) const { return box[x]; }
};
template <class F>
__global__ void applies(F function, word* out) {
  *out = function(threadIdx.x);
}
namespace outer {
inline namespace inner {
__device__ word ranks[1024];
struct Ranker {
  __device__ word placed(word x) const;
};
__device__ word Ranker::placed(word x) const { return ranks[x]; }
}  // namespace inner
}  // namespace outer
__global__ void asks_member(outer::Ranker ranker, word* out) { *out = ranker.placed(threadIdx.x); }

__global__ void reads_header(float* out) { *out = lent[threadIdx.x] + kept[threadIdx.x]; }
__device__ float looked_up[64];
__global__ void reads_looked_up(float* out) { *out = looked_up[threadIdx.x]; }
template <class T>
void address_of(T& symbol, void** address) {
  cudaGetSymbolAddress(address, symbol);
}

__global__ void stops_short(const float* taps, int count, float* out) {
  for (int i = 0; i < 64; ++i) {
    if (i < count) out[i] = taps[i];
  }
}
__global__ void leaves_early(const float* taps, float* out) {
  for (int i = 0; i < 64; ++i) {
    out[i] = taps[i];
    if (out[i] == 0) break;
  }
}
__global__ void by_mode(const float* taps, bool is_long, float* out) {
  for (int i = 0; i < 16; ++i) out[i] = taps[i];
  if (!is_long) return;
  for (int i = 0; i < 64; ++i) out[i] += taps[i];
}

__global__ void from_ring(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void in_next_stream(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void from_subscript(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void from_getter(const float* w, float* out) { *out = w[threadIdx.x]; }
struct Ring {
  const float* slots[2];
  int at;
  const float* get() { return slots[at++ % 2]; }
  const float* operator[](int i) { return slots[at += i]; }
  const float* first() const { return slots[0]; }
};
cudaStream_t next_stream();

__constant__ float gains[64];
__global__ void reads_gains(float* out) { *out = gains[threadIdx.x]; }
struct Curve {
  float points[64];
};
__constant__ Curve curve;
__global__ void reads_curve(float* out) { *out = curve.points[threadIdx.x]; }
__global__ void takes_curve(Curve given, float* out) { *out = given.points[threadIdx.x]; }
template <class T>
void upload(const T& symbol, const T& from) {
  cudaMemcpyToSymbol(symbol, &from, sizeof(T));
}
void launch_curve(const Curve& each, float* out) {
  upload(curve, each);
  takes_curve<<<1, 64>>>(each, out);
}

#define CHECK(call) (void)(call)
#define UPLOAD(symbol, from) CHECK(cudaMemcpyToSymbol(symbol, from, sizeof(symbol)))

cudaError_t launch(Ring ring, const std::vector<float>& host, float* out, word* words) {
  applies<<<1, 64>>>(Substitute{}, words);
  address_of(looked_up, nullptr);
  from_ring<<<1, 64>>>(ring.get(), out);
  in_next_stream<<<1, 64, 0, next_stream()>>>(out, out);
  from_subscript<<<1, 64>>>(ring[1], out);
  from_getter<<<dim3(host.size()), 64>>>(ring.first(), out);
  UPLOAD(gains, host.data());
  if (cudaMemcpyToSymbol(gains, out, 4) != cudaSuccess) return cudaErrorUnknown;
  return cudaMemcpyToSymbol(gains, out, 8);
}
