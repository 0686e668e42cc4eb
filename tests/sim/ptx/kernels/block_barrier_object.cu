// launch: k<<<1, 64>>>(f32[64]=rand, f32[64])
// expect: unavailable, naming mbarrier
#include <cuda/barrier>
__global__ void k(const float* in, float* out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> bar;
    __shared__ float s[64];
    if (threadIdx.x == 0) init(&bar, blockDim.x);
    __syncthreads();
    s[threadIdx.x] = in[threadIdx.x];
    bar.arrive_and_wait();
    out[threadIdx.x] = s[63 - threadIdx.x];
}
