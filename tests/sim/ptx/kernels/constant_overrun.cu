// launch: k<<<1, 32>>>(f32[32])
// expect: out_of_bounds
__constant__ float w[5] = {1, 2, 3, 4, 5};
__global__ void k(float* out) {
    out[threadIdx.x] = w[threadIdx.x % 6];  // fault
}
