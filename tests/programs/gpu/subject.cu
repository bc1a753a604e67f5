// An ordinary program for `try`. Each argument names a scene to play; it then prints a checksum.
#include <algorithm>
#include <cstdlib>
#include <thread>

#include <cooperative_groups.h>
#include <unistd.h>

#include "scenes.cuh"

__constant__ unsigned other_words[256];
__device__ unsigned char nibbles[15] = {9, 4, 10, 11, 13, 1, 8, 5, 6, 2, 0, 3, 12, 14, 15};
__device__ unsigned in_symbol[kThreads];

struct Row {
  unsigned values[64];
};
struct Indirect {
  const unsigned* input;
};

extern "C" {

__global__ void lookup(const unsigned* in, unsigned* out) {
  out[thread()] = chase_words(in[thread()]);
}

__global__ void four_addresses(unsigned* out) {
  if (thread() % 64 < 32) out[thread()] = words[threadIdx.x % 4 * 8];
}

__global__ void in_2d(const Indirect* from, unsigned* out, unsigned count) {
  const unsigned at = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (at >= count) return;
  out[at] = chase_words(from->input[at]);
}

__global__ void initialized(const unsigned* in) {
  in_symbol[thread()] = chase(in[thread()], [](unsigned i) { return nibbles[i % 15]; });
}

__global__ void by_pointer(const unsigned* table, const unsigned* in, unsigned* out) {
  out[thread()] = chase(in[thread()], [&](unsigned i) { return table[i + 3]; });
}

__global__ void by_value(const __grid_constant__ Row row, const unsigned* in, unsigned* out) {
  out[thread()] = chase(in[thread()], [&](unsigned i) { return row.values[i % 64]; });
}

__global__ void either(const unsigned* in, unsigned* out) {
  const unsigned* table = in[thread()] % 2 == 0 ? words : other_words;
  out[thread()] = chase(in[thread()], [&](unsigned i) { return table[i]; });
}

__global__ void both(const unsigned* in, unsigned* out) {
  out[thread()] =
      chase(in[thread()], [](unsigned i) { return words[i] ^ other_words[i * 7 % 256]; });
}

__global__ void in_place(unsigned* values) { values[thread()] += chase_words(values[thread()]); }

__global__ void with_dynamic_shared(const unsigned* in, unsigned* out) {
  extern __shared__ unsigned staged[];
  staged[threadIdx.x * 50] = in[thread()];
  __syncthreads();
  out[thread()] = chase_words(staged[(threadIdx.x ^ 33) * 50]);
}

__global__ void float_sums(const unsigned* in, float* sums) {
  atomicAdd(&sums[thread() % 1024], chase_words(in[thread()]) % 1000 * 1e-3f);
}

__global__ void appends(const unsigned* in, unsigned* out, unsigned* count) {
  out[atomicAdd(count, 1) % kThreads] = chase_words(in[thread()]);
}

__global__ void finds_nothing(const unsigned* in, unsigned* out) {
  if (chase_words(in[thread()]) == 1 && in[thread()] == 2) *out = 1;
}

__global__ void copies(const unsigned* in, unsigned* out) { out[thread()] = in[thread()] + 1; }

__global__ void aliased(const unsigned* table, unsigned* out) {
  out[thread()] = table[thread() % 256];
}

// `fill` is the address of `in_symbol`.
__global__ void by_two_names(unsigned* fill, unsigned* out) {
  fill[thread()] = thread() + 1;
  __syncthreads();
  out[thread()] = chase_words(in_symbol[thread() ^ 1]);
}

// A replay cannot move a pointer that lies in memory.
__global__ void by_hidden_name(unsigned* const* fill, unsigned* out) {
  (*fill)[thread()] = thread() + 2;
  __syncthreads();
  out[thread()] = chase_words(in_symbol[thread() ^ 1]);
}

__global__ void textured(cudaTextureObject_t line, cudaTextureObject_t image, unsigned* out) {
  out[thread()] = chase_words(tex1Dfetch<unsigned>(line, static_cast<int>(thread())) +
                              tex2D<unsigned>(image, threadIdx.x % 64, blockIdx.x % 64));
}

__global__ void cooperates(const unsigned* in, unsigned* out) {
  out[thread()] = chase_words(in[thread()]);
  cooperative_groups::this_grid().sync();
  out[kThreads / 2 + thread()] = out[thread() ^ kBlock];
}

// Gives up after some seconds, so that no test can hold the GPU.
__global__ void waits(const volatile unsigned* flag, unsigned* out) {
  for (const long long start = clock64(); *flag == 0 && clock64() - start < 60'000'000'000;) {
  }
  out[thread()] = words[threadIdx.x] + *flag;
}
__global__ void releases(unsigned* flag) { *flag = 1; }

}  // extern "C"

