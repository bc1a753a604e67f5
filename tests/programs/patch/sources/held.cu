// Tables behind pointers that are in memory.
struct Curves {
  const float* rows[2];
};
struct Model {
  int count;
  const float* lut;
  const unsigned char* codes;
  Curves curves;
  float* out;
};
__constant__ Model params;
__device__ const float* gains;

__device__ float first_gain(unsigned i) { return gains[i & 63]; }
__device__ float entry_of(const float* table, unsigned i) { return table[i & 63]; }

__global__ void by_argument(const Model* model, float* out) {
  if (threadIdx.x >= model->count) return;
  out[threadIdx.x] = model->lut[model->codes[threadIdx.x & 255] & 63];
}
__global__ void by_constant() { params.out[threadIdx.x] = params.lut[threadIdx.x * 7 & 63]; }
__global__ void by_symbol(float* out) { out[threadIdx.x] = gains[threadIdx.x * 7 & 63]; }
__global__ void handed_on(const Model* model, float* out) {
  out[threadIdx.x] = entry_of(model->lut, threadIdx.x * 7);
}

__global__ void in_helper(float* out) { out[threadIdx.x] = first_gain(threadIdx.x) + gains[1]; }
__global__ void in_rows(const Model* model, float* out) {
  out[threadIdx.x] = model->curves.rows[1][threadIdx.x & 63];
}
__global__ void may_be_null(const Model* model, float* out) {
  out[threadIdx.x] = model->lut ? model->lut[threadIdx.x & 63] : 0;
}
__global__ void steps_on(const Model* model, float* out) {
  const float first = model->lut[threadIdx.x & 63];
  model += blockIdx.x;
  out[threadIdx.x] = first + model->lut[threadIdx.x & 63];
}
__global__ void repoints(Model* model, float* out) {
  out[threadIdx.x] = model->lut[threadIdx.x & 63];
  model->lut = out;
}
template <bool kUsed>
__global__ void sometimes(const Model* model, float* out) {
  out[threadIdx.x] = kUsed ? model->lut[threadIdx.x & 63] : 0;
}
template __global__ void sometimes<true>(const Model*, float*);
template __global__ void sometimes<false>(const Model*, float*);
