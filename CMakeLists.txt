cmake_minimum_required(VERSION 3.25)
project(pyengine C)
set(CMAKE_C_VISIBILITY_PRESET hidden)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE core ${Python_INCLUDE_DIRS})
target_compile_definitions(settings INTERFACE Py_LIMITED_API=0x030B0000)
if(WIN32)
  set(suffix .pyd)
  target_link_directories(settings INTERFACE ${Python_LIBRARY_DIRS})  # pyconfig.h names the library
else()
  set(suffix .abi3.so)
  target_link_libraries(settings INTERFACE Python::Module m)
endif()
if(NOT MSVC)
  # No fused multiply-add: the same floats on every CPU. Edge functions rely on wrapping integers.
  target_compile_options(settings INTERFACE -ffp-contract=off -fno-math-errno -fwrapv -fno-strict-aliasing)
  target_link_options(settings INTERFACE $<$<CONFIG:Release>:-s>)
endif()

# Cython finds `cimport pyengine.core.X` by path, so mirror the .pxd files under that name.
file(GLOB declarations CONFIGURE_DEPENDS core/*.pxd)
foreach(file ${declarations})
  cmake_path(GET file FILENAME name)
  configure_file(${file} pxd/pyengine/core/${name} COPYONLY)
endforeach()

set(cython ${Python_EXECUTABLE} -m cython -3 -I pxd
    -X boundscheck=False,wraparound=False,cdivision=True,initializedcheck=False,auto_pickle=False)

function(add_extension name)
  add_library(${name} MODULE ${name}.c)
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ${suffix})
  target_link_libraries(${name} PRIVATE settings)
  install(TARGETS ${name} LIBRARY DESTINATION pyengine/core)
endfunction()

function(add_module name source)
  add_custom_command(OUTPUT ${name}.c DEPFILE ${name}.c.dep DEPENDS ${source} VERBATIM
    COMMAND ${cython} --shared pyengine.core._cyutility --depfile --module-name pyengine.core.${name}
            ${source} -o ${name}.c)
  add_extension(${name})
endfunction()

# One copy of Cython's memoryview code, instead of one in each module.
add_custom_command(OUTPUT _cyutility.c COMMAND ${cython} --generate-shared _cyutility.c VERBATIM)
add_extension(_cyutility)

file(GLOB sources CONFIGURE_DEPENDS core/*.pyx)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_module(${name} ${source})
endforeach()

# The wide kernels are compiled once for each instruction set; core/simd.pyx picks one at import.
function(add_kernels variant)
  string(TOUPPER ${variant} macro)
  add_module(kernels_${variant} ${PROJECT_SOURCE_DIR}/core/kernels/kernels.pyx)
  target_compile_definitions(kernels_${variant} PRIVATE PE_${macro})
  target_compile_options(kernels_${variant} PRIVATE ${ARGN})
endfunction()

add_kernels(scalar)
if(NOT CMAKE_C_COMPILER_ID STREQUAL "MSVC")  # it has no operators on vector types
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_kernels(sse2)
    add_kernels(avx2 -mavx2)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
    add_kernels(neon)
  endif()
endif()
