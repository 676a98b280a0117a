/* Loads PYTHON, a library beside this program, and runs the module MODULE. It needs no C runtime of its own. */
#include <windows.h>
#include <shellapi.h>

#define WIDE(text) L"" text

static wchar_t path[32768], text[32768];

static void stop(const wchar_t *message, UINT status)
{
    MessageBoxW(NULL, message, NULL, MB_ICONERROR);
    ExitProcess(status);
}

/* Python has written the log by now, and has said where it is only if someone is watching. */
static LONG WINAPI crashed(EXCEPTION_POINTERS *fault)
{
    if (GetEnvironmentVariableW(L"PYENGINE_CRASH_MESSAGE", text, ARRAYSIZE(text)))
        stop(text, fault->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

static FARPROC from_the_c_runtime(const char *name)
{
    FARPROC function = GetProcAddress(LoadLibraryW(L"ucrtbase.dll"), name);
    if (!function)
        stop(L"This game needs Windows 10 or later.", 2);
    return function;
}

/* Python refuses to start with a standard stream that cannot be used, as some launchers leave them. */
static void mend_the_standard_streams(void)
{
    int (*open)(const char *, int, ...) = (void *)from_the_c_runtime("_open");
    int (*close)(int) = (void *)from_the_c_runtime("_close");
    for (int stream = 0; stream < 3; stream++) {
        BY_HANDLE_FILE_INFORMATION details;
        HANDLE handle = GetStdHandle(STD_INPUT_HANDLE - stream);
        DWORD kind = GetFileType(handle);
        BOOL usable = kind == FILE_TYPE_DISK ? GetFileInformationByHandle(handle, &details) : kind != FILE_TYPE_UNKNOWN;
        if (handle && handle != INVALID_HANDLE_VALUE && !usable) {
            close(stream);
            open("NUL", 2 /* _O_RDWR */); /* it takes the lowest number that is free */
        }
    }
}

/* Python reads the C runtime's copy of the environment, which may have been made already. */
static void forget_the_players_python(void)
{
    int (*put)(const wchar_t *, const wchar_t *) = (void *)from_the_c_runtime("_wputenv_s");
    for (wchar_t *each = GetEnvironmentStringsW(); *each; each += lstrlenW(each) + 1)
        if (lstrlenW(each) > 6 && CompareStringOrdinal(each, 6, L"PYTHON", 6, TRUE) == CSTR_EQUAL) {
            int length = 0;
            while (each[length] && each[length] != L'=')
                length++;
            put(lstrcpynW(text, each, length + 1), L"");
        }
    put(L"PYTHONHASHSEED", L"0"); /* as a replay needs */
}

void WinMainCRTStartup(void)
{
    DWORD end = GetModuleFileNameW(NULL, path, 32000);
    while (end && path[end - 1] != L'\\')
        end--;
    lstrcpyW(path + end, L"runtime");
    SetDllDirectoryW(path);
    lstrcpyW(path + end, WIDE(PYTHON));
    forget_the_players_python();
    mend_the_standard_streams();
    HMODULE python = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!python)
        stop(L"Unpack the whole folder, and then start the game.", 2);
    SetUnhandledExceptionFilter(crashed);

    int given, count = 0;
    wchar_t **line = CommandLineToArgvW(GetCommandLineW(), &given);
    wchar_t **command = LocalAlloc(LPTR, (given + 5) * sizeof *command);
    command[count++] = line[0];
    command[count++] = L"-sPB";
    command[count++] = L"-Xutf8";
    command[count++] = L"-m";
    command[count++] = WIDE(MODULE);
    for (int i = 1; i < given; i++)
        command[count++] = line[i];
    ExitProcess(((int (*)(int, wchar_t **))GetProcAddress(python, "Py_Main"))(count, command));
}
