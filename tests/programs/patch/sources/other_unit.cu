// Starts a kernel of traps.cu, where no copy that traps.cu declares can be named.
__global__ void in_other_unit(const float* w, float* out);

void launch_elsewhere(const float* w, float* out) { in_other_unit<<<1, 64>>>(w, out); }

#include "meanings.cuh"
__device__ float pick(const float* from) { return __ldg(from + threadIdx.x); }
__global__ void borrows(float* out) { *out = pick(lent) + kept[threadIdx.x]; }
