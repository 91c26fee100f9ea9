// Body is a point mass, in units where the gravitational constant is 1.
typedef struct {
  float3 position;
  float3 velocity;
  float mass;
} Body;

// Moves each body of now on by dt under the pull of all the others, into next.
kernel void advance(global const Body* now, global Body* next, uint count, float dt) {
  const float softening = 1e-6f;  // keeps a body's pull on itself at zero
  Body body = now[get_global_id(0)];
  for (uint other = 0; other < count; other++) {
    float3 apart = now[other].position - body.position;
    float nearness = rsqrt(dot(apart, apart) + softening);
    body.velocity += apart * (now[other].mass * nearness * nearness * nearness * dt);
  }
  body.position += body.velocity * dt;
  next[get_global_id(0)] = body;
}
