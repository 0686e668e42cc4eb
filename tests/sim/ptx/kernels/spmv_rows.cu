// launch: spmv<<<2, 64>>>(i32[1024]=rand, f32[1024]=rand, f32[256]=rand, f32[100], 100)
// expect: clean
__global__ void spmv(const int* __restrict__ columns, const float* __restrict__ values, const float* __restrict__ x, float* y, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float sum = 0;
    for (int j = row * 10; j < row * 10 + columns[row] % 11; j++) sum += values[j] * __ldg(&x[columns[j]]);
    y[row] = sum;
}
