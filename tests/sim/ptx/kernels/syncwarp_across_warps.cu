// launch: k<<<1, 64>>>(f32[64]=rand, f32[64])
// expect: race
__global__ void k(const float* in, float* out) {
    __shared__ float s[64];
    s[threadIdx.x] = in[threadIdx.x];  // fault
    __syncwarp();
    out[threadIdx.x] = s[63 - threadIdx.x];  // fault
}
