// launch: scan<<<1, 128, 1024>>>(i32[256]=rand, i32[256], 256)
// expect: clean
__global__ void scan(const int* in, int* out, int n) {
    extern __shared__ int tree[];
    int t = threadIdx.x, gap = 1;
    tree[2 * t] = in[2 * t];
    tree[2 * t + 1] = in[2 * t + 1];
    for (int d = n >> 1; d > 0; d >>= 1, gap *= 2) {
        __syncthreads();
        if (t < d) tree[gap * (2 * t + 2) - 1] += tree[gap * (2 * t + 1) - 1];
    }
    if (t == 0) tree[n - 1] = 0;
    for (int d = 1; d < n; d *= 2) {
        gap >>= 1;
        __syncthreads();
        if (t < d) {
            int a = gap * (2 * t + 1) - 1, b = a + gap, left = tree[a];
            tree[a] = tree[b];
            tree[b] += left;
        }
    }
    __syncthreads();
    out[2 * t] = tree[2 * t];
    out[2 * t + 1] = tree[2 * t + 1];
}
