// launch: k<<<1, 32>>>(f32[32])
// expect: unavailable, naming curand_kernel.h
#include <curand_kernel.h>
__global__ void k(float* x) { curandState s; curand_init(1, threadIdx.x, 0, &s); x[threadIdx.x] = curand_uniform(&s); }
