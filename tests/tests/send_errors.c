// A kernel whose sends can fail and then work again, preloaded into the server: see send_errors.rs.
//
// Each send that holds the word "unlucky" meets the next letter of $SEND_FAULTS, until they run out.
#define _GNU_SOURCE
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_size_t met;

static char fault_for(const void *bytes, size_t length) {
  if (!memmem(bytes, length, "unlucky", 7)) return 0;
  const char *faults = getenv("SEND_FAULTS");
  size_t index = met++;
  return index < strlen(faults) ? faults[index] : 0;
}

ssize_t send(int descriptor, const void *bytes, size_t length, int flags) {
  switch (fault_for(bytes, length)) {
    case 'b': errno = ENOBUFS; return -1;
    case 'm': errno = ENOMEM; return -1;
    case 'i': errno = EINTR; return -1;
    case 's': length = 1;
  }
  return syscall(SYS_sendto, descriptor, bytes, length, flags, NULL, 0);
}
