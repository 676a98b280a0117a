cmake_minimum_required(VERSION 3.25)
project(pyengine C)

option(PYENGINE_SANITIZE "Check the core with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(PYENGINE_C_FOLDER ${PROJECT_BINARY_DIR}/c CACHE PATH "Where Cython's C goes; build trees may share it")
set(PYENGINE_TARGET_PYTHON "" CACHE PATH "With a toolchain: the target's Python.h and, for Windows, python3.lib")

if(NOT CMAKE_BUILD_TYPE AND NOT PYENGINE_SANITIZE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_VISIBILITY_PRESET hidden)
find_program(CCACHE ccache)
if(CCACHE AND NOT ZIG_TARGET AND NOT DEFINED CMAKE_C_COMPILER_LAUNCHER)  # ccache cannot drive zig
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
endif()

add_library(settings INTERFACE)
if(CMAKE_CROSSCOMPILING AND PYENGINE_TARGET_PYTHON)
  find_program(Python_EXECUTABLE NAMES python3 python REQUIRED)  # this machine's: it only runs Cython
  set(Python_INCLUDE_DIRS ${PYENGINE_TARGET_PYTHON})
  set(Python_LIBRARY_DIRS ${PYENGINE_TARGET_PYTHON})
else()
  set(Python_FIND_STRATEGY LOCATION)  # the one on PATH, which has Cython
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
endif()
target_include_directories(settings INTERFACE core/base core/simd ${Python_INCLUDE_DIRS})
target_compile_definitions(settings INTERFACE Py_LIMITED_API=0x030B0000)

if(WIN32)
  set(suffix .pyd)
  target_link_directories(settings INTERFACE ${Python_LIBRARY_DIRS})
  target_link_libraries(settings INTERFACE python3)
else()
  set(suffix .abi3.so)
  target_link_libraries(settings INTERFACE m)
endif()
if(MINGW)
  target_compile_definitions(settings INTERFACE MS_WIN64)  # pyconfig.h works it out for MSVC only
  target_link_options(settings INTERFACE $<$<C_COMPILER_ID:GNU>:-static-libgcc>)
elseif(APPLE)
  target_link_options(settings INTERFACE "SHELL:-undefined dynamic_lookup")
  set(CMAKE_SHARED_MODULE_CREATE_C_FLAGS -shared)  # zig crashes on -bundle
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")  # `zig cc` would link its own C library in
  set(CMAKE_C_CREATE_SHARED_MODULE "\"${Python_EXECUTABLE}\" -m ziglang wasm-ld -shared --experimental-pic \
--unresolved-symbols=import-dynamic -s <OBJECTS> -o <TARGET>")
endif()
if(NOT MSVC)
  # No fused multiply-add, and ARM's char signed too: the same numbers on every CPU.
  # Edge functions rely on wrapping integers.
  target_compile_options(settings INTERFACE -ffp-contract=off -fsigned-char -fno-math-errno -fwrapv -fno-strict-aliasing)
  target_link_options(settings INTERFACE $<$<CONFIG:Release>:-s>)
endif()
if(PYENGINE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(settings INTERFACE -Og -g1 -fno-omit-frame-pointer ${sanitizers})
  target_link_options(settings INTERFACE ${sanitizers})
endif()

# core/FOLDER/NAME.pyx is built as pyengine.core.FOLDER.NAME.
function(add_module module source)
  string(REPLACE "." "/" path ${module})
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set(modules ${modules} ${module}=${source} PARENT_SCOPE)
  set(translated ${translated} ${PYENGINE_C_FOLDER}/${module}.c PARENT_SCOPE)
  add_library(${name} MODULE ${PYENGINE_C_FOLDER}/${module}.c)
  add_dependencies(${name} translate)
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ${suffix})
  target_link_libraries(${name} PRIVATE settings)
  install(TARGETS ${name} LIBRARY DESTINATION pyengine/core/${folder})
endfunction()

# The wide kernels are compiled once for each instruction set; core/base/simd.pyx picks one at import.
set(variants scalar)
if(NOT CMAKE_C_COMPILER_ID STREQUAL "MSVC")  # it has no operators on vector types
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND variants sse2 avx2 avx512)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64|armv7l")
    list(APPEND variants neon)
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
    list(APPEND variants wasm)
  endif()
endif()
foreach(variant ${variants})
  string(TOUPPER ${variant} macro)
  add_module(render.kernels_${variant} ${PROJECT_SOURCE_DIR}/core/render/kernels/kernels.pyx)
  target_compile_definitions(kernels_${variant} PRIVATE PE_${macro})
  if(PYENGINE_SANITIZE)  # at_lane() shifts a pointer to a struct of vectors, through which only scalars are read
    set_source_files_properties(${PYENGINE_C_FOLDER}/render.kernels_${variant}.c
      PROPERTIES COMPILE_OPTIONS -fno-sanitize=alignment)
  endif()
endforeach()
if(TARGET kernels_avx2)
  # On Windows, gcc spills vectors as if the stack were aligned to 32 bytes, which it is not.
  set(unaligned $<$<AND:$<PLATFORM_ID:Windows>,$<C_COMPILER_ID:GNU>>:-Wa$<COMMA>-muse-unaligned-vector-move>)
  target_compile_options(kernels_avx2 PRIVATE -mavx2 ${unaligned})
  target_compile_options(kernels_avx512 PRIVATE -mavx512f -mavx512dq -mavx512bw ${unaligned})
elseif(TARGET kernels_neon AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  target_compile_options(kernels_neon PRIVATE -mfpu=neon)
elseif(TARGET kernels_wasm)
  target_compile_options(kernels_wasm PRIVATE -msimd128)
endif()

add_module(_cyutility "")
file(GLOB sources CONFIGURE_DEPENDS core/*/*.pyx)
foreach(source ${sources})
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)\\.pyx$" "\\1.\\2" module ${source})
  add_module(${module} ${source})
endforeach()

add_custom_target(translate BYPRODUCTS ${translated} COMMENT "Translating Cython to C" VERBATIM
  COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/core/translate.py ${PYENGINE_C_FOLDER} ${modules})
