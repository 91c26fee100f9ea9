#include "parts/particle.h"

// Adds the fields of delta to each particle's.
kernel void shift_all(global Particle* particles, Particle delta) {
  global Particle* p = particles + get_global_id(0);
  p->type += delta.type;
  p->ends[1].level += delta.ends[1].level;
  p->ends[1].at += delta.ends[1].at;
  p->grid[1][2] += delta.grid[1][2];
  p->charge.value.whole += delta.charge.value.whole;
  p->id += delta.id;
  p->mass += delta.mass * SCALE;
}

#define SCALER(name, T) \
  kernel void name(global T* values, T factor) { values[get_global_id(0)] *= factor; }

// Multiplies each value by factor.
SCALER(scale, int2)
