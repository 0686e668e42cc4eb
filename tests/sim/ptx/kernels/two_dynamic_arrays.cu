// launch: k<<<1, 32, 384>>>(f64[32]=rand, f64[32])
// expect: clean
template <typename T> struct Shared { __device__ operator T*() { extern __shared__ int raw[]; return (T*)raw; } };
__global__ void k(const double* in, double* out) {
    double* values = Shared<double>();
    int* order = (int*)&values[blockDim.x];
    values[threadIdx.x] = in[threadIdx.x];
    order[threadIdx.x] = threadIdx.x * 5 % 32;
    __syncthreads();
    out[threadIdx.x] = values[order[31 - threadIdx.x]];
}
