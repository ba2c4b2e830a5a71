// A disk that can fail, hang and lose power, preloaded into the server: see disk.rs.
//
// Writes to the store and its log go through as usual, so the real files play the system's cache.
// A copy of each in the folder $DISK_PLATTER gets a write only when the file is synced. A sync
// that fails forgets its writes, as Linux does.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TRUNCATION ((size_t)-1)

struct change {
  struct change *next;
  off_t offset;
  size_t length;
  char bytes[];
};

static struct file {
  const char *name;
  struct change *unsynced, *last;
} files[] = {{.name = "store.db"}, {.name = "store.db-wal"}};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Gives the last part of a file's path, which it keeps in `path`.
static const char *name_of(int descriptor, char path[PATH_MAX]) {
  char link[32];
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  ssize_t length = readlink(link, path, PATH_MAX - 1);
  path[length > 0 ? length : 0] = 0;
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static struct file *file_named(const char *name) {
  for (size_t index = 0; index < sizeof files / sizeof *files; index++)
    if (strcmp(name, files[index].name) == 0) return &files[index];
  return NULL;
}

static struct file *file_of(int descriptor) {
  char path[PATH_MAX];
  return file_named(name_of(descriptor, path));
}

// A test turns a fault on by making a file on the platter, such as `store.db.fail`.
// It is made one byte long, to tell the test that the fault has been met.
static int has_fault(const char *name, const char *fault) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s.%s", getenv("DISK_PLATTER"), name, fault);
  return truncate(path, 1) == 0;
}

// Puts a list of changes on the platter.
static void persist(const struct file *file, const struct change *change) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", getenv("DISK_PLATTER"), file->name);
  int copy = open(path, O_WRONLY | O_CREAT, 0600);
  for (; change; change = change->next) {
    long done = change->length == TRUNCATION
                    ? syscall(SYS_ftruncate, copy, change->offset)
                    : syscall(SYS_pwrite64, copy, change->bytes, change->length, change->offset);
    if (done < 0) abort();
  }
  close(copy);
}

static void remember(struct file *file, off_t offset, const void *bytes, size_t length) {
  size_t size = length == TRUNCATION ? 0 : length;
  struct change *change = calloc(1, sizeof *change + size);
  change->offset = offset;
  change->length = length;
  memcpy(change->bytes, bytes, size);

  pthread_mutex_lock(&lock);
  *(file->unsynced ? &file->last->next : &file->unsynced) = change;
  file->last = change;
  // A system writes some pages early, in no order that a program can rely on.
  if (getenv("DISK_WRITES_EARLY") && rand() % 8 == 0) persist(file, change);
  pthread_mutex_unlock(&lock);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t length, off64_t offset) {
  struct file *file = file_of(descriptor);
  ssize_t written = syscall(SYS_pwrite64, descriptor, bytes, length, offset);
  if (file && written > 0) remember(file, offset, bytes, written);
  return written;
}

ssize_t write(int descriptor, const void *bytes, size_t length) {
  char path[PATH_MAX];
  const char *name = name_of(descriptor, path);
  // The journal is never synced, so it is its writes that can hang.
  while (strstr(name, "-moves-") && has_fault("journal", "hang")) usleep(10000);
  struct file *file = file_named(name);
  ssize_t written = syscall(SYS_write, descriptor, bytes, length);
  if (file && written > 0) remember(file, lseek(descriptor, 0, SEEK_CUR) - written, bytes, written);
  return written;
}

int ftruncate64(int descriptor, off64_t length) {
  struct file *file = file_of(descriptor);
  int outcome = syscall(SYS_ftruncate, descriptor, length);
  if (file && outcome == 0) remember(file, length, "", TRUNCATION);
  return outcome;
}

int fsync(int descriptor) {
  struct file *file = file_of(descriptor);
  const char *name = file ? file->name : "other";
  while (has_fault(name, "hang")) usleep(10000);
  int fails = has_fault(name, "fail");
  if (file) {
    pthread_mutex_lock(&lock);
    if (!fails) persist(file, file->unsynced);
    for (struct change *next; file->unsynced; file->unsynced = next) {
      next = file->unsynced->next;
      free(file->unsynced);
    }
    pthread_mutex_unlock(&lock);
  }
  if (fails) errno = EIO;
  return fails ? -1 : 0;
}

int fdatasync(int descriptor) { return fsync(descriptor); }

ssize_t pwrite(int descriptor, const void *bytes, size_t length, off_t offset) {
  return pwrite64(descriptor, bytes, length, offset);
}

int ftruncate(int descriptor, off_t length) { return ftruncate64(descriptor, length); }
