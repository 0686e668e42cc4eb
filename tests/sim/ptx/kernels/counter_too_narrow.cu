// launch: k<<<1, 32>>>(i32[32]=zeros, 300)
// expect: timeout
__global__ void k(int* o, int n) {
    for (unsigned char i = 0; i < n; i++) o[threadIdx.x] += i;
}
