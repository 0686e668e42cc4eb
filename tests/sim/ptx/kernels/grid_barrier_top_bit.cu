// launch: k<<<6, 32>>>(i32[192]=iota, i32[192]=zeros, i32[1]=zeros)
// expect: clean
__global__ void k(int* a, int* b, unsigned* arrived) {
    int i = blockIdx.x * 32 + threadIdx.x;
    for (int round = 0; round < 4; round++) {
        b[i] = a[191 - i] + 1;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            unsigned old = atomicAdd(arrived, blockIdx.x ? 1 : 0x80000000 - (gridDim.x - 1));
            while (((old ^ *(volatile unsigned*)arrived) & 0x80000000) == 0) {}
            __threadfence();
        }
        __syncthreads();
        int* other = a; a = b; b = other;
    }
}
