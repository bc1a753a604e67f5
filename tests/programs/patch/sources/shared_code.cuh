#pragma once

typedef unsigned word;
__device__ word sbox[1024];

__device__ inline word substitute(word x) { return sbox[x & 1023] ^ (x >> 3); }

template <int Rounds>
static __global__ void in_header(const word* masks, word* out) {
  *out = masks[threadIdx.x] * Rounds;
}
