// Each kind of table, with a kernel that reads it and nothing else.
#include <cstdint>

#define COLORS 64
constexpr int kRows = 16;

struct Body {
  float x, y, z, mass;
};
struct Filter {
  float weights[128];
  int length;
};
enum Shape : int { disc, box };
struct Curve {
  float points[64];
};

__constant__ Body bodies[COLORS];
__constant__ float heights[kRows][kRows];
__constant__ Filter filter;
__constant__ float3 normals[64];
__constant__ bool is_letter[256];
__constant__ Shape shapes[256];
__device__ __constant__ uint32_t rounds[256];
__constant__ float4 palette[COLORS];
__constant__ __align__(16) float taps[256];
__constant__ uint8_t squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
__constant__ short first[64], second[64], third[64];
__device__ float gains[256];
template <class T>
__constant__ T scales[256];

namespace image {
namespace {
struct Pixel {
  uint8_t red, green, blue;
};
__constant__ Pixel pixels[33];
}  // namespace
}  // namespace image

__device__ int prime(int i) {
  static const int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
  return primes[i & 7];
}

__global__ void of_struct(int i, float* out) {
  *out = bodies[i + threadIdx.x].x * bodies[i + threadIdx.x].mass;
}
__global__ void of_rows(int i, float* out) { *out = heights[i + 1][threadIdx.x]; }
__global__ void of_member(float* out) { *out = filter.weights[threadIdx.x]; }
__global__ void of_float3(float* out) {
  const float3 normal = normals[threadIdx.x];
  *out = normal.x + normal.y + normal.z;
}
__global__ void of_bool(int n, float* out) {
  if (threadIdx.x >= n) return;
  *out = is_letter[threadIdx.x];
}
__global__ void of_enum(float* out) { *out = shapes[threadIdx.x]; }
__global__ void of_narrowed(unsigned* out) { *out = rounds[threadIdx.x] >> 24; }
__global__ void of_float4(float* out) { *out = palette[threadIdx.x].y; }
__global__ void of_merged(float* out) {
  const int i = 4 * threadIdx.x;
  *out = taps[i] + taps[i + 1] * taps[i + 2] + taps[i + 3];
}
__global__ void of_unsized(int* out) { *out = squares[threadIdx.x % sizeof(squares)]; }
__global__ void of_second(int* out) { *out = second[threadIdx.x]; }
__global__ void of_neighbours(int* out) { *out = first[threadIdx.x] + third[threadIdx.x]; }
__global__ void of_device(float* out) { *out = gains[threadIdx.x]; }
__global__ void of_template(float* out) { *out = scales<float>[threadIdx.x]; }
__global__ void of_namespace(int* out) { *out = image::pixels[threadIdx.x].green; }
__global__ void of_static(int* out) { *out = prime(threadIdx.x); }
__global__ void of_local(int* out) {
  int steps[8] = {1, 3, 7, 15, 31, 63, 127, COLORS * 4};
  *out = steps[threadIdx.x & 7];
}
__global__ void of_argument(const Curve curve, float* out) { *out = curve.points[threadIdx.x]; }
__global__ void of_void(const void* bytes, float* out) {
  *out = ((const float*)bytes)[threadIdx.x];
}
__global__ void of_pointer(const float* levels, float* out) { *out = levels[threadIdx.x]; }
__global__ void of_restricted(const float* __restrict__ weights, float* out) {
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < COLORS; ++i) sum += weights[i] * threadIdx.x;
  *out = sum;
}

struct Job {
  int count;
  const float* costs;
};
__global__ void of_job(Job job, float* out) { *out = job.costs[threadIdx.x] * job.count; }

void launch(const Curve& curve, Job job, const float* table, float* out, cudaStream_t stream) {
  of_argument<<<1, 64>>>(curve, out);
  of_void<<<1, 64, 0, stream>>>(table, out);
  if (job.count > 0)
    of_pointer<<<1, 64, 0, stream>>>(table + 64, out);
  else
    of_pointer<<<1, 64>>>(table, out);
  for (int i = 0; i < 2; ++i) of_restricted<<<1, 64>>>(table, out);
  [&] { of_job<<<1, 64>>>(job, out); }();
  of_device<<<1, 64>>>(out);
  of_narrowed<<<1, 64>>>(nullptr);
}
