// launch: step<<<2, 64>>>(f32[700]=rand, 100, 0.5)
// expect: clean
struct Particle { float3 position, velocity; float mass; };
__global__ void step(Particle* all, int n, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Particle p = all[i];
    p.position.x += p.velocity.x * dt;
    p.position.y += p.velocity.y * dt;
    p.position.z += p.velocity.z * dt * p.mass;
    all[i] = p;
}
