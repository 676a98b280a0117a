# The C headers are WASI's, but nothing of its library is linked: Pyodide supplies the few functions that the core calls.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_COMPILER_WORKS ON)
set(CMAKE_SKIP_RPATH ON)
# Older browsers refuse the features that zig would add.
set(ZIG_TARGET wasm32-wasi -mcpu=mvp+bulk_memory+sign_ext+mutable_globals+nontrapping_fptoint)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
