// A kernel for each way in which finding or moving a table can go wrong. All take the same first
// arguments, run in blocks of any shape, and write out[0] to out[n - 1].
#ifdef __clang__  // which is given no CUDA headers
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
#define __grid_constant__
#endif

#define KERNEL(name, ...) \
  extern "C" __global__ void name(unsigned* out, const unsigned* in, int n, ##__VA_ARGS__)
#define FOR_OWN_ITEM              \
  const int t = thread_in_grid(); \
  if (t >= n) return

__device__ inline int thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline int block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline int thread_in_grid() { return blockIdx.x * block_size() + thread_in_block(); }

// Tables without an initializer are filled by the host.
__constant__ unsigned words[256];
__constant__ unsigned other_words[64];
__constant__ short primes[9] = {2, -3, 5, -7, 11, -13, 17, -19, 23};
__constant__ signed char odd_bytes[7] = {1, -2, 3, -4, 5, -6, 7};
__constant__ unsigned long long longs[16];
__constant__ unsigned large[2048];
__device__ unsigned in_global[100];
__device__ const unsigned char squares[11] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100};
struct alignas(16) Quad {
  unsigned x, y, z, w;
};
__constant__ Quad quads[8];

KERNEL(early_return) {
  FOR_OWN_ITEM;
  out[t] = words[in[t] & 255];  // line: early_return
}

KERNEL(same_symbol) {
  FOR_OWN_ITEM;
  out[t] = words[3] + words[blockIdx.x] * words[(in[t] >> 8) % 251];
}

KERNEL(initializers) {
  FOR_OWN_ITEM;
  out[t] = primes[in[t] % 9] * 1000 + odd_bytes[in[t] % 7] + squares[in[t] % 11];
}

KERNEL(mixed_widths) {
  FOR_OWN_ITEM;
  const unsigned i = in[t];
  const Quad q = quads[i & 7];
  const unsigned long long wide = longs[i >> 28];
  out[t] = reinterpret_cast<const unsigned char*>(words)[i >> 22] + words[i & 255] + q.x + 3 * q.y +
           5 * q.z + 7 * q.w + reinterpret_cast<const short*>(quads)[i >> 26] + (wide >> 20);
}

KERNEL(two_tables) {
  FOR_OWN_ITEM;
  const unsigned* table = in[t] & 64 ? words : other_words;
  out[t] = table[in[t] & 63] + other_words[5];
}

KERNEL(two_spaces) {
  FOR_OWN_ITEM;
  const unsigned* table = in[t] & 64 ? other_words : in_global;
  out[t] = table[in[t] & 63];
}

KERNEL(loop_counter) {
  FOR_OWN_ITEM;
  unsigned sum = 0;
  for (int k = 0; k < n % 256; ++k) sum = sum * in[t] + words[k];  // line: loop_counter
  out[t] = sum;
}

KERNEL(lanes_leave_early) {
  FOR_OWN_ITEM;
  unsigned k = 0;
#pragma unroll 1
  while (k < 63 && other_words[k] > in[t] / 8) ++k;
  out[t] = words[k];
}

KERNEL(walks_down) {
  FOR_OWN_ITEM;
  unsigned sum = 0;
#pragma unroll 1
  for (const unsigned* p = in_global + in[t] % 100; p >= in_global; --p) sum = sum * 3 + *p;
  out[t] = sum;
}

KERNEL(own_shared) {
  __shared__ unsigned fixed[256];
  extern __shared__ unsigned dynamic[];
  const int t = thread_in_grid(), own = thread_in_block();
  fixed[own] = words[in[t % n] & 255];
  dynamic[own] = large[in[t % n] & 1023];
  __syncthreads();
  if (t < n)
    out[t] = fixed[(own + 1) % block_size()] - dynamic[(own + 2) % block_size()] + words[own];
}

__constant__ unsigned half_fits[512];  // replicated, it needs dynamic shared memory
KERNEL(past_48_kib) {
  extern __shared__ unsigned dynamic[];
  const int t = thread_in_grid(), own = thread_in_block();
  dynamic[own] = half_fits[in[t % n] & 511];
  __syncthreads();
  if (t < n) out[t] = dynamic[(own + 1) % block_size()] + half_fits[own];
}

#ifndef __CUDACC_DEBUG__  // where the read goes through a generic pointer, which forgives nothing
KERNEL(out_of_bounds) {
  FOR_OWN_ITEM;
  const int i = in[t] & 1 ? in[t] >> 26 : in[t] >> 20;
  unsigned mask;
  asm("shr.s32 %0, %1, 31;" : "=r"(mask) : "r"(i - 64));
  out[t] = other_words[i] & mask;
}
#endif

KERNEL(inline_assembly) {
  FOR_OWN_ITEM;
  unsigned i = in[t];
  for (int round = 0; round < 2; ++round) {
    asm volatile(
        "{\n.reg.pred p;\nsetp.lt.u32 p, %0, 256;\n@p bra DONE;\nshr.u32 %0, %0, 24;\nDONE:\n}"
        : "+r"(i));
    i = words[i];
  }
  out[t] = i;
}

__device__ __attribute__((noinline)) unsigned look_up(const unsigned* table, unsigned i) {
  return table[i & 63];
}
KERNEL(through_call) {
  FOR_OWN_ITEM;
  out[t] = look_up(other_words, in[t]) + look_up(words + 64, in[t] >> 8);
}

