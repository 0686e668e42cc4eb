// launch: k<<<8, 128>>>(i32[1024]=iota, i32[1024]=zeros, i32[1]=zeros)
// expect: clean
__global__ void k(int* a, int* b, int* arrived) {
    int i = blockIdx.x * 128 + threadIdx.x;
    for (int round = 1; round <= 4; round++) {
        b[i] = a[1023 - i] + 1;
        __threadfence();
        atomicAdd(arrived, 1);
        while (*(volatile int*)arrived < round * 1024) {}
        __threadfence();
        int* other = a; a = b; b = other;
    }
}
