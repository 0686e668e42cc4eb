// launch: k<<<2, 64>>>(i32[128]=rand, i32[1]=zeros)
// expect: race
__global__ void k(const int* x, int* best) {
    int v = x[blockIdx.x * 64 + threadIdx.x];
    if (v > *best) *best = v;  // fault
}
