// launch: k<<<4, 32>>>(i32[128]=iota, i32[128]=zeros, i32[4]=zeros)
// expect: clean
__global__ void k(int* a, int* b, unsigned* counts) {
    int i = blockIdx.x * 32 + threadIdx.x;
    for (int round = 0; round < 4; round++) {
        b[i] = a[127 - i] + 1;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicInc(&counts[round], gridDim.x - 1);
            while (atomicAdd(&counts[round], 0) != 0) {}
            __threadfence();
        }
        __syncthreads();
        int* other = a; a = b; b = other;
    }
}
