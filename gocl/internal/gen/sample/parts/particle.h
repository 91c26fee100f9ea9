#pragma once

typedef float real;

/// Where something is.
typedef struct {
  char level;
  float3 at;  // in metres
} place_t;

/* A particle, with a hole in its layout after nearly every field. */
typedef struct Particle {
  uchar type;
  // Its two ends, « départ » and `end`.
  place_t ends[2];
  short grid[2][3];
  long id;
  real mass;
  struct {
    char known;
    union {
      int whole;
      float part;
    } value;
  } charge;
} Particle;
