// launch: k<<<1, 32>>>(f32[32]=rand)
// expect: clean
__global__ void k(float* x) {
    float v = x[31 - threadIdx.x];
    for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
    x[threadIdx.x] /= v;
}
