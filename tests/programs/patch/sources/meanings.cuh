#pragma once

static __device__ const float lent[64] = {1, 2, 3};
static __device__ const float kept[64] = {4, 5, 6};
