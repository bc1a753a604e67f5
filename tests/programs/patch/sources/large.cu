// Tables that are large enough to be staged in pieces. Each kernel writes out all of its table.
#define ENTRIES 2304
#define TABLE(type, name, size) static __device__ type name[size];

struct Key {
  unsigned rounds[18], boxes[2048];
};
struct Point {
  float x, y, z;
};

__constant__ unsigned words[8192];
__constant__ Key key;
template <class T>
__constant__ T typed[2051];
__device__ unsigned char odd[8207];
__device__ float named[ENTRIES], other[ENTRIES];
__device__ double doubles[130];
TABLE(unsigned long long, grid, 1030)

__global__ void of_words(unsigned* out) {
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) out[i] = words[i];
}
__global__ void of_words_too(unsigned* out) { *out = words[threadIdx.x]; }
__global__ void of_key(unsigned* out) {
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) out[i] = key.boxes[i];
}
__global__ void of_odd(unsigned char* out) {
  for (int i = threadIdx.x; i < 8207; i += blockDim.x) out[i] = odd[i];
}
__global__ void of_named(float* out) {
  for (int i = threadIdx.x; i < ENTRIES; i += blockDim.x) out[i] = named[i];
}
__global__ void of_doubles(double* out) {
  for (int i = threadIdx.x; i < 130; i += blockDim.x) out[i] = doubles[i];
}
__global__ void of_grid(unsigned long long* out) {
  for (int i = threadIdx.x; i < 1030; i += blockDim.x) out[i] = grid[i];
}
__global__ void of_typed(float* out) {
  for (int i = threadIdx.x; i < 2051; i += blockDim.x) out[i] = typed<float>[i];
}
struct Span {
  short low, high;
} __device__ spans[2051];
__global__ void of_spans(short* out) {
  for (int i = threadIdx.x; i < 2051; i += blockDim.x) out[i] = spans[i].high;
}
__global__ void of_bytes(const unsigned char* bytes, unsigned char* out) {
  for (int i = threadIdx.x; i < 8207; i += blockDim.x) out[i] = bytes[i];
}
__global__ void of_points(const Point* points, float* out) {
  for (int i = threadIdx.x; i < 701; i += blockDim.x) out[i] = points[i].z;
}
__global__ void of_some(const float* __restrict__ taps, int n, float* out) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = taps[i];
}
template <int kScale>
__global__ void of_scaled(float* out) {
  for (int i = threadIdx.x; i < ENTRIES; i += blockDim.x) out[i] = kScale * other[i];
}
template __global__ void of_scaled<1>(float*);
template __global__ void of_scaled<2>(float*);
