// launch: pull<<<2, 64, 1024>>>(f32[512]=rand, f32[384], 128)
// expect: clean
__global__ void pull(const float4* bodies, float3* out, int n) {
    extern __shared__ float4 tile[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 me = bodies[i];
    float3 a = {0, 0, 0};
    for (int base = 0; base < n; base += blockDim.x) {
        tile[threadIdx.x] = bodies[base + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < blockDim.x; j++) {
            float dx = tile[j].x - me.x, dy = tile[j].y - me.y, dz = tile[j].z - me.z;
            float s = tile[j].w / (dx * dx + dy * dy + dz * dz + 1.0f);
            a.x += dx * s; a.y += dy * s; a.z += dz * s;
        }
        __syncthreads();
    }
    out[i] = a;
}
