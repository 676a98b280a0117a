# zig's C compiler, from the ziglang package. It brings each target's C library. Set ZIG_TARGET first.
find_program(Python_EXECUTABLE NAMES python3 python REQUIRED)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES Python_EXECUTABLE)
set(CMAKE_C_COMPILER ${Python_EXECUTABLE} -m ziglang cc -fno-sanitize=undefined -g0 -target ${ZIG_TARGET})
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
