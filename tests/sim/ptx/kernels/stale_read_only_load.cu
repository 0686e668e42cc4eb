// launch: k<<<1, 64>>>(f32[64]=rand, f32[64])
// expect: race
__global__ void k(float* x, float* out) {
    x[threadIdx.x] *= 2;
    __syncthreads();
    out[threadIdx.x] = __ldg(&x[63 - threadIdx.x]);  // fault
}
