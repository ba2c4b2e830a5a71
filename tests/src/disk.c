// A disk that can fail, hang, be slow and lose power, preloaded into the server: see disk.rs.
//
// Writes to the store's files go through as usual, so the real files play the system's cache.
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
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TRUNCATION ((size_t)-1)
#define FILES (sizeof files / sizeof *files)

struct change {
  struct change *next;
  off_t offset;
  size_t length;
  char bytes[];
};

static struct file {
  const char *name;
  // What its faults are called by.
  const char *kind;
  struct change *unsynced, *last;
} files[] = {
    {.name = "store.db", .kind = "store.db"},
    {.name = "store.db-wal", .kind = "store.db-wal"},
    {.name = "store.db-moves-a", .kind = "journal"},
    {.name = "store.db-moves-b", .kind = "journal"},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct file *file_of(int descriptor) {
  char link[32], path[PATH_MAX];
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  ssize_t length = readlink(link, path, PATH_MAX - 1);
  path[length > 0 ? length : 0] = 0;
  const char *slash = strrchr(path, '/');
  for (size_t index = 0; slash && index < FILES; index++)
    if (strcmp(slash + 1, files[index].name) == 0) return &files[index];
  return NULL;
}

static const char *on_platter(char path[PATH_MAX], const char *name, const char *suffix) {
  snprintf(path, PATH_MAX, "%s/%s%s", getenv("DISK_PLATTER"), name, suffix);
  return path;
}

// A test turns a fault on by making a file on the platter, such as `store.db.fail`.
// It is made one byte long, to tell the test that the fault has been met.
static int has_fault(const char *kind, const char *fault) {
  char path[PATH_MAX];
  return truncate(on_platter(path, kind, fault), 1) == 0;
}

// Puts a file's changes on the platter.
static void persist(const struct file *file) {
  char path[PATH_MAX];
  int copy = open(on_platter(path, file->name, ""), O_WRONLY | O_CREAT, 0600);
  for (const struct change *change = file->unsynced; change; change = change->next) {
    long done = change->length == TRUNCATION
                    ? syscall(SYS_ftruncate, copy, change->offset)
                    : syscall(SYS_pwrite64, copy, change->bytes, change->length, change->offset);
    if (done < 0) abort();
  }
  close(copy);
}

// A file that is made or deleted is so on the platter only once its folder is synced.
static void persist_names(int folder) {
  char path[PATH_MAX];
  for (size_t index = 0; index < FILES; index++) {
    const char *name = files[index].name;
    if (faccessat(folder, name, F_OK, 0) == 0) {
      close(open(on_platter(path, name, ".named"), O_WRONLY | O_CREAT, 0600));
    } else {
      unlink(on_platter(path, name, ".named"));
      unlink(on_platter(path, name, ""));
    }
  }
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
  pthread_mutex_unlock(&lock);
}

int fsync(int descriptor) {
  struct file *file = file_of(descriptor);
  const char *kind = file ? file->kind : "other";
  if (getenv("DISK_SYNC_MICROSECONDS")) usleep(atoi(getenv("DISK_SYNC_MICROSECONDS")));
  while (has_fault(kind, ".hang")) usleep(10000);
  int fails = has_fault(kind, ".fail");
  struct stat status;
  if (file) {
    pthread_mutex_lock(&lock);
    if (!fails && !has_fault(kind, ".lie")) persist(file);
    for (struct change *next; file->unsynced; file->unsynced = next) {
      next = file->unsynced->next;
      free(file->unsynced);
    }
    pthread_mutex_unlock(&lock);
  } else if (!fails && fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode) &&
             faccessat(descriptor, files[0].name, F_OK, 0) == 0) {
    persist_names(descriptor);
  }
  if (fails) errno = EIO;
  return fails ? -1 : 0;
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t length, off64_t offset) {
  struct file *file = file_of(descriptor);
  ssize_t written = syscall(SYS_pwrite64, descriptor, bytes, length, offset);
  if (!file || written <= 0) return written;
  remember(file, offset, bytes, written);
  // Only a wipe of the journal begins a file with zeros.
  if (offset == 0 && memcmp(bytes, "\0\0\0", 4) == 0)
    while (has_fault("wipe", ".hang")) usleep(10000);
  return fcntl(descriptor, F_GETFL) & O_DSYNC && fsync(descriptor) < 0 ? -1 : written;
}

int ftruncate64(int descriptor, off64_t length) {
  struct file *file = file_of(descriptor);
  int outcome = syscall(SYS_ftruncate, descriptor, length);
  if (file && outcome == 0) remember(file, length, "", TRUNCATION);
  return outcome;
}

int fdatasync(int descriptor) { return fsync(descriptor); }

ssize_t pwrite(int descriptor, const void *bytes, size_t length, off_t offset) {
  return pwrite64(descriptor, bytes, length, offset);
}

int ftruncate(int descriptor, off_t length) { return ftruncate64(descriptor, length); }
