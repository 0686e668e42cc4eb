// launch: k<<<1, 64>>>(i32[64]=rand)
// expect: clean
__global__ void k(int* data) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = data[t];
    __syncthreads();
    bool changed;
    do {
        int v = max(s[t], s[max(t - 1, 0)] - 5);
        changed = v != s[t];
        __syncthreads();
        s[t] = v;
    } while (__syncthreads_or(changed));
    data[t] = s[t];
}
