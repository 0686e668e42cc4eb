// launch: k<<<5, 32>>>(i32[5], i32[1]=zeros, i32[1])
// expect: clean
__global__ void k(volatile int* parts, unsigned* tickets, int* out) {
    if (threadIdx.x) return;
    parts[blockIdx.x] = 7 * blockIdx.x;
    __threadfence();
    if (atomicInc(tickets, gridDim.x - 1) != gridDim.x - 1) return;
    __threadfence();
    int sum = 0;
    for (int b = 0; b < gridDim.x; b++) sum += parts[b];
    *out = sum;
}
