/* Starts PYTHON, a path from this program's folder, on the module MODULE. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char **environ;

static void forget_the_players_python(void)
{
    for (char **each = environ; *each;)
        if (strncmp(*each, "PYTHON", 6) == 0 && strchr(*each, '=')) {
            unsetenv(strndup(*each, strcspn(*each, "=")));
            each = environ;
        } else
            each++;
}

/* A game that is killed by a fault cannot say so. It writes its last words to a pipe, which a child waits on. */
static void watch_for_a_crash(char **command)
{
    int ends[2];
    char first, number[16];
    if (pipe(ends))
        return;
    if (fork() == 0) {
        close(ends[1]);
        if (read(ends[0], &first, 1) == 1 && dup2(ends[0], 0) == 0) {
            setenv("PYENGINE_CRASHED", (char[]){first, 0}, 1);
            execv(command[0], command);
        }
        _exit(0);
    }
    close(ends[0]);
    snprintf(number, sizeof number, "%d", ends[1]);
    setenv("PYENGINE_CRASH_PIPE", number, 1);
}

int main(int count, char **given)
{
    char self[PATH_MAX] = "/proc/self/exe", path[PATH_MAX + sizeof PYTHON];
#ifdef __APPLE__
    _NSGetExecutablePath(self, &(uint32_t){sizeof self});
#endif
    if (!realpath(self, path))
        return perror(self), 2;
#ifdef __APPLE__
    setenv("CFProcessPath", path, 1); /* so that the Dock shows the bundle, and not Python */
#endif
    strcpy(strrchr(path, '/') + 1, PYTHON);

    forget_the_players_python();
    setenv("PYTHONHASHSEED", "0", 1); /* as a replay needs */
    char **command = calloc(count + 6, sizeof *command);
    memcpy(command, (char *[]){path, "-sPB", "-Xutf8", "-m", MODULE}, 5 * sizeof *command);
    memcpy(command + 5, given + 1, count * sizeof *command);
    for (int stream = 0; stream < 3; stream++) /* or the pipe would take the place of one that is closed */
        if (fcntl(stream, F_GETFD) == -1)
            open("/dev/null", O_RDWR);
    watch_for_a_crash(command);
    execv(path, command);
    fprintf(stderr, "%s does not start. Unpack the whole folder, with a program that keeps files runnable.\n", path);
    return 2;
}
