// objects.cu includes this once for each type.
__global__ void repeated(OUTPUT* out) { *out = table[threadIdx.x & 7]; }
