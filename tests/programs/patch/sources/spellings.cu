// Code that is not what it looks like, or that a new name or type would change.
#define CELL(row, column) 8 * (row) + (column)
#define SAME(index) index
#define WHOLE(row, column) (8 * (row) + (column))
#define next threadIdx.x + 1
__device__ float grid[64];
__global__ void indexes(float* out) {
  *out = grid[CELL(threadIdx.x, 1)] + grid[SAME(threadIdx.y + 2)] + grid[next];
  *out += grid[WHOLE(threadIdx.z, 3)];
}

struct Cell {
  int count;
  float value;
  __device__ Cell(int i) : count(sizeof(grid) / sizeof(grid[0])) { value = grid[i % count]; }
};
struct Pair {
  float first, second;
  __device__ Pair(int i) : first(grid[i]) { second = grid[i + 1]; }
};
__global__ void of_cell(float* out) { *out = Cell(threadIdx.x).value; }
__global__ void of_pair(float* out) {
  const auto pair = Pair(threadIdx.x);
  *out = pair.first * pair.second;
}

#define SHAPE(count) (count) / 64, 64
#define BOTH(buffers) buffers[0], buffers[1]
__global__ void in_stream(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void third(float* out, float* more, const float* w, const float* unread) {
  *out = *more = w[threadIdx.x];
}
void launch(const float* w, float** buffers, cudaStream_t stream) {
  in_stream<<<SHAPE(256), 0, stream>>>(w, *buffers);
  third<<<1, 64>>>(BOTH(buffers), w, w + 64);
}

struct Curve {
  float points[64];
  int count;
};
__global__ void captures_argument(Curve curve, float* out) {
  *out = [&curve](int i) { return curve.points[i]; }(threadIdx.x);
}
__global__ void captures_local(int* out) {
  const int steps[8] = {1, 5, 2, 7, 3, 9, 4, 8};
  *out = [&steps](int i) { return steps[i & 7]; }(threadIdx.x);
}

__device__ constexpr Curve fixed = {{1, 2, 3}, 3};
__device__ float point_of(int i) {
  constexpr int count = fixed.count;
  static_assert(sizeof(fixed) == 260 && !__is_same(decltype(fixed), const Curve&), "a struct");
  return fixed.points[i % count];
}
__global__ void of_fixed(float* out) { *out = point_of(threadIdx.x); }
__device__ constexpr int squares[64] = {0, 1, 4, 9};
__device__ constexpr int square(int i) { return squares[i]; }
__global__ void of_squares(int* out) { *out = square(threadIdx.x) + sizeof(char[square(2)]); }

struct Pinned {
  void operator&() const = delete;
};
struct Derived : Pinned {
  float points[64];
};
typedef Derived Alias;
struct Masked {
  float points[64];
  __device__ int operator&(int mask) const { return mask; }
};
__constant__ Alias pinned;
__constant__ Masked masked;
__global__ void of_pinned(float* out) { *out = pinned.points[threadIdx.x]; }
__global__ void of_masked(float* out) { *out = masked.points[threadIdx.x]; }
template <class Given>
__global__ void takes(Given given, float* out) {
  *out = given.points[threadIdx.x];
}
void launch(Derived given, float* out) { takes<<<1, 64>>>(given, out); }
