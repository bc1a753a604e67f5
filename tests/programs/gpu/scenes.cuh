// What the programs for `try` share: a table, an input, an output, and the playing of scenes.
#pragma once

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include <cuda.h>
#include <dlfcn.h>

#include <readpath/cuda/check.hpp>

constexpr int kThreads = 1 << 18;
constexpr int kBlock = 256;
constexpr int kGrid = kThreads / kBlock;
constexpr int kSteps = 16;

__constant__ unsigned words[256];

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class Read>
__device__ unsigned chase(unsigned value, Read read) {
  for (int step = 0; step < kSteps; ++step) value = read(value >> 24) + value * 0x9e3779b1;
  return value;
}
__device__ unsigned chase_words(unsigned value) {
  return chase(value, [](unsigned i) { return words[i]; });
}

#define QUOTED(name) #name
#define DRIVER(name, ...)                                                                       \
  if (reinterpret_cast<decltype(name)*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), QUOTED(name)))( \
          __VA_ARGS__))                                                                         \
  throw std::runtime_error(#name)

using Scenes = std::map<std::string, void (*)()>;

unsigned* input = nullptr;
unsigned* output = nullptr;

std::vector<unsigned> noise(std::size_t count, unsigned state) {
  std::vector<unsigned> values(count);
  for (unsigned& value : values) value = state = state * 1664525 + 1013904223;
  return values;
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* device = nullptr;
  READPATH_CUDA(cudaMalloc(&device, values.size() * sizeof(T)));
  READPATH_CUDA(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
  return device;
}

unsigned* zeros(std::size_t count = kThreads) { return on_device(std::vector<unsigned>(count)); }

void fill_words(unsigned seed) {
  READPATH_CUDA(cudaMemcpyToSymbol(words, noise(256, seed).data(), sizeof words));
}

void play(const Scenes& scenes, const std::vector<std::string>& names) {
  input = on_device(noise(kThreads, 1));
  output = zeros();
  fill_words(2);
  for (const std::string& name : names) {
    scenes.at(name)();
    READPATH_CUDA(cudaGetLastError());
    READPATH_CUDA(cudaDeviceSynchronize());
  }
  std::vector<unsigned> values(kThreads);
  READPATH_CUDA(cudaMemcpy(values.data(), output, kThreads * sizeof(unsigned), cudaMemcpyDefault));
  unsigned sum = 0;
  for (const unsigned value : values) sum = sum * 31 + value;
  std::printf("checksum %08x\n", sum);
  READPATH_CUDA(cudaDeviceReset());
}
