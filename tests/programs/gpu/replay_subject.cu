// Launches that are hard to replay. Each argument names a scene; it then prints a checksum.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include "scenes.cuh"

constexpr std::size_t kGibibyteOfWords = std::size_t{1} << 28;

extern "C" {

// The place of its tile is itself far from the start, so that one page leads to the next.
__global__ void far_tile(unsigned* all, std::size_t directory, unsigned* out) {
  unsigned* tile = all + all[directory] * kGibibyteOfWords;
  out[thread()] = tile[kThreads + thread()] = chase_words(tile[thread()]);
}

__global__ void sweeps(const unsigned* all, unsigned* out) {
  out[thread()] = chase_words(all[thread() * (kGibibyteOfWords / kThreads)] + thread());
}

__global__ void stores_matrix(const unsigned* in, float* out) {
  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> tile;
  fill_fragment(tile, static_cast<float>(chase_words(in[thread()])));
  store_matrix_sync(out + thread() / 32 * 512, tile, 32, mem_row_major);
}

__global__ void stores_in_bulk(const unsigned* in, unsigned* out) {
  __shared__ alignas(16) unsigned staged[kBlock];
  staged[threadIdx.x] = chase_words(in[thread()]);
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x != 0) return;
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
      "cp.async.bulk.commit_group;\ncp.async.bulk.wait_group 0;" ::"l"(out + thread()),
      "r"(static_cast<unsigned>(__cvta_generic_to_shared(staged))), "r"(blockDim.x * 4)
      : "memory");
#else
  out[thread()] = staged[threadIdx.x];
#endif
}

__global__ void half_sums(const unsigned* in, __half* sums, __nv_bfloat162* pairs) {
  const float value = static_cast<float>(chase_words(in[thread()]) % 1000) * 1e-3f;
  atomicAdd(&sums[thread() % 8192], __float2half(value));
#if __CUDA_ARCH__ >= 900
  atomicAdd(&pairs[thread() % 8192], __floats2bfloat162_rn(value, -value));
#endif
}

__global__ void plain(const unsigned* in, unsigned* out) {
  out[thread()] = chase_words(in[thread()]);
}

__global__ void allocates(unsigned** place) {
  *place = static_cast<unsigned*>(malloc(kBlock * sizeof(unsigned)));
  for (unsigned i = 0; i < kBlock; ++i) (*place)[i] = i << 24;
}

__global__ void reads_heap(unsigned* const* place, unsigned* out) {
  out[thread()] = chase_words((*place)[threadIdx.x]);
}

}  // extern "C"

namespace {

unsigned* gibibytes(std::size_t count) {
  unsigned* all = nullptr;
  READPATH_CUDA(cudaMalloc(&all, count << 30));
  READPATH_CUDA(cudaMemset(all, 0, count << 30));
  return all;
}

void play_far_tile() {
  constexpr unsigned kTile = 4;
  constexpr std::size_t kDirectory = 2 * kGibibyteOfWords;
  unsigned* all = gibibytes(5);
  READPATH_CUDA(cudaMemcpy(all + kDirectory, &kTile, sizeof kTile, cudaMemcpyDefault));
  READPATH_CUDA(cudaMemcpy(all + kTile * kGibibyteOfWords, input, kThreads * sizeof(unsigned),
                           cudaMemcpyDefault));
  far_tile<<<kGrid, kBlock>>>(all, kDirectory, output);
}

// The second launch writes what the first did, so only a survey that sees its stores proves a move.
void play_stores() {
  float* matrices = on_device(std::vector<float>(16 * kThreads));
  __half* sums = on_device(std::vector<__half>(8192));
  __nv_bfloat162* pairs = on_device(std::vector<__nv_bfloat162>(8192));
  for (int i = 0; i < 2; ++i) {
    stores_matrix<<<kGrid, kBlock>>>(input, matrices);
    stores_in_bulk<<<kGrid, kBlock>>>(input, output);
    half_sums<<<kGrid, kBlock>>>(input, sums, pairs);
  }
}

void play_attributes() {
  READPATH_CUDA(cudaFuncSetCacheConfig(plain, cudaFuncCachePreferL1));
  cudaLaunchAttribute carveout{cudaLaunchAttributePreferredSharedMemoryCarveout};
  carveout.val.sharedMemCarveout = 75;
  const cudaLaunchConfig_t config{kGrid, kBlock, 0, nullptr, &carveout, 1};
  READPATH_CUDA(cudaLaunchKernelEx(&config, plain, input, output));
}

void play_heap() {
  unsigned** place = on_device(std::vector<unsigned*>(1));
  allocates<<<1, 1>>>(place);
  reads_heap<<<kGrid, kBlock>>>(place, output);
}

void play_other_context() {
  cudaStream_t stream = nullptr;
  cudaKernel_t kernel = nullptr;
  CUcontext context = nullptr;
  READPATH_CUDA(cudaStreamCreate(&stream));
  READPATH_CUDA(cudaGetKernel(&kernel, plain));
  void* arguments[] = {&input, &output};
  DRIVER(cuCtxPopCurrent, &context);
  DRIVER(cuLaunchKernel, reinterpret_cast<CUfunction>(kernel), kGrid, 1, 1, kBlock, 1, 1, 0, stream,
         arguments, nullptr);
  DRIVER(cuCtxPushCurrent, context);
}

constexpr const char* kHeading = ".version 7.0\n.target sm_70\n.address_size 64\n";
constexpr const char* kTableUnit =
    ".visible .const .align 4 .b32 primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};";
constexpr const char* kKernelUnit = R"(.extern .const .align 4 .b32 primes[8];
.visible .entry linked(.param .u64 out) {
  .reg .b32 %r<3>; .reg .b64 %d<4>;
  mov.u32 %r0, %tid.x; and.b32 %r1, %r0, 7; mov.u64 %d0, primes; mad.wide.u32 %d1, %r1, 4, %d0;
  ld.const.u32 %r2, [%d1];
  ld.param.u64 %d2, [out]; mad.wide.u32 %d3, %r0, 4, %d2; st.global.u32 [%d3], %r2; ret;
})";

void play_linked() {
  CUlinkState link = nullptr;
  DRIVER(cuLinkCreate, 0, nullptr, nullptr, &link);
  for (const char* unit : {kTableUnit, kKernelUnit}) {
    std::string text = std::string(kHeading) + unit;
    DRIVER(cuLinkAddData, link, CU_JIT_INPUT_PTX, text.data(), text.size() + 1, "unit", 0, nullptr,
           nullptr);
  }
  void* code = nullptr;
  std::size_t bytes = 0;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  void* arguments[] = {&output};
  DRIVER(cuLinkComplete, link, &code, &bytes);
  DRIVER(cuModuleLoadData, &module, code);
  DRIVER(cuLinkDestroy, link);
  DRIVER(cuModuleGetFunction, &function, module, "linked");
  DRIVER(cuLaunchKernel, function, 1, 1, 1, kBlock, 1, 1, 0, nullptr, arguments, nullptr);
}

const Scenes kScenes = {
    {"far_tile", play_far_tile}, {"sweep", [] { sweeps<<<kGrid, kBlock>>>(gibibytes(1), output); }},
    {"stores", play_stores},     {"attributes", play_attributes},
    {"heap", play_heap},         {"other_context", play_other_context},
    {"linked", play_linked}};

}  // namespace

int main(int argc, char** argv) { play(kScenes, {argv + 1, argv + argc}); }
