// launch: k<<<5, 64>>>(i32[320]=iota, i32[320]=zeros, i32[2]=zeros)
// expect: clean
__device__ void meet(unsigned* count, volatile unsigned* generation) {
    __syncthreads();
    if (threadIdx.x == 0) {
        unsigned mine = *generation;
        __threadfence();
        if (atomicAdd(count, 1) == gridDim.x - 1) {
            atomicExch(count, 0);
            __threadfence();
            atomicAdd((unsigned*)generation, 1);
        }
        while (*generation == mine) {}
        __threadfence();
    }
    __syncthreads();
}
__global__ void k(int* a, int* b, unsigned* state) {
    int i = blockIdx.x * 64 + threadIdx.x;
    for (int round = 0; round < 6; round++) {
        b[i] = a[(i + 70) % 320] + 1;
        meet(state, state + 1);
        int* other = a; a = b; b = other;
    }
}
