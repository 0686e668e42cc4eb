// launch: k<<<1, 64>>>(i32[256]=iota, i32[64])
// expect: timeout
__global__ void k(int* a, int* o) {
    int lo = 0, hi = 255, v = threadIdx.x * 3;
    while (lo < hi) {
        int m = (lo + hi) / 2;
        if (a[m] < v)
            lo = m;
        else
            hi = m;
    }
    o[threadIdx.x] = lo;
}
