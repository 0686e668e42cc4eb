// launch: k<<<1, 32>>>(f32[34]=rand)
// expect: race
__global__ void k(float* x) {
    int i = threadIdx.x + 1;
    x[i] = x[i - 1] + x[i + 1];  // fault
}
