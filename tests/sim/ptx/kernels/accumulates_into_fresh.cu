// launch: k<<<1, 32>>>(f32[32]=rand, f32[1])
// expect: uninitialized
__global__ void k(const float* in, float* total) {
    atomicAdd(total, in[threadIdx.x]);  // fault
}
