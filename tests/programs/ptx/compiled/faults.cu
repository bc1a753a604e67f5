// One kernel for each thing that `scan` says, and most with their cure beside them.
struct Weights {
  int count;
  float at[255];
};
__constant__ float gains[8][512];
__constant__ Weights fixed_weights;
__constant__ int order[4] = {2, 0, 3, 1};
__device__ float low[64], high[64];
__constant__ const float* choices[] = {low, high, low + 32};
__device__ const signed char levels[16] = {-9, -7, -4, -2, 0,  1,  3,  6,
                                           8,  11, 15, 20, 26, 33, 41, 50};

#define KERNEL extern "C" __global__ void
#define MINE out[blockIdx.x * blockDim.x + threadIdx.x]

__device__ __noinline__ float by_reference(const Weights& w, int k) { return w.at[k]; }
__device__ __noinline__ float by_value(Weights w, int k) { return w.at[k]; }  // line: passed
__device__ __noinline__ float first_two(const float* pair) { return pair[0] * pair[1]; }

KERNEL addressed(const Weights w, float* out, int k) {  // line: addressed
  MINE = by_reference(w, k);
}
KERNEL addressed_cured(const __grid_constant__ Weights w, float* out, int k) {
  MINE = by_reference(w, k);
}
KERNEL copied_anyway(const __grid_constant__ Weights w, const Weights* other, float* out, int k) {
  const Weights mine = w;
  MINE = by_reference(mine, k) + by_reference(k > 9 ? w : *other, k);
}
KERNEL passed(Weights w, float* out, int k) { MINE = by_value(w, k); }
KERNEL written(Weights w, float* out, int k) {
  w.at[k] = MINE;  // line: written
  MINE = w.at[w.count];
}
KERNEL symbol_copied(float* out, int k) {
  const Weights mine = fixed_weights;
  MINE = by_reference(mine, k);
}
KERNEL literals(float* out, int k) {
  const float digits[48] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};  // line: literals
  MINE = digits[k + threadIdx.x];
}
KERNEL scratch(float* out, int n) {
  float own[200];
  for (int k = 0; k < n; ++k) own[k] = out[k * n + threadIdx.x];
  MINE = own[n / 2];  // line: scratch
}
KERNEL unfolded(float* out, int n) {
  float own[100];
#pragma unroll
  for (int k = 0; k < 100; ++k) own[k] = out[k * n + threadIdx.x];
  MINE = own[order[0]] * own[order[3] + 50];
}
KERNEL promoted(float* out, int n) {
  float own[32];
  for (int k = 0; k < 32; ++k) own[k] = out[k * n + threadIdx.x];
  MINE = own[n];
}
KERNEL fixed_reads(float* out) {
  const float pair[] = {out[threadIdx.x], out[threadIdx.x + 9]};
  MINE = first_two(pair);
}
KERNEL sine(float* out) { MINE = sinf(MINE) + cos(static_cast<double>(MINE)); }

KERNEL by_lane(float* out) { MINE *= gains[0][threadIdx.x]; }
KERNEL by_half_warp(float* out) { MINE *= gains[threadIdx.x / 16][0]; }
KERNEL by_shifted_warp(float* out, int k) { MINE *= gains[(threadIdx.x + k) / 32][0]; }
KERNEL by_warp(float* out, int n) {
  for (int k = 0; k < n; ++k) MINE *= gains[threadIdx.x / 32][k];
}
KERNEL by_warp_size(float* out) { MINE *= gains[0][threadIdx.x / warpSize]; }
KERNEL by_warp_of_grid(float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] *= gains[0][i / 32];
}
KERNEL by_warp_of_rows(float* out) {
  MINE *= gains[0][(threadIdx.y * blockDim.x + threadIdx.x) >> 5];
}

KERNEL by_warp_in_strides(float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    out[i] *= gains[0][i & 480];
  }
}
KERNEL by_lane_in_strides(float* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] *= gains[0][i & 511];
}
KERNEL by_round(float* out, int n) {
#pragma unroll 1
  for (int i = threadIdx.x * 512; i < n; ++i) out[i] *= gains[0][i & 511];
}

KERNEL staged(float* out) {
  __shared__ float copy[512];
  for (unsigned k = threadIdx.x; k < 512; k += blockDim.x) copy[k] = gains[0][k];
  __syncthreads();
  MINE = copy[static_cast<int>(MINE)];
}
KERNEL looked_up_into_shared(float* out) {
  __shared__ float found[512];
  found[threadIdx.x] = gains[0][static_cast<int>(MINE)];
  __syncthreads();
  MINE = found[threadIdx.x + 1];
}

__device__ float horner(float x, int n, int mask) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum = sum * x + (&gains[0][0])[k & mask];
  return sum;
}
KERNEL counted(float* out, int n) { MINE = horner(MINE, n, -1); }
KERNEL masked(float* out, int n) { MINE = horner(MINE, n, 4095); }
KERNEL counted_unrolled(float* out, int n) {
  if (blockIdx.x * blockDim.x + threadIdx.x < n) MINE = horner(MINE, 8192, 4095);
}
KERNEL counted_by_lanes(float* out, int n) {
  const float x = MINE;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum = sum * x + (&gains[0][0])[(k * 5 + blockIdx.x) & 4095];
  MINE = sum;
}
KERNEL counted_cured(float* out, int n) {
  const float x = MINE;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum = sum * x + (&gains[0][0] + (threadIdx.x >= blockDim.x) * 16)[k];
  MINE = sum;
}
KERNEL listed(const int* __restrict__ list, float* out, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += (&gains[0][0])[list[k]];
  MINE *= sum;
}

KERNEL streamed(const float* __restrict__ in, float* out) { MINE = in[threadIdx.x]; }
KERNEL swept(const float* __restrict__ in, float* out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += in[i];
  MINE = sum;
}
KERNEL swept_once(const float* __restrict__ in, float* out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += in[blockIdx.x * n + i];
  MINE = sum;
}
KERNEL gathered(const float* __restrict__ in, float* out) { MINE = in[static_cast<int>(MINE)]; }
KERNEL codebook(float* out) { MINE = levels[static_cast<int>(MINE) & 15]; }
KERNEL behind_pointer(float* out, int k) { MINE = choices[k][threadIdx.x]; }
