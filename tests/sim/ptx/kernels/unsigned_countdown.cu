// launch: k<<<1, 32>>>(f32[32]=rand, f32[32], 8)
// expect: timeout|out_of_bounds
__global__ void k(const float* in, float* out, unsigned n) {
    float sum = 0;
    for (unsigned i = n; i >= 0; i--) sum += in[i % 32];  // fault
    out[threadIdx.x] = sum;
}
