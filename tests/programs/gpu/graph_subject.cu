// A program for `try` whose kernels run only in a graph. Its argument says how that is made. Every
// node changes the checksum, so one that runs twice, late or with old arguments shows.
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include <readpath/cuda/check.hpp>

constexpr int kThreads = 1 << 18;
constexpr int kBlock = 256;
constexpr int kGrid = kThreads / kBlock;
constexpr int kLaunches = 6;

__constant__ unsigned table[256];

extern "C" __global__ void stir(unsigned* values, unsigned salt) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  values[at] = (values[at] + at) * 0x9e3779b1 + salt;
}

extern "C" __global__ void look_up(unsigned* values, unsigned salt) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned value = values[at] + salt;
  for (int step = 0; step < 16; ++step) value = table[value >> 24] + value * 0x9e3779b1;
  values[at] = value;
}

namespace {

unsigned* values = nullptr;  // two halves
unsigned host_calls = 0;
cudaStream_t stream = nullptr;

template <class Work>
cudaGraph_t recorded(Work work) {
  cudaGraph_t graph = nullptr;
  READPATH_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  READPATH_CUDA(cudaStreamEndCapture(stream, &graph));
  return graph;
}

cudaGraph_t chain(unsigned salt) {
  return recorded([salt] {
    stir<<<kGrid, kBlock, 0, stream>>>(values, salt);
    READPATH_CUDA(cudaLaunchHostFunc(
        stream, [](void*) { ++host_calls; }, nullptr));
    look_up<<<kGrid, kBlock, 0, stream>>>(values, salt);
    READPATH_CUDA(cudaMemcpyAsync(values + kThreads, values, 4096, cudaMemcpyDefault, stream));
    stir<<<2 * kGrid, kBlock, 0, stream>>>(values, salt);
  });
}

cudaGraphExec_t instantiated(cudaGraph_t graph) {
  cudaGraphExec_t ready = nullptr;
  READPATH_CUDA(cudaGraphInstantiate(&ready, graph, 0));
  return ready;
}

void launch(cudaGraphExec_t ready, int times = kLaunches) {
  for (int i = 0; i < times; ++i) READPATH_CUDA(cudaGraphLaunch(ready, stream));
}

void play_destroyed() {
  cudaGraph_t graph = chain(1);
  cudaGraphExec_t ready = instantiated(graph);
  READPATH_CUDA(cudaGraphDestroy(graph));
  launch(ready);
  READPATH_CUDA(cudaGraphExecDestroy(ready));
}

void play_updated() {
  cudaGraphExec_t ready = instantiated(chain(0));
  for (unsigned salt = 1; salt <= kLaunches; ++salt) {
    cudaGraphExecUpdateResultInfo result{};
    READPATH_CUDA(cudaGraphExecUpdate(ready, chain(salt), &result));
    launch(ready, 1);
  }
}

// Of `stir` and `look_up`, built by hand.
struct Pair {
  explicit Pair(bool is_chained) {
    cudaGraph_t graph = nullptr;
    READPATH_CUDA(cudaGraphCreate(&graph, 0));
    READPATH_CUDA(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &kernel));
    kernel.func = reinterpret_cast<void*>(look_up);
    if (!is_chained) place += kThreads;
    READPATH_CUDA(cudaGraphAddKernelNode(&second, graph, &first, is_chained ? 1 : 0, &kernel));
    ready = instantiated(graph);
  }

  unsigned* place = values;
  unsigned salt = 0;
  void* arguments[2] = {&place, &salt};
  cudaKernelNodeParams kernel{reinterpret_cast<void*>(stir), kGrid, kBlock, 0, arguments, nullptr};
  cudaGraphNode_t first = nullptr, second = nullptr;
  cudaGraphExec_t ready = nullptr;
};

void play_set() {
  Pair pair(true);
  for (pair.salt = 1; pair.salt <= kLaunches; ++pair.salt) {
    READPATH_CUDA(cudaGraphExecKernelNodeSetParams(pair.ready, pair.second, &pair.kernel));
    launch(pair.ready, 1);
  }
}

void play_disabled() {
  const Pair pair(true);
  READPATH_CUDA(cudaGraphNodeSetEnabled(pair.ready, pair.first, 0));
  launch(pair.ready);
}

void play_allocating() {
  launch(instantiated(recorded([] {
    void* scratch = nullptr;
    READPATH_CUDA(cudaMallocAsync(&scratch, 256, stream));
    look_up<<<kGrid, kBlock, 0, stream>>>(values, 1);
    READPATH_CUDA(cudaFreeAsync(scratch, stream));
  })));
}

const std::map<std::string, void (*)()> kScenes = {{"destroyed", play_destroyed},
                                                   {"updated", play_updated},
                                                   {"set", play_set},
                                                   {"disabled", play_disabled},
                                                   {"branches", [] { launch(Pair(false).ready); }},
                                                   {"allocating", play_allocating}};

}  // namespace

int main(int /*argc*/, char** argv) {
  std::vector<unsigned> words(2 * kThreads);
  unsigned sum = 1;
  for (unsigned& word : words) word = sum = sum * 1664525 + 1013904223;
  const std::size_t bytes = words.size() * sizeof(unsigned);
  READPATH_CUDA(cudaMalloc(&values, bytes));
  READPATH_CUDA(cudaMemcpy(values, words.data(), bytes, cudaMemcpyDefault));
  READPATH_CUDA(cudaMemcpyToSymbol(table, words.data(), sizeof table));
  READPATH_CUDA(cudaStreamCreate(&stream));
  kScenes.at(argv[1])();
  READPATH_CUDA(cudaMemcpy(words.data(), values, bytes, cudaMemcpyDefault));
  for (const unsigned word : words) sum = sum * 31 + word;
  std::printf("checksum %08x, %u calls\n", sum, host_calls);
}
