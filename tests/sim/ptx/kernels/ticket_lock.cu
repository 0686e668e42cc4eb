// launch: k<<<6, 64>>>(i32[1]=zeros, i32[2]=zeros)
// expect: clean
__global__ void k(int* total, int* lock) {
    if (threadIdx.x % 32) return;
    int ticket = atomicAdd(&lock[0], 1);
    while (atomicAdd(&lock[1], 0) != ticket) {}
    __threadfence();
    *total += blockIdx.x + threadIdx.x;
    __threadfence();
    atomicAdd(&lock[1], 1);
}