KERNEL(adds_to_output) {
  FOR_OWN_ITEM;
  asm volatile("atom.add.u32 _, [%0], %1;" : : "l"(out + t / 2), "r"(words[in[t] & 255]));
}

KERNEL(pointer, const unsigned* table) {
  FOR_OWN_ITEM;
  out[t] = table != nullptr ? table[65 + (in[t] & 127)] : 1;  // line: pointer
}

extern "C" __global__ void restricted(unsigned* __restrict__ out, const unsigned* __restrict__ in,
                                      int n, const unsigned char* __restrict__ table) {
  FOR_OWN_ITEM;
  out[t] = table[in[t] % 1001];
}

struct Arguments {
  unsigned table[96];
  const unsigned* more;
  unsigned scale;
};
KERNEL(by_value, const Arguments arguments) {
  FOR_OWN_ITEM;
  out[t] = arguments.table[in[t] % 96] * arguments.scale + arguments.more[in[t] & 15];
}

__device__ __attribute__((noinline)) unsigned pick(const Arguments& arguments, unsigned i) {
  return arguments.table[i % 96];
}
KERNEL(copied_argument, const Arguments arguments) {  // line: copied_argument
  FOR_OWN_ITEM;
  out[t] = pick(arguments, in[t]);
}

__device__ __attribute__((noinline)) unsigned pick_in_place(const Arguments& arguments,
                                                            unsigned i) {
  return arguments.table[i % 95];
}
KERNEL(grid_constant, const __grid_constant__ Arguments arguments) {
  FOR_OWN_ITEM;
  out[t] = pick_in_place(arguments, in[t]);
}

KERNEL(local_table) {
  FOR_OWN_ITEM;
  const unsigned table[24] = {9,  71, 3,  88, 12, 5,  64, 27, 31, 2,  90, 45,
                              17, 8,  53, 76, 1,  39, 22, 60, 14, 83, 7,  98};
  out[t] = table[in[t] % 24];
}

KERNEL(scratch_array) {
  FOR_OWN_ITEM;
  unsigned counts[32] = {};
  for (int k = 0; k < n % 64; ++k) ++counts[in[(t + k) % n] & 31];
  out[t] = counts[t & 31];
}

__device__ unsigned pointed_at[4] = {11, 22, 33, 44};
__constant__ const unsigned* pointers[2] = {pointed_at, pointed_at + 2};
KERNEL(holds_pointers) {
  FOR_OWN_ITEM;
  out[t] = pointers[in[t] & 1][t & 1] + pointed_at[t & 3];
}

__device__ unsigned refilled[64];
KERNEL(refills) {
  FOR_OWN_ITEM;
  if (t < 64) out[t] = refilled[t] += in[t];
}
KERNEL(reads_refilled) {
  FOR_OWN_ITEM;
  out[t] = refilled[in[t] & 63];
}

__device__ const unsigned* published;
KERNEL(address_escapes) {
  FOR_OWN_ITEM;
  if (t == 0) published = other_words;
  out[t] = other_words[in[t] & 63];
}

KERNEL(table_or_scratch) {
  __shared__ unsigned scratch[256];
  const int t = thread_in_grid(), own = thread_in_block();
  scratch[own] = t;
  __syncthreads();
  if (t < n) out[t] = (in[t] & 1 ? scratch : words)[own];
}

extern "C" __global__ void fetches(unsigned* out, unsigned long long texture) {
  asm("tex.1d.v4.u32.s32 {%0, _, _, _}, [%1, {%2}];" : "=r"(*out) : "l"(texture), "r"(threadIdx.x));
}

// For the paths that hold a table in registers.
__constant__ signed char levels[16];
__device__ unsigned short halves[13];
__constant__ unsigned codebook[32];
__device__ unsigned few_words[7];

KERNEL(packed_codes) {
  FOR_OWN_ITEM;
  const unsigned codes = in[t];
  unsigned straight = 0, crossed = 0;
  for (int k = 0; k < 4; ++k) {
    straight |= static_cast<unsigned>(levels[codes >> 4 * k & 15] & 255) << 8 * k;
    crossed |= static_cast<unsigned>(levels[codes >> (28 - 4 * k) & 15] & 255) << 8 * k;
  }
  out[t] = straight * 3 + crossed * levels[codes % 13] + levels[codes >> 6 & 15];
}

// Lanes part in a branch, in a loop and at a return, and whole warps read between those.
KERNEL(lanes_part) {
  FOR_OWN_ITEM;
  unsigned x = in[t];
  x += codebook[x & 31] + halves[x % 13] + few_words[x % 7];
  if (x & 256) x += codebook[x >> 27] / (x | 1) + halves[x % 11];
#pragma unroll 1
  for (unsigned k = x & 3; k > 0; --k) x = x * 5 + codebook[x >> 9 & 31] + few_words[x % 5];
  out[t] = x;
  if (x & 16) return;
  out[t] += codebook[x >> 5 & 31];
}

KERNEL(small_pointer, const unsigned char* table) {
  FOR_OWN_ITEM;
  out[t] = table[in[t] & 15] * 256 + table[in[t] >> 20 & 15];
}

KERNEL(no_tables) {
  FOR_OWN_ITEM;
  out[t] = t;
}
