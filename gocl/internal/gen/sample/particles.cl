#include "parts/particle.h"

// Adds the fields of step to each particle's.
kernel void shift_all(global Particle* particles, Particle step) {
  global Particle* p = particles + get_global_id(0);
  p->type += step.type;
  p->ends[1].level += step.ends[1].level;
  p->ends[1].at += step.ends[1].at;
  p->grid[1][2] += step.grid[1][2];
  p->charge.value.whole += step.charge.value.whole;
  p->id += step.id;
  p->mass += step.mass * SCALE;
}

#define SCALER(name, T) \
  kernel void name(global T* values, T factor) { values[get_global_id(0)] *= factor; }

// Multiplies each value by factor.
SCALER(scale, int2)
