// launch: square<float><<<1, 32>>>(f32[32]=rand, f32[32], 32)
// expect: clean
#include <torch/extension.h>
#include <c10/cuda/CUDAException.h>
#define CHECK_CUDA(x) TORCH_CHECK(x.is_cuda(), #x " must be on the GPU")
inline unsigned cdiv(unsigned a, unsigned b) { return (a + b - 1) / b; }
template <typename scalar_t>
__global__ void square(const scalar_t* __restrict__ x, scalar_t* y, int64_t n) {
    int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = x[i] * x[i];
}
torch::Tensor run(torch::Tensor x) {
    CHECK_CUDA(x);
    auto y = torch::empty_like(x);
    AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "square", ([&] {
        square<scalar_t><<<cdiv(x.numel(), 256), 256>>>(x.data_ptr<scalar_t>(), y.data_ptr<scalar_t>(), x.numel());
    }));
    return y;
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run); }
