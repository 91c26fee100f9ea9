typedef struct __attribute__((packed)) {
  char tag;
  int count;
} Packed;
