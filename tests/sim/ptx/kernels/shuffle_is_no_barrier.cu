// launch: k<<<1, 32>>>(f32[32]=rand, f32[32])
// expect: race
__global__ void k(const float* in, float* out) {
    __shared__ float s[32];
    s[threadIdx.x] = in[threadIdx.x];  // fault
    float v = __shfl_xor_sync(~0u, in[threadIdx.x], 1);
    out[threadIdx.x] = s[31 - threadIdx.x] + v;  // fault
}
