set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR armv7l)
set(ZIG_TARGET arm-linux-gnueabihf.2.17 -mcpu=generic+v7a+vfp3+neon)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
