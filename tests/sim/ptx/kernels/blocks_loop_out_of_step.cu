// launch: k<<<2, 32>>>(i32[64], 300)
// expect: clean
__global__ void k(int* out, int n) {
    unsigned x = blockIdx.x + 1; int trips = 0;
    do {
        x = x * 1664525u + 1013904223u;
        if (blockIdx.x == 0 || trips % 67 == 66) __syncthreads();
        trips++;
    } while (x % n != 1);
    out[blockIdx.x * 32 + threadIdx.x] = trips;
}
