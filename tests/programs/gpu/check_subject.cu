// Scenes for check_test.py, each named by an argument. It is built twice: as the original, and with
// EDITED as it would be after an edit. Like many programs, it ignores CUDA's errors.
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include <unistd.h>

// What nvcc's --default-stream per-thread calls.
extern "C" cudaError_t cudaMemcpy_ptds(void*, const void*, size_t, cudaMemcpyKind);
extern "C" cudaError_t cudaMemcpyAsync_ptsz(void*, const void*, size_t, cudaMemcpyKind,
                                            cudaStream_t);

constexpr bool kEdited = EDITED;
constexpr unsigned kThreads = 1 << 20;
constexpr unsigned kBlock = 256;
constexpr unsigned kEntries = 256;
constexpr unsigned kManyEntries = 8192;

#if EDITED
__device__ unsigned moved_well[kEntries];
__constant__ unsigned moved_badly[kEntries];
#else
__constant__ unsigned moved_well[kEntries];
__device__ unsigned moved_badly[kEntries];
#endif
__constant__ unsigned one_copy[kEntries];
__device__ unsigned char result_symbol[4096];

namespace {

__device__ unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__host__ __device__ unsigned mixed(unsigned x) {
  x = (x ^ x >> 15) * 2246822519u + 1;
  return x ^ x >> 13;
}

template <class Entry>
__device__ Entry walk(const Entry* table, int steps) {
  Entry sum = 0;
  for (int step = 0; step < steps; ++step)
    sum += table[mixed(thread_index() + step * 77) % kEntries];
  return sum;
}

template <class Entry>
__device__ void stage(Entry* copy, const Entry* table, unsigned entries) {
  for (unsigned i = threadIdx.x; i < entries; i += blockDim.x) copy[i] = table[i];
  __syncthreads();
}

__global__ void fill(unsigned char* out, unsigned bytes, unsigned seed, bool last_differs) {
  const unsigned i = thread_index();
  if (i < bytes) out[i] = mixed(i + seed * 8191) + (last_differs && i == bytes - 1);
}

__global__ void look_up(unsigned* out) { out[thread_index()] = walk(moved_well, 64); }
__global__ void hot(unsigned* out) { out[thread_index()] = walk(moved_badly, 64); }
__global__ void cold(unsigned* out) { out[thread_index()] += moved_badly[blockIdx.x % kEntries]; }

__global__ void staged(const unsigned* table, unsigned* out, unsigned entries) {
  __shared__ unsigned copy[kEntries];
  if (kEdited) stage(copy, table, entries);
  out[thread_index()] = walk(kEdited ? copy : table, 4);
}

template <class Entry>
__global__ void typed(const Entry* table, Entry* out) {
  __shared__ float copy[kEntries];
  if (kEdited) stage(copy, reinterpret_cast<const float*>(table), kEntries);
  const unsigned index = mixed(thread_index()) % kEntries;
  out[thread_index()] = kEdited ? copy[index] : table[index];
}

__global__ void tiled(const unsigned* table, unsigned* out) {
  extern __shared__ unsigned tile[];
#if EDITED
  __shared__ unsigned copy[kEntries];
  stage(copy, table, kEntries);
  table = copy;
#endif
  tile[threadIdx.x] = walk(table, 4);
  __syncthreads();
  out[thread_index()] = tile[threadIdx.x ^ 1];
}

__global__ void small_blocks(const unsigned* table, unsigned* out) {
#if EDITED
  __shared__ unsigned copy[kManyEntries];
  stage(copy, table, kManyEntries);
  table = copy;
#endif
  out[thread_index()] = table[mixed(thread_index()) % kManyEntries];
}

__global__ void weighted(const unsigned* table, unsigned* out) {
  out[thread_index()] = walk(kEdited ? one_copy : table, 4);
}

__global__ void linger() {
  for (const long long start = clock64(); clock64() - start < 4'000'000;) {
  }
}

template <class Entry = unsigned>
Entry* on_gpu(unsigned entries, unsigned seed = 0) {
  std::vector<Entry> values(entries);
  for (unsigned i = 0; i < entries && seed != 0; ++i) values[i] = mixed(i + seed * 8191);
  Entry* memory = nullptr;
  cudaMalloc(&memory, entries * sizeof(Entry));
  cudaMemcpy(memory, values.data(), entries * sizeof(Entry), cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  return memory;
}

template <class Entry>
void fetch(const Entry* out, unsigned entries = kThreads) {
  std::vector<Entry> values(entries);
  cudaDeviceSynchronize();
  cudaMemcpy(values.data(), out, entries * sizeof(Entry), cudaMemcpyDeviceToHost);
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

// Each copy has a size of its own, and after the edit another last byte. The host's buffers hold
// noise around it, and again as soon as the program may reuse them.
void copies() {
  constexpr size_t kRoom = 1 << 16;
  constexpr size_t kPitch = 256;
  constexpr auto kToHost = cudaMemcpyDeviceToHost;
  auto* source = on_gpu<unsigned char>(kRoom);
  std::vector<char> pageable_room(kRoom);
  char* pageable = pageable_room.data();
  char* pinned = nullptr;
  cudaMallocHost(&pinned, kRoom);
  cudaStream_t stream = new_stream();
  size_t width = 100;
  int made = 0;
  const auto copy = [&](size_t rows, auto make) {
    ++width;
    std::memset(pageable, getpid(), kRoom);
    std::memset(pinned, getpid(), kRoom);
    fill<<<kRoom / kBlock, kBlock>>>(source, width * rows, width, kEdited);
    cudaDeviceSynchronize();
    linger<<<1, 1, 0, stream>>>();  // so that a digest taken at once would be too early
    if (const cudaError_t error = make())
      std::printf("copy %d: %s\n", made + 1, cudaGetErrorName(error));
    cudaDeviceSynchronize();
    ++made;
  };
  const auto box = [&](char* host) {
    cudaMemcpy3DParms parms{};
    parms.srcPtr = make_cudaPitchedPtr(source, width, width, 3);
    parms.dstPtr = make_cudaPitchedPtr(host, kPitch, kPitch, 7);
    parms.dstPos = make_cudaPos(5, 2, 1);
    parms.extent = make_cudaExtent(width, 3, 2);
    parms.kind = kToHost;
    return parms;
  };
  const auto in_array = [&] {
    cudaArray_t array = nullptr;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    cudaMallocArray(&array, &format, width, 3);
    cudaMemcpy2DToArray(array, 0, 0, source, width, width, 3, cudaMemcpyDeviceToDevice);
    cudaDeviceSynchronize();
    return array;
  };
  for (char* host : {pageable, pinned}) {
    copy(1, [&] { return cudaMemcpy(host, source, width, kToHost); });
    copy(1, [&] { return cudaMemcpy(host, source, width, cudaMemcpyDefault); });
    copy(1, [&] { return cudaMemcpy_ptds(host, source, width, kToHost); });
    copy(1, [&] { return cudaMemcpyAsync(host, source, width, kToHost, stream); });
    copy(1, [&] { return cudaMemcpyAsync(host, source, width, kToHost); });
    copy(1, [&] { return cudaMemcpyAsync(host, source, width, cudaMemcpyDefault, stream); });
    copy(1, [&] { return cudaMemcpyAsync_ptsz(host, source, width, kToHost, nullptr); });
    copy(3, [&] { return cudaMemcpy2D(host, kPitch, source, width, width, 3, kToHost); });
    copy(3, [&] {
      return cudaMemcpy2DAsync(host, kPitch, source, width, width, 3, cudaMemcpyDefault, stream);
    });
    copy(6, [&] {
      const cudaMemcpy3DParms parms = box(host);
      return cudaMemcpy3D(&parms);
    });
    copy(6, [&] {
      const cudaMemcpy3DParms parms = box(host);
      return cudaMemcpy3DAsync(&parms, stream);
    });
    copy(3,
         [&] { return cudaMemcpy2DFromArray(host, kPitch, in_array(), 0, 0, width, 3, kToHost); });
    copy(1, [&] {
      cudaMemcpyToSymbol(result_symbol, source, width, 0, cudaMemcpyDeviceToDevice);
      return cudaMemcpyFromSymbol(host, result_symbol, width);
    });
  }
#if CUDART_VERSION >= 13000
  copy(1, [&] {
    void* to = pinned;
    const void* from = source;
    size_t first = 0;
    cudaMemcpyAttributes attributes{};
    attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    return cudaMemcpyBatchAsync(&to, &from, &width, 1, &attributes, &first, 1, stream);
  });
  copy(6, [&] {
    cudaMemcpy3DBatchOp one{};
    one.src.type = one.dst.type = cudaMemcpyOperandTypePointer;
    one.src.op.ptr.ptr = source;
    one.dst.op.ptr = {pinned, kPitch, 7, {}};
    one.extent = make_cudaExtent(width, 3, 2);
    one.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    return cudaMemcpy3DBatchAsync(1, &one, 0, stream);
  });
#endif
  cudaMemcpy(pageable, pinned, 64, cudaMemcpyDefault);  // none of these is from the GPU to the host
  cudaMemcpy(source, pinned, 64, cudaMemcpyDefault);
  cudaMemcpy(source + 64, source, 64, cudaMemcpyDefault);
  std::printf("%d copies\n", made);
}

void right() {
  unsigned* out = on_gpu(kThreads);
  cudaMemcpyToSymbol(moved_well, on_gpu(kEntries, 1), sizeof moved_well, 0,
                     cudaMemcpyDeviceToDevice);
  for (int i = 0; i < 8; ++i) look_up<<<kThreads / kBlock, kBlock>>>(out);
  fetch(out);
}

// The first launch stands for a second kernel, which reads the copy and never fills it.
void unfilled() {
  const unsigned* table = on_gpu(kEntries, 2);
  unsigned* out = on_gpu(kThreads);
  for (const unsigned entries : {0u, kEntries}) {
    staged<<<kThreads / kBlock, kBlock>>>(table, out, entries);
    fetch(out);
  }
}

void short_range() {
  unsigned* out = on_gpu(kThreads);
  staged<<<kThreads / kBlock, kBlock>>>(on_gpu(kEntries, 3), out, kEntries / 2);
  fetch(out);
}

template <class Entry>
void run_typed() {
  auto* out = on_gpu<Entry>(kThreads);
  typed<<<kThreads / kBlock, kBlock>>>(on_gpu<Entry>(kEntries, 4), out);
  fetch(out);
}

void float_sized() {
  run_typed<float>();
  run_typed<double>();
}

void past_shared_limit() {
  unsigned* out = on_gpu(kThreads);
  tiled<<<kThreads / kBlock, kBlock, 48 << 10>>>(on_gpu(kEntries, 5), out);
  fetch(out);
}

void two_streams() {
  const unsigned* tables[] = {on_gpu(kEntries, 6), on_gpu(kEntries, 7)};
  unsigned* outs[] = {on_gpu(kThreads), on_gpu(kThreads)};
  cudaStream_t streams[] = {new_stream(), new_stream()};
  for (int round = 0; round < 4; ++round) {
    for (int k = 0; k < 2; ++k) {
      if (kEdited) {
        cudaMemcpyToSymbolAsync(one_copy, tables[k], sizeof one_copy, 0, cudaMemcpyDeviceToDevice,
                                streams[k]);
      }
      if (k == 0) linger<<<1, 1, 0, streams[k]>>>();  // so that the other stream wins the race
      weighted<<<kThreads / kBlock, kBlock, 0, streams[k]>>>(tables[k], outs[k]);
    }
    for (const unsigned* out : outs) fetch(out);
  }
}

void graph() {
  const unsigned* table = on_gpu(kEntries, 8);
  unsigned* out = on_gpu(kThreads);
  unsigned* pinned = nullptr;
  cudaMallocHost(&pinned, 4096);
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaGraph_t recorded = nullptr;
  cudaGraphExec_t ready = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  if (kEdited) cudaMemcpyToSymbol(one_copy, table, sizeof one_copy, 0, cudaMemcpyDeviceToDevice);
  weighted<<<kThreads / kBlock, kBlock, 0, stream>>>(table, out);
  cudaMemcpyAsync(pinned, out, 4096, cudaMemcpyDeviceToHost, stream);
  if (cudaStreamEndCapture(stream, &recorded) == cudaSuccess) {
    cudaGraphInstantiateWithFlags(&ready, recorded, 0);
    for (int i = 0; i < 3; ++i) cudaGraphLaunch(ready, stream);
  }
  fetch(out);
}

// One kernel, and a copy of what it wrote.
cudaGraph_t filling(void* host, unsigned seed, bool last_differs) {
  auto* out = on_gpu<unsigned char>(kBlock);
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaGraph_t recorded = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, kBlock, 0, stream>>>(out, kBlock, seed, last_differs);
  cudaMemcpyAsync(host, out, kBlock, cudaMemcpyDeviceToHost, stream);
  cudaStreamEndCapture(stream, &recorded);
  return recorded;
}

cudaGraphExec_t instantiated(cudaGraph_t graph) {
  cudaGraphExec_t ready = nullptr;
  cudaGraphInstantiateWithFlags(&ready, graph, 0);
  cudaGraphDestroy(graph);
  return ready;
}

void run(cudaGraphExec_t ready) {
  cudaGraphLaunch(ready, nullptr);
  cudaStreamSynchronize(nullptr);
}

// The edit changes the last three copies: after an update, in a child, and to pageable memory.
void graph_outputs() {
  unsigned char* pinned = nullptr;
  cudaMallocHost(&pinned, 2 * kBlock);
  cudaGraphExec_t ready = instantiated(filling(pinned, 1, false));
  run(ready);
  run(ready);
  cudaGraphExecUpdateResultInfo updated{};
  cudaGraphExecUpdate(ready, filling(pinned + kBlock, 2, kEdited), &updated);
  run(ready);

  cudaGraph_t parent = nullptr;
  cudaGraphNode_t child = nullptr;
  cudaGraphCreate(&parent, 0);
  cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, filling(pinned, 3, kEdited));
  run(instantiated(parent));

  std::vector<unsigned char> pageable(kBlock);
  run(instantiated(filling(pageable.data(), 4, kEdited)));
  instantiated(filling(pinned, 5, kEdited));  // is never launched, so it hides nothing
}

// The host function could have freed the copy's destination. A later copy is the same.
void graph_with_host() {
  unsigned char* pinned = nullptr;
  cudaMallocHost(&pinned, kBlock);
  cudaGraph_t graph = filling(pinned, 6, kEdited);
  cudaGraphNode_t node = nullptr;
  const cudaHostNodeParams host{[](void*) {}, nullptr};
  cudaGraphAddHostNode(&node, graph, nullptr, 0, &host);
  run(instantiated(graph));
  fetch(on_gpu(kThreads, 1));
}

void staging() {
  const unsigned* table = on_gpu(kManyEntries, 9);
  unsigned* out = on_gpu(kThreads);
  for (int i = 0; i < 8; ++i) small_blocks<<<kThreads / 32, 32>>>(table, out);
  fetch(out);
}

void two_wants() {
  unsigned* out = on_gpu(kThreads);
  cudaMemcpyToSymbol(moved_badly, on_gpu(kEntries, 10), sizeof moved_badly, 0,
                     cudaMemcpyDeviceToDevice);
  for (int i = 0; i < 8; ++i) hot<<<kThreads / kBlock, kBlock>>>(out);
  cold<<<kThreads / kBlock, kBlock>>>(out);
  fetch(out);
}

void seeded() {
  auto* out = on_gpu<unsigned char>(kBlock);
  fill<<<1, kBlock>>>(out, kBlock, static_cast<unsigned>(std::time(nullptr)), false);
  fetch(out, kBlock);
}

// One is freed, and one is left to the exit.
void managed() {
  unsigned char* outs[2] = {};
  for (unsigned char*& out : outs) {
    cudaMallocManaged(&out, kThreads);
    fill<<<kThreads / kBlock, kBlock>>>(out, kThreads, 11, kEdited);
  }
  cudaDeviceSynchronize();
  cudaFree(outs[0]);
}

void mapped() {
  unsigned char* out = nullptr;
  cudaMallocHost(&out, kBlock);
  fill<<<1, kBlock>>>(out, kBlock, 12, kEdited);
  cudaDeviceSynchronize();
}

// The edit only changes which thread comes first.
void threads() {
  std::vector<std::thread> all;
  for (unsigned k = 0; k < 4; ++k) {
    all.emplace_back([k] {
      auto* out = on_gpu<unsigned char>(kBlock);
      usleep(20'000 * (kEdited ? 3 - k : k));
      fill<<<1, kBlock>>>(out, kBlock, k, false);
      fetch(out, kBlock);
    });
  }
  for (std::thread& thread : all) thread.join();
}

void killed() {
  short_range();
  std::raise(SIGKILL);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenes = {{"copies", copies},
                                                    {"right", right},
                                                    {"unfilled", unfilled},
                                                    {"short_range", short_range},
                                                    {"float_sized", float_sized},
                                                    {"past_shared_limit", past_shared_limit},
                                                    {"two_streams", two_streams},
                                                    {"graph", graph},
                                                    {"graph_outputs", graph_outputs},
                                                    {"graph_with_host", graph_with_host},
                                                    {"staging", staging},
                                                    {"two_wants", two_wants},
                                                    {"seeded", seeded},
                                                    {"managed", managed},
                                                    {"mapped", mapped},
                                                    {"threads", threads},
                                                    {"killed", killed}};
  for (int i = 1; i < argc; ++i) scenes.at(argv[i])();
}
