// launch: sum<float, 64, true><<<1, 64>>>(f32[64]=rand, f32[1])
// expect: clean
template <class T, unsigned N, bool Even = false> __global__ void sum(const T* in, T* out) {
    __shared__ T s[N];
    s[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (unsigned d = N / 2; d; d /= 2) { if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d]; __syncthreads(); }
    if (!threadIdx.x) *out = s[0];
}
template __global__ void sum<int, 32, false>(const int*, int*);
