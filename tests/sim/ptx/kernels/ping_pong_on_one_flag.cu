// launch: k<<<2, 1>>>(i32[1]=zeros, i32[1]=zeros)
// expect: clean
__global__ void k(int* ball, volatile int* turn) {
    for (int i = 0; i < 20; i++) {
        while (*turn != blockIdx.x) {}
        __threadfence();
        *ball = *ball * 3 % 1001 + blockIdx.x + 1;
        __threadfence();
        *turn = 1 - blockIdx.x;
    }
}
