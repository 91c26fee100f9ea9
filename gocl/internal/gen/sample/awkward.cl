#include "parts/particle.h"

// Every name here means something else in Go.
kernel void close(constant int* range, int func, uint ctx, local float* float32, global const Particle* grid,
                  global void* k, global real* gocl) {
  float32[0] = range[0] + func + ctx + grid->mass + *(global short*)k;
#ifdef __FAST_RELAXED_MATH__
  float32[0] += 100;
#endif
  *gocl = float32[0];
}

// clang-format off
#define PART(name) STRING(parts/name.h)
// clang-format on
#define STRING(text) #text
#include PART(packed)

kernel void unpack(global const Packed* packed, global int (*rows)[2][3]) { rows[1][1][2] = packed[1].count; }

kernel void mirror(read_only image2d_t image, sampler_t how, write_only image2d_t mirrored) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(mirrored, at, read_imagef(image, how, (int2)(get_image_width(image) - 1 - at.x, at.y)));
}

struct Owner;
typedef global struct Node* Link;

typedef struct Node {
  int value;
  global struct Node* next;
  Link children[2];
  global struct Owner* owner;
  global const float (*rows)[4];
} Node;

struct Owner {
  char weight;
  global Node* first;
};

// Links the nodes into a list, and follows its pointers.
kernel void walk(global Node* nodes, int count, global struct Owner* owner, global int* sum) {
  owner->first = nodes;
  for (int i = 0; i < count; i++) {
    nodes[i].owner = owner;
    if (i > 0) nodes[i - 1].next = nodes + i;
  }
  for (Link at = owner->first; at; at = at->next) *sum += at->value * at->owner->weight;
}
