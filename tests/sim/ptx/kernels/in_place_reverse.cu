// launch: k<<<1, 64>>>(f32[64]=iota)
// expect: race
__global__ void k(float* x) {
    x[threadIdx.x] = x[63 - threadIdx.x];  // fault
}
