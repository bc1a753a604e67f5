// Entries that are more than values, and pointers that have more than one name.
__device__ float table[8];
__device__ constexpr int sizes[8] = {1, 2, 3, 4, 5, 6, 7, 9};
typedef const float Fixed;
__constant__ Fixed fixed[8] = {1, 2, 3, 4, 5, 6, 7, 9};

__device__ const float& larger(const float& a, const float& b) { return a < b ? b : a; }
__device__ float next(const float& entry) { return (&entry)[1]; }
struct View {
  const float& entry;
  __device__ View(const float& given) : entry(given) {}
};

__global__ void takes_values(float* out) {
  const float& first = table[threadIdx.x & 7];
  *out = larger(first, table[threadIdx.y & 7]);
}
__global__ void keeps_result(float* out) {
  const float& most = larger(table[threadIdx.x & 7], table[threadIdx.y & 7]);
  *out = most;
}
__global__ void reads_neighbour(float* out) { *out = next(table[threadIdx.x & 3]); }
__global__ void returns_reference(float* out) {
  const auto at = [&](int i) -> const float& { return table[i & 7]; };
  *out = at(threadIdx.x);
}
__global__ void keeps_member(float* out) {
  const auto view = View(table[threadIdx.x & 7]);
  *out = view.entry;
}
__global__ void binds_parameter(float* out) {
  const auto twice = [](auto& entry) { return entry * 2; };
  *out = twice(table[threadIdx.x & 7]);
}
__global__ void binds_choice(float* out) {
  auto& entry = *out > 0 ? table[threadIdx.x & 7] : table[1];
  *out = entry;
}

__global__ void needs_constants(int* out) {
  const int count = sizes[2];
  int parts[count] = {};
  switch (*out) {
    case sizes[1]:
      if constexpr (sizes[0] == 1) *out = sizes[threadIdx.x & 7] + parts[0];
  }
}
__global__ void of_fixed(float* out) { *out = fixed[threadIdx.x & 7]; }

enum class Code : int {};
template <class Entry>
__global__ void of_any(const Entry* __restrict__ entries, Entry* out) {
  *out = entries[threadIdx.x & 3];
}
template __global__ void of_any<float>(const float*, float*);
template __global__ void of_any<Code>(const Code*, Code*);

struct Job {
  const float* lut;
  __device__ void advance() { lut += 4; }
  __device__ int place_of(const float* entry) const { return entry - lut; }
  __device__ float first() const { return lut[0]; }
};
__global__ void advances(Job job, float* out) {
  if (*out > 0) job.advance();
  *out = job.lut[threadIdx.x & 1];
}
__global__ void measures(const Job* job, float* out) {
  const float* entry = &job->lut[threadIdx.x & 63];
  *out = *entry + job->place_of(entry);
}
__global__ void only_reads(const Job* job, float* out) {
  *out = job->lut[threadIdx.x & 63] + job->first();
}

__device__ const float* gains;
#define PLACE_OF(entry) (entry - gains)
__device__ int place_of(const float* entry) { return PLACE_OF(entry); }
__global__ void measures_by_macro(float* out) {
  const float* entry = &gains[threadIdx.x & 63];
  *out = *entry + place_of(entry);
}

#define OUTPUT float
#include "repeated.cuh"
#undef OUTPUT
#define OUTPUT double
#include "repeated.cuh"