namespace {

void launch_lookup(cudaStream_t stream = nullptr) {
  lookup<<<kGrid, kBlock, 0, stream>>>(input, output);
}

void play_kinds() {
  four_addresses<<<kGrid, kBlock>>>(output);
  in_2d<<<kThreads / 120, dim3(10, 12)>>>(on_device<Indirect>({{input}}), output, kThreads - 999);
  initialized<<<kGrid, kBlock>>>(input);
  by_pointer<<<kGrid, kBlock>>>(input + 1000, input, output);
  Row row{};
  std::copy_n(noise(64, 5).begin(), 64, row.values);
  by_value<<<kGrid, kBlock>>>(row, input, output);
  either<<<kGrid, kBlock>>>(input, output);
  both<<<kGrid, kBlock>>>(input, output);
  const int bytes = kBlock * 50 * sizeof(unsigned);
  READPATH_CUDA(cudaFuncSetAttribute(with_dynamic_shared,
                                     cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  with_dynamic_shared<<<kGrid, kBlock, bytes>>>(input, output);
  in_place<<<kGrid, kBlock>>>(output);
}

void play_doubts() {
  float_sums<<<kGrid, kBlock>>>(input, on_device(std::vector<float>(1024)));
  appends<<<kGrid, kBlock>>>(input, zeros(), zeros(1));
  finds_nothing<<<kGrid, kBlock>>>(input, output);
  copies<<<kGrid, kBlock>>>(input, output);
  aliased<<<kGrid, kBlock>>>(output, output);
}

void play_shapes() {
  for (int i = 0; i < 22; ++i) {
    const int block = i < 2 ? 1024 : 64;
    lookup<<<kThreads / block, block>>>(input, output);
  }
}

void play_alias() {
  void* address = nullptr;
  READPATH_CUDA(cudaGetSymbolAddress(&address, in_symbol));
  by_two_names<<<kGrid, kBlock>>>(static_cast<unsigned*>(address), output);
  by_hidden_name<<<kGrid, kBlock>>>(on_device(std::vector{static_cast<unsigned*>(address)}),
                                    output);
}

// Small grids on two streams, so that they run side by side.
void play_pointers() {
  const unsigned* tables[2] = {on_device(noise(1024, 4)), on_device(noise(259, 5))};
  unsigned* outputs[2] = {zeros(), zeros()};
  cudaStream_t streams[2] = {};
  for (cudaStream_t& stream : streams) READPATH_CUDA(cudaStreamCreate(&stream));
  for (int i = 0; i < 400; ++i) {
    by_pointer<<<64, kBlock, 0, streams[i % 2]>>>(tables[i % 2], input, outputs[i % 2]);
  }
}

void play_textures() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
  cudaResourceDesc line{cudaResourceTypeLinear};
  line.res.linear = {input, format, kThreads * sizeof(unsigned)};
  cudaResourceDesc image{cudaResourceTypeArray};
  READPATH_CUDA(cudaMallocArray(&image.res.array.array, &format, 64, 64));
  READPATH_CUDA(
      cudaMemcpy2DToArray(image.res.array.array, 0, 0, input, 256, 256, 64, cudaMemcpyDefault));
  const cudaTextureDesc sampling{};
  cudaTextureObject_t handles[3] = {};
  for (int i = 0; i < 3; ++i) {
    READPATH_CUDA(cudaCreateTextureObject(&handles[i], i < 2 ? &line : &image, &sampling, nullptr));
  }
  READPATH_CUDA(cudaDestroyTextureObject(handles[0]));
  textured<<<kGrid, kBlock>>>(handles[1], handles[2], output);
}

void play_other_memory() {
  unsigned* memory = nullptr;
  READPATH_CUDA(cudaMallocManaged(&memory, kThreads * sizeof(unsigned)));
  std::copy_n(noise(kThreads, 3).begin(), kThreads, memory);
  lookup<<<kGrid, kBlock>>>(memory, output);
  READPATH_CUDA(cudaMallocAsync(&memory, kThreads * sizeof(unsigned), nullptr));
  READPATH_CUDA(cudaMemcpy(memory, input, kThreads * sizeof(unsigned), cudaMemcpyDefault));
  in_place<<<kGrid, kBlock>>>(memory);
  READPATH_CUDA(cudaMallocHost(&memory, kThreads * sizeof(unsigned)));
  either<<<kGrid, kBlock>>>(input, memory);
}

void play_graph() {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  READPATH_CUDA(cudaStreamCreate(&stream));
  READPATH_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  both<<<kGrid, kBlock, 0, stream>>>(input, output);
  READPATH_CUDA(cudaStreamEndCapture(stream, &graph));
  READPATH_CUDA(cudaGraphInstantiate(&ready, graph, 0));
  READPATH_CUDA(cudaGraphLaunch(ready, stream));
}

void play_threads() {
  std::vector<std::thread> threads;
  for (unsigned part = 0; part < 4; ++part) {
    threads.emplace_back([part] {
      for (int i = 0; i < 50; ++i) {
        in_place<<<kGrid / 4, kBlock, 0, cudaStreamPerThread>>>(output + part * kThreads / 4);
      }
      READPATH_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
    });
  }
  for (std::thread& one : threads) one.join();
}

void play_waiting() {
  unsigned* flag = zeros(1);
  cudaStream_t streams[2] = {};
  for (cudaStream_t& stream : streams)
    READPATH_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudaFuncAttributes loaded{};  // now, since loading a kernel may wait for those that run
  READPATH_CUDA(cudaFuncGetAttributes(&loaded, releases));
  waits<<<1, 32, 0, streams[0]>>>(flag, output);
  releases<<<1, 1, 0, streams[1]>>>(flag);
}

constexpr const char* kDriversKernel = R"(.version 7.0
.target sm_70
.address_size 64
.global .align 4 .b32 primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
.visible .entry from_text(.param .u32 scale, .param .u64 out) {
  .reg .b32 %r<5>; .reg .b64 %d<5>;
  mov.u32 %r0, %tid.x; and.b32 %r1, %r0, 7; mov.u64 %d0, primes; mul.wide.u32 %d1, %r1, 4;
  add.s64 %d4, %d0, %d1; ld.global.u32 %r2, [%d4]; ld.param.u32 %r3, [scale]; mul.lo.u32 %r4, %r2, %r3;
  ld.param.u64 %d2, [out]; mad.wide.u32 %d3, %r0, 4, %d2; st.global.u32 [%d3], %r4; ret;
})";

void play_driver() {
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  DRIVER(cuModuleLoadData, &module, std::string(kDriversKernel).c_str());
  DRIVER(cuModuleGetFunction, &function, module, "from_text");
  struct {
    unsigned scale;
    unsigned* out;
  } packed{3, output};
  std::size_t bytes = sizeof packed;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  DRIVER(cuLaunchKernel, function, 1, 1, 1, kBlock, 1, 1, 0, nullptr, nullptr, extra);
}

const Scenes kScenes = {
    {"lookup",
     [] {
       lookup<<<1, 32>>>(input, output);  // a warm-up
       for (int i = 0; i < 3; ++i) launch_lookup();
     }},
    {"steady", [] { launch_lookup(), launch_lookup(); }},
    {"refill", [] { launch_lookup(), fill_words(7), launch_lookup(); }},
    {"kinds", play_kinds},
    {"doubts", play_doubts},
    {"shapes", play_shapes},
    {"alias", play_alias},
    {"pointers", play_pointers},
    {"textures", play_textures},
    {"memory", play_other_memory},
    {"graph", play_graph},
    {"threads", play_threads},
    {"waiting", play_waiting},
    {"driver", play_driver},
    {"cooperative",
     [] {
       void* arguments[] = {&input, &output};
       READPATH_CUDA(cudaLaunchCooperativeKernel(cooperates, 8, kBlock, arguments));
     }},
    {"sleep", [] { std::fputs("asleep\n", stderr), sleep(60); }},
    {"abort", std::abort},
    {"fail", [] { std::exit(7); }}};

}  // namespace

int main(int argc, char** argv) {
  READPATH_CUDA(cudaMemcpyToSymbol(other_words, noise(256, 1).data(), sizeof other_words));
  play(kScenes, {argv + 1, argv + argc});
}
